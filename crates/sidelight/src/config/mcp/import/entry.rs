//! One server's settings. The tools spell them differently, and no spelling means two things, so all are taken.

use std::{collections::BTreeMap, path::Path};

use serde_json::Value;
use sidelight_mcp::{Endpoint, OAuthSpec};
use sidelight_protocol::JsonObject;

use super::{
    Server, env_file,
    layout::{Group, Tool},
    read_text,
    references::References,
};
use crate::config::{
    mcp::{
        fields::{self, Reading},
        ids,
    },
    paths::Paths,
};

const KEYS: [&str; 13] = [
    "type",
    "command",
    "args",
    "env",
    "environment",
    "envFile",
    "cwd",
    "url",
    "headers",
    "oauth",
    "auth",
    "disabled",
    "enabled",
];

struct Settings<'a> {
    fields: &'a JsonObject,
    references: References<'a>,
}

pub(super) fn read(name: &str, settings: &Value, group: &Group, paths: Paths) -> Reading<Server> {
    let fields = settings.as_object().ok_or("it is not an object; write its settings between { and }")?;
    if let Some(project) = group.project.as_ref().filter(|project| !project.is_dir()) {
        return Err(format!("its project's folder, {}, does not exist", project.display()));
    }
    // Other keys are the tool's own business. One that is nearly ours would be lost without a word.
    for key in fields.keys().filter(|key| !KEYS.contains(&key.as_str())) {
        let bare =
            |key: &str| key.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "").trim_end_matches('s').to_owned();
        if let Some(meant) = KEYS.iter().find(|known| bare(known) == bare(key)) {
            return Err(format!("unknown key \"{key}\"; the nearest key is \"{meant}\""));
        }
    }
    let id = ids::plain(name);
    let settings = Settings { fields, references: References { group, paths, id: &id } };
    Ok(Server {
        disabled: field(fields, &["disabled"], fields::flag)? == Some(true)
            || field(fields, &["enabled"], fields::flag)? == Some(false)
            || group.disabled.iter().any(|disabled| disabled == name),
        endpoint: settings.endpoint()?,
    })
}

/// The first of these spellings that is there.
fn field<T>(table: &JsonObject, keys: &[&str], read: impl Fn(&Value) -> Reading<T>) -> Reading<Option<T>> {
    let found = keys.iter().find_map(|key| Some((key, table.get(*key).filter(|value| !value.is_null())?)));
    found.map(|(key, value)| read(value).map_err(|why| format!("{key}: {why}"))).transpose()
}

