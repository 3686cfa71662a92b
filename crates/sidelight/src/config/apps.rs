//! The `[apps.*]` sections. Each is checked alone, and a bad one costs only itself.

use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;
use sidelight_protocol::MiniAppProblem;
use sidelight_surfaces::{AppEntry, Roster};
use url::{Host, Url};

use super::source::Node;
use crate::site::{Authority, Site};

const KEYS: [&str; 9] = ["name", "description", "icon", "url", "origin", "trusted", "secret", "audience", "auth"];
const SHORTEST_SECRET: usize = 32;
const LONGEST_ID: usize = 40;

pub(super) fn read(file: &Node, site: &Site) -> Result<Roster> {
    let mut roster = Roster::default();
    let nodes = file.get("apps").map(|table| table.entries()).transpose()?.unwrap_or_default();
    for node in &nodes {
        let is_repeated = roster.apps.iter().any(|app| app.id.eq_ignore_ascii_case(node.key()));
        match if is_repeated {
            Err(node.error("another app has this id, in other capitals"))
        } else {
            entry(node, site)
        } {
            Ok(entry) => roster.apps.push(Arc::new(entry)),
            Err(why) => roster.problems.push(MiniAppProblem { id: Some(node.key().into()), message: why.to_string() }),
        }
    }
    let is_replaced = nodes.iter().any(|node| node.key().eq_ignore_ascii_case(AppEntry::SAMPLE_ID));
    if file.optional("sample_app")?.unwrap_or(true) && !is_replaced {
        roster.apps.push(Arc::new(AppEntry::sample()));
    }
    Ok(roster)
}

fn entry(node: &Node, site: &Site) -> Result<AppEntry> {
    node.entries().map_err(|_| node.error("each app has a section of its own, [apps.ID]"))?;
    let id = node.key();
    if !(1..=LONGEST_ID).contains(&id.len()) || !id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
        return Err(node.error(format!("an id has up to {LONGEST_ID} letters, digits, - and _; name can be anything")));
    }
    node.only_keys(&KEYS)?;
    let [url, origin] = ["url", "origin"].map(|key| node.get(key).map(|node| address(&node, site)).transpose());
    let (url, origin) = (url?, origin?);
    let url = url.or(origin.clone()).ok_or_else(|| node.error("it needs a url"))?;
    let origin = origin.as_ref().unwrap_or(&url).origin().ascii_serialization();
    let text = |key| {
        Ok::<_, anyhow::Error>(
            node.optional::<String>(key)?.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()),
        )
    };
    let audience = text("audience")?.unwrap_or(origin.clone());
    Ok(AppEntry {
        id: id.to_owned(),
        name: text("name")?.unwrap_or(id.to_owned()),
        description: text("description")?.unwrap_or_default(),
        icon: node.optional("icon").ok().flatten().unwrap_or_default(),
        url: Some(url),
        origin,
        trusted: node.optional("trusted")?.unwrap_or(false),
        audience: node.optional("auth")?.unwrap_or(true).then_some(audience),
        secret: node.get("secret").as_ref().map(secret).transpose()?,
    })
}

/// No error repeats the value, which may hold a password.
fn address(node: &Node, site: &Site) -> Result<Url> {
    let url = Url::parse(node.value::<String>()?.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| node.error("write an address that begins with https:// or http://"))?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(node.error("browsers refuse a user name or password in a frame's address"));
    }
    // It goes into the chat page's Content-Security-Policy, which cannot name an IPv6 address.
    let host = url.host_str().and_then(Authority::parse).filter(|name| !matches!(name.host, Host::Ipv6(_)));
    let host = host.ok_or_else(|| node.error("write a host name, such as app.localhost, or an IPv4 address"))?.host;
    if site.has_name(&host) {
        let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
        return Err(node.error(format!(
            "{host} is a name of the chat, and cookies ignore ports, so the app would get the chat's session; \
             give it a name of its own, such as http://app.localhost{port} on this machine"
        )));
    }
    Ok(url)
}

fn secret(node: &Node) -> Result<String> {
    match node.value()? {
        Value::String(secret) if secret.chars().count() >= SHORTEST_SECRET => Ok(secret),
        _ => Err(node.error(format!(
            "write at least {SHORTEST_SECRET} characters in quotes, or leave it out to use the public keys"
        ))),
    }
}

#[cfg(test)]
mod tests {
    use sidelight_protocol::AppIcon;

    use super::*;
    use crate::{Environment, config::source::Source, site::Names};

    fn roster(text: &str) -> Roster {
        let names = Names { public_url: Names::parse_public_url("https://chat.example.com").ok(), ..Names::default() };
        let (text, environment) = (format!("sample_app = false\n{text}"), Environment::new());
        let source = Source::parse(&text, &environment).unwrap();
        read(&source.root(), &Site::new(names, "0.0.0.0:7410".parse().unwrap())).unwrap()
    }

    #[test]
    fn an_origin_is_normalised_and_an_unknown_icon_is_the_default() {
        for origin in ["https://App.Example.com/", " HTTPS://app.example.com:443/a/b?c ", "https://app.example.com"] {
            let app = &roster(&format!("[apps.a]\norigin = \"{origin}\"\nicon = \"toString\"")).apps[0];
            assert_eq!((&*app.origin, app.icon), ("https://app.example.com", AppIcon::AppWindow));
            assert_eq!((&*app.name, app.audience.as_ref()), ("a", Some(&app.origin)));
        }
        assert_eq!(
            roster("[apps.a]\nurl = \"http://10.0.0.5:3000\"\nicon = \"bar-chart\"").apps[0].icon,
            AppIcon::BarChart
        );
    }

    #[test]
    fn a_bad_entry_is_named_and_costs_only_itself() {
        for (section, cause) in [
            ("url = \"javascript:alert(1)\"", "line 3: apps.bad.url: write an address"),
            ("url = \"app.example.com\"", "https://"),
            ("url = \"https://me:hunter2@app.example.com\"", "password"),
            ("url = \"https://a;b.example.com\"", "host name"),
            ("url = \"http://localhost:3000\"", "http://app.localhost:3000"),
            ("url = \"http://127.1:3000\"", "cookies ignore ports"),
            ("url = \"https://a.example.com\"\norigin = \"https://CHAT.example.com:8443\"", "line 4: apps.bad.origin"),
            ("name = \"No address\"", "it needs a url"),
            ("ulr = \"https://a.example.com\"", "the nearest key is url"),
            ("url = \"https://a.example.com\"\nsecret = \"hunter2\"", "at least 32"),
            ("url = \"https://a.example.com\"\nsecret = \"${UNSET}\"", "UNSET is not set"),
            ("url = \"https://a.example.com\"\ntrusted = \"yes\"", "boolean"),
        ] {
            let roster = roster(&format!("[apps.bad]\n{section}\n[apps.good]\nurl = \"https://good.example.com\""));
            let [problem] = &roster.problems[..] else { panic!("{section}: {roster:?}") };
            assert!(problem.message.contains(cause) && !problem.message.contains("hunter2"), "{}", problem.message);
            assert!(problem.id.as_deref() == Some("bad") && roster.apps.len() == 1 && roster.apps[0].id == "good");
        }
    }
}
