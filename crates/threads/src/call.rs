//! One tool call, as the gateway and a source of tools hold it: a part that moves through its states.

use sidelight_protocol::{
    Approval, Arguments, Ask, AskOutcome, Basis, CallRecord, CallState, JsonObject, Question, ToolPart, ToolResult,
    ViewRef,
};
use sidelight_store::{Write, now};

use crate::{CallOutcome, Result, Scope, Settlement, ThreadError, Turn, live::State};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Caller {
    Agent { id: String, name: String },
    Person,
}

pub struct Call {
    pub(crate) turn: Turn,
    pub(crate) part: ToolPart,
    pub(crate) arguments: JsonObject,
}

impl Call {
    pub fn id(&self) -> &str {
        &self.part.id
    }

    pub fn name(&self) -> &str {
        &self.part.name
    }

    pub fn arguments(&self) -> &JsonObject {
        &self.arguments
    }

    /// The arguments as clients get them, with large ones by handle.
    pub fn shown_arguments(&self) -> &Arguments {
        &self.part.arguments
    }

    pub fn owner(&self) -> &str {
        &self.turn.thread().owner
    }

    pub fn thread_id(&self) -> &str {
        self.turn.thread_id()
    }

    pub fn scope(&self) -> Scope {
        self.turn.thread().scope()
    }

    pub fn caller(&self) -> Caller {
        let Some(id) = self.turn.agent_id() else { return Caller::Person };
        let agent = self.turn.thread().services.agents.get(id);
        Caller::Agent { id: id.to_owned(), name: agent.map_or_else(|| id.to_owned(), |agent| agent.name()) }
    }

    /// Waits for a person. After a restart this joins the ask that is still open, if it shows the same thing.
    pub async fn ask(&self, approval: Approval) -> Result<Settlement> {
        let same = |question: &Question| {
            matches!(question, Question::Approval(old) if (&old.call_id, &old.definition_hash, &old.arguments)
                == (&approval.call_id, &approval.definition_hash, &approval.arguments))
        };
        let (pending, _) = self.turn.edit(|state| {
            Ok(state.take_inherited(same).unwrap_or_else(|| {
                self.close_stale_ask(state);
                state.edit_call(self.id(), |call| call.state = CallState::Waiting);
                self.turn.thread().open_ask(state, Question::Approval(approval.clone()))
            }))
        })?;
        pending.await.map_err(|_| ThreadError::Closed)
    }

    /// Records how the call was decided. With `will_run`, the tool may run once this returns and not before,
    /// so that a crash can never hide a call that may have had an effect.
    pub async fn decide(&self, tool: &str, basis: Basis, decided_by: Option<String>, will_run: bool) -> Result<()> {
        let caller = match self.caller() {
            Caller::Agent { id, .. } => format!("agent:{id}"),
            Caller::Person => format!("user:{}", self.owner()),
        };
        let record = CallRecord {
            id: self.part.id.clone(),
            caller,
            tool: tool.to_owned(),
            arguments: self.part.arguments.clone(),
            basis,
            decided_by,
            decided_at: now(),
            state: if will_run { CallState::Running } else { CallState::Cancelled },
        };
        self.turn
            .commit(|state| {
                self.close_stale_ask(state);
                state.log.write(Write::Call(Box::new(record)));
                if will_run {
                    state
                        .edit_call(self.id(), |call| (call.state, call.started_at) = (CallState::Running, Some(now())));
                }
                Ok(())
            })
            .await
    }

    /// Puts a view at the place of this call.
    pub async fn show(&self, view: ViewRef) -> Result<()> {
        self.turn.commit(|state| Ok(state.edit_call(self.id(), |call| call.view = Some(view)))).await.map(drop)
    }

    pub(crate) async fn run(self) -> Result<ToolResult> {
        let outcome = self.turn.thread().services.tools.call(&self).await?;
        self.finish(outcome).await
    }

    pub(crate) async fn finish(self, outcome: CallOutcome) -> Result<ToolResult> {
        let thread = self.turn.thread();
        let (CallOutcome { state: end, result }, summary) = thread.store_result(outcome).await?;
        let (finished, _) = self.turn.edit(|state| {
            self.close_stale_ask(state);
            state.end_call(self.id(), end, summary).ok_or(ThreadError::NotFound("call in this turn"))
        })?;
        Ok(thread.services.tools.for_model(&finished, result))
    }

    /// An ask from before a restart loses its meaning if the tool or the policy has changed since.
    fn close_stale_ask(&self, state: &mut State) {
        let is_mine =
            |ask: &Ask| matches!(&ask.question, Question::Approval(approval) if approval.call_id == self.id());
        state.close_asks(is_mine, &Settlement::unanswered(AskOutcome::Unavailable));
    }
}
