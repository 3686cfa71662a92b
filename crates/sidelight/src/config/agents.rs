//! The configuration file's agents.

use std::path::PathBuf;

use serde_json::{Value, json};
use sidelight_agents::{ACP_KIND, Registry, RegistryError, usual_address};
use sidelight_protocol::{AgentOrigin, JsonObject};

use super::{nearest, paths::Paths, source::Node};

/// What the file says of the coding agents that are found on `PATH`.
#[derive(Debug)]
pub(crate) struct Finding {
    pub is_on: bool,
    pub folders: Vec<PathBuf>,
    /// The programs that have a section of their own.
    pub taken: Vec<String>,
    /// Of the file's own agents, by id.
    pub whereabouts: Vec<(String, Whereabouts)>,
}

#[derive(Clone)]
pub(crate) enum Whereabouts {
    Program(String),
    Address(String),
}

/// An address may hold a key.
impl std::fmt::Debug for Whereabouts {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Whereabouts")
    }
}

/// Adds the file's agents to `registry`.
pub(super) fn read(file: &Node, paths: Paths, registry: &Registry) -> anyhow::Result<Finding> {
    let folders = file.get("folders").map(|node| folders(&node, paths)).transpose()?.unwrap_or_default();
    let mut finding = Finding {
        is_on: file.optional("find_agents")?.unwrap_or(true),
        folders,
        taken: Vec::new(),
        whereabouts: Vec::new(),
    };
    for agent in file.get("agents").map(|agents| agents.entries()).transpose()?.unwrap_or_default() {
        let kind = checked_kind(&agent, registry)?;
        let mut settings: JsonObject = agent.value()?;
        settings.remove("kind");
        if kind == ACP_KIND {
            settings.extend(whole_paths(&agent, paths, &finding.folders)?);
            finding.taken.extend(settings.get("command").and_then(Value::as_str).map(str::to_owned));
        }
        let text = |key| settings.get(key).and_then(Value::as_str);
        let address = text("base_url").or(usual_address(&kind)).map(|url| Whereabouts::Address(url.to_owned()));
        let place = address.or(text("command").map(|command| Whereabouts::Program(command.to_owned())));
        finding.whereabouts.extend(place.map(|place| (agent.key().to_owned(), place)));
        registry.add(agent.key(), &kind, &settings, AgentOrigin::Configured).map_err(|error| match error {
            RegistryError::Setting(setting) => match setting.key.as_deref().and_then(|key| agent.get(key)) {
                Some(node) => node.error(setting.message),
                None => agent.error(setting),
            },
            other => agent.error(other),
        })?;
    }
    Ok(finding)
}

fn checked_kind(agent: &Node, registry: &Registry) -> anyhow::Result<String> {
    let kinds = registry.kinds();
    agent.entries()?;
    let Some(kind_node) = agent.get("kind") else {
        let all_keys = kinds.iter().filter_map(|kind| registry.factory(kind)).flat_map(|factory| factory.keys());
        agent.only_keys(&all_keys.copied().chain(["kind"]).collect::<Vec<_>>())?;
        return Err(agent.error(format!("it needs a kind, one of {}", kinds.join(", "))));
    };
    let kind: String = kind_node.value()?;
    let factory = registry.factory(&kind).ok_or_else(|| {
        kind_node.error(format!(
            "\"{kind}\" is not a kind of agent; the nearest is \"{}\" (of {})",
            nearest(&kind, &kinds),
            kinds.join(", ")
        ))
    })?;
    agent.only_keys(&[factory.keys(), &["kind"]].concat()).map(|()| kind)
}

fn whole_paths(agent: &Node, paths: Paths, usual_folders: &[PathBuf]) -> anyhow::Result<JsonObject> {
    let mut whole = JsonObject::new();
    if let Some(node) = agent.get("command") {
        whole.insert(
            "command".into(),
            paths.program(node.value::<String>()?.trim()).map_err(|why| node.error(why))?.into(),
        );
    }
    if let Some(node) = agent.get("cwd") {
        whole
            .insert("cwd".into(), json!(paths.resolve(node.value::<String>()?.trim()).map_err(|why| node.error(why))?));
    }
    let own_folders = agent.get("folders").map(|node| folders(&node, paths)).transpose()?;
    whole.insert("folders".into(), json!(own_folders.as_deref().unwrap_or(usual_folders)));
    Ok(whole)
}

fn folders(node: &Node, paths: Paths) -> anyhow::Result<Vec<PathBuf>> {
    let written: Vec<String> = match node.value()? {
        Value::String(folder) => vec![folder],
        list => {
            serde_json::from_value(list).map_err(|_| node.error("write a list of folders, such as [\"~/code\"]"))?
        }
    };
    written.iter().map(|folder| paths.resolve(folder.trim()).map_err(|why| node.error(why))).collect()
}
