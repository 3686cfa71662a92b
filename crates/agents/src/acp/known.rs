//! What an agent has said of itself in one thread, and what is kept of that while it is not running.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sidelight_protocol::{
    AgentControls, AgentOption, Command, ContextUse, OptionChange, OptionChoice, OptionValue, Problem, Seq,
};
use sidelight_threads::{AgentThread, clip};

const MOST_COMMANDS: usize = 2000;

/// Before `configOptions`, each of these had a field, a list, keys and a method of its own.
const OLDER_OPTIONS: [OlderOption; 2] = [
    OlderOption {
        id: "mode",
        name: "Mode",
        field: "modes",
        list: "availableModes",
        current: "currentModeId",
        key: "id",
    },
    OlderOption {
        id: "model",
        name: "Model",
        field: "models",
        list: "availableModels",
        current: "currentModelId",
        key: "modelId",
    },
];

struct OlderOption {
    id: &'static str,
    name: &'static str,
    field: &'static str,
    list: &'static str,
    current: &'static str,
    key: &'static str,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Known {
    /// `None` until the agent has sent a list.
    pub commands: Option<Vec<Command>>,
    pub controls: AgentControls,
    #[serde(skip)]
    has_config_options: bool,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Memory {
    pub session_id: Option<String>,
    pub folder: PathBuf,
    /// How many of the person's messages and calls that session has been told.
    pub told: usize,
    /// The person's instructions, as it was told them.
    pub instructions: Option<String>,
    /// A session that has seen messages which an edit took out is not used again.
    pub rewound_at: Option<Seq>,
    pub known: Known,
}

impl Memory {
    pub async fn recall(thread: &AgentThread) -> Result<Self, Problem> {
        Ok(thread.recall().await?.and_then(|memory| serde_json::from_value(memory).ok()).unwrap_or_default())
    }
}

impl Known {
    /// Takes in an update, or the answer to a request that opens or sets up a session.
    pub fn learn(&mut self, said: &Value) {
        if let Some(commands) = said["availableCommands"].as_array() {
            self.commands = Some(commands.iter().filter_map(command).take(MOST_COMMANDS).collect());
        }
        if let Some(options) = said["configOptions"].as_array().filter(|options| !options.is_empty()) {
            self.controls.options = options.iter().filter_map(config_option).collect();
            self.has_config_options = true;
        } else if !self.has_config_options && OLDER_OPTIONS.iter().any(|older| said[older.field].is_object()) {
            self.controls.options = OLDER_OPTIONS.iter().filter_map(|older| older.read(&said[older.field])).collect();
        }
        match said["sessionUpdate"].as_str() {
            Some("current_mode_update") => {
                let mode = OptionValue::Choice(text(&said["currentModeId"]).unwrap_or_default());
                let modes =
                    self.controls.options.iter_mut().filter(|option| option.category.as_deref() == Some("mode"));
                modes.filter(|option| option.accepts(&mode)).for_each(|option| option.value = mode.clone());
            }
            Some("usage_update") => self.controls.context = ContextUse::deserialize(said).ok(),
            _ => {}
        }
    }

    /// The method and the parameters that make the change.
    pub fn request_for(&self, session_id: &str, OptionChange { id, value }: &OptionChange) -> (&'static str, Value) {
        match (self.has_config_options, id.as_str(), value) {
            (false, "mode", _) => ("session/set_mode", json!({"sessionId": session_id, "modeId": value})),
            (false, ..) => ("session/set_model", json!({"sessionId": session_id, "modelId": value})),
            (true, _, OptionValue::Choice(_)) => {
                ("session/set_config_option", json!({"sessionId": session_id, "configId": id, "value": value}))
            }
            (true, ..) => (
                "session/set_config_option",
                json!({"sessionId": session_id, "configId": id, "type": "boolean", "value": value}),
            ),
        }
    }

    pub fn option(&mut self, id: &str) -> Option<&mut AgentOption> {
        self.controls.options.iter_mut().find(|option| option.id == id)
    }
}

impl OlderOption {
    fn read(&self, state: &Value) -> Option<AgentOption> {
        Some(AgentOption {
            id: self.id.into(),
            name: self.name.into(),
            description: None,
            category: Some(self.id.into()),
            value: OptionValue::Choice(text(&state[self.current])?),
            choices: state[self.list].as_array()?.iter().filter_map(|item| choice(item, self.key)).collect(),
        })
    }
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(|text| clip(text, 500).to_owned())
}

fn command(listed: &Value) -> Option<Command> {
    let [name, description, hint] = [&listed["name"], &listed["description"], &listed["input"]["hint"]].map(text);
    Some(Command::new(&name?, &description.unwrap_or_default(), &hint.unwrap_or_default()))
}

fn choice(listed: &Value, key: &str) -> Option<OptionChoice> {
    let value = text(&listed[key])?;
    Some(OptionChoice {
        name: text(&listed["name"]).unwrap_or(value.clone()),
        description: text(&listed["description"]),
        value,
    })
}

fn config_option(listed: &Value) -> Option<AgentOption> {
    // Choices may come in groups.
    let entries = listed["options"].as_array().into_iter().flatten();
    let choices =
        entries.flat_map(|entry| entry["options"].as_array().map_or(std::slice::from_ref(entry), Vec::as_slice));
    let id = text(&listed["id"])?;
    let option = AgentOption {
        name: text(&listed["name"]).unwrap_or(id.clone()),
        id,
        description: text(&listed["description"]),
        category: text(&listed["category"]),
        value: OptionValue::deserialize(&listed["currentValue"]).ok()?,
        choices: choices.filter_map(|entry| choice(entry, "value")).collect(),
    };
    (matches!(option.value, OptionValue::Switch(_)) || !option.choices.is_empty()).then_some(option)
}
