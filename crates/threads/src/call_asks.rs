//! A call that waits for a person.

use sidelight_protocol::{Ask, AskOutcome, CallState, Question};

use crate::{
    Call, Caller, DialogReply, DialogRequest, Result, Settlement, ThreadError, asks::Terms, call::Place, live::State,
};

impl Call {
    /// Waits for a person, with the call's clock paused. Dropping the future closes the ask as `unavailable`.
    /// After a restart an approval joins the ask that is still open, if that shows the same thing.
    pub async fn ask(&self, question: Question) -> Result<Settlement> {
        self.ask_until(question, std::future::pending()).await
    }

    /// As [`Self::ask`], for something that the person does elsewhere. `done` closes the ask as `answered`.
    pub async fn ask_until(&self, question: Question, done: impl Future<Output = ()>) -> Result<Settlement> {
        let view_id = match &self.place {
            Place::App(_, app) => Some(app.view_id.clone()),
            Place::Turn(_) => None,
        };
        self.wait(question, Terms { view_id, ..Terms::default() }, done).await
    }

    /// Asks about one of its steps. The call stays `running`, so a restart ends it and never begins it again.
    pub async fn ask_in_step(
        &self,
        question: Question,
        elsewhere: impl Future<Output = AskOutcome>,
    ) -> Result<Settlement> {
        let (asking, _) = self.edit(|state| self.thread().open_ask(state, question, Terms::default()))?;
        self.unclocked(asking.settled_or(elsewhere)).await
    }

    /// Raises a dialog as all that this call does, so that the call can wait on through a restart. If its agent
    /// cannot, the dialog stands alone then.
    pub async fn ask_dialog(&self, request: DialogRequest) -> Result<DialogReply> {
        request.check().map_err(|why| ThreadError::Invalid(format!("Nothing was asked: {why}.")))?;
        let (requester, agent) = match self.caller() {
            Caller::Agent { id, name } => (name, self.thread().services.agents.get(&id)),
            _ => ("Sidelight".to_owned(), None),
        };
        let standing = agent.is_some_and(|agent| !agent.resumes());
        let terms = Terms { standing, lifetime: request.lifetime(), view_id: None };
        let question = request.question(Some(self.id().to_owned()), requester);
        Ok(self.wait(question, terms, std::future::pending()).await?.into())
    }

    async fn wait(&self, question: Question, terms: Terms, done: impl Future<Output = ()>) -> Result<Settlement> {
        let same = |old: &Question| match (old, &question) {
            (Question::Approval(old), Question::Approval(new)) => {
                (&old.call_id, &old.definition_hash, &old.arguments)
                    == (&new.call_id, &new.definition_hash, &new.arguments)
            }
            _ => old.dialog().is_some() && old.call_id() == question.call_id() && question.dialog().is_some(),
        };
        let (asking, _) = self.edit(|state| {
            let inherited = state.take_inherited(same);
            if inherited.is_none() && matches!(question, Question::Approval(_)) {
                self.close_stale_approval(state);
            }
            if matches!(question, Question::Approval(_)) || question.dialog().is_some() {
                state.edit_call(self.id(), |call| call.state = CallState::Waiting);
            }
            inherited.map_or_else(|| self.thread().open_ask(state, question.clone(), terms), Ok)
        })?;
        self.unclocked(asking.settled(done)).await
    }

    /// The surface that its approval from before a restart is for.
    pub fn approved_surface(&self) -> Option<String> {
        self.thread().state.lock().asks.inherited.iter().find_map(|(question, _)| match question {
            Question::Approval(approval) if approval.call_id == self.id() => approval.surface_id.clone(),
            _ => None,
        })
    }

    /// An approval from before a restart loses its meaning if the tool or the policy has changed since.
    pub(crate) fn close_stale_approval(&self, state: &mut State) {
        self.close_own_asks(state, |ask| matches!(ask.question, Question::Approval(_)));
    }

    pub(crate) fn close_own_asks(&self, state: &mut State, which: impl Fn(&Ask) -> bool) {
        let is_own = |ask: &Ask| ask.question.call_id() == Some(self.id()) && which(ask);
        state.close_asks(is_own, &Settlement::unanswered(AskOutcome::Unavailable));
    }
}
