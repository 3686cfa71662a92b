//! The life of one thread's process: started on demand, and stopped when it is idle or its thread closes.

use std::{
    collections::HashMap,
    ops::Deref,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use parking_lot::Mutex;
use serde_json::Value;
use sidelight_children::{Child, Program};
use sidelight_gateway::Lease;
use sidelight_protocol::{AgentControls, Problem, Seq};
use sidelight_threads::{AgentThread, clip};
use tokio::{
    sync::{OnceCell, SetOnce, mpsc, watch},
    time::timeout,
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{
    AcpFactory,
    known::{Known, Memory},
    link::{Failure, Incoming, Link, SIGN_IN_FIRST},
    listener::{Listener, Stage},
    settings::AcpSettings,
    sign_in,
};

const STDERR_LINES: usize = 15;
/// A process that has died may have last words in the pipe. One of its children may also hold that open for ever.
const LAST_WORDS: Duration = Duration::from_millis(500);

/// All the processes of one agent, by thread.
pub struct Sessions {
    pub settings: Arc<AcpSettings>,
    host: AcpFactory,
    running: Mutex<HashMap<String, Arc<Session>>>,
    tasks: TaskTracker,
}

pub struct Session {
    pub settings: Arc<AcpSettings>,
    pub thread: AgentThread,
    pub folder: PathBuf,
    pub rewound_at: Option<Seq>,
    pub link: Link,
    pub lease: Lease,
    /// The answer to `initialize`.
    pub greeting: OnceCell<Value>,
    /// The session's id, once it is open. The lock is held while it opens.
    pub opening: tokio::sync::Mutex<Option<String>>,
    pub is_open: AtomicBool,
    /// Held until the agent has answered a prompt, which may be after Stop has ended the turn.
    pub prompting: Arc<tokio::sync::Mutex<()>>,
    pub known: watch::Sender<Known>,
    pub stage: Mutex<Stage>,
    /// Changes with each message from the agent.
    pub heard: watch::Sender<()>,
    /// Cancel it to stop the process.
    pub ending: CancellationToken,
    child: Child,
    last_words: SetOnce<String>,
    saving: tokio::sync::Mutex<()>,
    users: watch::Sender<usize>,
}

/// Keeps the process from being stopped as idle.
pub struct InUse(Arc<Session>);

impl Sessions {
    pub fn new(settings: AcpSettings, host: AcpFactory) -> Arc<Self> {
        Arc::new(Self { settings: Arc::new(settings), host, running: Mutex::default(), tasks: TaskTracker::new() })
    }

    pub fn is_running(&self, thread: &AgentThread) -> bool {
        self.running.lock().contains_key(thread.id())
    }

    /// Those of a session that is open now.
    pub fn open_controls(&self, thread: &AgentThread) -> Option<AgentControls> {
        let session = self.running.lock().get(thread.id()).cloned()?;
        session.is_open.load(Ordering::SeqCst).then(|| session.known.borrow().controls.clone())
    }

    /// The thread's process, started if need be. One from another folder, or from before an edit, is replaced, unless it is at work.
    pub fn acquire(self: &Arc<Self>, thread: AgentThread) -> Result<InUse, Problem> {
        let (folder, rewound_at) = (thread.folder()?, thread.rewound_at());
        let mut running = self.running.lock();
        if let Some(session) = running.get(thread.id()).filter(|session| !session.ending.is_cancelled()) {
            if (&session.folder, session.rewound_at) == (&folder, rewound_at) || session.stage.lock().is_writing() {
                return Ok(InUse::of(session));
            }
            session.ending.cancel();
        }
        let AcpSettings { name, command, args, env, .. } = &*self.settings;
        let program = Program { command, args, env, cwd: Some(&folder) };
        let (child, pipes) = Child::start(&program, &self.host.environment)
            .map_err(|error| Problem::new("agent_not_started", format!("{name} did not start: {error}.")))?;
        let ending = CancellationToken::new();
        let (link, incoming) = Link::over(pipes, *thread.limits(), ending.clone());
        let session = Arc::new(Session {
            settings: self.settings.clone(),
            lease: self.host.lender.lease(thread.as_guest()),
            thread,
            folder,
            rewound_at,
            link,
            greeting: OnceCell::new(),
            opening: tokio::sync::Mutex::default(),
            is_open: AtomicBool::new(false),
            prompting: Arc::default(),
            known: watch::Sender::default(),
            stage: Mutex::default(),
            heard: watch::Sender::default(),
            ending,
            child,
            last_words: SetOnce::new(),
            saving: tokio::sync::Mutex::default(),
            users: watch::Sender::default(),
        });
        let in_use = InUse::of(&session);
        running.insert(session.thread.id().to_owned(), session.clone());
        self.tasks.spawn(self.clone().watch_over(session, incoming));
        Ok(in_use)
    }

    pub async fn all_ended(&self) {
        self.tasks.close();
        self.tasks.wait().await;
    }

    async fn watch_over(self: Arc<Self>, session: Arc<Session>, incoming: mpsc::Receiver<Incoming>) {
        let died = async {
            session.child.ended().await;
            tokio::time::sleep(LAST_WORDS).await;
        };
        tokio::select! {
            () = Listener::new(session.clone()).listen(incoming) => {}
            () = died => {}
            () = session.ending.cancelled() => {}
            () = session.thread.closed() => {}
            () = self.idle(&session) => {}
        }
        session.ending.cancel();
        session.lease.end();
        self.running.lock().retain(|_, other| !Arc::ptr_eq(other, &session));
        let how = session.child.stop().await;
        let _ = session.last_words.set(match session.link.excess.get() {
            Some(why) => format!("{} was stopped, because it sent too much at once. {why}", self.settings.name),
            None => format!("{} {how}.{}", self.settings.name, session.stderr()),
        });
    }

    async fn idle(&self, session: &Session) {
        let mut users = session.users.subscribe();
        loop {
            drop(users.wait_for(|users| *users == 0).await);
            let mut heard = session.heard.subscribe();
            let stirred = async {
                tokio::select! { _ = users.changed() => {}, _ = heard.changed() => {} }
            };
            if timeout(self.settings.idle, stirred).await.is_err() {
                // Under this lock no one can take it into use.
                let _running = self.running.lock();
                if *users.borrow() == 0 && !session.lease.loans.has_open() {
                    return session.ending.cancel();
                }
            }
        }
    }
}

impl Session {
    pub async fn request(&self, method: &str, params: Value) -> Result<Value, Problem> {
        match self.link.request(method, params).await {
            Ok(answer) => Ok(answer),
            Err(failure) => Err(self.explain(failure).await),
        }
    }

    pub async fn explain(&self, failure: Failure) -> Problem {
        match failure {
            Failure::Refused { code: SIGN_IN_FIRST, message } => sign_in::guidance(self, &message),
            Failure::Refused { message, .. } => {
                Problem::new("agent_failed", format!("{} failed: {}", self.settings.name, clip(&message, 2000)))
            }
            Failure::Gone => {
                self.ending.cancel();
                Problem::new("agent_exited", self.last_words.wait().await.clone())
            }
        }
    }

    /// The end of what it wrote to standard error, as lines to append to a message.
    pub fn stderr(&self) -> String {
        let mut lines = self.child.stderr().lines();
        lines.retain(|line| !line.trim().is_empty());
        let mut text = lines[lines.len().saturating_sub(STDERR_LINES)..]
            .iter()
            .fold(String::new(), |text, line| text + "\n" + line);
        // A short value is a flag, not a secret.
        for secret in self.settings.env.values().chain([&self.lease.token]).filter(|value| value.len() >= 16) {
            text = text.replace(secret, "[hidden]");
        }
        text
    }

    /// Keeps what is known now, with `change`.
    pub async fn save(&self, change: impl FnOnce(&mut Memory)) -> Result<(), Problem> {
        let _saving = self.saving.lock().await;
        let mut memory = Memory::recall(&self.thread).await?;
        let before = serde_json::json!(memory);
        let known = self.known.borrow().clone();
        memory.known.commands = known.commands.or(memory.known.commands);
        memory.known.controls = known.controls;
        change(&mut memory);
        let after = serde_json::json!(memory);
        if after == before { Ok(()) } else { self.thread.remember(after).await }
    }

    pub fn learn(&self, said: &Value) {
        self.change_known(|known| known.learn(said));
    }

    pub fn change_known(&self, change: impl FnOnce(&mut Known)) {
        let has_changed = self.known.send_if_modified(|known| {
            let before = known.clone();
            change(known);
            *known != before
        });
        // Clients fetch again when told, and would start one process after another for a session that does not open.
        if has_changed && self.is_open.load(Ordering::SeqCst) {
            self.thread.changed();
        }
    }
}

impl InUse {
    pub fn of(session: &Arc<Session>) -> Self {
        session.users.send_modify(|users| *users += 1);
        Self(session.clone())
    }
}

impl Clone for InUse {
    fn clone(&self) -> Self {
        Self::of(&self.0)
    }
}

impl Deref for InUse {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.0
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        self.0.users.send_modify(|users| *users -= 1);
    }
}
