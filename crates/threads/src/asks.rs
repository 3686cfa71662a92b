//! The one ask machine: an ask is stored, settled once, and has a deadline.

use std::{collections::HashMap, sync::Arc, time::Duration};

use serde_json::Value;
use sidelight_protocol::{
    Action, ActionAnswer, ApprovalAnswer, Ask, AskOutcome, Change, Decision, JsonObject, Question,
};
use sidelight_store::{Write, new_id, now};
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;

use crate::{LiveThread, Result, ThreadError, clip, live::State};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settlement {
    pub outcome: AskOutcome,
    pub answer: Option<Answer>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    pub by: String,
    /// Already checked against the ask's kind.
    pub value: Value,
}

impl Settlement {
    pub(crate) fn unanswered(outcome: AskOutcome) -> Self {
        Self { outcome, answer: None }
    }
}

pub(crate) type Pending = oneshot::Receiver<Settlement>;

struct Waiter {
    settle: oneshot::Sender<Settlement>,
    _deadline: AbortOnDropHandle<()>,
}

#[derive(Default)]
pub(crate) struct OpenAsks {
    waiters: HashMap<String, Waiter>,
    /// Asks from before a restart. Whoever asks the same question again gets that ask's answer, even an early one.
    pub inherited: Vec<(Question, Pending)>,
}

impl State {
    /// Returns how many were open.
    pub(crate) fn close_asks(&mut self, which: impl Fn(&Ask) -> bool, settlement: &Settlement) -> usize {
        let ids: Vec<String> = self.log.thread.asks.iter().filter(|ask| which(ask)).map(|ask| ask.id.clone()).collect();
        for ask_id in &ids {
            let outcome = settlement.outcome;
            let answer = settlement.answer.clone().map(|answer| (answer.by, answer.value));
            self.log.write(Write::AskClosed { ask_id: ask_id.clone(), outcome, answer, at: now() });
            self.log.append(Change::AskClosed { ask_id: ask_id.clone(), outcome });
            if let Some(waiter) = self.asks.waiters.remove(ask_id) {
                // The asker may have been stopped.
                let _ = waiter.settle.send(settlement.clone());
            }
        }
        ids.len()
    }

    pub(crate) fn take_inherited(&mut self, same: impl Fn(&Question) -> bool) -> Option<Pending> {
        let index = self.asks.inherited.iter().position(|(question, _)| same(question))?;
        Some(self.asks.inherited.swap_remove(index).1)
    }
}

impl LiveThread {
    pub(crate) fn open_ask(
        self: &Arc<Self>,
        state: &mut State,
        question: Question,
        view_id: Option<String>,
    ) -> (String, Pending) {
        let created_at = now();
        let lifetime = i64::try_from(self.services.options.limits.ask_seconds).unwrap_or(i64::MAX).saturating_mul(1000);
        let id = new_id("ask");
        let ask =
            Ask { id: id.clone(), created_at, expires_at: created_at.saturating_add(lifetime), view_id, question };
        let pending = self.await_answer(state, &ask);
        state.log.write(Write::AskOpened(Box::new(ask.clone())));
        state.log.append(Change::AskOpened { ask: Box::new(ask) });
        (id, pending)
    }

    pub(crate) fn inherit_asks(self: &Arc<Self>, state: &mut State) {
        for ask in state.log.thread.asks.clone() {
            let pending = self.await_answer(state, &ask);
            state.asks.inherited.push((ask.question, pending));
        }
    }

    /// The first valid answer settles the ask.
    pub(crate) async fn answer(self: &Arc<Self>, ask_id: &str, by: &str, value: Value) -> Result<AskOutcome> {
        self.commit(|state| {
            let ask = state.log.thread.asks.iter().find(|ask| ask.id == ask_id).ok_or(ThreadError::AskClosed)?;
            // Timers stand still while a laptop sleeps; the clock does not.
            if ask.expires_at <= now() {
                state.close_asks(|ask| ask.id == ask_id, &Settlement::unanswered(AskOutcome::Expired));
                return Err(ThreadError::AskClosed);
            }
            let outcome = judge(&ask.question, &value)?;
            let settlement = Settlement { outcome, answer: Some(Answer { by: by.to_owned(), value }) };
            state.close_asks(|ask| ask.id == ask_id, &settlement);
            Ok(outcome)
        })
        .await
    }

    fn await_answer(self: &Arc<Self>, state: &mut State, ask: &Ask) -> Pending {
        let (thread, ask_id) = (Arc::downgrade(self), ask.id.clone());
        let left = Duration::from_millis(u64::try_from(ask.expires_at - now()).unwrap_or(0));
        let deadline = tokio::spawn(async move {
            tokio::time::sleep(left).await;
            let expired = Settlement::unanswered(AskOutcome::Expired);
            // A closed thread's asks expire when it is next loaded.
            let _ = thread
                .upgrade()
                .map(|thread| thread.edit(|state| Ok(state.close_asks(|ask| ask.id == ask_id, &expired))));
        });
        let (settle, pending) = oneshot::channel();
        state.asks.waiters.insert(ask.id.clone(), Waiter { settle, _deadline: AbortOnDropHandle::new(deadline) });
        pending
    }
}

fn judge(question: &Question, answer: &Value) -> Result<AskOutcome> {
    match question {
        Question::Approval(_) => match serde_json::from_value::<ApprovalAnswer>(answer.clone()) {
            Ok(ApprovalAnswer { decision: Decision::Allow, .. }) => Ok(AskOutcome::Answered),
            Ok(ApprovalAnswer { decision: Decision::Deny, .. }) => Ok(AskOutcome::Denied),
            Err(error) => Err(ThreadError::Invalid(format!(
                "An approval is answered with {{\"decision\": \"allow\"}} or {{\"decision\": \"deny\"}}: {error}."
            ))),
        },
        Question::Form(form) => judge_action(answer, Some(&form.schema)),
        Question::Url(_) => judge_action(answer, None),
        _ => Err(ThreadError::Invalid("This kind of ask cannot be answered here.".into())),
    }
}

fn judge_action(answer: &Value, schema: Option<&JsonObject>) -> Result<AskOutcome> {
    let ActionAnswer { action, content } = serde_json::from_value(answer.clone()).map_err(|error| {
        ThreadError::Invalid(format!("This ask is answered with an action: accept, decline or cancel: {error}."))
    })?;
    match action {
        Action::Decline => return Ok(AskOutcome::Denied),
        Action::Cancel => return Ok(AskOutcome::Cancelled),
        Action::Accept => {}
    }
    // A schema that cannot be read is its server's mistake, and must not make the form impossible to send.
    let validator = schema.and_then(|schema| {
        jsonschema::options().should_validate_formats(true).build(&Value::Object(schema.clone())).ok()
    });
    let content = Value::Object(content.unwrap_or_default());
    match validator.as_ref().and_then(|validator| validator.iter_errors(&content).next()) {
        Some(error) => {
            let place = error.instance_path().to_string();
            let why = error.masked_with(place.strip_prefix('/').unwrap_or("the form")).to_string();
            Err(ThreadError::Invalid(format!("The form cannot be sent: {}.", clip(&why, 300))))
        }
        None => Ok(AskOutcome::Answered),
    }
}
