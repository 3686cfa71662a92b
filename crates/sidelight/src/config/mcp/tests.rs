//! Whole configurations, in a scratch home that starts as a copy of `tests/samples/mcp`.

mod faults;
mod properties;
mod samples;
mod sections;

use std::{fs, path::Path};

use serde_json::{Value, json};
use sidelight_agents::Registry;
use sidelight_mcp::{Endpoint, McpConfig, ServerSpec};
use tempfile::TempDir;

use crate::{Environment, config::Config};

/// Where each sample's own tool keeps it.
const SAMPLES: [(&str, &str); 10] = [
    ("claude-desktop.json", "Claude/claude_desktop_config.json"),
    ("claude-user.json", ".claude.json"),
    ("claude-project.json", "shop/.mcp.json"),
    ("cursor.json", ".cursor/mcp.json"),
    ("vscode.jsonc", "shop/.vscode/mcp.json"),
    ("vscode-settings.jsonc", "Code/User/settings.json"),
    ("opencode-1.jsonc", "shop/opencode.jsonc"),
    ("opencode-2.jsonc", ".config/opencode/opencode.jsonc"),
    ("shop.env", "shop/.env"),
    ("key.txt", "shop/key.txt"),
];

fn sample(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/mcp").join(name)).unwrap()
}

struct Home(TempDir);

impl Home {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with_samples() -> Self {
        let home = Self::new();
        for (name, place) in SAMPLES {
            home.write(place, sample(name).replace("/home/user", home.path()));
        }
        home
    }

    fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Reads this text as `~/etc/sidelight.toml`.
    fn load(&self, text: &str) -> anyhow::Result<McpConfig> {
        let variables = [("HOME", self.path()), ("PATH", "/bin"), ("TOKEN", "t0ken"), ("EMPTY", "")];
        let environment = Environment::from(variables.map(|(name, value)| (name.into(), value.into())));
        let path = self.0.path().join("etc/sidelight.toml");
        Ok(Config::parse(text, &path, &environment, &Registry::with_builtin_kinds())?.mcp)
    }

    fn import(&self, files: &[&str]) -> McpConfig {
        let files: Vec<String> = files.iter().map(|file| format!("~/{file}")).collect();
        self.load(&format!("mcp_config = {files:?}")).unwrap()
    }

    /// Each server by its id, with `$HOME` for this folder, and without what is empty or false.
    fn describe(&self, config: &McpConfig) -> Value {
        let servers: Value = config.servers.iter().map(|server| (&server.id, describe(server))).collect();
        serde_json::from_str(&servers.to_string().replace(self.path(), "$HOME")).unwrap()
    }
}

fn describe(server: &ServerSpec) -> Value {
    let mut description = match &server.endpoint {
        Endpoint::Stdio { command, args, env, cwd } => {
            json!({"command": command, "args": args, "env": env, "cwd": cwd})
        }
        Endpoint::Http { url, headers, oauth } => json!({
            "url": url, "headers": headers, "client": oauth.client_id, "secret": oauth.client_secret,
            "metadata": oauth.client_metadata_url, "scopes": oauth.scopes,
        }),
    };
    description["name"] = json!(Some(&server.name).filter(|name| **name != server.id));
    description["trusted"] = server.trusted.into();
    description["disabled"] = server.disabled.into();
    let nothing = [json!(null), json!(false), json!([]), json!({})];
    description.as_object_mut().unwrap().retain(|_, value| !nothing.contains(value));
    description
}

fn ids(config: &McpConfig) -> Vec<&str> {
    config.servers.iter().map(|server| server.id.as_str()).collect()
}

/// Each skipped entry's name, or nothing for a file, and a part of its reason.
#[track_caller]
fn assert_skipped(config: &McpConfig, expected: &[(&str, &str)]) {
    assert_eq!(config.skipped.len(), expected.len(), "{:?}", config.skipped);
    for (skipped, (name, cause)) in config.skipped.iter().zip(expected) {
        let is_as_expected = skipped.name.as_deref().unwrap_or_default() == *name && skipped.reason.contains(cause);
        assert!(is_as_expected && !skipped.reason.contains("s3cret"), "{skipped:?} is not {name}: {cause}");
    }
}
