//! The `[mcp.*]` sections of Sidelight's own file.

use anyhow::Result;
use serde_json::Value;
use sidelight_mcp::{Endpoint, OAuthSpec};

use super::{
    fields::{self, Reading},
    ids,
};
use crate::config::{paths::Paths, source::Node};

const FOR_ANY: [&str; 3] = ["name", "trusted", "disabled"];
const FOR_A_PROGRAM: [&str; 4] = ["command", "args", "env", "cwd"];
const FOR_AN_ADDRESS: [&str; 3] = ["url", "headers", "oauth"];

pub(super) struct Section<'a> {
    pub node: Node<'a>,
    pub name: Option<String>,
    pub trusted: bool,
    pub disabled: Option<bool>,
    /// Absent if the section is about an imported server.
    pub endpoint: Option<Endpoint>,
}

pub(super) fn read<'a>(node: Node<'a>, paths: Paths) -> Result<Section<'a>> {
    node.entries().map_err(|_| node.error("each server has a section of its own, [mcp.NAME]"))?;
    let id = ids::plain(node.key());
    if id != node.key() {
        return Err(node.error(format!(
            "an id has only letters, digits, - and _, and is not sidelight; write [mcp.{id}], which may have any name"
        )));
    }
    node.only_keys(&[&FOR_ANY[..], &FOR_A_PROGRAM, &FOR_AN_ADDRESS].concat())?;
    let first_of = |keys: &[&str]| keys.iter().find_map(|key| node.get(key));
    let endpoint = match (first_of(&FOR_A_PROGRAM), first_of(&FOR_AN_ADDRESS)) {
        (Some(local), Some(remote)) => {
            return Err(remote.error(format!(
                "it does not go with {}; a server has command, args, env and cwd, or else url, headers and oauth",
                local.key()
            )));
        }
        (Some(_), None) => Some(program(&node, paths)?),
        (None, Some(_)) => Some(address(&node)?),
        (None, None) => None,
    };
    Ok(Section {
        name: field(&node, "name", fields::text)?.filter(|name| !name.trim().is_empty()),
        trusted: field(&node, "trusted", fields::flag)?.unwrap_or_default(),
        disabled: field(&node, "disabled", fields::flag)?,
        endpoint,
        node,
    })
}

fn field<T>(table: &Node, key: &str, read: impl Fn(&Value) -> Reading<T>) -> Result<Option<T>> {
    table.get(key).map(|node| read(&node.value()?).map_err(|why| node.error(why))).transpose()
}

fn program(server: &Node, paths: Paths) -> Result<Endpoint> {
    // Not the working folder: that may be a cloned repository, whose node_modules npx would prefer.
    let cwd = field(server, "cwd", |value| paths.resolve(&fields::text(value)?))?.unwrap_or(paths.folder.to_owned());
    let paths = Paths { folder: &cwd, ..paths };
    let command = field(server, "command", |value| fields::program(&fields::text(value)?, paths))?;
    Ok(Endpoint::Stdio {
        command: command.ok_or_else(|| server.error("it needs a command"))?,
        args: field(server, "args", fields::words)?.unwrap_or_default(),
        env: field(server, "env", |value| fields::variables(fields::table(value)?))?.unwrap_or_default(),
        cwd: Some(cwd),
    })
}

fn address(server: &Node) -> Result<Endpoint> {
    let url = field(server, "url", |value| fields::url(&fields::text(value)?))?;
    Ok(Endpoint::Http {
        url: url.ok_or_else(|| server.error("it needs a url"))?,
        headers: field(server, "headers", |value| fields::headers(fields::table(value)?))?.unwrap_or_default(),
        oauth: server.get("oauth").as_ref().map(oauth).transpose()?.unwrap_or_default(),
    })
}

fn oauth(table: &Node) -> Result<OAuthSpec> {
    table.only_keys(&["client_id", "client_secret", "client_metadata_url", "scopes"])?;
    let metadata = field(table, "client_metadata_url", |value| fields::url(&fields::text(value)?))?;
    let oauth = OAuthSpec {
        client_id: field(table, "client_id", fields::text)?,
        client_secret: field(table, "client_secret", fields::text)?,
        client_metadata_url: metadata.map(String::from),
        scopes: field(table, "scopes", fields::scopes)?.unwrap_or_default(),
    };
    if oauth.client_secret.is_some() && oauth.client_id.is_none() {
        return Err(table.error("a client_secret needs its client_id"));
    }
    Ok(oauth)
}
