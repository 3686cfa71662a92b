//! The configuration file.

mod agents;
mod apps;
mod company;
mod expand;
mod mcp;
mod paths;
mod source;
mod voice;

use std::path::Path;

use anyhow::Context;
use serde_json::Value;
use sidelight_agents::Registry;
use sidelight_gateway::Policy;
use sidelight_mcp::McpConfig;
use sidelight_protocol::{HostRule, JsonObject, Limits};
use sidelight_surfaces::{Identity, Roster};
use sidelight_threads::OWNER;

pub(crate) use self::{
    agents::{Finding, Whereabouts},
    source::nearest,
};
use self::{
    paths::Paths,
    source::{Node, Source},
};
use crate::{
    Environment,
    company::{Groups, Pricing, ProviderSettings},
    site::{Authority, Names, Site},
    voice::Voice,
};

const KEYS: [&str; 21] = [
    "default_agent",
    "auto_title",
    "public_url",
    "sandbox_domain",
    "allowed_hosts",
    "agents",
    "find_agents",
    "folders",
    "mcp",
    "mcp_config",
    "apps",
    "sample_app",
    "browser",
    "owner",
    "policy",
    "limits",
    "oidc",
    "groups",
    "credits",
    "audit",
    "voice",
];

/// Events nest arguments a few levels deeper, and the JSON reader stops at 128.
const DEEPEST_JSON: u64 = 100;

#[derive(Debug)]
pub(crate) struct Config {
    pub default_agent: Option<String>,
    pub auto_title: bool,
    pub finding: Finding,
    pub names: Names,
    pub mcp: McpConfig,
    pub blocked_hosts: Vec<HostRule>,
    pub owner: Identity,
    pub policy: Policy,
    pub limits: Limits,
    pub provider: Option<ProviderSettings>,
    pub groups: Groups,
    pub pricing: Option<Pricing>,
    pub retention_days: Option<u32>,
    pub voice: Option<Voice>,
}

impl Config {
    /// Also adds the file's agents to `registry`.
    pub fn load(path: Option<&Path>, environment: &Environment, registry: &Registry) -> anyhow::Result<Self> {
        let Some(path) = path else { return Self::parse("", Path::new(""), environment, registry) };
        Self::parse(&read_text(path)?, &std::path::absolute(path)?, environment, registry)
            .map_err(|error| anyhow::anyhow!("{}, {error}", path.display()))
    }

    fn parse(text: &str, path: &Path, environment: &Environment, registry: &Registry) -> anyhow::Result<Self> {
        let source = Source::parse(text, environment)?;
        let file = source.root();
        file.only_keys(&KEYS)?;
        file.optional::<bool>("sample_app")?;
        file.get("apps").map(|apps| apps.entries()).transpose()?;
        Ok(Self {
            finding: agents::read(&file, Paths { folder: path.parent().unwrap_or(path), environment }, registry)?,
            default_agent: file.optional("default_agent")?,
            auto_title: file.optional("auto_title")?.unwrap_or(true),
            names: names(&file)?,
            mcp: mcp::read(&file, path, environment)?,
            blocked_hosts: file.get("browser").as_ref().map(blocked_hosts).transpose()?.unwrap_or_default(),
            owner: owner(&file)?,
            policy: file.get("policy").as_ref().map(policy).transpose()?.unwrap_or_default(),
            limits: file.get("limits").as_ref().map(limits).transpose()?.unwrap_or_default(),
            provider: file.get("oidc").as_ref().map(company::provider).transpose()?,
            groups: Groups(company::groups(&file)?),
            pricing: file.get("credits").as_ref().map(company::pricing).transpose()?,
            retention_days: company::retention_days(&file)?,
            voice: file.get("voice").as_ref().map(voice::read).transpose()?,
        })
    }
}

pub(crate) fn read_text(path: &Path) -> anyhow::Result<String> {
    let name = path.display();
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {name}"))?;
    String::from_utf8(bytes).map_err(|_| anyhow::anyhow!("{name} is not UTF-8 text; save it with that encoding"))
}

/// The one part of the file that is read again while the server runs.
pub(crate) fn read_apps(text: &str, environment: &Environment, site: &Site) -> anyhow::Result<Roster> {
    let source = Source::parse(text, environment)?;
    let file = source.root();
    file.only_keys(&KEYS)?;
    apps::read(&file, site)
}

