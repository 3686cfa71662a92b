//! Running the calls of one step, side by side.

use futures::future::try_join_all;
use sidelight_protocol::{CallState, JsonObject, Problem, ToolPart, ToolResult, json_depth};

use crate::{Call, CallOutcome, Result, ThreadError, ToolRequest, Turn, call::Place, parts::new_part};

impl Turn {
    /// Runs the calls at the same time, and returns their results in order. After an error, return it from `run`.
    pub async fn call_tools(&self, requests: Vec<ToolRequest>) -> std::result::Result<Vec<ToolResult>, Problem> {
        let work = async {
            let calls = try_join_all(requests.into_iter().map(|request| self.prepare(request))).await?;
            // All become pending together, so that a restart finds the whole step or none of it.
            self.edit(|state| {
                for (call, _) in calls.iter().filter(|(_, refusal)| refusal.is_none()) {
                    let streaming = state.edit_call(call.id(), |part| {
                        let prepared = ToolPart { view: part.view.take(), ..call.part.clone() };
                        std::mem::replace(part, prepared).state
                    });
                    if streaming != Some(CallState::Streaming) {
                        return Err(ThreadError::Invalid(format!("The agent did not start the call {}.", call.id())));
                    }
                }
                Ok(())
            })?;
            let runs = calls.into_iter().map(|(call, refusal)| async {
                match refusal {
                    Some(why) => {
                        call.finish(CallOutcome { state: CallState::Failed, result: ToolResult::error(why) }).await
                    }
                    None => call.run().await,
                }
            });
            try_join_all(runs).await
        };
        Ok(self.unwatched(work).await?)
    }

    pub(crate) async fn finish_pending_calls(&self) -> Result<()> {
        let (parts, _) = self.edit(|state| {
            let calls = state.log.thread.open_message().into_iter().flat_map(|message| message.tools());
            Ok(calls.filter(|call| !call.state.is_final() && call.own.is_none()).cloned().collect::<Vec<_>>())
        })?;
        let runs = parts.into_iter().map(|part| async {
            let arguments = self.thread().load_arguments(&part.arguments).await?;
            Call::new(Place::Turn(self.clone()), part, arguments).run().await
        });
        self.unwatched(try_join_all(runs)).await.map(drop)
    }

    /// Lets the gateway begin on a call whose arguments are still to come.
    pub(crate) fn foresee(&self, part: ToolPart) {
        let turn = self.clone();
        tokio::spawn(async move {
            let call = Call::new(Place::Turn(turn.clone()), part, JsonObject::new());
            tokio::select! {
                // The call itself meets any error again.
                _ = turn.thread().services.tools.foresee(&call) => {}
                () = turn.ended() => {}
            }
        });
    }

    /// The call, and why it must not run if its arguments are unusable.
    async fn prepare(&self, request: ToolRequest) -> Result<(Call, Option<String>)> {
        let mut part = new_part(request.call_id, &request.name, CallState::Pending);
        let limit = self.limits().json_depth;
        let (arguments, refusal) = match request.arguments {
            Ok(arguments) if arguments.values().any(|value| json_depth(value) >= limit) => (
                JsonObject::new(),
                Some(format!("Not run: arguments can nest at most {limit} levels (limits.json_depth).")),
            ),
            Ok(arguments) => (self.thread().describe_call(&mut part, arguments).await?, None),
            Err(why) => (JsonObject::new(), Some(why)),
        };
        Ok((Call { editable: request.editable, ..Call::new(Place::Turn(self.clone()), part, arguments) }, refusal))
    }
}
