//! Coding agents on `PATH`.

use std::{collections::HashMap, path::Path};

use serde_json::json;

use super::ACP_KIND;
use crate::Found;

struct Usual {
    id: &'static str,
    name: &'static str,
    program: &'static str,
    args: &'static [&'static str],
    /// The starts of the variables in which it finds its own login and settings.
    variables: &'static [&'static str],
}

const USUAL: [Usual; 4] = [
    Usual {
        id: "claude-code",
        name: "Claude Code",
        program: "claude-agent-acp",
        args: &[],
        variables: &["ANTHROPIC_", "CLAUDE_"],
    },
    Usual { id: "codex", name: "Codex", program: "codex-acp", args: &[], variables: &["CODEX_", "OPENAI_"] },
    Usual { id: "opencode", name: "OpenCode", program: "opencode", args: &["acp"], variables: &["OPENCODE_"] },
    Usual {
        id: "gemini-cli",
        name: "Gemini CLI",
        program: "gemini",
        args: &["--acp"],
        variables: &["GEMINI_", "GOOGLE_"],
    },
];

/// Nothing is started. `taken` are the programs that the configuration file has set up already.
pub fn find_coding_agents(environment: &HashMap<String, String>, taken: &[String]) -> Vec<Found> {
    let path = environment.iter().find(|(name, _)| name.eq_ignore_ascii_case("PATH")).map(|(_, path)| path);
    // A relative entry would mean whichever folder a thread works in.
    let folders: Vec<_> =
        path.into_iter().flat_map(std::env::split_paths).filter(|folder| folder.is_absolute()).collect();
    let find = |usual: &Usual| {
        if taken.iter().any(|command| Path::new(command).file_stem().is_some_and(|name| name == usual.program)) {
            return None;
        }
        let program = folders.iter().find_map(|folder| program_in(folder, usual.program))?;
        let is_own = |name: &str| usual.variables.iter().any(|start| name.starts_with(start));
        let env: HashMap<_, _> = environment.iter().filter(|(name, _)| is_own(name)).collect();
        let settings = json!({"name": usual.name, "command": program, "args": usual.args, "env": env});
        Some(Found { id: usual.id.into(), kind: ACP_KIND.into(), settings: settings.as_object()?.clone() })
    };
    USUAL.iter().filter_map(find).collect()
}

#[cfg(unix)]
fn program_in(folder: &Path, name: &str) -> Option<String> {
    use std::os::unix::fs::PermissionsExt;
    let path = folder.join(name);
    let metadata = path.metadata().ok()?;
    (metadata.is_file() && metadata.permissions().mode() & 0o111 != 0).then(|| path.to_str().map(str::to_owned))?
}

#[cfg(not(unix))]
fn program_in(folder: &Path, name: &str) -> Option<String> {
    let mut paths = ["exe", "cmd"].into_iter().map(|ending| folder.join(name).with_extension(ending));
    paths.find(|path| path.is_file())?.to_str().map(str::to_owned)
}
