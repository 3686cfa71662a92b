//! A call that works in steps, each of which is shown, decided and recorded by itself.

use sidelight_protocol::{Arguments, Basis, CallRecord, CallState, CallStep, CallSteps, Handle, JsonObject, ToolPart};
use sidelight_store::{Write, now};

use crate::{Call, Result, live::State};

impl Call {
    /// Shows the steps, none of which has begun. `place` is where they will run.
    pub fn plan_steps(&self, place: &str, titles: impl Iterator<Item = String>) -> Result<()> {
        let step = |title| CallStep { title, state: CallState::Pending, site: None, problem: None, screenshot: None };
        let steps = CallSteps { place: place.to_owned(), list: titles.map(step).collect() };
        self.edit(|state| Ok(state.edit_call(self.id(), |call| call.steps = Some(Box::new(steps))))).map(drop)
    }

    /// Returns once the calls of the same tool that come before it in its message have ended.
    pub async fn after_earlier_calls(&self) {
        let mut commits = self.thread().followers.subscribe();
        let is_open = |call: &ToolPart| call.tool == self.part.tool && !call.state.is_final();
        let must_wait = |state: &State| {
            let calls = state.log.thread.open_message().into_iter().flat_map(|message| message.tools());
            calls.take_while(|call| call.id != self.id()).any(is_open)
        };
        while must_wait(&self.thread().state.lock()) {
            // Having missed some is as good as any other news.
            let _ = commits.recv().await;
        }
    }

    /// For a step that needs no decision. It may run once this returns.
    pub async fn begin_step(&self, index: usize) -> Result<()> {
        self.commit(|state| Ok(self.edit_step(state, index, |step| step.state = CallState::Running))).await.map(drop)
    }

    pub fn change_step(&self, index: usize, change: impl FnOnce(&mut CallStep)) -> Result<()> {
        self.edit(|state| {
            if let Some(end) = self.edit_step(state, index, change).filter(|state| state.is_final()) {
                state.log.write(Write::CallEnded { call_id: self.step_id(index), state: end });
            }
            Ok(())
        })
        .map(drop)
    }

    /// As [`Self::decide`], for one step, whose record is `{call}.{number}`.
    pub async fn decide_step(
        &self,
        index: usize,
        arguments: JsonObject,
        basis: Basis,
        decided_by: Option<String>,
        will_run: bool,
    ) -> Result<()> {
        let record = CallRecord {
            id: self.step_id(index),
            caller: self.caller_id(),
            tool: self.part.tool.clone().unwrap_or_default(),
            arguments: Arguments { arguments, stored_arguments: None },
            basis,
            decided_by,
            decided_at: now(),
            // Nothing tidies up the record of a step that was cut short, so it assumes the worst.
            state: if will_run { CallState::Unknown } else { CallState::Cancelled },
        };
        self.commit(|state| {
            self.recorded(record).into_iter().for_each(|write| state.log.write(write));
            if will_run {
                self.edit_step(state, index, |step| step.state = CallState::Running);
            }
            Ok(())
        })
        .await
    }

    /// Stores a body with the thread.
    pub async fn keep(&self, text: &str) -> Result<Handle> {
        self.thread().keep(text).await
    }

    fn edit_step(&self, state: &mut State, index: usize, change: impl FnOnce(&mut CallStep)) -> Option<CallState> {
        state.edit_call(self.id(), |call| {
            let step = call.steps.as_mut()?.list.get_mut(index)?;
            change(step);
            Some(step.state)
        })?
    }

    fn step_id(&self, index: usize) -> String {
        format!("{}.{}", self.id(), index + 1)
    }
}

/// Ends the steps that their call has left unfinished.
pub(crate) fn settle(steps: &mut CallSteps) {
    for step in steps.list.iter_mut().filter(|step| !step.state.is_final()) {
        step.state = if step.state == CallState::Running { CallState::Unknown } else { CallState::Cancelled };
    }
}

/// How far a call had come when its turn ended. Titles are left out, since a page may have written them.
pub(crate) fn abandoned(steps: &CallSteps, cause: &str) -> (CallState, String) {
    let done = steps.list.iter().take_while(|step| step.state == CallState::Done).count();
    let (next, count) = (done + 1, steps.list.len());
    let (state, words) = match steps.list.get(done).map(|step| step.state) {
        None => return (CallState::Done, format!("Every step was done, but {cause} before the results were kept.")),
        Some(CallState::Running | CallState::Unknown) => (
            CallState::Unknown,
            format!("Outcome unknown: {cause} during step {next} of {count}, so that step may have taken effect."),
        ),
        Some(_) if done == 0 => return (CallState::Cancelled, format!("Not run: {cause} before its first step.")),
        Some(_) => (CallState::Failed, format!("Cut short: {cause} before step {next} of {count}.")),
    };
    (state, format!("{words} Any steps before it were done, and none after it. Check before repeating any."))
}
