//! The one ask machine: an ask is stored, settled once, and has a deadline.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
    time::Duration,
};

use futures::FutureExt;
use serde_json::Value;
use sidelight_protocol::{Ask, AskOutcome, Change, Question};
use sidelight_store::{Write, now, ordered_id};
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;

use crate::{DialogReply, LiveThread, Result, ThreadError, answers::judge, live::State};

/// Only an agent that has gone wrong asks more.
const MOST_OPEN: usize = 200;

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

#[derive(Default)]
pub(crate) struct Terms {
    pub view_id: Option<String>,
    pub standing: bool,
    /// `limits.ask_seconds` unless given.
    pub lifetime: Option<Duration>,
}

/// An ask that someone is about to wait for.
pub(crate) struct Asking {
    thread: Weak<LiveThread>,
    ask_id: String,
    standing: bool,
    pending: oneshot::Receiver<Settlement>,
}

impl Asking {
    /// `done` closes the ask as `answered`. Dropping the future closes it as `unavailable`, unless it is standing.
    pub async fn settled(self, done: impl Future<Output = ()>) -> Result<Settlement> {
        self.settled_or(done.map(|()| AskOutcome::Answered)).await
    }

    /// As [`Self::settled`], where what happens elsewhere can also be a refusal.
    pub async fn settled_or(self, elsewhere: impl Future<Output = AskOutcome>) -> Result<Settlement> {
        let Self { thread, ask_id, standing, mut pending } = self;
        let closer = Closer { thread, ask_id, standing };
        tokio::select! {
            settlement = &mut pending => return settlement.map_err(|_| ThreadError::Closed),
            outcome = elsewhere => closer.close(outcome),
        }
        pending.await.map_err(|_| ThreadError::Closed)
    }
}

struct Closer {
    thread: Weak<LiveThread>,
    ask_id: String,
    standing: bool,
}

impl Closer {
    fn close(&self, outcome: AskOutcome) {
        let Some(thread) = self.thread.upgrade() else { return };
        let _ = thread.edit(|state| {
            // A turn that is ending closes its own asks, and knows better why.
            let is_ending = state.turn.as_ref().is_some_and(|turn| turn.is_halted());
            let is_mine = |ask: &Ask| ask.id == self.ask_id && !(is_ending && ask.ends_with_turn());
            Ok(state.close_asks(is_mine, &Settlement::unanswered(outcome)))
        });
    }
}

impl Drop for Closer {
    fn drop(&mut self) {
        if !self.standing {
            self.close(AskOutcome::Unavailable);
        }
    }
}

struct Waiter {
    settle: oneshot::Sender<Settlement>,
    _deadline: AbortOnDropHandle<()>,
}

#[derive(Default)]
pub(crate) struct OpenAsks {
    waiters: HashMap<String, Waiter>,
    /// Asks from before a restart. Whoever asks the same question again gets that ask's answer, even an early one.
    pub inherited: Vec<(Question, Asking)>,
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

    pub(crate) fn take_inherited(&mut self, same: impl Fn(&Question) -> bool) -> Option<Asking> {
        let index = self.asks.inherited.iter().position(|(question, _)| same(question))?;
        Some(self.asks.inherited.swap_remove(index).1)
    }
}

impl LiveThread {
    pub(crate) fn open_ask(self: &Arc<Self>, state: &mut State, question: Question, terms: Terms) -> Result<Asking> {
        if state.log.thread.asks.len() >= MOST_OPEN.max(self.services.options.limits.calls_per_turn) {
            return Err(ThreadError::OverLimit("This thread has too many open asks.".into()));
        }
        let lifetime = terms.lifetime.unwrap_or(Duration::from_secs(self.services.options.limits.ask_seconds));
        let created_at = now();
        let ask = Ask {
            id: ordered_id("ask"),
            created_at,
            expires_at: created_at.saturating_add(lifetime.as_millis().try_into().unwrap_or(i64::MAX)),
            view_id: terms.view_id,
            standing: terms.standing.then_some(true),
            question,
        };
        let asking = self.await_answer(state, &ask);
        state.log.write(Write::AskOpened(Box::new(ask.clone())));
        state.log.append(Change::AskOpened { ask: Box::new(ask) });
        Ok(asking)
    }

    /// Gives each ask from before a restart its deadline again. Nothing waits for a standing one any more.
    pub(crate) fn inherit_asks(self: &Arc<Self>, state: &mut State) {
        for ask in state.log.thread.asks.clone() {
            let asking = self.await_answer(state, &ask);
            if ask.ends_with_turn() {
                state.asks.inherited.push((ask.question, asking));
            }
        }
    }

    pub async fn open_dialogs(self: &Arc<Self>) -> Result<Vec<Ask>> {
        let is_dialog = |ask: &&Ask| ask.question.dialog().is_some();
        self.commit(|state| Ok(state.log.thread.asks.iter().filter(is_dialog).cloned().collect())).await
    }

    /// The first valid answer settles the ask.
    pub(crate) async fn answer(
        self: &Arc<Self>,
        ask_id: &str,
        by: &str,
        mut value: Value,
        surface: &str,
    ) -> Result<AskOutcome> {
        self.commit(|state| {
            let ask = state.log.thread.asks.iter().find(|ask| ask.id == ask_id).ok_or(ThreadError::AskClosed)?;
            // Timers stand still while a laptop sleeps; the clock does not.
            if ask.expires_at <= now() {
                state.close_asks(|ask| ask.id == ask_id, &Settlement::unanswered(AskOutcome::Expired));
                return Err(ThreadError::AskClosed);
            }
            let outcome = judge(&ask.question, &mut value).map_err(ThreadError::Invalid)?;
            let entry = self.answer_entry(state, ask, &value, outcome, surface);
            let settlement = Settlement { outcome, answer: Some(Answer { by: by.to_owned(), value }) };
            let is_awaited = state.asks.waiters.get(ask_id).is_some_and(|waiter| !waiter.settle.is_closed());
            if let Some(dialog) = ask.question.dialog().filter(|_| ask.standing == Some(true) && !is_awaited)
                && let Some(text) = DialogReply::from(settlement.clone()).as_message(dialog)
            {
                self.enqueue_text(state, text)?;
            }
            entry.into_iter().for_each(|entry| state.log.write(entry));
            state.close_asks(|ask| ask.id == ask_id, &settlement);
            Ok(outcome)
        })
        .await
    }

    /// The deadline keeps the thread in memory, since no turn may.
    fn await_answer(self: &Arc<Self>, state: &mut State, ask: &Ask) -> Asking {
        let (thread, ask_id) = (self.clone(), ask.id.clone());
        let left = Duration::from_millis(u64::try_from(ask.expires_at - now()).unwrap_or(0));
        let deadline = tokio::spawn(async move {
            thread.closed.run_until_cancelled(tokio::time::sleep(left)).await;
            let expired = Settlement::unanswered(AskOutcome::Expired);
            // A closed thread's asks expire when it is next loaded.
            let _ = thread.edit(|state| Ok(state.close_asks(|ask| ask.id == ask_id, &expired)));
        });
        let (settle, pending) = oneshot::channel();
        state.asks.waiters.insert(ask.id.clone(), Waiter { settle, _deadline: AbortOnDropHandle::new(deadline) });
        Asking { thread: Arc::downgrade(self), ask_id: ask.id.clone(), standing: ask.standing == Some(true), pending }
    }
}
