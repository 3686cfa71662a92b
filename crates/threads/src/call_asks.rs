//! A call that waits for a person.

use sidelight_protocol::{Ask, AskOutcome, CallState, Question};

use crate::{Call, Result, Settlement, ThreadError, call::Place, live::State};

/// Closes an ask whose asker has gone.
struct Asking<'a> {
    call: &'a Call,
    ask_id: Option<String>,
}

impl Asking<'_> {
    fn close(&self, outcome: AskOutcome) {
        let is_mine = |ask: &Ask| Some(&ask.id) == self.ask_id.as_ref();
        // A turn that is over closes its own asks, and knows better why.
        let _ = self.call.edit(|state| Ok(state.close_asks(is_mine, &Settlement::unanswered(outcome))));
    }
}

impl Drop for Asking<'_> {
    fn drop(&mut self) {
        self.close(AskOutcome::Unavailable);
    }
}

impl Call {
    /// Waits for a person, with the call's clock paused. Dropping the future closes the ask as `unavailable`.
    /// After a restart an approval joins the ask that is still open, if that shows the same thing.
    pub async fn ask(&self, question: Question) -> Result<Settlement> {
        self.ask_until(question, std::future::pending()).await
    }

    /// As [`Self::ask`], for something that the person does elsewhere. `done` closes the ask as `answered`.
    pub async fn ask_until(&self, question: Question, done: impl Future<Output = ()>) -> Result<Settlement> {
        let same = |old: &Question| match (old, &question) {
            (Question::Approval(old), Question::Approval(new)) => {
                (&old.call_id, &old.definition_hash, &old.arguments)
                    == (&new.call_id, &new.definition_hash, &new.arguments)
            }
            _ => false,
        };
        let ((ask_id, mut pending), _) = self.edit(|state| {
            if let Some(pending) = state.take_inherited(same) {
                return Ok((None, pending));
            }
            if matches!(question, Question::Approval(_)) {
                self.close_stale_ask(state);
                state.edit_call(self.id(), |call| call.state = CallState::Waiting);
            }
            let view_id = match &self.place {
                Place::App(_, app) => Some(app.view_id.clone()),
                Place::Turn(_) => None,
            };
            let (ask_id, pending) = self.thread().open_ask(state, question.clone(), view_id);
            Ok((Some(ask_id), pending))
        })?;
        let asking = Asking { call: self, ask_id };
        let settled = async {
            tokio::select! {
                settlement = &mut pending => return settlement,
                () = done => asking.close(AskOutcome::Answered),
            }
            pending.await
        };
        self.unclocked(settled).await.map_err(|_| ThreadError::Closed)
    }

    /// An ask from before a restart loses its meaning if the tool or the policy has changed since.
    pub(crate) fn close_stale_ask(&self, state: &mut State) {
        state.close_asks(|ask| ask.question.call_id() == self.id(), &Settlement::unanswered(AskOutcome::Unavailable));
    }
}
