//! All threads of one server: making them, bringing them into memory, and stopping.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use parking_lot::Mutex;
use serde_json::Value;
use sidelight_protocol::{AskOutcome, Limits, Message, NewThread, ThreadPatch, ThreadStatus, ThreadSummary};
use sidelight_store::{Claim, LogRow, Store, now, ordered_id, patiently};
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;

use crate::{
    Agent, Agents, Channels, LiveThread, OWNER, Resource, Result, Rules, ThreadError, Tools, admit_folder, detached,
    ending::Stop, log::Log, writer::WriterQueue,
};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub limits: Limits,
    /// Ask the agent to name a thread after its first turn.
    pub auto_title: bool,
}

/// A stored change to an owner's list of threads.
#[derive(Clone, Debug)]
pub enum ListChange {
    Changed(ThreadSummary),
    Deleted(String),
    /// That thread's switches changed.
    Switched(String),
    /// The commands or controls of that thread's agent changed.
    AgentChanged(String),
    /// In that thread.
    AskOpened(String),
    AskClosed,
    /// In that thread, with the message that it wrote. See `limits.long_turn_seconds`.
    LongTurnEnded(String, Box<Message>),
}

/// Why a person's threads leave this instance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dismissal {
    /// As when the server stops.
    Moving,
    /// Turns end, also those that wait, and queued messages are withdrawn.
    AccessChanged,
    /// Another instance has them already, so nothing can be stored.
    Lost,
}

/// What every thread shares.
pub(crate) struct Services {
    pub store: Store,
    pub agents: Arc<dyn Agents>,
    pub tools: Arc<dyn Tools>,
    pub rules: Arc<dyn Rules>,
    pub options: Options,
    pub writer: WriterQueue,
    /// Once set, messages queue and no turn starts.
    pub stopping: AtomicBool,
    pub stopped: CancellationToken,
    list_changes: Channels<Arc<ListChange>>,
    alerts: broadcast::Sender<(String, Arc<ListChange>)>,
    live: Mutex<HashMap<String, Weak<LiveThread>>>,
}

impl Services {
    pub fn announce(&self, owner: &str, change: ListChange) {
        let change = Arc::new(change);
        if matches!(*change, ListChange::AskOpened(_) | ListChange::LongTurnEnded(..)) {
            // An error means only that nobody listens.
            let _ = self.alerts.send((owner.to_owned(), change.clone()));
        }
        self.list_changes.send(owner, change);
    }

    pub fn forget(&self, id: &str) {
        let mut live = self.live.lock();
        if live.get(id).is_some_and(|thread| thread.strong_count() == 0) {
            live.remove(id);
        }
    }

    pub fn agent(&self, person: &str, id: &str) -> Result<Arc<dyn Agent>> {
        let why = match self.agents.get(id) {
            None => "is not configured",
            Some(agent) if person != OWNER && agent.owner_only() => {
                "can run commands on the server, so only its owner may use it"
            }
            Some(_) if !self.rules.permits(person, Resource::Agent(id)) => "is not one that your groups may use",
            Some(agent) => return Ok(agent),
        };
        let offer = match self.default_agent(person) {
            Some(default) => format!("Choose another for this thread; the default is \"{default}\"."),
            None if person == OWNER => "Add one on the set-up page.".to_owned(),
            None => "Ask an admin for one.".to_owned(),
        };
        Err(ThreadError::AgentUnavailable(format!("The agent \"{id}\" {why}. {offer}")))
    }

    pub fn default_agent(&self, person: &str) -> Option<String> {
        let may_use = |id: &String| {
            let agent = self.agents.get(id).filter(|agent| person == OWNER || !agent.owner_only());
            agent.is_some() && self.rules.permits(person, Resource::Agent(id))
        };
        self.agents.default_id().filter(may_use).or_else(|| self.agents.ids().into_iter().find(may_use))
    }
}

#[derive(Clone)]
pub struct Threads {
    pub(crate) services: Arc<Services>,
    /// Two loads of one thread would claim it from each other.
    loading: Arc<[tokio::sync::Mutex<()>; 32]>,
}

