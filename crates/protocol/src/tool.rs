use std::collections::BTreeMap;

use crate::{JsonObject, Timestamp, ViewRef};

wire! {
    /// One tool call in a message.
    pub struct ToolPart {
        pub id: String,
        /// The name that the model knows, such as `show_view`.
        pub name: String,
        /// The real name, `source.tool`, once the gateway has resolved it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub tool: Option<String>,
        /// `call_tool`, if the model called through that.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub via: Option<String>,
        pub state: CallState,
        /// The JSON text so far, while `state` is `streaming`, and afterwards if it was never completed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub partial_arguments: Option<String>,
        /// All of a long `partialArguments`, which is cut when the call ends.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub stored_partial_arguments: Option<Handle>,
        #[serde(flatten)]
        pub arguments: Arguments,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub started_at: Option<Timestamp>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub ended_at: Option<Timestamp>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub result: Option<ResultSummary>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub view: Option<ViewRef>,
    }

    #[derive(Default)]
    pub struct Arguments {
        #[schema(value_type = Object)]
        pub arguments: JsonObject,
        /// Large arguments. Their keys hold null in `arguments`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub stored_arguments: Option<BTreeMap<String, Handle>>,
    }

    /// A stored body, at `/api/threads/{id}/blobs/{hash}`.
    pub struct Handle {
        pub hash: String,
        pub bytes: usize,
        /// True if it stands for a value that is not a string, written as JSON.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub json: Option<bool>,
    }

    pub struct ResultSummary {
        /// The result's text, or its beginning.
        pub text: String,
        /// The whole `ToolResult` as JSON, where `text` is not all of it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub full: Option<Handle>,
    }

    #[non_exhaustive]
    pub struct ToolResult {
        /// What the model gets.
        pub content: Vec<Content>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub structured_content: Option<serde_json::Value>,
        pub is_error: bool,
    }

    pub struct ToolInfo {
        /// The name to call it by.
        pub name: String,
        /// The real name, `source.tool`.
        pub tool: String,
        pub title: String,
        pub description: String,
        #[schema(value_type = Object)]
        pub input_schema: JsonObject,
    }

    pub struct ToolList {
        pub tools: Vec<ToolInfo>,
    }

    /// A tool run by hand.
    pub struct NewCall {
        pub name: String,
        #[schema(value_type = Object)]
        pub arguments: JsonObject,
        pub client_id: Option<String>,
    }

    /// The gateway's record of one call.
    pub struct CallRecord {
        pub id: String,
        /// `agent:<id>` or `user:<id>`.
        pub caller: String,
        pub tool: String,
        #[serde(flatten)]
        pub arguments: Arguments,
        pub basis: Basis,
        /// The person who allowed or refused it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub decided_by: Option<String>,
        pub decided_at: Timestamp,
        pub state: CallState,
    }

    pub struct CallList {
        /// Oldest first.
        pub calls: Vec<CallRecord>,
    }

    /// A remembered "always allow".
    pub struct Allowance {
        pub tool: String,
        pub created_at: Timestamp,
    }

    pub struct AllowanceList {
        pub allowances: Vec<Allowance>,
    }
}

wire_enum! {
    #[derive(Copy, Eq)]
    pub enum CallState {
        /// The agent is writing the arguments.
        Streaming,
        Pending,
        /// An approval is open.
        Waiting,
        Running,
        Done,
        /// It returned an error, or could not be called as written.
        Failed,
        /// A person or the policy refused it.
        Denied,
        /// It never ran: the turn ended first, or its approval lapsed.
        Cancelled,
        /// It began and gave no result, so it may have taken effect.
        Unknown,
    }

    #[serde(tag = "type")]
    #[non_exhaustive]
    pub enum Content {
        Text { text: String },
        /// `data` is base64.
        #[serde(rename_all = "camelCase")]
        Image { mime_type: String, data: String },
    }

    /// The rule that decided a call.
    #[derive(Copy, Eq)]
    pub enum Basis {
        Policy,
        Remembered,
        BuiltIn,
        ReadOnly,
        Asked,
    }
}

impl CallState {
    pub fn is_final(self) -> bool {
        !matches!(self, Self::Streaming | Self::Pending | Self::Waiting | Self::Running)
    }
}

impl ToolResult {
    pub fn new(content: Vec<Content>, is_error: bool) -> Self {
        Self { content, structured_content: None, is_error }
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::new(vec![Content::Text { text: text.into() }], false)
    }

    pub fn error(text: impl Into<String>) -> Self {
        Self { is_error: true, ..Self::text(text) }
    }

    /// The text content, one block to a line.
    pub fn joined_text(&self) -> String {
        let texts = self.content.iter().filter_map(|content| match content {
            Content::Text { text } => Some(text.as_str()),
            Content::Image { .. } => None,
        });
        texts.collect::<Vec<_>>().join("\n")
    }
}
