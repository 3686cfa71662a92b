//! Wiring: from options to a running server, and back down.

use std::{fs::File, io::ErrorKind, net::SocketAddr, path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, anyhow, bail};
use axum::serve::ListenerExt;
use sidelight_agents::{AcpFactory, AgentFactory, Registry};
use sidelight_gateway::{Conversing, Gateway, Lender, SourceChanges, SourceSet, ToolSource};
use sidelight_mcp::Pool;
use sidelight_store::{Location, SealingKey, Store, StoreError};
use sidelight_surfaces::{
    AppContext, AppLoader, AppRegistry, AppRequests, AppTokens, BrowserTool, Charts, Devices, MiniAppTools, OffLimits,
    OfferedTools, Views,
};
use sidelight_threads::{OWNER, Options, Relay, Threads};
use tokio::{net::TcpListener, sync::watch, task::JoinHandle, time::timeout};
use tokio_util::sync::CancellationToken;

use crate::{
    Environment,
    agents::AgentBook,
    app_watch::AppWatch,
    auth::{Auth, Signer, random_token},
    config::Config,
    data_dir::{DataDir, Running},
    http::{self, App},
    site::Site,
};

/// How long each step of stopping may take. A crash loses nothing, so there is no need to wait longer.
const STOP_PATIENCE: Duration = Duration::from_secs(3);

/// What a program that embeds Sidelight adds to it.
#[derive(Default)]
pub struct Extensions {
    agent_kinds: Vec<Arc<dyn AgentFactory>>,
    sources: Vec<Arc<dyn ToolSource>>,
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
        let mut server = Self::start_private(&options, &extensions).await?;
        server.app.threads.recover().await?;
        let announcement = DataDir::create(&options.data_dir)?.announce(&server.running);
        server._announcement = Some(announcement.context("cannot write to the data folder")?);
        Ok(server)
    }

    /// For one command: no other command finds it, and it wakes no thread that it is not asked for.
    pub(crate) async fn start_private(options: &ServerOptions, extensions: &Extensions) -> anyhow::Result<Self> {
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

        let owner_token = match options.environment.get("SIDELIGHT_TOKEN").map(|token| token.trim()) {
            Some("") => bail!("SIDELIGHT_TOKEN is empty; give it a value or unset it"),
            Some(token) => token.to_owned(),
            None => data_dir.secret("token")?,
        };
        let secret = data_dir.secret("secret.key")?;
        let default_agent = config.default_agent.as_deref();
        let agents = AgentBook::load(
            registry,
            store.clone(),
            SealingKey::new(&secret),
            default_agent,
            &config.finding,
            &options.environment,
        )
        .await?;

        let (limits, relay, mini_apps) = (config.limits, Relay::default(), AppRegistry::default());
        let source_changes = SourceChanges::default();
        let site = Site::new(config.names, address);
        let contact = site.public_url().filter(|url| url.scheme() == "https").map(ToString::to_string);
        let contact = contact.unwrap_or_else(|| format!("mailto:{}", config.owner.email));
        let devices = Arc::new(Devices::new(store.clone(), SealingKey::new(&secret), source_changes.clone(), contact));
        let off_limits = OffLimits { own: site.own_pages(), blocked: config.blocked_hosts };
        let mut sources: Vec<Arc<dyn ToolSource>> = vec![
            Arc::new(Views::new(store.clone(), relay.clone(), limits)),
            Arc::new(Charts::new(http::chart_app, limits).with_store(store.clone())),
            Arc::new(AppContext::new(store.clone(), relay.clone(), mini_apps.clone())),
            Arc::new(Conversing),
            Arc::new(BrowserTool::new(devices.clone(), off_limits, limits)),
        ];
        sources.extend(extensions.sources.iter().cloned());
        lender.set_url(site.local_url() + http::MCP_ROUTE);
        let mcp_host = sidelight_mcp::Host {
            store: store.clone(),
            key: SealingKey::new(&secret),
            environment: options.environment.clone(),
            changes: source_changes.clone(),
            callback_url: site.home_url() + http::SIGN_IN_RETURN,
            taken_ids: sources.iter().map(|source| source.id().to_owned()).collect(),
            limits,
        };
        let connections = Arc::new(Pool::new(config.mcp, mcp_host));
        connections.start_for(OWNER).await?;
        let offered_tools = Arc::new(OfferedTools::new(store.clone(), relay.clone(), limits));
        let mini_app_tools = Arc::new(MiniAppTools::new(mini_apps.clone(), store.clone(), relay.clone(), limits));
        // An app's own tools come last, so that they never take the name of one of its server's.
        let sets: Vec<Arc<dyn SourceSet>> =
            vec![Arc::new(sources), connections.clone(), mini_app_tools.clone(), offered_tools.clone()];
        let app_loader = Arc::new(AppLoader::new(store.clone(), limits));
        let gateway = Arc::new(Gateway::new(store.clone(), config.policy, limits, sets, app_loader));
        let thread_options = Options { limits, auto_title: config.auto_title };
        let threads = Threads::start(store.clone(), agents.registry.clone(), gateway.clone(), thread_options);

        let running = Running { url: site.local_url(), token: random_token(), home_url: site.home_url() };
        let app = Arc::new(App {
            app_requests: AppRequests::new(store.clone(), gateway.clone(), limits),
            app_tokens: AppTokens::new(
                store.clone(),
                SealingKey::new(&secret),
                site.issuer(),
                limits.app_token_seconds,
            ),
            auth: Auth::new(store.clone(), owner_token.clone(), running.token.clone()),
            config_file: options
                .config
                .as_ref()
                .or(options.usual_config.as_ref())
                .and_then(|path| std::path::absolute(path).ok()),
            frame_signer: Signer::new(&secret, "frames"),
            making_standing_thread: tokio::sync::Mutex::default(),
            owner: config.owner,
            refresh: watch::Sender::new(()),
            stopped: CancellationToken::new(),
            agents,
            connections,
            devices,
            gateway,
            lender,
            limits,
            mini_app_tools,
            mini_apps,
            offered_tools,
            relay,
            site,
            source_changes,
            store,
            threads,
        });
        AppWatch::start(app.clone(), options.config.is_some(), options.environment.clone()).await;
        // Streamed text is many small writes, which must not wait for one another.
        let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        let serving = axum::serve(listener, http::router(app.clone()))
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

    /// Returns if another server took the store while it was out of reach. This one has then stopped writing.
    pub async fn displaced(&self) {
        self.app.store.lost().await;
        self.app.threads.stop();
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
        if timeout(STOP_PATIENCE, self.app.store.close()).await.is_err() {
            tracing::warn!("the store did not close cleanly");
        }
    }
}

async fn open_store(options: &ServerOptions, data_dir: &DataDir) -> anyhow::Result<Store> {
    let location = match &options.database_url {
        Some(url) => url.trim().parse().map_err(|error| anyhow!("--database-url: {error}"))?,
        None => Location::Sqlite(data_dir.database()?),
    };
    Store::open(&location).await.map_err(|error| match (&error, data_dir.running()) {
        (StoreError::InUse(_), Some(running)) => anyhow!("{error}; it is at {}", running.home_url),
        (StoreError::InUse(_), None) => error.into(),
        _ => anyhow!("cannot open the store: {error}"),
    })
}
