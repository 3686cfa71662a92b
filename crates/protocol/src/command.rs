//! What `/` offers in the composer.

use crate::{Problem, PromptInfo};

wire! {
    #[non_exhaustive]
    pub struct Command {
        /// Without the slash. No two differ only in case.
        pub name: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub description: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub argument_hint: Option<String>,
        pub source: CommandSource,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub prompt: Option<PromptInfo>,
    }

    pub struct CommandList {
        /// Built-in ones first, then the agent's, then prompts.
        pub commands: Vec<Command>,
        /// Why the agent's commands are missing this time. Ask again later.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub problem: Option<Problem>,
    }
}

wire_enum! {
    #[derive(Copy, Eq)]
    #[non_exhaustive]
    pub enum CommandSource {
        /// The client carries it out.
        BuiltIn,
        /// Sent as an ordinary message, `/name arguments`.
        Agent,
        /// Filled in at `/api/prompts/text`, to become a draft.
        Prompt,
    }
}

impl Command {
    /// An agent's command. Blank text counts as absent.
    pub fn new(name: &str, description: &str, argument_hint: &str) -> Self {
        let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        Self {
            name: name.trim().trim_start_matches('/').to_owned(),
            description: given(description),
            argument_hint: given(argument_hint),
            source: CommandSource::Agent,
            prompt: None,
        }
    }
}