impl Threads {
    /// Starts the writer.
    pub fn start(
        store: Store,
        agents: Arc<dyn Agents>,
        tools: Arc<dyn Tools>,
        rules: Arc<dyn Rules>,
        options: Options,
    ) -> Self {
        let stopped = CancellationToken::new();
        let services = Services {
            writer: WriterQueue::start(store.clone(), stopped.clone()),
            store,
            agents,
            tools,
            rules,
            options,
            stopping: AtomicBool::new(false),
            stopped,
            list_changes: Channels::default(),
            alerts: broadcast::Sender::new(1024),
            live: Mutex::default(),
        };
        Self { services: Arc::new(services), loading: Arc::default() }
    }

    /// Ends or resumes each of a person's turns that their last server left open. Otherwise each is dealt with when
    /// its thread opens.
    pub async fn recover(&self, owner: &str) -> Result<()> {
        for id in patiently(|| self.services.store.busy_threads(owner)).await? {
            let mut opened = self.open(owner, &id).await;
            while matches!(opened, Err(ThreadError::StoreAway)) {
                patiently(|| self.services.store.ping()).await?;
                opened = self.open(owner, &id).await;
            }
            if let Err(error) = opened {
                tracing::error!(%error, thread = id, "cannot recover a thread");
            }
        }
        Ok(())
    }

    /// With no `agent`, the thread gets the default, if there is one.
    pub async fn create(&self, owner: &str, agent: Option<String>) -> Result<Arc<LiveThread>> {
        self.create_with(owner, NewThread { agent, ..NewThread::default() }).await
    }

    /// No thread is made if its agent may not work in the folder. The caller vouches for the app.
    pub async fn create_with(&self, owner: &str, new: NewThread) -> Result<Arc<LiveThread>> {
        if let Some(agent) = &new.agent {
            self.services.agent(owner, agent)?;
        }
        let agent = new.agent.or_else(|| self.services.default_agent(owner));
        if let Some(folder) = &new.folder {
            admit_folder(&self.folders(owner, agent.as_deref().unwrap_or_default())?, folder)?;
        }
        let summary = new_summary(agent, new.app_id);
        let claim = self.services.store.create_thread(owner, summary.clone()).await?;
        let thread = self.admit(owner, claim, &[]).await?;
        self.services.announce(owner, ListChange::Changed(summary));
        if new.folder.is_some() {
            thread.update(ThreadPatch { folder: new.folder, ..ThreadPatch::default() }).await?;
        }
        keep_a_moment(thread.clone());
        Ok(thread)
    }

    /// Those that this person's threads may give to the agent.
    pub fn folders(&self, person: &str, agent: &str) -> Result<Vec<PathBuf>> {
        Ok(self.services.agent(person, agent)?.folders())
    }

    pub async fn open(&self, owner: &str, id: &str) -> Result<Arc<LiveThread>> {
        if let Some(thread) = self.in_memory(owner, id) {
            return Ok(thread);
        }
        let (threads, owner, id) = (self.clone(), owner.to_owned(), id.to_owned());
        detached(async move { threads.load(&owner, &id).await }).await
    }

    pub fn default_agent(&self, person: &str) -> Option<String> {
        self.services.default_agent(person)
    }

    /// `surface` tells the audit log where the answer came from.
    pub async fn answer(&self, owner: &str, ask_id: &str, answer: Value, surface: &str) -> Result<AskOutcome> {
        let thread_id = self.services.store.thread_of_ask(owner, ask_id).await?.ok_or(ThreadError::NotFound("ask"))?;
        self.open(owner, &thread_id).await?.answer(ask_id, owner, answer, surface).await
    }

    pub fn list_changes(&self, owner: &str) -> broadcast::Receiver<Arc<ListChange>> {
        self.services.list_changes.subscribe(owner)
    }

    /// Everybody's asks that open and long turns that end, each with its owner.
    pub fn alerts(&self) -> broadcast::Receiver<(String, Arc<ListChange>)> {
        self.services.alerts.subscribe()
    }

