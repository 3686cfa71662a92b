//! One person's connection to one server, which outlives any link to it.

mod listing;
mod report;
mod supervisor;

use std::{sync::Arc, time::Duration};

use sidelight_children::StderrTail;
use sidelight_protocol::{McpState, SourceChange, Timestamp};
use tokio::{
    sync::watch,
    time::{Instant, sleep_until, timeout_at},
};
use tokio_util::sync::CancellationToken;

pub(crate) use self::listing::{ListedTool, Listing};
use crate::{
    Host, ServerSpec,
    failure::{Failure, Kind},
    link::Link,
    mask::Mask,
    oauth::OAuth,
};

/// How long turns wait for a server's first start.
const FIRST_START_PATIENCE: Duration = Duration::from_secs(20);
/// A call starts a failed server ahead of its time, but an app that polls must not make it spin.
const LEAST_REST: Duration = Duration::from_secs(1);

pub(crate) struct Connection {
    pub owner: String,
    pub spec: ServerSpec,
    pub host: Arc<Host>,
    /// Absent where there can be no sign-in.
    pub oauth: Option<Arc<OAuth>>,
    pub mask: Mask,
    status: watch::Sender<Status>,
    created: Instant,
    stopping: CancellationToken,
    stopped: CancellationToken,
}

#[derive(Clone)]
pub(crate) struct Status {
    pub state: McpState,
    pub link: Option<Arc<Link>>,
    /// It outlasts a crash, so that the model's tool list does too.
    pub listing: Arc<Listing>,
    failure: Option<Failure>,
    since: Instant,
    retry_at: Option<Timestamp>,
    /// Each restart begins a new one, and what an earlier one has to say is then ignored.
    run: u64,
    has_settled: bool,
    stderr: Option<StderrTail>,
}

impl Connection {
    pub fn start(owner: &str, spec: ServerSpec, host: Arc<Host>) -> Arc<Self> {
        let status = Status {
            state: if spec.disabled { McpState::Disabled } else { McpState::Starting },
            link: None,
            listing: Arc::default(),
            failure: None,
            since: Instant::now(),
            retry_at: None,
            run: 0,
            has_settled: spec.disabled,
            stderr: None,
        };
        let connection = Arc::new(Self {
            owner: owner.to_owned(),
            oauth: OAuth::of(owner, &spec, &host),
            mask: Mask::of(&spec.endpoint),
            status: watch::Sender::new(status),
            created: Instant::now(),
            stopping: CancellationToken::new(),
            stopped: CancellationToken::new(),
            spec,
            host,
        });
        tokio::spawn(connection.clone().supervise());
        connection
    }

    pub fn status(&self) -> Status {
        self.status.borrow().clone()
    }

    pub async fn settle(&self) {
        let mut status = self.status.subscribe();
        drop(timeout_at(self.created + FIRST_START_PATIENCE, status.wait_for(|status| status.has_settled)).await);
    }

    /// Waits for a start that is under way, and starts a server that has failed.
    pub async fn link(&self) -> Result<Arc<Link>, Failure> {
        let mut status = self.at_rest().await;
        if status.state == McpState::Failed {
            sleep_until(status.since + LEAST_REST).await;
            self.restart_run(status.run);
            status = self.at_rest().await;
        }
        status.link.ok_or_else(|| match status.failure {
            Some(failure) if failure.needs_sign_in() => failure,
            Some(failure) => Failure::refused("the server is not running").quoting(failure.sentence(&self.mask)),
            None => Failure::refused("the server is not running"),
        })
    }

    /// Takes note of a failure that says something about the whole connection.
    pub fn learn_from(&self, link: &Link, failure: &Failure) {
        if failure.kind == Kind::Unreachable && !link.inbox.has_calls() {
            link.inbox.close(Some(failure.clone()));
        }
        let Status { run, state, .. } = self.status();
        // The link stays, since a server may offer some of its tools to anyone.
        if failure.kind == Kind::SignedOut && state == McpState::Ready && !link.inbox.closed.is_cancelled() {
            self.update(run, |status| status.state = McpState::NeedsSignIn);
        }
    }

    pub fn restart(&self) {
        self.restart_run(self.status().run);
    }

    pub fn signed_in(&self) {
        match self.status() {
            // It only gained scopes, and other calls may be under way.
            Status { state: McpState::Ready, link: Some(link), .. } => {
                link.inbox.note_change(SourceChange::Tools);
                self.announce(SourceChange::State);
            }
            _ => self.restart(),
        }
    }

    pub fn signed_out(&self) {
        self.status.send_modify(|status| status.listing = Arc::default());
        self.restart();
    }

    pub async fn stop(&self) {
        self.stopping.cancel();
        self.stopped.cancelled().await;
    }

    pub fn keep_stderr(&self, stderr: StderrTail) {
        self.status.send_modify(|status| status.stderr = Some(stderr));
    }

    pub fn announce(&self, change: SourceChange) {
        self.host.changes.announce(&self.owner, &self.spec.id, change);
    }

    async fn at_rest(&self) -> Status {
        let is_at_rest = |status: &Status| {
            status.state != McpState::Starting
                && status.link.as_ref().is_none_or(|link| !link.inbox.closed.is_cancelled())
        };
        let mut status = self.status.subscribe();
        let found = status.wait_for(is_at_rest).await.map(|status| status.clone());
        found.unwrap_or_else(|_| self.status())
    }

    fn restart_run(&self, run: u64) {
        if !self.spec.disabled && !self.stopping.is_cancelled() {
            self.update(run, |status| {
                (status.state, status.link, status.retry_at) = (McpState::Starting, None, None);
                status.run += 1;
            });
        }
    }

    fn update(&self, run: u64, change: impl FnOnce(&mut Status)) {
        let is_current = self.status.send_if_modified(|status| {
            let is_current = status.run == run;
            if is_current {
                change(status);
                status.since = Instant::now();
                status.has_settled |= status.state != McpState::Starting;
            }
            is_current
        });
        if is_current {
            self.announce(SourceChange::State);
        }
    }
}
