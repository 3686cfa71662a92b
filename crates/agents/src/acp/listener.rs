//! All that one process says, dealt with in the order in which it said it.

use std::{collections::HashMap, sync::Arc, time::Duration};

use serde_json::{Value, json};
use sidelight_gateway::WAIT_FOR_CALL;
use sidelight_protocol::{CallState, PlanEntry, PlanStatus};
use sidelight_threads::{Post, Turn, clip};
use tokio::{
    sync::mpsc,
    time::{Instant, sleep_until},
};
use tokio_util::sync::CancellationToken;

use super::{
    identity,
    link::Incoming,
    requests::Requests,
    rows::{Row, part_of, text_of},
    session::Session,
};

/// Output that streams is shown this often.
const PACE: Duration = Duration::from_millis(250);
const LONGEST_ASIDE_BYTES: usize = 16 * 1024;

#[derive(Clone, Default)]
pub enum Stage {
    /// What it says now is a replay, or the tail of a stopped turn.
    #[default]
    Deaf,
    /// `stop` is cancelled when the turn no longer waits for the prompt.
    Prompted { turn: Turn, stop: CancellationToken },
    /// It has answered. It may still speak, as when a task in the background ends.
    Between,
}

impl Stage {
    pub fn is_writing(&self) -> bool {
        matches!(self, Self::Prompted { stop, .. } if !stop.is_cancelled())
    }
}

pub struct Listener {
    pub session: Arc<Session>,
    pub requests: Requests,
    /// The calls of the current prompt, by the agent's ids.
    pub rows: HashMap<String, Row>,
    /// The prompt that `rows` belong to.
    prompt: Option<CancellationToken>,
    message_id: Value,
    /// What it has said between turns, and not yet been shown.
    aside: String,
    heard_at: Instant,
}

impl Listener {
    pub fn new(session: Arc<Session>) -> Self {
        let (requests, rows, aside) = Default::default();
        Self { session, requests, rows, prompt: None, message_id: Value::Null, aside, heard_at: Instant::now() }
    }

    pub async fn listen(mut self, mut incoming: mpsc::Receiver<Incoming>) {
        let mut due = None;
        loop {
            let has_work = !self.aside.is_empty() || (self.prompt.is_some() && !self.rows.is_empty());
            due = due.or(Some(Instant::now() + PACE)).filter(|_| has_work);
            tokio::select! {
                message = incoming.recv() => match message {
                    Some(message) => self.hear(message).await,
                    None => return self.catch_up().await,
                },
                () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {
                    due = None;
                    self.catch_up().await;
                }
            }
        }
    }

    /// The turn that is being written, with the rows brought in line with it.
    pub fn turn(&mut self) -> Option<Turn> {
        let (turn, prompt) = match self.session.stage.lock().clone() {
            Stage::Prompted { turn, stop } if !stop.is_cancelled() => (Some(turn), Some(stop)),
            _ => (None, None),
        };
        if self.prompt != prompt {
            self.prompt = prompt;
            self.rows.clear();
        }
        turn
    }

    /// Merges what the agent says of a call, and shows it at once if it is new or has ended.
    pub async fn take_call(&mut self, patch: &Value, can_name: bool) -> Option<String> {
        let (turn, agent) = (self.turn(), self.agent_name());
        let id = patch["toolCallId"].as_str()?.to_owned();
        let loans = &self.session.lease.loans;
        let was = self.rows.get(&id).map(Row::state);
        let has_given_up =
            was.is_none() && !self.rows.is_empty() && self.rows.values().all(|row| row.state().is_final());
        let row = self.rows.entry(id.clone()).or_insert_with(|| {
            let tool = identity::host_tool(&agent, patch).filter(|tool| can_name && loans.is_listed(tool));
            Row::new(patch, tool.map(str::to_owned))
        });
        if let Some(arguments) = self.requests.approved.lock().remove(&id) {
            row.merge(&json!({"rawInput": arguments}));
        }
        row.merge(patch);
        row.refused |= self.requests.refused.lock().extract_if(.., |refused| *refused == id).count() > 0;
        let Some(turn) = turn.filter(|_| was != Some(row.state())) else { return Some(id) };
        match &row.host_tool {
            Some(tool) => {
                // Neither waiting for a call nor making it again is another call.
                let is_retry = || self.session.lease.borrower().is_some_and(|it| it.expects_retry(tool, has_given_up));
                if was.is_none() && tool != WAIT_FOR_CALL && !is_retry() {
                    row.is_announced = true;
                    turn.announce_call(tool);
                }
                if row.state().is_final() && std::mem::take(&mut row.is_announced) {
                    let why = match loans.was_joined(tool) {
                        true => "it repeated a call that was still open, and got that call's result.".to_owned(),
                        false => format!("the agent did not pass it on. {}", row.output()),
                    };
                    turn.announced_call_ended(tool, &why);
                }
            }
            None => show(&turn, row).await,
        }
        Some(id)
    }