    /// Interrupts running turns. Turns that wait for an approval, and queued messages, are left for the next start.
    pub async fn drain(&self) {
        self.start_no_turns();
        futures::future::join_all(self.live().iter().map(LiveThread::prepare_for_stop)).await;
    }

    /// From now on messages wait in their queues, for the next server.
    pub fn start_no_turns(&self) {
        self.services.stopping.store(true, Ordering::Relaxed);
    }

    /// The owner of each thread that has a turn, and whether another server could take that turn over as it is.
    pub fn turns(&self) -> Vec<(String, bool)> {
        let with_turn = self.live().into_iter().filter(|thread| thread.state.lock().turn.is_some());
        with_turn.map(|thread| (thread.owner.clone(), thread.is_parked())).collect()
    }

    /// Closes all of a person's threads.
    pub async fn dismiss(&self, owner: &str, why: Dismissal) {
        let dismiss = async |thread: Arc<LiveThread>| {
            thread.is_leaving.store(true, Ordering::Relaxed);
            match why {
                Dismissal::Moving => thread.prepare_for_stop().await,
                Dismissal::AccessChanged => {
                    // A thread that is closed already has nothing more to store.
                    let _ = thread.edit(|state| Ok(state.withdraw_all()));
                    let _ = thread.halt_turn(Stop::by_admin()).await;
                }
                Dismissal::Lost => {}
            }
            thread.closed.cancel();
        };
        futures::future::join_all(self.live().into_iter().filter(|thread| thread.owner == owner).map(dismiss)).await;
    }

    fn live(&self) -> Vec<Arc<LiveThread>> {
        let live: Vec<Weak<LiveThread>> = self.services.live.lock().values().cloned().collect();
        live.iter().filter_map(Weak::upgrade).collect()
    }

    /// Closes every thread at once and stores nothing more. Without [`Self::drain`] first, this is as a crash.
    pub fn stop(&self) {
        self.services.stopped.cancel();
    }

    fn in_memory(&self, owner: &str, id: &str) -> Option<Arc<LiveThread>> {
        // Not upgraded under the map's lock, which dropping the last reference takes.
        let thread = self.services.live.lock().get(id).cloned()?;
        thread.upgrade().filter(|thread| thread.owner == owner && !thread.closed.is_cancelled())
    }

    async fn load(&self, owner: &str, id: &str) -> Result<Arc<LiveThread>> {
        let stripe = id.bytes().map(usize::from).sum::<usize>() % self.loading.len();
        let _loading = self.loading[stripe].lock().await;
        if let Some(thread) = self.in_memory(owner, id) {
            return Ok(thread);
        }
        let store = &self.services.store;
        let claim = store.claim_thread(owner, id).await?.ok_or(ThreadError::NotFound("thread"))?;
        let rows = store.events_since_checkpoint(id).await?;
        self.admit(owner, claim, &rows).await
    }

    async fn admit(&self, owner: &str, claim: Claim, rows: &[LogRow]) -> Result<Arc<LiveThread>> {
        let log = Log::load(&self.services.store, claim.summary, rows).await?;
        let thread = LiveThread::new(self.services.clone(), owner, claim.epoch, log);
        thread.recover()?;
        self.services.live.lock().insert(thread.id.clone(), Arc::downgrade(&thread));
        Ok(thread)
    }
}

/// A new thread is opened next, which would otherwise claim and load it again.
fn keep_a_moment(thread: Arc<LiveThread>) {
    tokio::spawn(async move { tokio::time::timeout(Duration::from_secs(2), thread.closed.cancelled()).await });
}

pub(crate) fn new_summary(agent: Option<String>, app_id: Option<String>) -> ThreadSummary {
    let (id, title, status, at) = (ordered_id("thr"), String::new(), ThreadStatus::Idle, now());
    ThreadSummary { id, title, agent, app_id, status, created_at: at, updated_at: at, pinned: None, archived: None }
}
