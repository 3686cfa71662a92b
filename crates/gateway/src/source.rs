//! Where tools come from.

use async_trait::async_trait;
use serde_json::Value;
use sidelight_protocol::{JsonObject, ToolResult};
use sidelight_threads::{Call, Scope};

/// Sources with this id are part of Sidelight: their tools keep bare names and need no approval.
pub const BUILT_IN_SOURCE: &str = "sidelight";

#[async_trait]
pub trait ToolSource: Send + Sync {
    /// The first half of its tools' real names, `source.tool`.
    fn id(&self) -> &str;

    /// The name that people see.
    fn name(&self) -> &str {
        self.id()
    }

    /// Whether its claim that a tool only reads is believed.
    fn trusted(&self) -> bool {
        false
    }

    async fn tools(&self, scope: &Scope) -> Vec<ToolDefinition>;

    /// Rules that the schema cannot state. They are checked before anyone is asked.
    fn check(&self, _tool: &str, _arguments: &JsonObject) -> Result<(), String> {
        Ok(())
    }

    /// The arguments are valid and the call is allowed. The future is dropped at Stop and at the deadline.
    async fn call(&self, tool: &str, call: &Call) -> ToolResult;
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ToolDefinition {
    pub name: String,
    /// A few words for people.
    pub title: String,
    pub description: String,
    pub input_schema: Value,
    pub read_only: bool,
    /// False keeps it out of the model's tool list. It is still reached through `find_tools` and `call_tool`.
    pub listed: bool,
    /// Text arguments that travel by handle however small they are.
    pub by_handle: Vec<String>,
}

impl ToolDefinition {
    pub fn new(
        name: impl Into<String>,
        title: impl Into<String>,
        description: impl Into<String>,
        input_schema: Value,
    ) -> Self {
        let (name, title, description) = (name.into(), title.into(), description.into());
        Self { name, title, description, input_schema, read_only: false, listed: true, by_handle: Vec::new() }
    }

    pub fn read_only(self) -> Self {
        Self { read_only: true, ..self }
    }

    pub fn unlisted(self) -> Self {
        Self { listed: false, ..self }
    }

    pub fn by_handle(mut self, argument: &str) -> Self {
        self.by_handle.push(argument.to_owned());
        self
    }
}
