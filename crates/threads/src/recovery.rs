//! Turns across a restart. One that is parked on an approval goes on waiting; any other ends as interrupted.

use std::sync::Arc;

use sidelight_protocol::{AskOutcome, CallState, Message, Thread};

use crate::{LiveThread, Result, Settlement, ending::Stop, runner::Plan};

impl LiveThread {
    /// A turn keeps its thread in memory, so a thread that loads with an open message has lost its turn.
    pub(crate) fn recover(self: &Arc<Self>) -> Result<()> {
        self.edit(|state| {
            state.close_asks(|ask| ask.view_id.is_some(), &Settlement::unanswered(AskOutcome::Interrupted));
            if let Some(open) = self.parked_message(&state.log.thread).cloned() {
                self.inherit_asks(state);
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
        let is_parked = self.parked_message(&self.state.lock().log.thread).is_some();
        // A thread that is closed already has nothing more to store.
        let _ = if is_parked { self.commit(|_| Ok(())).await } else { self.halt_turn(Stop::by_server()).await };
    }

    fn parked_message<'a>(&self, thread: &'a Thread) -> Option<&'a Message> {
        let open = thread.open_message()?;
        let in_flight = open.tools().any(|call| matches!(call.state, CallState::Streaming | CallState::Running));
        let can_go_on =
            open.agent.as_ref().is_none_or(|id| self.services.agents.get(id).is_some_and(|agent| agent.resumes()));
        (thread.asks.iter().any(|ask| ask.view_id.is_none()) && !in_flight && can_go_on).then_some(open)
    }
}
