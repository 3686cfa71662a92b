//! Putting the parts of a server together.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use anyhow::Context;
use sidelight_agents::Registry;
use sidelight_cluster::{Cluster, News};
use sidelight_gateway::{Conversing, Gateway, Lender, SourceChanges, SourceSet, ToolSource};
use sidelight_mcp::Pool;
use sidelight_store::{OWNER, SealingKey, Store};
use sidelight_surfaces::{
    AppContext, AppLoader, AppRegistry, AppRequests, AppTokens, BrowserTool, Charts, Devices, MiniAppTools, OffLimits,
    OfferedTools, Views,
};
use sidelight_threads::{Options, Relay, Threads};
use tokio::sync::{mpsc::UnboundedReceiver, watch};
use tokio_util::sync::CancellationToken;

use crate::{
    Extensions, ServerOptions,
    agents::AgentBook,
    auth::{Auth, Signer, random_token},
    company::{HouseRules, Paces, Provider},
    config::Config,
    data_dir::Running,
    homes::{self, Homes},
    http::{self, App, Monitor},
    keys::Keys,
    permitted::Permitted,
    site::Site,
};

pub(crate) struct Parts<'a> {
    pub options: &'a ServerOptions,
    pub extensions: &'a Extensions,
    pub config: Config,
    pub registry: Registry,
    pub lender: Arc<Lender>,
    pub store: Store,
    pub keys: Keys,
    pub address: SocketAddr,
    pub recovers: bool,
}

impl Parts<'_> {
    /// The news is from other instances, where there can be any.
    pub async fn assemble(self) -> anyhow::Result<(Arc<App>, Running, Option<UnboundedReceiver<News>>)> {
        let Self { options, extensions, config, registry, lender, store, keys, address, recovers } = self;
        let (environment, limits, key) = (&options.environment, config.limits, SealingKey::new(&keys.secret));
        let monitor = Monitor::new(environment);
        let default_agent = config.default_agent.as_deref();
        let agents =
            AgentBook::load(registry, store.clone(), key.clone(), default_agent, &config.finding, environment).await?;
        store.put_owner(&config.owner.name, &config.owner.email).await?;
        let owner = store.person(OWNER).await?.context("the store has lost its owner")?;

        let rules = Arc::new(HouseRules::new(config.groups, config.pricing));
        let (relay, mini_apps, source_changes) =
            (Relay::default(), AppRegistry::new(rules.clone()), SourceChanges::default());
        let site = Site::new(config.names, address);
        let contact = site.public_url().filter(|url| url.scheme() == "https").map(ToString::to_string);
        let contact = contact.unwrap_or_else(|| format!("mailto:{}", config.owner.email));
        let devices =
            Arc::new(Devices::new(store.clone(), key.clone(), rules.clone(), source_changes.clone(), contact));
        let off_limits = OffLimits { own: site.own_pages(), blocked: config.blocked_hosts };
        let built_in: Vec<Arc<dyn ToolSource>> = vec![
            Arc::new(Views::new(store.clone(), relay.clone(), limits)),
            Arc::new(Charts::new(http::chart_app, limits).with_store(store.clone())),
            Arc::new(AppContext::new(store.clone(), relay.clone(), mini_apps.clone())),
            Arc::new(Conversing),
        ];
        let browser = Arc::new(BrowserTool::new(devices.clone(), off_limits, limits));
        let permitted = Permitted { rules: rules.clone(), browser, added: extensions.sources.clone() };
        lender.set_url(site.local_url() + http::MCP_ROUTE);
        let mcp_host = sidelight_mcp::Host {
            store: store.clone(),
            key: key.clone(),
            environment: environment.clone(),
            changes: source_changes.clone(),
            callback_url: site.home_url() + http::SIGN_IN_RETURN,
            taken_ids: built_in.iter().chain(&permitted.added).map(|source| source.id().to_owned()).collect(),
            rules: rules.clone(),
            limits,
        };
        let connections = Arc::new(Pool::new(config.mcp, mcp_host));
        let offered_tools = Arc::new(OfferedTools::new(store.clone(), relay.clone(), limits));
        let mini_app_tools = Arc::new(MiniAppTools::new(mini_apps.clone(), store.clone(), relay.clone(), limits));
        // An app's own tools come last, so that they never take the name of one of its server's.
        let sets: Vec<Arc<dyn SourceSet>> = vec![
            Arc::new(built_in),
            Arc::new(permitted),
            connections.clone(),
            mini_app_tools.clone(),
            offered_tools.clone(),
        ];
        let app_loader = Arc::new(AppLoader::new(store.clone(), limits));
        let gateway = Arc::new(Gateway::new(store.clone(), config.policy, limits, sets, app_loader));
        let thread_options = Options { limits, auto_title: config.auto_title };
        let threads =
            Threads::start(store.clone(), agents.registry.clone(), gateway.clone(), rules.clone(), thread_options);

        let (lease, stopped) = (Duration::from_secs(limits.lease_seconds), CancellationToken::new());
        let (cluster, news) =
            if store.is_shared() { Some(homes::join(&store, &keys, lease).await?) } else { None }.unzip();
        // One that runs a single command must not be handed anybody.
        cluster.iter().filter(|_| !recovers).for_each(Cluster::drain);
        let homes = Homes {
            store: store.clone(),
            rules: rules.clone(),
            threads: threads.clone(),
            connections: connections.clone(),
            lender: lender.clone(),
            draining: CancellationToken::new(),
            stopped: stopped.clone(),
            slots: Default::default(),
            cluster,
            lease,
            recovers,
        };
        let running = Running { url: site.local_url(), token: random_token(), home_url: site.home_url() };
        let config_file = options.config.as_ref().or(options.usual_config.as_ref());
        let app = App {
            app_requests: AppRequests::new(store.clone(), gateway.clone(), limits),
            app_tokens: AppTokens::new(store.clone(), key, site.issuer(), limits.app_token_seconds),
            auth: Auth::new(store.clone(), owner, keys.owner_token, running.token.clone()),
            config_file: config_file.and_then(|path| std::path::absolute(path).ok()),
            frame_signer: Signer::new(&keys.secret, "frames"),
            homes: Arc::new(homes),
            making_standing_thread: tokio::sync::Mutex::default(),
            paces: Paces::new(limits),
            provider: config.provider.map(|settings| Provider::new(settings, site.home_url() + http::PROVIDER_RETURN)),
            refresh: watch::Sender::new(()),
            retention_days: config.retention_days,
            sign_in_signer: Signer::new(&keys.secret, "sign-in"),
            voice: config.voice,
            agents,
            connections,
            devices,
            gateway,
            lender,
            limits,
            mini_app_tools,
            mini_apps,
            monitor,
            offered_tools,
            relay,
            rules,
            site,
            source_changes,
            stopped,
            store,
            threads,
        };
        Ok((Arc::new(app), running, news))
    }
}
