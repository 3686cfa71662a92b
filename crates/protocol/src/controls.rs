//! What an agent lets a person set in one thread, such as its mode and its model.

wire! {
    #[derive(Default)]
    #[non_exhaustive]
    pub struct AgentControls {
        pub options: Vec<AgentOption>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub context: Option<ContextUse>,
    }

    pub struct AgentOption {
        pub id: String,
        pub name: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub description: Option<String>,
        /// `mode`, `model`, `thought_level`, or a word of the agent's own.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub category: Option<String>,
        pub value: OptionValue,
        /// Empty for a switch.
        pub choices: Vec<OptionChoice>,
    }

    pub struct OptionChoice {
        pub value: String,
        pub name: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub description: Option<String>,
    }

    /// How full the agent's context window is, in tokens.
    pub struct ContextUse {
        pub used: u64,
        pub size: u64,
        /// Of the whole session, as the agent reckons it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub cost: Option<Cost>,
    }

    pub struct Cost {
        pub amount: f64,
        /// ISO 4217.
        pub currency: String,
    }

    pub struct OptionChange {
        pub id: String,
        pub value: OptionValue,
    }
}

wire_enum! {
    #[serde(untagged)]
    pub enum OptionValue {
        Choice(String),
        Switch(bool),
    }
}

impl AgentOption {
    pub fn accepts(&self, value: &OptionValue) -> bool {
        match value {
            OptionValue::Choice(value) => self.choices.iter().any(|choice| choice.value == *value),
            OptionValue::Switch(_) => matches!(self.value, OptionValue::Switch(_)),
        }
    }
}
