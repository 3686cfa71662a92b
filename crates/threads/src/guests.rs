//! Calls that come from another process: a coding agent's, or an outside MCP client's.
//!
//! One joins its agent's running turn, in the row that the agent announced for it. Any other gets a turn with no
//! agent, which lasts while its guest has calls open.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use sidelight_protocol::{CallState, Change, JsonObject, Message, Problem, ResultSummary, Role, ToolResult};
use tokio::{sync::watch, time::timeout};
use tokio_util::sync::CancellationToken;

use crate::{
    LiveThread, PastCall, Result, Scope, ThreadError, ToolRequest, Turn, ending::Stop, inbox::new_message, live::State,
    runner::Plan,
};

/// An agent says that it will call, and then calls, but by two ways. The first may be a little the slower.
const ANNOUNCEMENT_GRACE: Duration = Duration::from_millis(500);

/// The turn that was cut short, and a message or two since.
const RECENT_MESSAGES: usize = 4;

#[derive(Clone)]
pub struct Guest {
    thread: Arc<LiveThread>,
    who: Who,
    stopped: CancellationToken,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Who {
    Agent(String),
    Client { id: String, name: String },
}

impl Who {
    pub fn id(&self) -> &str {
        let (Self::Agent(id) | Self::Client { id, .. }) = self;
        id
    }
}

/// A turn's side of it.
#[derive(Default)]
pub(crate) struct Hosting {
    /// By the name of the tool.
    tallies: watch::Sender<HashMap<String, Tally>>,
    open_calls: watch::Sender<usize>,
    /// By call: its result, if the turn ended first.
    pub abandoned: Mutex<HashMap<String, String>>,
}

/// The two protocols share no id, so announcements and calls of one tool are paired by their order.
#[derive(Default)]
struct Tally {
    rows: VecDeque<String>,
    announced: usize,
    arrived: usize,
    finished: usize,
}

/// Keeps a turn with no agent open.
struct Seat(Turn);

impl Drop for Seat {
    fn drop(&mut self) {
        self.0.hosting().open_calls.send_modify(|open| *open -= 1);
    }
}

impl Guest {
    pub(crate) fn agent(thread: &Arc<LiveThread>, id: &str) -> Self {
        Self { thread: thread.clone(), who: Who::Agent(id.to_owned()), stopped: CancellationToken::new() }
    }

    /// An outside client. The record of its calls has `id`, and people see `name`.
    pub fn client(thread: Arc<LiveThread>, id: String, name: String) -> Self {
        Self { thread, who: Who::Client { id, name }, stopped: CancellationToken::new() }
    }

    pub fn scope(&self) -> Scope {
        self.thread.scope()
    }

    /// Whether one of its calls waits for a person now.
    pub fn is_asking(&self) -> bool {
        self.thread.state.lock().log.thread.asks.iter().any(|ask| ask.view_id.is_none())
    }

    /// The thread's latest calls that had begun their steps when the server stopped.
    pub async fn cut_short(&self) -> Result<Vec<PastCall>> {
        let mut calls = Vec::new();
        for message in self.thread.snapshot(None, RECENT_MESSAGES).await?.messages {
            let error = message.ending.as_ref().and_then(|ending| ending.error.as_ref());
            for call in message.tools().filter(|_| error == Stop::by_server().error.as_ref()) {
                // A step that failed by itself has a problem, and the caller has heard of it.
                let steps = call.steps.as_ref().map_or(&[][..], |steps| &steps.list);
                if matches!(call.state, CallState::Failed | CallState::Unknown)
                    && !steps.is_empty()
                    && steps.iter().all(|step| step.problem.is_none())
                {
                    calls.extend(self.thread.past_call(call).await?);
                }
            }
        }
        Ok(calls)
    }

    /// Waits for any other's turn to end. The call goes on until it has a result or its turn ends: do not drop it.
    pub async fn call(&self, name: &str, arguments: JsonObject) -> ToolResult {
        let seat = match self.take_seat().await {
            Ok(seat) => seat,
            Err(error) => return ToolResult::error(format!("Not run. {error}")),
        };
        let turn = &seat.0;
        let call_id = turn.row_for(name).await;
        let request = ToolRequest::new(&call_id, name, Ok(arguments));
        let problem = tokio::select! {
            results = turn.call_tools(vec![request]) => match results {
                Ok(mut results) => return results.remove(0),
                Err(problem) => Some(problem),
            },
            () = turn.ended() => None,
        };
        if let Some(problem) = problem {
            turn.halt(Stop::failed(problem));
            turn.ended().await;
        }
        let words = turn.hosting().abandoned.lock().remove(&call_id);
        ToolResult::error(words.unwrap_or("Outcome unknown: the turn ended before this call had a result.".into()))
    }

