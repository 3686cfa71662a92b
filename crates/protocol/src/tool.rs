use std::collections::BTreeMap;

use crate::{JsonObject, Problem, RichPart, Timestamp, ViewRef};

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
        /// The last that the tool said of its work, while it runs.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub progress: Option<Progress>,
        /// Present if the agent ran a tool of its own, which did not pass the gateway.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub own: Option<OwnCall>,
        /// Present if the person changed arguments as they approved. `arguments` are then those that ran.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub edit: Option<Edit>,
        /// Present if the call works in steps, as `browser_action` does.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub steps: Option<Box<CallSteps>>,
    }

    pub struct CallSteps {
        /// The name of the device that runs them.
        pub place: String,
        pub list: Vec<CallStep>,
    }

    pub struct CallStep {
        /// Such as `Click button "Save"`. It may quote a page.
        pub title: String,
        pub state: CallState,
        /// The origin that it acted on.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub site: Option<String>,
        /// Why it failed, with its code.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub problem: Option<Problem>,
        /// A JPEG, stored as base64.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub screenshot: Option<Handle>,
    }

    /// What an agent says of a call that it runs itself.
    #[derive(Default)]
    pub struct OwnCall {
        pub title: String,
        /// `read`, `edit`, `delete`, `move`, `search`, `execute`, `think`, `fetch`, `switch_mode` or `other`.
        pub category: String,
        /// Its diffs, its output and the files that it touches.
        pub content: Vec<RichPart>,
    }

    pub struct Edit {
        /// The arguments as the agent wrote them.
        pub proposed: Arguments,
        /// The keys that the person changed.
        pub changed: Vec<String>,
        /// What the model is told of it.
        pub note: String,
    }

    #[derive(Default)]
    pub struct Progress {
        pub progress: f64,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub total: Option<f64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub message: Option<String>,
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

    pub struct ToolInfo {
        /// The name to call it by.
        pub name: String,
        /// The real name, `source.tool`.
        pub tool: String,
        pub title: String,
        pub description: String,
        #[schema(value_type = Object)]
        pub input_schema: JsonObject,
        pub source: String,
        pub source_name: String,
        /// Its calls show an MCP App.
        pub has_app: bool,
        /// Where a person can open its app, by running it with no arguments.
        pub entrypoints: Vec<Entrypoint>,
        /// False if only people and apps can call it.
        pub for_model: bool,
    }

    /// What a person has chosen for one thread. In a change, null removes a choice.
    #[derive(Default)]
    #[serde(default)]
    pub struct Switches {
        /// By id. False hides all of a source's tools from the agent.
        pub sources: BTreeMap<String, Option<bool>>,
        /// By real name. False hides the tool from the agent.
        pub tools: BTreeMap<String, Option<bool>>,
        /// By a source's id: whether its apps may call it. With no choice, their first call asks.
        pub app_calls: BTreeMap<String, Option<bool>>,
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
        /// `agent:<id>`, `user:<id>` or `app:<view id>`.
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
        /// For a site on which clicks and typing go unasked, `sidelight.browser_action@{origin}`.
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

    /// The rule that decided a call.
    #[derive(Copy, Eq)]
    pub enum Basis {
        Policy,
        Remembered,
        BuiltIn,
        ReadOnly,
        Asked,
        /// The person's answer for all calls of this source's apps in the thread.
        Thread,
    }

    #[derive(Copy, Eq)]
    pub enum Entrypoint {
        /// In a new thread.
        Global,
        /// In the open thread.
        Thread,
    }
}

impl CallState {
    pub fn is_final(self) -> bool {
        !matches!(self, Self::Streaming | Self::Pending | Self::Waiting | Self::Running)
    }
}
