//! What an agent holds while it runs: its only way to read and write the thread.

use std::{
    collections::HashMap,
    sync::{Arc, atomic::AtomicI64},
    time::Duration,
};

use parking_lot::{Mutex, MutexGuard};
use serde_json::Value;
use sidelight_protocol::{
    CallState, Change, ContextUse, EndReason, JsonSize, Limits, Message, Part, Problem, Retry, Usage,
};
use sidelight_store::{Write, now, ordered_id, patiently};
use tokio::{
    sync::{OnceCell, SetOnce},
    time::Instant,
};

use crate::{
    AgentThread, Exchange, LiveThread, Result, ThreadError, ToolSpec,
    charges::Reservation,
    ending::Stop,
    guests::{Hosting, Who},
    live::{State, Ticket},
    parts::new_part,
};

/// How many changes an agent may be ahead of the store before it has to wait.
const UNSTORED_CHANGES: Ticket = 256;

/// After the turn has ended, what is written through it is dropped.
#[derive(Clone)]
pub struct Turn(Arc<Inner>);

struct Inner {
    thread: Arc<LiveThread>,
    message_id: String,
    /// Absent for a tool run by hand.
    who: Option<Who>,
    is_for_guest: bool,
    hosting: Hosting,
    tools: OnceCell<Vec<ToolSpec>>,
    halt: SetOnce<Stop>,
    ended: SetOnce<()>,
    progress: Mutex<Progress>,
    reservation: Mutex<Option<Reservation>>,
    last_charge: AtomicI64,
    /// By call: held while its view is made.
    showing: Mutex<HashMap<String, Arc<tokio::sync::Mutex<()>>>>,
}

struct Progress {
    /// May lie ahead, while the agent waits to retry.
    heard_at: Instant,
    waits: usize,
    usage: Option<Usage>,
    context: Option<ContextUse>,
    /// If it is not the agent's usual one.
    model: Option<String>,
    /// What was reported, and how many characters were written, since the last request was settled.
    unbilled: (Usage, u64),
    text_chars: usize,
    arguments: HashMap<String, JsonSize>,
    /// A step has just ended, so the next words must not join its last part.
    needs_new_part: bool,
}

impl Turn {
    pub fn thread_id(&self) -> &str {
        &self.0.thread.id
    }

    /// For dialogs, posts and all else that can outlast this turn.
    pub fn agent_thread(&self) -> AgentThread {
        AgentThread::new(&self.0.thread, self.agent_id().unwrap_or_default())
    }

    /// The whole thread, with the steps that this turn has finished. Only the newest message has its pictures.
    pub async fn history(&self) -> std::result::Result<Vec<Exchange>, Problem> {
        Ok(self.0.thread.history(self.agent_id()).await?)
    }

    /// What a model should know from the start: which mini app the thread is beside. The operator wrote it.
    pub fn introduction(&self) -> Option<String> {
        self.0.thread.services.tools.introduction(&self.0.thread.scope())
    }

    /// What the person wants every agent to know.
    pub async fn instructions(&self) -> std::result::Result<Option<String>, Problem> {
        let thread = &self.0.thread;
        let settings = patiently(|| thread.services.store.settings(&thread.owner)).await.map_err(ThreadError::from)?;
        Ok(Some(settings.instructions).filter(|text| !text.is_empty()))
    }

    /// Sorted, and the same for the whole turn.
    pub async fn tools(&self) -> Vec<ToolSpec> {
        let thread = &self.0.thread;
        self.0.tools.get_or_init(|| async { thread.services.tools.specs(&thread.scope()).await }).await.clone()
    }

    pub async fn text(&self, text: &str) {
        let change = Change::TextDelta { message_id: self.0.message_id.clone(), text: text.to_owned() };
        self.write_words(text, Part::Text { text: String::new() }, change).await;
    }

    pub async fn reasoning(&self, text: &str) {
        let change = Change::ReasoningDelta { message_id: self.0.message_id.clone(), text: text.to_owned() };
        self.write_words(text, Part::Reasoning { text: String::new() }, change).await;
    }

    /// Tells the person something about this turn, once however often it is said.
    pub fn notice(&self, text: &str) {
        let notice = Part::Notice { text: text.to_owned() };
        let _ = self.edit(|state| {
            if state.log.thread.open_message().is_some_and(|message| !message.parts.contains(&notice)) {
                state.push_part(notice);
            }
            Ok(())
        });
    }

