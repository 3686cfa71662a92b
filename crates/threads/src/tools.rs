//! What threads need of the gateway.

use async_trait::async_trait;
use sidelight_protocol::{CallState, JsonObject, ToolPart, ToolResult};

use crate::{Call, LiveThread, Result, ToolSpec};

#[async_trait]
pub trait Tools: Send + Sync {
    /// The tools that a model is told of, sorted.
    async fn specs(&self, scope: &Scope) -> Vec<ToolSpec>;

    /// See [`crate::Turn::introduction`].
    fn introduction(&self, _scope: &Scope) -> Option<String> {
        None
    }

    /// An agent has named a tool, and is writing its arguments. `call` has none.
    async fn foresee(&self, _call: &Call) -> Result<()> {
        Ok(())
    }

    /// What a call really refers to.
    async fn resolve(&self, scope: &Scope, name: &str, arguments: JsonObject) -> Resolved;

    /// An error means that the turn is over.
    async fn call(&self, call: &Call) -> Result<CallOutcome>;

    /// What a model is shown of a finished call's result. It must be the same each time.
    fn for_model(&self, call: &ToolPart, result: ToolResult) -> ToolResult;

    /// Tells a model how to read a stored text on from `offset`, of `total` characters.
    fn read_on(&self, _hash: &str, offset: usize, total: usize) -> String {
        format!("\n[Cut after {offset} of {total} characters.]")
    }
}

/// Whose tools, and where.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scope {
    pub owner: String,
    pub thread_id: Option<String>,
    /// The thread's mini app.
    pub app_id: Option<String>,
    /// Of several surfaces that offer a tool, the one that is meant. Otherwise it is the one used last.
    pub surface_id: Option<String>,
}

impl Scope {
    pub fn outside_thread(owner: &str) -> Self {
        Self { owner: owner.to_owned(), thread_id: None, app_id: None, surface_id: None }
    }
}

pub struct Resolved {
    pub name: String,
    /// The real name, if there is such a tool.
    pub tool: Option<String>,
    /// The tool that wrapped the call as `{name, arguments}`.
    pub via: Option<String>,
    pub arguments: JsonObject,
    /// Arguments that travel by handle however small they are.
    pub by_handle: Vec<String>,
}

pub struct CallOutcome {
    pub state: CallState,
    pub result: ToolResult,
}

impl LiveThread {
    pub fn scope(&self) -> Scope {
        Scope {
            owner: self.owner.clone(),
            thread_id: Some(self.id.clone()),
            app_id: self.app_id.clone(),
            surface_id: None,
        }
    }

    /// Fills in the part with the real tool and its arguments, and returns those arguments whole.
    pub(crate) async fn describe_call(&self, part: &mut ToolPart, arguments: JsonObject) -> Result<JsonObject> {
        let resolved = self.services.tools.resolve(&self.scope(), &part.name, arguments).await;
        part.arguments = self.store_arguments(&resolved.arguments, &resolved.by_handle).await?;
        (part.name, part.tool, part.via) = (resolved.name, resolved.tool, resolved.via);
        Ok(resolved.arguments)
    }
}