fn owner(file: &Node) -> anyhow::Result<Identity> {
    let mut owner = Identity { id: OWNER.into(), name: "Owner".into(), email: "owner@localhost".into() };
    if let Some(table) = file.get("owner") {
        table.only_keys(&["name", "email"])?;
        owner.name = table.optional("name")?.unwrap_or(owner.name);
        owner.email = table.optional("email")?.unwrap_or(owner.email);
    }
    Ok(owner)
}

fn blocked_hosts(table: &Node) -> anyhow::Result<Vec<HostRule>> {
    table.only_keys(&["blocked_hosts"])?;
    let Some(node) = table.get("blocked_hosts") else { return Ok(Vec::new()) };
    let rule = |name: &String| {
        let host = Authority::from_setting(name.replacen("*.", "", 1).trim().trim_start_matches('.'));
        host.map(|host| host.rule(true)).ok_or_else(|| node.error(format!("\"{name}\" is not a host name")))
    };
    node.value::<Vec<String>>()?.iter().map(rule).collect()
}

fn names(file: &Node) -> anyhow::Result<Names> {
    let mut names = Names::default();
    if let Some(node) = file.get("public_url") {
        let written = node.value::<String>()?;
        names.public_url = Some(Names::parse_public_url(&written).map_err(|why| node.error(why))?);
        names.issuer = Some(written.trim().to_owned());
    }
    if let Some(node) = file.get("allowed_hosts") {
        let parse = |name: &String| {
            Authority::from_setting(name).ok_or_else(|| node.error(format!("\"{name}\" is not a host name")))
        };
        names.allowed_hosts = node.value::<Vec<String>>()?.iter().map(parse).collect::<Result<_, _>>()?;
    }
    if let Some(node) = file.get("sandbox_domain") {
        let domain = Authority::from_setting(node.value::<String>()?.trim().trim_start_matches("*."));
        let domain = domain.filter(|domain| matches!(domain.host, url::Host::Domain(_)));
        names.sandbox_domain =
            Some(domain.ok_or_else(|| node.error("write a domain, such as \"frames.example.net\""))?);
        if let Some(name) = names.name_sharing_sandbox_site() {
            return Err(node.error(format!(
                "it is on the same site as {name}, so views could set the chat's cookies; use another registered domain"
            )));
        }
    }
    Ok(names)
}

fn policy(table: &Node) -> anyhow::Result<Policy> {
    const LISTS: [&str; 3] = ["allow", "ask", "deny"];
    table.only_keys(&[&LISTS[..], &["editable"]].concat())?;
    let [allow, ask, deny] = LISTS.map(|key| table.optional::<Vec<String>>(key).map(Option::unwrap_or_default));
    let lists = [allow?, ask?, deny?];
    let error_at = |pattern: &String, message: String| {
        let list =
            LISTS.iter().zip(&lists).find(|(_, list)| list.contains(pattern)).and_then(|(key, _)| table.get(key));
        list.as_ref().unwrap_or(table).error(message)
    };
    // Such a rule would match nothing, and a `deny` that does nothing is dangerous.
    if let Some(bare) = lists.iter().flatten().find(|pattern| !pattern.contains(['.', '*', '?'])) {
        return Err(error_at(
            bare,
            format!("\"{bare}\" matches no tool; write source.tool, such as \"sidelight.show_view\""),
        ));
    }
    let policy = Policy::new(&lists[0], &lists[1], &lists[2]);
    let mut policy = policy.map_err(|error| error_at(&error.pattern, error.to_string()))?;
    for entry in table.get("editable").map(|editable| editable.entries()).transpose()?.unwrap_or_default() {
        // Without quotes, TOML reads the dot as a table inside a table.
        let example = || entry.error("write a tool in quotes and its arguments, such as \"mail.send\" = [\"subject\"]");
        let arguments = entry.value().ok().filter(|_| entry.key().contains(['.', '*', '?'])).ok_or_else(example)?;
        policy.let_edit(entry.key(), arguments).map_err(|error| entry.error(error))?;
    }
    Ok(policy)
}

