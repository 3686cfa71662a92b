//! The MCP servers that the configuration file names.

mod fields;
mod ids;
mod sections;

use std::path::Path;

use sidelight_mcp::{McpConfig, ServerSpec};

use super::{paths::Paths, source::Node};
use crate::Environment;

/// `path` is the configuration file's, and is absolute.
pub(super) fn read(file: &Node, path: &Path, environment: &Environment) -> anyhow::Result<McpConfig> {
    let paths = Paths { folder: path.parent().unwrap_or(path), environment };
    let mut config = McpConfig::default();
    for node in file.get("mcp").map(|table| table.entries()).transpose()?.unwrap_or_default() {
        let section = sections::read(node, paths)?;
        let id = section.node.key().to_owned();
        config.servers.push(ServerSpec {
            name: section.name.unwrap_or_else(|| id.clone()),
            id,
            file: Some(path.display().to_string()),
            trusted: section.trusted,
            disabled: section.disabled.unwrap_or_default(),
            endpoint: section.endpoint.ok_or_else(|| section.node.error("it needs a command or a url"))?,
        });
    }
    Ok(config)
}
