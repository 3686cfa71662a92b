//! Where tools come from.

use std::sync::Arc;

use async_trait::async_trait;
use sidelight_protocol::{CallState, JsonObject, SourceChange, ToolResult, ViewRef};
use sidelight_threads::{Call, Channels, Scope};
use tokio::sync::broadcast;

use crate::ToolDefinition;

/// Sources with this id are part of Sidelight: their tools keep bare names and need no approval.
pub const BUILT_IN_SOURCE: &str = "sidelight";

#[async_trait]
pub trait ToolSource: Send + Sync {
    /// The first half of its tools' real names, `source.tool`. It has no dot.
    fn id(&self) -> &str;

    /// The name that people see.
    fn name(&self) -> &str {
        self.id()
    }

    /// Whether its claim that a tool only reads is believed.
    fn trusted(&self) -> bool {
        false
    }

    /// Present if it is a page that lends its own tools. An MCP App does so under its server's id, and can outlast
    /// that server.
    fn surface_id(&self) -> Option<&str> {
        None
    }

    /// Whether its tools are only remembered. Its set is then left to settle before a call.
    fn is_away(&self) -> bool {
        false
    }

    /// How its tools are meant to be used together. A model gets the start of it, while any of them is in its list.
    fn advice(&self) -> Option<String> {
        None
    }

    /// It is asked several times for each call, so it must answer at once.
    async fn tools(&self, scope: &Scope) -> Vec<ToolDefinition>;

    /// Rules that the schema cannot state. They are checked before anyone is asked.
    fn check(&self, _tool: &str, _arguments: &JsonObject) -> Result<(), String> {
        Ok(())
    }

    /// Returns once it cannot take the call, with words that complete "Not run: …". An open approval then closes.
    async fn gone(&self, _call: &Call) -> String {
        std::future::pending().await
    }

    /// The arguments are valid and the call is allowed. The future is dropped at Stop and at the deadline.
    async fn call(&self, tool: &str, call: &Call) -> Result<ToolResult, NoResult>;

    /// Reads its resources or prompts. `params` and the answer are those of the MCP method.
    async fn look_up(&self, _scope: &Scope, what: Lookup, _params: JsonObject) -> Result<JsonObject, LookupError> {
        Err(LookupError::unsupported(self.name(), what))
    }
}

/// Sources that come and go, or differ from one person or thread to the next.
#[async_trait]
pub trait SourceSet: Send + Sync {
    /// It is asked several times for each call, so it must answer at once.
    async fn sources(&self, scope: &Scope) -> Vec<Arc<dyn ToolSource>>;

    /// Waits, for a bounded time, for tools that are about to arrive.
    async fn settle(&self, _scope: &Scope, _need: Need) {}

    /// A paragraph for the model's prompt. It is not fenced, so only the operator's words belong in it.
    fn introduction(&self, _scope: &Scope) -> Option<String> {
        None
    }
}

#[async_trait]
impl SourceSet for Vec<Arc<dyn ToolSource>> {
    async fn sources(&self, _scope: &Scope) -> Vec<Arc<dyn ToolSource>> {
        self.clone()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Need {
    /// A turn begins, and its tool list is about to be fixed.
    List,
    /// Someone searches, or names a tool that is not there.
    Search,
}

/// Stores the app of a tool for a call.
#[async_trait]
pub trait AppHost: Send + Sync {
    /// If the app cannot be had, the view says why.
    async fn load(&self, source: &dyn ToolSource, tool: &ToolDefinition, uri: &str, call: &Call) -> ViewRef;
}

/// Why a call has no result from its tool, in words that complete "Not run: …" or "Outcome unknown: …".
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum NoResult {
    /// It certainly had no effect.
    NotRun(String),
    /// It may have taken effect.
    Unknown(String),
    /// It ends in this state, and the source has put the whole of it into words. What they quote must be fenced.
    Explained(CallState, Box<ToolResult>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Lookup {
    ListResources,
    ListResourceTemplates,
    ReadResource,
    ListPrompts,
    GetPrompt,
}

impl Lookup {
    pub fn method(self) -> &'static str {
        match self {
            Self::ListResources => "resources/list",
            Self::ListResourceTemplates => "resources/templates/list",
            Self::ReadResource => "resources/read",
            Self::ListPrompts => "prompts/list",
            Self::GetPrompt => "prompts/get",
        }
    }

    /// What `[policy]` calls it, after the source's id.
    pub(crate) fn policy_name(self) -> &'static str {
        match self {
            Self::ListResources | Self::ListResourceTemplates => "list_resources",
            Self::ReadResource => "read_resource",
            Self::ListPrompts => "list_prompts",
            Self::GetPrompt => "get_prompt",
        }
    }

    pub fn from_method(method: &str) -> Option<Self> {
        [Self::ListResources, Self::ListResourceTemplates, Self::ReadResource, Self::ListPrompts, Self::GetPrompt]
            .into_iter()
            .find(|lookup| lookup.method() == method)
    }
}

/// A JSON-RPC error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct LookupError {
    pub code: i32,
    pub message: String,
}

impl LookupError {
    /// It was refused, or never reached its source.
    pub const NOT_RUN: i32 = -32000;
    pub const UNSUPPORTED: i32 = -32601;
    pub const INVALID: i32 = -32602;
    pub const FAILED: i32 = -32603;

    pub fn new(code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub fn unsupported(source_name: &str, what: Lookup) -> Self {
        Self::new(Self::UNSUPPORTED, format!("{source_name} does not offer {}.", what.method()))
    }
}

/// Tells people's tabs that one of their sources has changed.
#[derive(Clone, Default)]
pub struct SourceChanges(Arc<Channels<Arc<SourceChanged>>>);

#[derive(Debug)]
pub struct SourceChanged {
    pub source: String,
    pub change: SourceChange,
}

impl SourceChanges {
    pub fn announce(&self, owner: &str, source: &str, change: SourceChange) {
        self.0.send(owner, Arc::new(SourceChanged { source: source.to_owned(), change }));
    }

    pub fn subscribe(&self, owner: &str) -> broadcast::Receiver<Arc<SourceChanged>> {
        self.0.subscribe(owner)
    }
}
