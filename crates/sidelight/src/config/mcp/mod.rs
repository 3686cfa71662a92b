//! The MCP servers that the configuration file names: in its own sections, and in the files of `mcp_config`.

mod fields;
mod ids;
mod import;
mod roster;
mod sections;
#[cfg(test)]
mod tests;

use std::{collections::HashSet, path::Path};

use serde_json::Value;
use sidelight_mcp::McpConfig;

use self::roster::Roster;
use super::{paths::Paths, source::Node};
use crate::Environment;

/// `path` is the configuration file's, and is absolute. A fault in that file is an error; one in another is skipped.
pub(super) fn read(file: &Node, path: &Path, environment: &Environment) -> anyhow::Result<McpConfig> {
    let paths = Paths { folder: path.parent().unwrap_or(path), environment };
    let nodes = file.get("mcp").map(|table| table.entries()).transpose()?.unwrap_or_default();
    let sections = nodes.into_iter().map(|node| sections::read(node, paths)).collect::<Result<Vec<_>, _>>()?;
    let imports = file.get("mcp_config").as_ref().map(file_names).transpose()?.unwrap_or_default();
    if let Some(section) = sections.iter().find(|section| section.endpoint.is_none() && imports.is_empty()) {
        return Err(section.node.error("it needs a command or a url"));
    }

    let mut roster = Roster::new(path, &sections);
    let mut seen = HashSet::new();
    for written in &imports {
        match paths.resolve(written.trim()) {
            Ok(path) if !seen.insert(path.clone()) => {}
            Ok(path) => roster.import(written, &path, import::read(&path, paths)),
            Err(why) => roster.import(written, Path::new(written), Err(why)),
        }
    }
    Ok(roster.finish())
}

fn file_names(node: &Node) -> anyhow::Result<Vec<String>> {
    match node.value()? {
        Value::String(name) => Ok(vec![name]),
        list => serde_json::from_value(list)
            .map_err(|_| node.error("write a list of files, such as [\"~/.cursor/mcp.json\"]")),
    }
}
