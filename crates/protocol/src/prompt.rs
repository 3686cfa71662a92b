//! Prompts that sources offer. One becomes a draft, which the person sends.

use std::collections::BTreeMap;

wire! {
    pub struct PromptInfo {
        pub source: String,
        pub source_name: String,
        pub name: String,
        pub title: String,
        pub description: String,
        pub arguments: Vec<PromptArgument>,
    }

    pub struct PromptArgument {
        pub name: String,
        pub description: String,
        pub required: bool,
    }

    pub struct PromptList {
        pub prompts: Vec<PromptInfo>,
    }

    pub struct PromptRequest {
        pub source: String,
        pub name: String,
        pub arguments: Option<BTreeMap<String, String>>,
    }

    pub struct PromptText {
        /// The prompt's messages, as paragraphs.
        pub text: String,
    }
}
