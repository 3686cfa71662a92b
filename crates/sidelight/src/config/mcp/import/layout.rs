//! Where each tool keeps its servers in its file, and which project they belong to.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Reading;
use crate::config::{nearest, paths::Paths};

pub(super) const TOP_KEYS: [&str; 4] = ["mcpServers", "servers", "mcp", "mcp.servers"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    VsCode,
    OpenCode,
}

pub(super) struct Group<'a> {
    pub tool: Tool,
    pub file: &'a Path,
    /// Absent in a person's own file, which holds for every project.
    pub project: Option<PathBuf>,
    pub is_one_of_many: bool,
    pub servers: Vec<(&'a String, &'a Value)>,
    /// Names that the project switches off.
    pub disabled: &'a [Value],
}

impl Group<'_> {
    pub fn origin(&self) -> String {
        let tool = match self.tool {
            Tool::ClaudeDesktop => "Claude Desktop",
            Tool::ClaudeCode => "Claude Code",
            Tool::Cursor => "Cursor",
            Tool::VsCode => "VS Code",
            Tool::OpenCode => "OpenCode",
        };
        self.project.as_deref().map_or(tool.to_owned(), |project| format!("{tool}, {}", name_of(project)))
    }
}

pub(super) fn groups<'a>(document: &'a Value, file: &'a Path, paths: Paths) -> Reading<Vec<Group<'a>>> {
    let top = document.as_object().ok_or("it is not a JSON object; write { \"mcpServers\": { … } }")?;
    let group = |tool, servers| Group {
        tool,
        file,
        project: project_of(file, paths),
        is_one_of_many: false,
        servers,
        disabled: &[],
    };
    let mut groups = Vec::new();
    // A workspace file of VS Code has the keys of settings.json one level down.
    let settings = top.get("settings").and_then(Value::as_object);
    for (key, value) in top.iter().chain(settings.into_iter().flatten()) {
        groups.push(match key.as_str() {
            "mcpServers" => group(owner_of_mcp_servers(file), named(key, value)?),
            "servers" | "mcp.servers" => group(Tool::VsCode, named(key, value)?),
            "mcp" => {
                let (tool, servers) = under_mcp(value)?;
                group(tool, servers)
            }
            _ => continue,
        });
    }
    for (folder, project) in top.get("projects").and_then(Value::as_object).into_iter().flatten() {
        if let Some(servers) = project.get("mcpServers") {
            groups.push(Group {
                project: Some(folder.into()),
                is_one_of_many: true,
                disabled: project["disabledMcpServers"].as_array().map_or(&[], Vec::as_slice),
                ..group(Tool::ClaudeCode, named("mcpServers", servers)?)
            });
        }
    }
    if groups.is_empty() {
        let keys: Vec<&str> = top.keys().map(String::as_str).collect();
        let hint = Some(nearest("mcpServers", &keys)).filter(|key| key.to_lowercase().contains("server"));
        let hint = hint.map(|key| format!(", but has \"{key}\"")).unwrap_or_default();
        return Err(format!("it names no servers: it has no \"mcpServers\", \"servers\" or \"mcp\" at its top{hint}"));
    }
    Ok(groups)
}

fn named<'a>(key: &str, servers: &'a Value) -> Reading<Vec<(&'a String, &'a Value)>> {
    match servers {
        Value::Object(servers) => Ok(servers.iter().collect()),
        Value::Null => Ok(Vec::new()),
        _ => Err(format!("\"{key}\" is not an object; write each server under its name, between {{ and }}")),
    }
}

/// OpenCode 1 has its servers right under `mcp`. OpenCode 2 and VS Code's settings have them under `mcp.servers`.
fn under_mcp(mcp: &Value) -> Reading<(Tool, Vec<(&String, &Value)>)> {
    let is_server =
        |value: &Value| ["type", "command", "url"].iter().any(|key| value.get(key).is_some_and(|v| !v.is_object()));
    let mut servers = named("mcp", mcp)?;
    let Some(nested) = mcp.get("servers").filter(|value| !is_server(value)) else {
        servers.retain(|(key, value)| *key != "inputs" || !value.is_array());
        return Ok((Tool::OpenCode, servers));
    };
    servers.retain(|(_, value)| is_server(value));
    servers.extend(named("servers", nested)?);
    let is_opencode = servers.iter().any(|(_, server)| server["type"] == "local" || server["type"] == "remote");
    Ok((if is_opencode { Tool::OpenCode } else { Tool::VsCode }, servers))
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn owner_of_mcp_servers(file: &Path) -> Tool {
    match (file.parent().map(name_of), name_of(file)) {
        (_, "claude_desktop_config.json") => Tool::ClaudeDesktop,
        (Some(".cursor"), _) => Tool::Cursor,
        _ => Tool::ClaudeCode,
    }
}

fn project_of(file: &Path, paths: Paths) -> Option<PathBuf> {
    let folder = file.parent()?;
    let is_personal = matches!(name_of(file), "claude_desktop_config.json" | ".claude.json")
        || folder.ends_with(".config/opencode")
        || folder.ends_with("User")
        || folder.parent().is_some_and(|profiles| profiles.ends_with("User/profiles"));
    let project = match name_of(folder) {
        ".cursor" | ".opencode" | ".vscode" => folder.parent()?,
        _ => folder,
    };
    (!is_personal && Some(project) != paths.home()).then(|| project.to_owned())
}
