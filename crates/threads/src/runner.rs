//! The task behind a turn: it runs the agent until that returns, is stopped or stalls.

use std::{panic::AssertUnwindSafe, sync::Arc, time::Duration};

use futures::FutureExt;
use sidelight_protocol::{EndReason, Message, Problem, Usage};

use crate::{LiveThread, Result, Turn, ending::Stop, guests::Who, live::State};

#[derive(Default)]
pub(crate) struct Plan {
    /// The thread's first message, if this turn answers it.
    pub name_after: Option<Message>,
    /// The turn runs no agent, and holds this one's calls.
    pub guest: Option<Who>,
}

impl LiveThread {
    /// Stops the running turn, if there is one, cancels its dialogs, and waits until that is stored.
    pub async fn interrupt(self: &Arc<Self>) -> Result<()> {
        self.edit(|state| Ok(state.turn.is_none().then(|| state.cancel_asks())))?;
        self.halt_turn(Stop::by_person()).await
    }

    pub(crate) async fn halt_turn(self: &Arc<Self>, stop: Stop) -> Result<()> {
        let turn = self.state.lock().turn.clone();
        if let Some(turn) = turn {
            turn.halt(stop);
            turn.ended().await;
        }
        self.commit(|_| Ok(())).await
    }

    pub(crate) fn launch(self: &Arc<Self>, state: &mut State, open: &Message, plan: Plan) -> Turn {
        let turn = Turn::new(self.clone(), open, plan.guest.clone());
        state.turn = Some(turn.clone());
        tokio::spawn(self.clone().run_turn(turn.clone(), plan));
        turn
    }

    async fn run_turn(self: Arc<Self>, turn: Turn, plan: Plan) {
        let stop = tokio::select! {
            biased;
            () = self.closed.cancelled() => None,
            stop = turn.halted() => Some(stop),
            stop = self.watchdog(&turn) => Some(stop),
            result = AssertUnwindSafe(self.drive(&turn)).catch_unwind() => {
                // An agent that was told to stop may return first, with or without an error of its own.
                Some(turn.halted().now_or_never().unwrap_or_else(|| Stop::after(result)))
            }
        };
        turn.settle().await;
        let is_done = stop.as_ref().is_some_and(|stop| stop.reason == EndReason::Done);
        let ended = stop.is_some_and(|stop| {
            let end = |state: &mut State| {
                self.end_turn(state, stop, turn.usage());
                Ok(())
            };
            self.edit(end).is_ok()
        });
        if !ended {
            // The thread is closed. Its turn refers back to it, and would keep it in memory.
            self.state.lock().turn = None;
        }
        turn.mark_ended();

        if let (Some(first), Some(agent)) =
            (plan.name_after, turn.agent_id().and_then(|id| self.services.agents.get(id)))
            && is_done
            && self.services.options.auto_title
        {
            // The thread may be gone by then, and a title is not worth reporting.
            let _ = self.closed.run_until_cancelled(Box::pin(self.name_after(&first, &*agent))).await;
        }
    }

    /// A message begins with unfinished calls if it is a tool run by hand, or if its turn is resumed.
    async fn drive(&self, turn: &Turn) -> std::result::Result<(), Problem> {
        // Boxed, because a task is as large as its largest step for as long as it lives.
        if turn.is_for_guest() {
            return Box::pin(turn.host()).await;
        }
        Box::pin(turn.finish_pending_calls()).await?;
        let Some(agent) = turn.agent_id().map(|id| self.agent(id)).transpose()? else { return Ok(()) };
        if !agent.reserves() {
            turn.reserve(Usage::default()).await?;
        }
        agent.run(turn.clone()).await
    }

    /// Tools and asks have deadlines of their own, so their time does not count.
    async fn watchdog(&self, turn: &Turn) -> Stop {
        let seconds = self.services.options.limits.stall_seconds;
        let patience = Duration::from_secs(seconds);
        while let Some(left) = patience.checked_sub(turn.silence()).filter(|left| !left.is_zero()) {
            tokio::time::sleep(left).await;
        }
        let message =
            format!("The agent sent nothing for {seconds} seconds (limits.stall_seconds). Send the message again.");
        Stop::failed(Problem::new("stalled", message))
    }
}