impl Settings<'_> {
    fn has(&self, key: &str) -> bool {
        self.fields.get(key).is_some_and(|value| !value.is_null() && value != "")
    }

    fn text(&self, value: &Value) -> Reading<String> {
        self.references.expand(&fields::text(value)?)
    }

    fn table(&self, value: &Value) -> Reading<BTreeMap<String, String>> {
        fields::table(value)?.into_iter().map(|(name, text)| Ok((name, self.references.expand(&text)?))).collect()
    }

    fn endpoint(&self) -> Reading<Endpoint> {
        let id = self.references.id;
        if field(self.fields, &["sandboxEnabled"], fields::flag)? == Some(true) {
            return Err(format!("it asks for VS Code's sandbox; to run it without one, define it as [mcp.{id}]"));
        }
        if self.has("headersHelper") {
            return Err(format!("headersHelper is not supported; define the server, with its headers, as [mcp.{id}]"));
        }
        let kind = field(self.fields, &["type"], fields::text)?.unwrap_or_default();
        match (kind.trim().to_lowercase().replace(['-', '_'], "").as_str(), self.has("command"), self.has("url")) {
            ("stdio" | "local", ..) | ("", true, false) => self.program(),
            ("http" | "streamablehttp" | "remote", ..) | ("", false, true) => self.address(),
            ("", true, true) => Err("it has both a command and a url; remove one, or give it a type".into()),
            ("", ..) if self.fields.len() == 1 && (self.has("enabled") || self.has("disabled")) => {
                Err(format!("it only switches a server of another file; set disabled in [mcp.{id}] for that"))
            }
            ("", ..) => Err("it has neither a command nor a url".into()),
            ("sse", ..) => Err("the old HTTP+SSE transport (type \"sse\") is not supported; use the server's \
                 streamable HTTP address, which often ends in /mcp, with type \"http\""
                .into()),
            _ => Err(format!("the type \"{kind}\" is not supported; use \"stdio\" or \"http\"")),
        }
    }

    fn program(&self) -> Reading<Endpoint> {
        let References { group, paths, .. } = self.references;
        let usual_folder = group.project.as_deref().or(paths.home()).unwrap_or(paths.folder);
        let paths = Paths { folder: usual_folder, ..paths };
        let cwd = field(self.fields, &["cwd"], |value| paths.resolve(&self.text(value)?))?;
        let cwd = cwd.unwrap_or_else(|| usual_folder.to_owned());
        let env = self.variables(paths)?;

        let words = field(self.fields, &["command"], |value| self.command_line(value, &cwd))?.unwrap_or_default();
        let (command, first_args) = words.split_first().ok_or("it needs a command")?;
        let command =
            self.references.expand(command).and_then(|text| fields::program(&text, Paths { folder: &cwd, ..paths }));
        let command = command.map_err(|why| format!("command: {why}"))?;
        let args = [first_args, &field(self.fields, &["args"], fields::words)?.unwrap_or_default()].concat();
        let args = self.arguments(&args, &env).map_err(|why| format!("args: {why}"))?;
        Ok(Endpoint::Stdio { command, args, env, cwd: Some(cwd) })
    }

    fn command_line(&self, value: &Value, cwd: &Path) -> Reading<Vec<String>> {
        let Some(line) = value.as_str() else { return fields::words(value) };
        // Cursor takes a whole command line here.
        if self.references.group.tool == Tool::Cursor && !line.contains(['"', '\'']) {
            let program = Paths { folder: cwd, ..self.references.paths }.resolve(&self.references.expand(line)?)?;
            if !program.is_file() {
                return Ok(line.split_whitespace().map(str::to_owned).collect());
            }
        }
        Ok(vec![line.to_owned()])
    }

    fn arguments(&self, args: &[String], env: &BTreeMap<String, String>) -> Reading<Vec<String>> {
        let References { group, paths, .. } = self.references;
        let expand = |(index, text): (usize, &String)| {
            let is_script = index > 0 && matches!(args[index - 1].as_str(), "-c" | "-lc" | "-ic" | "-ec");
            let is_for_program =
                |name: &str| env.contains_key(name) || (is_script && !paths.environment.contains_key(name));
            let text = self.references.expand_argument(text, &is_for_program)?;
            if group.tool == Tool::VsCode { paths.with_home(&text) } else { Ok(text) }
        };
        args.iter().enumerate().map(expand).collect()
    }

    fn variables(&self, paths: Paths) -> Reading<BTreeMap<String, String>> {
        let from_file = field(self.fields, &["envFile"], |value| {
            let path = paths.resolve(&self.text(value)?)?;
            read_text(&path).and_then(|text| env_file::parse(&text)).map_err(|why| format!("{}: {why}", path.display()))
        })?;
        let mut variables = from_file.unwrap_or_default();
        for key in ["env", "environment"] {
            let own = field(self.fields, &[key], |value| fields::variables(self.table(value)?))?;
            let nulls = self.fields.get(key).and_then(Value::as_object).into_iter().flatten();
            nulls.filter(|(_, value)| value.is_null()).for_each(|(name, _)| drop(variables.remove(name)));
            for (name, mut value) in own.unwrap_or_default() {
                // VS Code adds to the PATH, where the others replace it.
                if let Some(path) = variables.get(&name).or(paths.environment.get(&name))
                    && name.eq_ignore_ascii_case("PATH")
                    && self.references.group.tool == Tool::VsCode
                {
                    value = format!("{path}{}{value}", if cfg!(windows) { ';' } else { ':' });
                }
                variables.insert(name, value);
            }
        }
        Ok(variables)
    }

    fn address(&self) -> Reading<Endpoint> {
        let url = field(self.fields, &["url"], |value| fields::url(&self.text(value)?))?;
        let headers = field(self.fields, &["headers"], |value| fields::headers(self.table(value)?))?;
        Ok(Endpoint::Http {
            url: url.ok_or("it needs a url")?,
            headers: headers.unwrap_or_default(),
            oauth: field(self.fields, &["oauth", "auth"], |value| self.oauth(value))?.unwrap_or_default(),
        })
    }

    fn oauth(&self, value: &Value) -> Reading<OAuthSpec> {
        if value.is_boolean() {
            return Ok(OAuthSpec::default());
        }
        let table = value.as_object().ok_or("write its settings between { and }")?;
        let text = |keys: &[&str]| field(table, keys, |value| self.text(value));
        let scopes = field(table, &["scopes", "scope"], |value| {
            let list = fields::text(value).or_else(|_| fields::words(value).map(|list| list.join(" ")))?;
            fields::scopes(&self.references.expand(&list)?.into())
        })?;
        Ok(OAuthSpec {
            client_id: text(&["clientId", "client_id", "CLIENT_ID"])?,
            client_secret: text(&["clientSecret", "client_secret", "CLIENT_SECRET"])?,
            client_metadata_url: None,
            scopes: scopes.unwrap_or_default(),
        })
    }
}
