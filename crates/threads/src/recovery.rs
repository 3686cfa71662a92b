//! Turns across a restart. One that is parked on an approval or a dialog goes on waiting; any other ends as interrupted.

use std::sync::Arc;

use sidelight_protocol::{Ask, AskOutcome, CallState, Message, Thread};

use crate::{LiveThread, Result, Settlement, ending::Stop, runner::Plan};

impl LiveThread {
    /// A turn keeps its thread in memory, so a thread that loads with an open message has lost its turn.
    pub(crate) fn recover(self: &Arc<Self>) -> Result<()> {
        self.edit(|state| {
            let parked = self.parked_message(&state.log.thread).cloned();
            let is_dead = |ask: &Ask| ask.view_id.is_some() || (ask.ends_with_turn() && parked.is_none());
            state.close_asks(is_dead, &Settlement::unanswered(AskOutcome::Interrupted));
            self.inherit_asks(state);
            if let Some(open) = parked {
                self.launch(state, &open, Plan::default());
            } else if state.log.thread.open_message().is_some() {
                self.end_turn(state, Stop::by_server(), None);
            } else {
                self.begin_next_turn(state);
            }
            Ok(())
        })
        .map(drop)
    }

    pub(crate) async fn prepare_for_stop(self: &Arc<Self>) {
        // A thread that is closed already has nothing more to store.
        let _ = if self.is_parked() { self.commit(|_| Ok(())).await } else { self.halt_turn(Stop::by_server()).await };
    }

    pub(crate) fn is_parked(&self) -> bool {
        self.parked_message(&self.state.lock().log.thread).is_some()
    }

    fn parked_message<'a>(&self, thread: &'a Thread) -> Option<&'a Message> {
        let open = thread.open_message()?;
        let in_flight = open.tools().any(|call| matches!(call.state, CallState::Streaming | CallState::Running));
        let can_go_on =
            open.agent.as_ref().is_none_or(|id| self.services.agents.get(id).is_some_and(|agent| agent.resumes()));
        // Only the gateway's calls are made again after a restart, and so ask again.
        let asks_again =
            |ask: &Ask| open.tools().any(|call| ask.question.call_id() == Some(&call.id) && call.own.is_none());
        let mut asks = thread.asks.iter().filter(|ask| ask.ends_with_turn()).peekable();
        (asks.peek().is_some() && asks.all(asks_again) && !in_flight && can_go_on && open.guest.is_none())
            .then_some(open)
    }
}