    pub fn agent_name(&self) -> String {
        let greeting = self.session.greeting.get();
        greeting.and_then(|greeting| greeting["agentInfo"]["name"].as_str()).unwrap_or_default().to_owned()
    }

    async fn hear(&mut self, message: Incoming) {
        self.heard_at = Instant::now();
        self.session.heard.send_replace(());
        self.turn().iter().for_each(Turn::still_working);
        match message {
            // One process has one session, so an update is kept even if it comes before that session's id.
            Incoming::Notification { method, params } if method == "session/update" => {
                self.update(&params["update"]).await
            }
            Incoming::Notification { method, params } => self.notified(&method, params).await,
            Incoming::Request(request) => self.asked(*request).await,
            Incoming::Answer(asker, answer) => {
                self.catch_up().await;
                drop(asker.send(answer));
            }
        }
    }

    async fn update(&mut self, update: &Value) {
        let text = |key: &str| update[key].as_str().unwrap_or_default();
        match (text("sessionUpdate"), self.turn()) {
            ("available_commands_update" | "config_option_update" | "current_mode_update" | "usage_update", _) => {
                self.session.learn(update);
            }
            ("session_info_update", _) => self.session.thread.suggest_title(text("title")),
            ("tool_call" | "tool_call_update", _) if !matches!(*self.session.stage.lock(), Stage::Deaf) => {
                self.take_call(update, true).await;
            }
            ("agent_message_chunk", Some(turn)) => self.say(&turn, update).await,
            ("agent_message_chunk", None) if matches!(*self.session.stage.lock(), Stage::Between) => {
                self.aside += text_of(&update["content"]).unwrap_or_default();
            }
            ("agent_thought_chunk", Some(turn)) => {
                turn.reasoning(text_of(&update["content"]).unwrap_or_default()).await
            }
            ("plan", Some(turn)) => {
                turn.plan(update["entries"].as_array().into_iter().flatten().filter_map(plan_entry).collect())
            }
            ("notice", Some(turn)) => {
                turn.notice(clip(format!("{} {}", text("title"), text("description")).trim(), 2000))
            }
            ("compaction_update", Some(turn)) if text("status") == "completed" => {
                turn.notice("The agent summarised earlier turns to make room in its context window.");
            }
            _ => {}
        }
    }

    async fn say(&mut self, turn: &Turn, chunk: &Value) {
        if std::mem::replace(&mut self.message_id, chunk["messageId"].clone()) != self.message_id {
            turn.end_step(None);
        }
        match (text_of(&chunk["content"]), part_of(&chunk["content"])) {
            (Some(text), _) => turn.text(text).await,
            (None, Some(part)) => {
                if let Err(problem) = self.session.thread.post(Post::default().part(part)).await {
                    turn.notice(&problem.message);
                }
            }
            (None, None) => turn.notice("The agent sent something that Sidelight cannot show, such as audio."),
        }
    }

    async fn catch_up(&mut self) {
        let turn = self.turn();
        let is_quiet = self.heard_at.elapsed() >= PACE;
        if !self.aside.is_empty() && (is_quiet || turn.is_some() || self.aside.len() > LONGEST_ASIDE_BYTES) {
            let text = std::mem::take(&mut self.aside);
            if !text.trim().is_empty() {
                // The thread may have closed.
                let _ = self.session.thread.post(Post::default().part(json!({"kind": "text", "text": text}))).await;
            }
        }
        let Some(turn) = turn else { return };
        for row in self.rows.values_mut().filter(|row| row.is_stale) {
            show(&turn, row).await;
        }
        // A build or a test run is silent for longer than a model ever should be.
        let patience = Duration::from_secs(self.session.thread.limits().long_call_seconds);
        let is_running = |row: &Row| row.host_tool.is_none() && row.state() == CallState::Running;
        if self.heard_at.elapsed() < patience && self.rows.values().any(is_running) {
            turn.still_working();
        }
    }
}

async fn show(turn: &Turn, row: &mut Row) {
    row.is_stale = false;
    if row.host_tool.is_none() {
        // An error means that the turn is over.
        let _ = turn.own_call(&row.report()).await;
    }
}

fn plan_entry(entry: &Value) -> Option<PlanEntry> {
    let status = match entry["status"].as_str() {
        Some("completed") => PlanStatus::Done,
        Some("in_progress") => PlanStatus::Running,
        _ => PlanStatus::Pending,
    };
    Some(PlanEntry { text: entry["content"].as_str()?.to_owned(), status })
}