    /// Shows a call whose arguments are still to come, and returns its id.
    pub fn start_call(&self, name: &str) -> String {
        let call_id = ordered_id("call");
        self.heard(|progress| progress.needs_new_part = false);
        let part = new_part(call_id.clone(), name, CallState::Streaming);
        let calls = self.edit(|state| {
            state.push_part(Part::Tool(Box::new(part.clone())));
            Ok(state
                .log
                .thread
                .open_message()
                .map_or(0, |message| message.tools().filter(|call| call.own.is_none()).count()))
        });
        let limit = self.limits().calls_per_turn;
        if calls.is_ok_and(|(calls, _)| calls > limit) {
            self.pass_limit(format!(
                "A turn can make at most {limit} tool calls (limits.calls_per_turn). Send a message to go on."
            ));
        } else {
            self.foresee(part);
        }
        call_id
    }

    /// The next piece of a call's arguments, as JSON text.
    pub async fn call_arguments(&self, call_id: &str, fragment: &str) {
        let limit = self.limits().body_bytes;
        let size = self.heard(|progress| {
            progress.unbilled.1 += fragment.len() as u64;
            let size = progress.arguments.entry(call_id.to_owned()).or_default();
            size.add(fragment.as_bytes());
            *size
        });
        if size.bytes > limit {
            self.pass_limit(format!("A tool call's arguments can have at most {limit} bytes (limits.body_bytes)."));
        } else if let Err(why) = self.limits().check_readable(size) {
            self.pass_limit(format!("A tool call's arguments are too large: {why}"));
        } else if !fragment.is_empty() {
            let (message_id, call_id, text) = (self.0.message_id.clone(), call_id.to_owned(), fragment.to_owned());
            self.stream(None, Change::ArgumentsDelta { message_id, call_id, text }).await;
        }
    }

    /// Marks the end of one answer of the model. `note` is kept from clients, and returns in [`crate::Step::note`].
    /// An answer that showed nothing is no step, and its note is dropped.
    pub fn end_step(&self, note: Option<Value>) {
        self.heard(|progress| progress.needs_new_part = true);
        let _ = self.edit(|state| {
            let part_count = state.log.thread.open_message().map_or(0, |message| message.parts.len());
            state.log.write(Write::Step { message_id: self.0.message_id.clone(), part_count, note });
            Ok(())
        });
    }

    pub fn add_usage(&self, usage: Usage) {
        self.heard(|progress| {
            *progress.usage.get_or_insert_default() += usage;
            progress.unbilled.0 += usage;
        });
    }

    /// How many of its window's tokens the model has in use. The last report is kept with the turn's ending.
    pub fn report_context(&self, used: u64, size: u64) {
        self.heard(|progress| progress.context = Some(ContextUse { used, size, cost: None }));
    }

    /// For a turn that does not use [`crate::Agent::model`], so that it is priced rightly.
    pub fn report_model(&self, model: &str) {
        self.heard(|progress| progress.model = Some(model.to_owned()));
    }

    /// Shows that the agent will try again after `delay`. The watchdog allows for that time.
    pub fn retrying(&self, attempt: u32, max_attempts: u32, delay: Duration, cause: &str) {
        self.heard(|progress| progress.heard_at += delay);
        let retry = Retry { attempt, max_attempts, at: now() + delay.as_millis() as i64, cause: cause.to_owned() };
        let _ = self.edit(|state| {
            state.log.append(Change::TurnRetrying { retry });
            Ok(())
        });
    }

    /// Tells the watchdog of progress that shows nothing.
    pub fn still_working(&self) {
        self.heard(|_| ());
    }

    async fn write_words(&self, words: &str, empty_part: Part, change: Change) {
        if words.is_empty() {
            return self.still_working();
        }
        let limit = self.limits().message_chars;
        let (chars, needs_new_part) = self.heard(|progress| {
            let chars = words.chars().count();
            progress.text_chars += chars;
            progress.unbilled.1 += chars as u64;
            (progress.text_chars, std::mem::take(&mut progress.needs_new_part))
        });
        if chars > limit {
            return self.pass_limit(format!("The answer passed {limit} characters (limits.message_chars)."));
        }
        self.stream(needs_new_part.then_some(empty_part), change).await;
    }

    async fn stream(&self, new_part: Option<Part>, change: Change) {
        let staged = self.edit(|state| {
            if let Some(part) = new_part {
                state.push_part(part);
            }
            state.log.append(change);
            Ok(())
        });
        // Either error means that the turn is over, and the agent is about to be dropped.
        if let Ok(((), ticket)) = staged
            && self.0.thread.stored(ticket.saturating_sub(UNSTORED_CHANGES)).await.is_ok()
        {
            // An agent that never waits must still let Stop in.
            return tokio::task::coop::consume_budget().await;
        }
        tokio::task::yield_now().await;
    }

    fn heard<T>(&self, change: impl FnOnce(&mut Progress) -> T) -> T {
        let mut progress = self.0.progress.lock();
        progress.heard_at = Instant::now();
        change(&mut progress)
    }

