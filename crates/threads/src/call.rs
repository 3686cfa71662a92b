//! One tool call, as the gateway and a source of tools hold it.

use std::sync::{Arc, OnceLock};

use sidelight_protocol::{
    Arguments, Basis, CallRecord, CallState, JsonObject, Progress, ToolPart, ToolResult, ViewRef,
};
use sidelight_store::now;
use tokio::sync::watch;

use crate::{
    CallOutcome, LiveThread, Result, Scope, ThreadError, Turn,
    guests::Who,
    live::{State, Ticket},
};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Caller {
    /// An outside MCP client counts as one, with its token's id and name.
    Agent {
        id: String,
        name: String,
    },
    Person,
    App(AppCaller),
}

/// An MCP App, which can call only its own source.
#[derive(Clone, Debug)]
pub struct AppCaller {
    pub view_id: String,
    pub source: String,
}

pub struct Call {
    pub(crate) place: Place,
    pub(crate) part: ToolPart,
    pub(crate) arguments: JsonObject,
    pub(crate) editable: Vec<String>,
    /// The arguments after a person's changes: whole, and as clients get them.
    pub(crate) edited: OnceLock<(JsonObject, Arguments)>,
    /// How many waits for a person are under way. Any change is a sign of life.
    pub(crate) waits: watch::Sender<usize>,
    pub(crate) progress: watch::Sender<Option<Progress>>,
}

pub(crate) enum Place {
    /// The call is a part of the turn's message.
    Turn(Turn),
    /// The call is in the record, but is no event.
    App(Arc<LiveThread>, AppCaller),
}

impl Call {
    pub(crate) fn new(place: Place, part: ToolPart, arguments: JsonObject) -> Self {
        let (waits, progress) = (watch::Sender::new(0), watch::Sender::new(None));
        Self { place, part, arguments, editable: Vec::new(), edited: OnceLock::new(), waits, progress }
    }

    pub fn id(&self) -> &str {
        &self.part.id
    }

    pub fn name(&self) -> &str {
        &self.part.name
    }

    pub fn arguments(&self) -> &JsonObject {
        self.edited.get().map_or(&self.arguments, |(whole, _)| whole)
    }

    /// The arguments as clients get them, with large ones by handle.
    pub fn shown_arguments(&self) -> &Arguments {
        self.edited.get().map_or(&self.part.arguments, |(_, shown)| shown)
    }

    /// Whether it was waiting for a person when the server last stopped.
    pub fn is_resumed(&self) -> bool {
        self.part.state == CallState::Waiting
    }

    pub fn owner(&self) -> &str {
        &self.thread().owner
    }

    pub fn thread_id(&self) -> &str {
        &self.thread().id
    }

    pub fn scope(&self) -> Scope {
        self.thread().scope()
    }

    pub fn caller(&self) -> Caller {
        let who = match &self.place {
            Place::App(_, app) => return Caller::App(app.clone()),
            Place::Turn(turn) => turn.who().cloned(),
        };
        match who {
            Some(Who::Agent(id)) => Caller::Agent { name: self.thread().agent_name(&id), id },
            Some(Who::Client { id, name }) => Caller::Agent { id, name },
            None => Caller::Person,
        }
    }

    pub(crate) fn caller_id(&self) -> String {
        match self.caller() {
            Caller::Agent { id, .. } => format!("agent:{id}"),
            Caller::Person => format!("user:{}", self.owner()),
            Caller::App(app) => format!("app:{}", app.view_id),
        }
    }

    /// Records how the call was decided. With `will_run`, the tool may run once this returns and not before,
    /// so that a crash can never hide a call that may have had an effect.
    pub async fn decide(&self, tool: &str, basis: Basis, decided_by: Option<String>, will_run: bool) -> Result<()> {
        // Nothing tidies up after an app's call that was cut short, so its record assumes the worst.
        let begun = if matches!(self.place, Place::App(..)) { CallState::Unknown } else { CallState::Running };
        let record = CallRecord {
            id: self.part.id.clone(),
            caller: self.caller_id(),
            tool: tool.to_owned(),
            arguments: self.shown_arguments().clone(),
            basis,
            decided_by,
            decided_at: now(),
            state: if will_run { begun } else { CallState::Cancelled },
        };
        self.commit(|state| {
            self.close_stale_approval(state);
            self.recorded(record).into_iter().for_each(|write| state.log.write(write));
            if will_run {
                state.edit_call(self.id(), |call| (call.state, call.started_at) = (CallState::Running, Some(now())));
            }
            Ok(())
        })
        .await
    }

    /// Puts a view at the place of this call.
    pub async fn show(&self, view: ViewRef) -> Result<()> {
        self.commit(|state| Ok(state.edit_call(self.id(), |call| call.view = Some(view)))).await.map(drop)
    }

    /// Shows what `make` gives, unless this call has a view already. Those who try at the same time take turns.
    pub async fn show_once(&self, make: impl Future<Output = Option<ViewRef>>) -> Result<()> {
        let Place::Turn(turn) = &self.place else { return Ok(()) };
        let showing = turn.showing(self.id());
        let _showing = showing.lock().await;
        let needs_view = |state: &mut State| {
            let mut calls = state.log.thread.open_message().into_iter().flat_map(|message| message.tools());
            Ok(calls.any(|call| call.id == self.id() && call.view.is_none() && !call.state.is_final()))
        };
        if self.edit(needs_view)?.0
            && let Some(view) = make.await
            && self.edit(needs_view)?.0
        {
            self.show(view).await?;
        }
        Ok(())
    }

    pub(crate) async fn run(self) -> Result<ToolResult> {
        let outcome = tokio::select! {
            outcome = self.thread().services.tools.call(&self) => outcome?,
            never = self.show_progress() => match never {},
        };
        self.finish(outcome).await
    }

    pub(crate) async fn finish(self, outcome: CallOutcome) -> Result<ToolResult> {
        let thread = self.thread();
        let (CallOutcome { state: end, result }, summary) = thread.store_result(outcome).await?;
        let (finished, _) = self.edit(|state| {
            self.close_own_asks(state, |_| true);
            state.end_call(self.id(), end, summary).ok_or(ThreadError::NotFound("call in this turn"))
        })?;
        Ok(thread.services.tools.for_model(&finished, result))
    }

    pub(crate) fn thread(&self) -> &Arc<LiveThread> {
        match &self.place {
            Place::Turn(turn) => turn.thread(),
            Place::App(thread, _) => thread,
        }
    }

    pub(crate) fn edit<T>(&self, change: impl FnOnce(&mut State) -> Result<T>) -> Result<(T, Ticket)> {
        match &self.place {
            Place::Turn(turn) => turn.edit(change),
            Place::App(thread, _) => thread.edit(change),
        }
    }

    pub(crate) async fn commit<T>(&self, change: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
        let (value, ticket) = self.edit(change)?;
        self.thread().stored(ticket).await?;
        Ok(value)
    }
}
