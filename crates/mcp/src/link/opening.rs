//! Starting a server, finding out which era of MCP it speaks, and seeing it off.

use std::{sync::Arc, time::Duration};

use reqwest::header::HeaderMap;
use rmcp::{
    RoleClient,
    model::ProtocolVersion,
    service::{ClientLifecycleMode, serve_client_with_lifecycle_and_ct},
    transport::{
        StreamableHttpClientTransport, Transport, common::client_side_sse::ExponentialBackoff,
        streamable_http_client::StreamableHttpClientTransportConfig,
    },
};
use sidelight_children::{Child, Ending, Program};
use tokio::{sync::watch, task::JoinHandle, time::timeout};
use tokio_util::sync::CancellationToken;

use super::{Inbox, Link, http::Http, inbox::Client, stdio::Lines};
use crate::{
    Endpoint,
    connection::Connection,
    failure::{Failure, Kind},
};

/// A program may first have to be downloaded.
const GREETING_DEADLINE: Duration = Duration::from_secs(60);
/// As long as rmcp waits for an answer to `server/discover` over stdio.
const DISCOVERY_DEADLINE: Duration = Duration::from_secs(10);
const FAREWELL_DEADLINE: Duration = Duration::from_secs(1);
const REQUESTS_AT_ONCE: usize = 256;
const STREAM_RETRIES: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Greeting {
    Discover,
    /// `server/discover`, and after an error or silence, `initialize` to the same process.
    Either,
    Initialize,
}

/// Opens one connection's links, one at a time.
pub(crate) struct Opener<'a> {
    connection: &'a Connection,
    child: Option<Child>,
    service: Option<(Arc<Inbox>, JoinHandle<()>)>,
    /// Spares a program that is started again the wait for `server/discover`.
    was_older: bool,
}

impl<'a> Opener<'a> {
    pub fn new(connection: &'a Connection) -> Self {
        Self { connection, child: None, service: None, was_older: false }
    }

    /// Call [`Self::close`] afterwards, also if it fails or is dropped.
    pub async fn open(&mut self) -> Result<Link, Failure> {
        let is_http = matches!(self.connection.spec.endpoint, Endpoint::Http { .. });
        let (first, second) = match (is_http, self.was_older) {
            (true, _) => (Greeting::Discover, Greeting::Initialize),
            (false, false) => (Greeting::Either, Greeting::Initialize),
            (false, true) => (Greeting::Initialize, Greeting::Either),
        };
        let mut opened = self.greet(first).await;
        let is_final = |failure: &Failure| failure.needs_sign_in() || (is_http && failure.kind == Kind::Unreachable);
        if opened.as_ref().is_err_and(|failure| !is_final(failure)) {
            opened = self.greet(second).await;
        }
        // A program that speaks only the newest revision, and was slow to start, was taken for an older one.
        if !is_http && opened.as_ref().is_err_and(|failure| matches!(failure.kind, Kind::Error { .. })) {
            opened = self.greet(Greeting::Discover).await.or(opened);
        }
        self.was_older = opened.as_ref().is_ok_and(|link| !link.is_stateless());
        opened
    }

    /// Returns how the program ended, if there was one.
    pub async fn close(&mut self) -> Option<Ending> {
        if let Some((inbox, serving)) = self.service.take() {
            inbox.close(None);
            drop(timeout(FAREWELL_DEADLINE, serving).await);
        }
        let ending = self.child.as_ref()?.stop().await;
        self.child = None;
        Some(ending)
    }

    async fn greet(&mut self, greeting: Greeting) -> Result<Link, Failure> {
        self.close().await;
        let Connection { owner, spec, host, oauth, .. } = self.connection;
        let inbox = Arc::new(Inbox::default());
        match &spec.endpoint {
            Endpoint::Stdio { command, args, env, cwd } => {
                let program = Program { command, args, env, cwd: cwd.as_deref() };
                let (child, pipes) =
                    Child::start(&program, &host.environment).map_err(|error| Failure::refused(error.to_string()))?;
                self.connection.keep_stderr(child.stderr());
                self.child = Some(child);
                self.serve(Lines::new(pipes, host.limits, inbox.clone()), inbox, greeting).await
            }
            Endpoint::Http { url, headers, .. } => {
                let headers = headers.iter().map(|(name, value)| Some((name.parse().ok()?, value.parse().ok()?)));
                let headers: Option<HeaderMap> = headers.collect();
                let http = Http {
                    url: url.clone(),
                    reach: spec.reach(owner, host),
                    headers: headers.ok_or(Failure::refused("one of its headers cannot be sent over HTTP"))?,
                    oauth: oauth.clone(),
                    inbox: inbox.clone(),
                    has_streamed: Arc::default(),
                    stream_due: watch::Sender::new(None),
                    limits: host.limits,
                };
                let mut retries = ExponentialBackoff::default();
                retries.max_times = Some(STREAM_RETRIES);
                // rmcp may log this address, and never sends to it.
                let mut config = StreamableHttpClientTransportConfig::with_uri(url.origin().ascii_serialization())
                    .max_concurrent_requests(REQUESTS_AT_ONCE)
                    .control_request_timeout(GREETING_DEADLINE)
                    .session_recovery_timeout(DISCOVERY_DEADLINE);
                config.retry_config = Arc::new(retries);
                self.serve(StreamableHttpClientTransport::with_client(http, config), inbox, greeting).await
            }
        }
    }

    async fn serve(
        &mut self,
        transport: impl Transport<RoleClient> + 'static,
        inbox: Arc<Inbox>,
        greeting: Greeting,
    ) -> Result<Link, Failure> {
        let is_http = self.child.is_none();
        let preferred_versions = vec![ProtocolVersion::V_2026_07_28];
        let deadline = if is_http && greeting == Greeting::Discover { DISCOVERY_DEADLINE } else { GREETING_DEADLINE };
        let lifecycle = match greeting {
            Greeting::Discover => ClientLifecycleMode::Discover { preferred_versions },
            Greeting::Either => ClientLifecycleMode::Auto { preferred_versions, legacy_version: None },
            Greeting::Initialize => ClientLifecycleMode::Initialize,
        };
        let ending = CancellationToken::new();
        let started = serve_client_with_lifecycle_and_ct(Client(inbox.clone()), transport, lifecycle, ending.clone());
        let silent = |_| Failure::lost(format!("the server did not answer within {} seconds", deadline.as_secs()));
        let service = timeout(deadline, Box::pin(started)).await.map_err(silent)??;
        let (peer, watched) = (service.peer().clone(), inbox.clone());
        let serving = tokio::spawn(async move {
            let mut ended = std::pin::pin!(service.waiting());
            if watched.closed.run_until_cancelled(&mut ended).await.is_none() {
                ending.cancel();
                drop(ended.await);
            }
            watched.close(None);
        });
        self.service = Some((inbox.clone(), serving));
        Ok(Link { server: peer.peer_info().ok_or_else(Failure::closed)?, peer, inbox, is_http })
    }
}
