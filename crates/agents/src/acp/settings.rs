//! The configuration keys of the `acp` kind.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
    time::Duration,
};

use serde::de::DeserializeOwned;
use sidelight_gateway::new_token;
use sidelight_protocol::{JsonObject, OptionValue};

use crate::{SettingError, settings::Settings};

pub const KEYS: &[&str] =
    &["name", "command", "args", "env", "cwd", "folders", "options", "owner_only", "idle_seconds"];

const IDLE_SECONDS: u32 = 10 * 60;

pub struct AcpSettings {
    pub name: String,
    pub command: String,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// Never empty.
    pub folders: Vec<PathBuf>,
    /// What a new session starts with, by the agent's own ids.
    pub options: BTreeMap<String, OptionValue>,
    pub owner_only: bool,
    pub idle: Duration,
}

impl AcpSettings {
    /// Paths are whole by now.
    pub fn read(id: &str, table: &JsonObject, host: &HashMap<String, String>) -> Result<Self, SettingError> {
        let settings = Settings(table);
        let command = settings.text("command")?;
        let command =
            command.ok_or_else(|| SettingError::at("command", "is needed: the program, such as \"opencode\""))?;
        let mut folders: Vec<PathBuf> = settings.text("cwd")?.map(PathBuf::from).into_iter().collect();
        for folder in value::<Vec<PathBuf>>(settings, "folders", "a list of folders in quotes")?.unwrap_or_default() {
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        if folders.is_empty() {
            folders
                .push(std::env::current_dir().map_err(|error| SettingError::at("cwd", format!("is needed: {error}")))?);
        }
        let mut env = value(settings, "env", "a table of text in quotes")?.unwrap_or_default();
        add_safe_defaults(&mut env, command, host);
        let idle = value::<std::num::NonZeroU32>(settings, "idle_seconds", "a whole number above 0")?;
        Ok(Self {
            name: settings.text("name")?.unwrap_or(id).to_owned(),
            command: command.to_owned(),
            args: value(settings, "args", "a list of text in quotes")?.unwrap_or_default(),
            env,
            folders,
            options: value(settings, "options", "a table of text in quotes, true or false")?.unwrap_or_default(),
            owner_only: value(settings, "owner_only", "true or false")?.unwrap_or(true),
            idle: Duration::from_secs(idle.map_or(IDLE_SECONDS, Into::into).into()),
        })
    }
}

fn value<T: DeserializeOwned>(settings: Settings, key: &str, expected: &str) -> Result<Option<T>, SettingError> {
    settings.read(key, expected, |value| T::deserialize(value).ok())
}

fn add_safe_defaults(env: &mut BTreeMap<String, String>, command: &str, host: &HashMap<String, String>) {
    // OpenCode also listens on loopback, where it would give any local user a shell.
    if Path::new(command).file_stem().is_some_and(|name| name == "opencode") {
        env.entry("OPENCODE_SERVER_PASSWORD".into()).or_insert_with(new_token);
    }
    // Or the thread's token would go to the company's proxy.
    if host
        .keys()
        .chain(env.keys())
        .any(|name| name.eq_ignore_ascii_case("HTTP_PROXY") || name.eq_ignore_ascii_case("HTTPS_PROXY"))
    {
        let given = env.iter().chain(host).find(|(name, _)| name.eq_ignore_ascii_case("NO_PROXY"));
        let direct = given.map(|(_, hosts)| hosts.as_str()).into_iter().chain(["127.0.0.1,localhost,::1"]);
        let direct = direct.filter(|hosts| !hosts.is_empty()).collect::<Vec<_>>().join(",");
        env.extend(["NO_PROXY", "no_proxy"].map(|name| (name.to_owned(), direct.clone())));
    }
}
