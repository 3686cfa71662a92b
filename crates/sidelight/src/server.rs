//! From options to a running server, and back down.

use std::{fs::File, io::ErrorKind, net::SocketAddr, path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, anyhow};
use axum::serve::ListenerExt;
use sidelight_agents::{AcpFactory, AgentFactory, Registry};
use sidelight_gateway::{Lender, ToolSource};
use sidelight_store::{Location, OWNER, SealingKey, Store, StoreError};
use tokio::{net::TcpListener, task::JoinHandle, time::timeout};

use crate::{
    Environment,
    app_watch::AppWatch,
    chores,
    config::Config,
    data_dir::{DataDir, Running},
    http::{self, App},
    keys::{Keys, WRONG_KEY},
    notifications,
    wiring::Parts,
};

/// How long each step of stopping may take. A crash loses nothing, so there is no need to wait longer.
const STOP_PATIENCE: Duration = Duration::from_secs(3);

/// What a program that embeds Sidelight adds to it.
#[derive(Default)]
pub struct Extensions {
    agent_kinds: Vec<Arc<dyn AgentFactory>>,
    pub(crate) sources: Vec<Arc<dyn ToolSource>>,
}

impl Extensions {
    pub fn agent_kind(mut self, factory: impl AgentFactory + 'static) -> Self {
        self.agent_kinds.push(Arc::new(factory));
        self
    }

    pub fn tool_source(mut self, source: Arc<dyn ToolSource>) -> Self {
        self.sources.push(source);
        self
    }

    pub(crate) fn registry(&self, acp: AcpFactory) -> anyhow::Result<Registry> {
        let mut registry = Registry::with_builtin_kinds();
        registry.register(acp)?;
        self.agent_kinds.iter().try_for_each(|factory| registry.register_shared(factory.clone()))?;
        Ok(registry)
    }
}

#[non_exhaustive]
pub struct ServerOptions {
    pub data_dir: PathBuf,
    pub listen: SocketAddr,
    pub config: Option<PathBuf>,
    /// Where a file would be read if it were there.
    pub(crate) usual_config: Option<PathBuf>,
    pub database_url: Option<String>,
    /// The only variables that the server reads its settings from.
    pub environment: Environment,
}

impl ServerOptions {
    pub fn new(data_dir: PathBuf, listen: SocketAddr) -> Self {
        Self { data_dir, listen, config: None, usual_config: None, database_url: None, environment: Environment::new() }
    }

    pub(crate) fn store_location(&self) -> anyhow::Result<Location> {
        match &self.database_url {
            Some(url) => url.trim().parse().map_err(|error| anyhow!("--database-url: {error}")),
            None => Ok(Location::Sqlite(DataDir::at(&self.data_dir).database_path())),
        }
    }

    /// Makes the file of a SQLite store in the data folder, if there is none.
    pub(crate) fn new_store_location(&self, data_dir: &DataDir) -> anyhow::Result<Location> {
        if self.database_url.is_some() { self.store_location() } else { data_dir.database().map(Location::Sqlite) }
    }
}

pub struct Server {
    app: Arc<App>,
    address: SocketAddr,
    owner_token: String,
    serving: JoinHandle<std::io::Result<()>>,
    pub(crate) running: Running,
    _announcement: Option<File>,
}

impl Server {
    pub async fn start(options: ServerOptions, extensions: Extensions) -> anyhow::Result<Self> {
        let mut server = Self::launch(&options, &extensions, true).await?;
        if !server.app.store.is_shared() {
            server.app.homes.take(OWNER).await?;
        }
        server.app.homes.adopt_stranded().await?;
        chores::start(&server.app);
        notifications::start(&server.app);
        let announcement = DataDir::create(&options.data_dir)?.announce(&server.running);
        server._announcement = Some(announcement.context("cannot write to the data folder")?);
        Ok(server)
    }

    /// For one command: no other command finds it, and it wakes no thread that it is not asked for.
    pub(crate) async fn start_private(options: &ServerOptions, extensions: &Extensions) -> anyhow::Result<Self> {
        Self::launch(options, extensions, false).await
    }

