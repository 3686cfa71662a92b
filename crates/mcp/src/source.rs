//! A connection, as the gateway sees it.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};
use sidelight_gateway::{Lookup, LookupError, NoResult, ToolDefinition, ToolSource};
use sidelight_protocol::{JsonObject, McpState, ToolResult};
use sidelight_threads::{Call, Scope};

use crate::{
    call::Errand,
    connection::{Connection, ListedTool, Status},
    failure::{Failure, Kind},
    own_tools,
};

/// It keeps the status of one moment, so that the tool that runs is the one that was decided on.
pub(crate) struct Source {
    connection: Arc<Connection>,
    status: Status,
}

impl Source {
    pub fn of(connection: &Arc<Connection>) -> Self {
        Self { status: connection.status(), connection: connection.clone() }
    }

    fn listed(&self, name: &str) -> Option<&ListedTool> {
        self.status.listing.tools.iter().find(|tool| tool.definition.name == name)
    }

    fn lookup_error(&self, failure: &Failure) -> LookupError {
        let mask = &self.connection.mask;
        match (&failure.kind, failure.quote(mask)) {
            (Kind::Error { code, .. }, Some(said)) => LookupError::new(*code, said),
            _ => LookupError::new(LookupError::FAILED, failure.sentence(mask)),
        }
    }
}

#[async_trait]
impl ToolSource for Source {
    fn id(&self) -> &str {
        &self.connection.spec.id
    }

    fn name(&self) -> &str {
        &self.connection.spec.name
    }

    fn trusted(&self) -> bool {
        self.connection.spec.trusted
    }

    fn advice(&self) -> Option<String> {
        self.status.listing.instructions.clone()
    }

    async fn tools(&self, _scope: &Scope) -> Vec<ToolDefinition> {
        let own = own_tools::definitions(self.name(), &self.status);
        let own = own.into_iter().filter(|tool| self.listed(&tool.name).is_none());
        self.status.listing.tools.iter().map(|tool| tool.definition.clone()).chain(own).collect()
    }

    async fn call(&self, name: &str, call: &Call) -> Result<ToolResult, NoResult> {
        let errand = Errand { connection: &self.connection, call };
        let result = match self.listed(name) {
            Some(tool) => {
                let mut params = json!({"name": name, "arguments": call.arguments()});
                if tool.needs_task {
                    params["task"] = json!({});
                }
                let result = errand.run("tools/call", params, tool.mirrored.headers(call.arguments())).await;
                result.map(ToolResult::from_mcp)
            }
            None => own_tools::run(name, &errand).await,
        };
        result.or_else(|failure| match failure.kind {
            Kind::Error { .. } => Ok(ToolResult::error(failure.sentence(&self.connection.mask))),
            _ => Err(failure.no_result(self.id(), &self.connection.mask)),
        })
    }

    async fn look_up(&self, _scope: &Scope, what: Lookup, mut params: JsonObject) -> Result<JsonObject, LookupError> {
        let Status { state, listing, .. } = self.connection.status();
        let is_offered = match what {
            // An app's server may leave its resources undeclared.
            Lookup::ReadResource => true,
            Lookup::GetPrompt => listing.has_prompts,
            // Nobody waits for a list, or starts a server for one.
            _ if matches!(state, McpState::Starting | McpState::Failed) => false,
            Lookup::ListPrompts => listing.has_prompts,
            _ => listing.has_resources,
        };
        if !is_offered {
            return Err(LookupError::unsupported(self.name(), what));
        }
        // An app must not speak for Sidelight.
        params.remove("_meta");
        let link = self.connection.link().await.map_err(|failure| self.lookup_error(&failure))?;
        let answer = link.request(what.method(), Value::Object(params)).await.map_err(|failure| {
            self.connection.learn_from(&link, &failure);
            self.lookup_error(&failure)
        })?;
        if answer.get("resultType").is_some_and(|kind| kind != "complete") {
            let why = format!("{} needs more input for this, and can ask for it only in a tool's call.", self.name());
            return Err(LookupError::new(LookupError::FAILED, why));
        }
        Ok(answer)
    }
}
