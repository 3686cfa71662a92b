//! The end of a turn, however it comes: asks close, every call gets a result, and `turn.ended` is written.

use std::sync::Arc;

use sidelight_protocol::{AskOutcome, CallState, Change, EndReason, Ending, Problem, ResultSummary, Usage};

use crate::{LiveThread, Settlement, live::State};

#[derive(Clone, Debug)]
pub(crate) struct Stop {
    pub reason: EndReason,
    pub error: Option<Problem>,
}

impl Stop {
    pub fn by_person() -> Self {
        Self { reason: EndReason::Interrupted, error: None }
    }

    pub fn by_server() -> Self {
        let error = Problem::new("server_stopped", "The server stopped during this turn.");
        Self { reason: EndReason::Interrupted, error: Some(error) }
    }

    pub fn failed(problem: Problem) -> Self {
        Self { reason: EndReason::Failed, error: Some(problem) }
    }

    /// For an agent that returned or panicked.
    pub fn after(run: std::thread::Result<Result<(), Problem>>) -> Self {
        let crashed = |_| Err(Problem::new("agent_crashed", "The agent crashed. The server's log has the details."));
        run.unwrap_or_else(crashed).map_or_else(Self::failed, |()| Self { reason: EndReason::Done, error: None })
    }

    fn is_by_person(&self) -> bool {
        self.reason == EndReason::Interrupted && self.error.is_none()
    }

    fn cause(&self) -> &'static str {
        match self.reason {
            _ if self.is_by_person() => "the user stopped the turn",
            EndReason::Interrupted => "the server stopped",
            EndReason::Done | EndReason::Failed => "the turn ended",
        }
    }
}

impl LiveThread {
    pub(crate) fn end_turn(self: &Arc<Self>, state: &mut State, stop: Stop, usage: Option<Usage>) {
        state.turn = None;
        let Some(message) = state.log.thread.open_message() else { return };
        let message_id = message.id.clone();
        let unfinished = message.tools().filter(|call| !call.state.is_final());
        let unfinished: Vec<(String, CallState)> = unfinished.map(|call| (call.id.clone(), call.state)).collect();

        let outcome = if stop.is_by_person() { AskOutcome::Cancelled } else { AskOutcome::Interrupted };
        state.close_asks(|ask| ask.view_id.is_none(), &Settlement::unanswered(outcome));
        state.asks.inherited.clear();
        for (call_id, was) in unfinished {
            let (end, text) = abandoned(was, stop.cause());
            state.end_call(&call_id, end, ResultSummary { text, full: None });
        }
        let Stop { reason, error } = stop;
        state.log.append(Change::MessageEnded { message_id, ending: Ending { reason, error: error.clone(), usage } });
        state.log.append(Change::TurnEnded { reason, error });
        self.begin_next_turn(state);
    }
}

fn abandoned(was: CallState, cause: &str) -> (CallState, String) {
    match was {
        CallState::Running => (
            CallState::Unknown,
            format!(
                "Outcome unknown: {cause} while this call was running, so it may have taken effect. Check before repeating it."
            ),
        ),
        CallState::Waiting => (CallState::Cancelled, format!("Not run: {cause} before its approval was answered.")),
        _ => (CallState::Cancelled, format!("Not run: {cause} before this call began.")),
    }
}