fn limits(table: &Node) -> anyhow::Result<Limits> {
    let snake_case = |name: &str| -> String {
        name.chars().flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain([c.to_ascii_lowercase()])).collect()
    };
    let mut limits: JsonObject = serde_json::from_value(serde_json::to_value(Limits::default())?)?;
    let keys: Vec<String> = limits.keys().map(|name| snake_case(name)).collect();
    table.only_keys(&keys.iter().map(String::as_str).collect::<Vec<_>>())?;
    for (key, limit) in keys.iter().zip(limits.values_mut()) {
        let Some(node) = table.get(key) else { continue };
        let most = if key == "json_depth" { DEEPEST_JSON } else { i32::MAX as u64 };
        let number = node.value::<Value>()?.as_u64().filter(|number| (1..=most).contains(number));
        *limit = number.ok_or_else(|| node.error(format!("write a whole number from 1 to {most}")))?.into();
    }
    Ok(serde_json::from_value(limits.into())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    const AGENT: &str =
        "[agents.local]\nkind = \"openai-compatible\"\nbase_url = \"http://127.0.0.1:1/v1\"\nmodel = \"m\"\n";

    fn parse(text: &str) -> anyhow::Result<Config> {
        Config::parse(
            text,
            Path::new("/etc/sidelight.toml"),
            &Environment::from([("HOST".into(), "example.com".into())]),
            &Registry::with_builtin_kinds(),
        )
    }

    fn error(text: &str) -> String {
        parse(text).unwrap_err().to_string()
    }

    #[test]
    fn a_file_from_windows_reads_the_same() {
        let text = format!(
            "\u{feff}auto_title = false\npublic_url = \"https://${{HOST}}/chat\"\n{AGENT}[limits]\nask_seconds = 5\n"
        );
        let config = parse(&text.replace('\n', "\r\n")).unwrap();
        assert!(!config.auto_title);
        assert_eq!(config.names.public_url.unwrap().as_str(), "https://example.com/chat/");
        assert_eq!(config.limits, Limits { ask_seconds: 5, ..Limits::default() });
    }

    #[test]
    fn an_unknown_key_is_named_with_its_line_and_the_nearest_key() {
        assert_eq!(error("\nauto_titel = true"), "line 2: unknown key auto_titel; the nearest key is auto_title");
        assert_eq!(
            error(&format!("{AGENT}apikey = \"k\"")),
            "line 5: unknown key agents.local.apikey; the nearest key is api_key"
        );
        assert_eq!(
            error("[limits]\nask_secs = 1"),
            "line 2: unknown key limits.ask_secs; the nearest key is ask_seconds"
        );
        assert_eq!(
            error("[agents.a]\nknid = \"ollama\""),
            "line 2: unknown key agents.a.knid; the nearest key is kind"
        );
        assert!(error(&format!("{AGENT}auto_title = true")).contains("above the first [section]"));
    }

    #[test]
    fn a_bad_value_is_named_with_its_line() {
        for (text, start, cause) in [
            ("auto_title = \"no\"", "line 1: auto_title", "boolean"),
            ("[agents.a]\nkind = \"antropic\"", "line 2: agents.a.kind", "nearest is \"anthropic\""),
            ("[policy]\ndeny = [\"show_view\"]", "line 2: policy.deny", "source.tool"),
            ("[policy]\n\nask = [\"a.[\"]", "line 3: policy.ask", "not a valid pattern"),
            ("[policy.editable]\nmail.send = [\"to\"]", "line 2: policy.editable.mail", "in quotes"),
            ("folders = 3", "line 1: folders", "a list of folders"),
            ("[limits]\nview_bytes = 0", "line 2: limits.view_bytes", "whole number"),
            ("public_url = \"example.com\"", "line 1: public_url", "https://"),
            (
                "public_url = \"https://a.example.com\"\nsandbox_domain = \"b.example.com\"",
                "line 2: sandbox_domain",
                "same site",
            ),
            (&format!("{AGENT}api_key = \"${{NOPE}}\""), "line 5: agents.local.api_key", "NOPE is not set"),
            ("mcp_config = []\nmcp_config = []", "line 2: mcp_config is set", "merge"),
            ("default_agent = “a”", "line 1", "U+201C"),
        ] {
            let error = error(text);
            assert!(error.starts_with(start) && error.contains(cause), "{error}");
        }
    }

    #[test]
    fn a_syntax_error_does_not_print_the_secret_on_its_line() {
        assert!(!error(&format!("{AGENT}api_key = \"sk-secret")).contains("sk-secret"));
        assert!(!error(&format!("{AGENT}api_key = sk-secret")).contains("sk-secret"));
    }
}
