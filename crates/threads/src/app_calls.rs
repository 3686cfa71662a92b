//! A call from an MCP App. It passes the gateway and is recorded, but belongs to no turn.

use std::sync::Arc;

use sidelight_protocol::{CallState, JsonObject, Progress};
use sidelight_store::{Write, ordered_id};
use tokio::sync::watch;

use crate::{AppCaller, Call, CallOutcome, LiveThread, Result, call::Place, log::label, parts::new_part};

impl LiveThread {
    /// `tool` is a real name. Dropping the future cancels the call.
    pub async fn call_from_app(
        self: &Arc<Self>,
        app: AppCaller,
        tool: &str,
        arguments: JsonObject,
        progress: watch::Sender<Option<Progress>>,
    ) -> Result<CallOutcome> {
        let mut part = new_part(ordered_id("call"), tool, CallState::Pending);
        part.arguments = self.store_arguments(&arguments, &[]).await?;
        let call = Call { progress, ..Call::new(Place::App(self.clone(), app), part, arguments) };
        let (outcome, _) = self.within_limits(self.services.tools.call(&call).await?);
        metrics::counter!("sidelight_calls_total", "state" => label(outcome.state)).increment(1);
        self.edit(|state| {
            state.log.write(Write::CallEnded { call_id: call.id().to_owned(), state: outcome.state });
            Ok(())
        })?;
        Ok(outcome)
    }
}
