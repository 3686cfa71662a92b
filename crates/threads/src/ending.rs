//! The end of a turn, however it comes: asks close, every call gets a result, and `turn.ended` is written.

use std::sync::Arc;

use sidelight_protocol::{
    Ask, AskOutcome, CallState, Change, EndReason, Ending, Problem, ResultSummary, ToolPart, Usage,
};

use sidelight_store::Write;

use crate::{LiveThread, Settlement, call_steps, live::State, log::label};

#[derive(Clone, Debug)]
pub(crate) struct Stop {
    pub reason: EndReason,
    pub error: Option<Problem>,
}

impl Stop {
    pub fn done() -> Self {
        Self { reason: EndReason::Done, error: None }
    }

    pub fn by_person() -> Self {
        Self { reason: EndReason::Interrupted, error: None }
    }

    pub fn by_server() -> Self {
        let error = Problem::new("server_stopped", "The server stopped during this turn.");
        Self { reason: EndReason::Interrupted, error: Some(error) }
    }

    pub fn by_admin() -> Self {
        let error = Problem::new("access_changed", "Your access was changed during this turn.");
        Self { reason: EndReason::Interrupted, error: Some(error) }
    }

    pub fn failed(problem: Problem) -> Self {
        Self { reason: EndReason::Failed, error: Some(problem) }
    }

    /// For an agent that returned or panicked.
    pub fn after(run: std::thread::Result<Result<(), Problem>>) -> Self {
        let crashed = |_| Err(Problem::new("agent_crashed", "The agent crashed. The server's log has the details."));
        run.unwrap_or_else(crashed).map_or_else(Self::failed, |()| Self::done())
    }

    fn is_by_person(&self) -> bool {
        self.reason == EndReason::Interrupted && self.error.is_none()
    }

    fn cause(&self) -> &'static str {
        if self.is_by_person() {
            "the user stopped the turn"
        } else if self.error == Self::by_server().error {
            "the server stopped"
        } else {
            "the turn ended"
        }
    }
}

impl LiveThread {
    pub(crate) fn end_turn(self: &Arc<Self>, state: &mut State, stop: Stop, usage: Option<Usage>) {
        let turn = state.turn.take();
        let Some(message) = state.log.thread.open_message() else { return };
        let (message_id, agent) = (message.id.clone(), message.agent.clone());
        let unfinished = message.tools().filter(|call| !call.state.is_final());
        let asks = &state.log.thread.asks;
        let dialog =
            |id: &str| asks.iter().find(|ask| ask.question.dialog().is_some() && ask.question.call_id() == Some(id));
        let unfinished: Vec<_> =
            unfinished.map(|call| (call.id.clone(), abandoned(call, dialog(&call.id), &stop))).collect();
        // Beside a guest's calls, an agent may be asking something of its own.
        let is_for_guest = turn.as_ref().is_some_and(|turn| turn.is_for_guest());
        let is_its_own =
            |ask: &Ask| !is_for_guest || unfinished.iter().any(|(id, _)| ask.question.call_id() == Some(id));

        if stop.is_by_person() {
            state.cancel_asks();
        }
        state.close_asks(
            |ask| ask.ends_with_turn() && is_its_own(ask),
            &Settlement::unanswered(AskOutcome::Interrupted),
        );
        state.asks.inherited.clear();
        for (call_id, (end, text)) in unfinished {
            turn.iter().for_each(|turn| drop(turn.hosting().abandoned.lock().insert(call_id.clone(), text.clone())));
            state.end_call(&call_id, end, ResultSummary { text, full: None });
        }
        let Stop { reason, error } = stop;
        if let Some(agent) = agent.filter(|_| !is_for_guest) {
            let usage = usage.unwrap_or_default();
            metrics::counter!("sidelight_turns_total", "agent" => agent.clone(), "reason" => label(reason))
                .increment(1);
            for (direction, tokens) in [("input", usage.input_tokens), ("output", usage.output_tokens)] {
                metrics::counter!("sidelight_tokens_total", "agent" => agent.clone(), "direction" => direction)
                    .increment(tokens);
            }
            state.log.write(Write::Turn { message_id: message_id.clone(), agent, usage });
        }
        let (model, context) = turn.map(|turn| (turn.model(), turn.context())).unwrap_or_default();
        let ending = Ending { reason, error: error.clone(), usage, model, context };
        state.log.append(Change::MessageEnded { message_id, ending });
        state.log.append(Change::TurnEnded { reason, error });
        self.begin_next_turn(state);
    }
}

impl State {
    /// What Stop does to asks. Those of apps belong to no turn, and stay.
    pub(crate) fn cancel_asks(&mut self) {
        self.close_asks(|ask| ask.view_id.is_none(), &Settlement::unanswered(AskOutcome::Cancelled));
    }
}

fn abandoned(call: &ToolPart, dialog: Option<&Ask>, stop: &Stop) -> (CallState, String) {
    let cause = stop.cause();
    if let Some(steps) = &call.steps {
        return call_steps::abandoned(steps, cause);
    }
    match call.state {
        _ if dialog.is_some_and(|ask| !ask.ends_with_turn()) && !stop.is_by_person() => (
            CallState::Done,
            format!("No answer yet: {cause}. The question stays open, and its answer will be a message."),
        ),
        _ if dialog.is_some() => (CallState::Cancelled, format!("No answer: {cause} while the question was open.")),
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