    fn pass_limit(&self, message: String) {
        self.halt(Stop::failed(ThreadError::OverLimit(message).into()));
    }
}

/// The host's side.
impl Turn {
    pub(crate) fn new(thread: Arc<LiveThread>, open: &Message, guest: Option<Who>) -> Self {
        let progress = Progress {
            heard_at: Instant::now(),
            waits: 0,
            usage: None,
            context: None,
            model: None,
            unbilled: Default::default(),
            text_chars: 0,
            arguments: HashMap::new(),
            needs_new_part: !open.parts.is_empty(),
        };
        Self(Arc::new(Inner {
            thread,
            message_id: open.id.clone(),
            is_for_guest: guest.is_some(),
            who: guest.or_else(|| open.agent.clone().map(Who::Agent)),
            hosting: Hosting::default(),
            tools: OnceCell::new(),
            halt: SetOnce::new(),
            ended: SetOnce::new(),
            progress: Mutex::new(progress),
            reservation: Mutex::default(),
            last_charge: AtomicI64::default(),
            showing: Mutex::default(),
        }))
    }

    pub(crate) fn thread(&self) -> &Arc<LiveThread> {
        &self.0.thread
    }

    pub(crate) fn who(&self) -> Option<&Who> {
        self.0.who.as_ref()
    }

    pub(crate) fn agent_id(&self) -> Option<&str> {
        match self.who()? {
            Who::Agent(id) => Some(id),
            Who::Client { .. } => None,
        }
    }

    pub(crate) fn is_for_guest(&self) -> bool {
        self.0.is_for_guest
    }

    pub(crate) fn hosting(&self) -> &Hosting {
        &self.0.hosting
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.0.thread.services.options.limits
    }

    pub(crate) fn usage(&self) -> Option<Usage> {
        self.0.progress.lock().usage
    }

    pub(crate) fn context(&self) -> Option<ContextUse> {
        self.0.progress.lock().context.clone()
    }

    pub(crate) fn model(&self) -> Option<String> {
        let reported = self.0.progress.lock().model.clone();
        reported.or_else(|| self.0.thread.services.agents.get(self.agent_id()?)?.model())
    }

    pub(crate) fn reservation(&self) -> MutexGuard<'_, Option<Reservation>> {
        self.0.reservation.lock()
    }

    pub(crate) fn last_charge(&self) -> &AtomicI64 {
        &self.0.last_charge
    }

    pub(crate) fn take_unbilled(&self) -> (Usage, u64) {
        std::mem::take(&mut self.0.progress.lock().unbilled)
    }

    /// Changes the thread, unless this turn is over or has been told to stop.
    pub(crate) fn edit<T>(&self, change: impl FnOnce(&mut State) -> Result<T>) -> Result<(T, Ticket)> {
        self.0.thread.edit(|state| {
            let is_current = state.turn.as_ref().is_some_and(|turn| Arc::ptr_eq(&turn.0, &self.0));
            if is_current && !self.is_halted() { change(state) } else { Err(ThreadError::Closed) }
        })
    }

    pub(crate) fn showing(&self, call_id: &str) -> Arc<tokio::sync::Mutex<()>> {
        self.0.showing.lock().entry(call_id.to_owned()).or_default().clone()
    }

    /// The first reason counts.
    pub(crate) fn halt(&self, stop: Stop) {
        let _ = self.0.halt.set(stop);
    }

    pub(crate) fn is_halted(&self) -> bool {
        self.0.halt.initialized()
    }

    pub(crate) fn was_stopped(&self) -> bool {
        self.0.halt.get().is_some_and(|stop| stop.reason != EndReason::Done)
    }

    pub(crate) async fn halted(&self) -> Stop {
        self.0.halt.wait().await.clone()
    }

    pub(crate) fn mark_ended(&self) {
        let _ = self.0.ended.set(());
    }

    pub(crate) async fn ended(&self) {
        self.0.ended.wait().await;
    }

    /// How long the agent has given no sign of life.
    pub(crate) fn silence(&self) -> Duration {
        let progress = self.0.progress.lock();
        if progress.waits > 0 { Duration::ZERO } else { progress.heard_at.elapsed() }
    }

    /// Pauses the watchdog while the agent waits for the host.
    pub(crate) async fn unwatched<T>(&self, work: impl Future<Output = T>) -> T {
        let _pause = self.pause_watchdog();
        work.await
    }

    pub(crate) fn pause_watchdog(&self) -> Pause<'_> {
        self.heard(|progress| progress.waits += 1);
        Pause(self)
    }
}

pub(crate) struct Pause<'a>(&'a Turn);

impl Drop for Pause<'_> {
    fn drop(&mut self) {
        self.0.heard(|progress| progress.waits -= 1);
    }
}