    async fn launch(options: &ServerOptions, extensions: &Extensions, recovers: bool) -> anyhow::Result<Self> {
        let lender = Arc::<Lender>::default();
        let registry = extensions
            .registry(AcpFactory { environment: Arc::new(options.environment.clone()), lender: lender.clone() })?;
        let config = Config::load(options.config.as_deref(), &options.environment, &registry)?;
        let data_dir = DataDir::create(&options.data_dir)?;
        let store = open_store(options, &data_dir).await?;
        let listener = TcpListener::bind(options.listen).await.map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => {
                anyhow!("{} is in use by another program; choose another port with --listen", options.listen)
            }
            _ => anyhow!("cannot listen on {}: {error}", options.listen),
        })?;
        let address = listener.local_addr()?;
        let keys = Keys::load(&options.environment, &data_dir)?;
        if !store.opens_with(&SealingKey::new(&keys.secret)).await? {
            tracing::warn!("{WRONG_KEY}");
        }
        let owner_token = keys.owner_token.clone();
        let parts = Parts { options, extensions, config, registry, lender, store, keys, address, recovers };
        let (app, running, news) = parts.assemble().await?;
        AppWatch::start(app.clone(), options.config.is_some(), options.environment.clone()).await;
        let routes = http::routes(&app);
        if let Some(news) = news {
            tokio::spawn(chores::hear(app.clone(), routes.clone(), news));
        }
        // Streamed text is many small writes, which must not wait for one another.
        let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        let serving = axum::serve(listener, http::guarded(app.clone(), routes))
            .with_graceful_shutdown(app.stopped.clone().cancelled_owned());
        Ok(Self {
            app,
            address,
            owner_token,
            serving: tokio::spawn(serving.into_future()),
            running,
            _announcement: None,
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn home_url(&self) -> &str {
        &self.running.home_url
    }

    pub fn sign_in_url(&self) -> String {
        let token: String = url::form_urlencoded::byte_serialize(self.owner_token.as_bytes()).collect();
        format!("{}login?token={token}", self.home_url())
    }

    /// On PostgreSQL, stops being ready, lets running turns end for up to `limits.drain_seconds`, and hands people to
    /// other instances. [`Self::stop`] comes next.
    pub async fn drain(&self) {
        if self.app.store.is_shared() {
            tracing::info!("draining");
            let _ = timeout(Duration::from_secs(self.app.limits.drain_seconds), self.app.homes.drain()).await;
        }
    }

    /// Running turns end as interrupted. Those that wait for an approval go on after the next start.
    pub async fn stop(mut self) {
        if timeout(STOP_PATIENCE, self.app.threads.drain()).await.is_err() {
            tracing::warn!("the store is not answering; open turns will be closed at the next start");
        }
        self.app.threads.stop();
        self.app.stopped.cancel();
        tokio::join!(self.app.connections.stop(), self.app.agents.registry.stopped());
        if timeout(STOP_PATIENCE, &mut self.serving).await.is_err() {
            self.serving.abort();
        }
        if let Some(cluster) = &self.app.homes.cluster
            && !matches!(timeout(STOP_PATIENCE, cluster.leave()).await, Ok(Ok(())))
        {
            tracing::warn!("the store is not answering; the other instances take over when this one's lease runs out");
        }
        if timeout(STOP_PATIENCE, self.app.store.close()).await.is_err() {
            tracing::warn!("the store did not close cleanly");
        }
    }
}

async fn open_store(options: &ServerOptions, data_dir: &DataDir) -> anyhow::Result<Store> {
    let location = options.new_store_location(data_dir)?;
    Store::open(&location).await.map_err(|error| match (&error, data_dir.running()) {
        (StoreError::InUse(_), Some(running)) => anyhow!("{error}; it is at {}", running.home_url),
        (StoreError::InUse(_), None) => error.into(),
        _ => anyhow!("cannot open the store: {error}"),
    })
}