    /// Ends its turn as Stop would, and refuses its calls that wait for one.
    pub async fn stop(&self) {
        self.stopped.cancel();
        let turn = self.thread.state.lock().turn.clone().filter(|turn| turn.who() == Some(&self.who));
        if let Some(turn) = turn {
            turn.halt(Stop::by_person());
            turn.ended().await;
        }
    }

    /// Its process has gone. A turn that it answers for ends by itself, and says more.
    pub fn leave(&self) {
        self.stopped.cancel();
        let turn = self.thread.state.lock().turn.clone();
        if let Some(turn) = turn.filter(|turn| turn.is_for_guest() && turn.who() == Some(&self.who)) {
            turn.halt(Stop::failed(Problem::new("agent_exited", "The agent that made this call has exited.")));
        }
    }

    async fn take_seat(&self) -> Result<Seat> {
        loop {
            match self.thread.edit(|state| self.try_seat(state))?.0 {
                Ok(seat) => return Ok(seat),
                Err(other) => other.ended().await,
            }
        }
    }

    /// Or the turn that is in the way.
    fn try_seat(&self, state: &mut State) -> Result<std::result::Result<Seat, Turn>> {
        let turn = match state.turn.clone() {
            _ if self.stopped.is_cancelled() => return Err(stopped()),
            Some(turn) if turn.who() == Some(&self.who) && !turn.is_halted() => turn,
            // The agent has not yet heard of Stop, and its call must not run afterwards.
            Some(turn) if turn.who() == Some(&self.who) && turn.was_stopped() => return Err(stopped()),
            Some(other) => return Ok(Err(other)),
            None if self.thread.is_stopping() => return Err(ThreadError::Closed),
            None => {
                let (agent, guest) = match self.who.clone() {
                    Who::Agent(id) => (Some(id), None),
                    Who::Client { name, .. } => (None, Some(name)),
                };
                let open = Message { open: true, agent, guest, ..new_message(Role::Assistant) };
                state.log.append(Change::TurnStarted { message: open.clone() });
                self.thread.launch(state, &open, Plan { guest: Some(self.who.clone()), ..Plan::default() })
            }
        };
        turn.hosting().open_calls.send_modify(|open| *open += 1);
        Ok(Ok(Seat(turn)))
    }
}

fn stopped() -> ThreadError {
    ThreadError::Invalid("The turn was stopped.".into())
}

impl Turn {
    /// The agent says that it will call one of the host's tools from its own process. The row appears here.
    pub fn announce_call(&self, name: &str) {
        self.hosting().tallies.send_modify(|tallies| {
            let tally = tallies.entry(name.to_owned()).or_default();
            tally.announced += 1;
            if tally.announced > tally.arrived {
                tally.rows.push_back(self.start_call(name));
            }
        });
    }

    /// The agent says that an announced call is over. If that never reached the host, its row ends with `why`.
    pub fn announced_call_ended(&self, name: &str, why: &str) {
        self.hosting().tallies.send_modify(|tallies| {
            let tally = tallies.entry(name.to_owned()).or_default();
            tally.finished += 1;
            if tally.finished > tally.arrived
                && let Some(row) = tally.rows.pop_back()
            {
                tally.arrived += 1;
                let result = ResultSummary { text: format!("Not run: {}", crate::clip(why, 2000)), full: None };
                let _ = self.edit(|state| Ok(state.end_call(&row, CallState::Cancelled, result)));
            }
        });
    }

    async fn row_for(&self, name: &str) -> String {
        let tallies = &self.hosting().tallies;
        if !self.is_for_guest() {
            let is_announced = |all: &HashMap<String, Tally>| all.get(name).is_some_and(|tally| !tally.rows.is_empty());
            let _ = timeout(ANNOUNCEMENT_GRACE, tallies.subscribe().wait_for(is_announced)).await.map(drop);
        }
        let mut row = None;
        tallies.send_modify(|tallies| {
            let tally = tallies.entry(name.to_owned()).or_default();
            tally.arrived += 1;
            row = tally.rows.pop_front();
        });
        row.unwrap_or_else(|| self.start_call(name))
    }

    /// The whole run of a turn with no agent.
    pub(crate) async fn host(&self) -> std::result::Result<(), Problem> {
        let mut open_calls = self.hosting().open_calls.subscribe();
        loop {
            drop(open_calls.wait_for(|open| *open == 0).await);
            // Under the thread's lock, where seats are taken: no call joins a turn that is about to end.
            let end = |_: &mut State| Ok((*open_calls.borrow() == 0).then(|| self.halt(Stop::done())));
            if self.edit(end)?.0.is_some() {
                return Ok(());
            }
        }
    }
}
