//! The HTTP API. `routes.rs` lists every route, with who may call it.

mod agents;
mod assets;
mod audit;
mod away;
mod connections;
mod controls;
mod credits;
mod device_socket;
mod devices;
mod error;
mod events;
mod extract;
mod files;
mod forward;
mod frames;
mod guard;
mod mcp;
mod mini_apps;
mod monitor;
mod people;
mod prompts;
mod provider;
mod routes;
mod search;
mod session;
mod sign_in;
mod socket;
mod socket_apps;
mod socket_dialogs;
mod threads;
mod tokens;
mod tools;
mod versions;
mod voice;
mod websocket;

use std::{path::PathBuf, sync::Arc};

use sidelight_gateway::{Gateway, Lender, SourceChanges};
use sidelight_mcp::Pool;
use sidelight_protocol::Limits;
use sidelight_store::Store;
use sidelight_surfaces::{AppRegistry, AppRequests, AppTokens, Devices, MiniAppTools, OfferedTools};
use sidelight_threads::{Relay, Threads};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

pub(crate) use self::{
    assets::{chart_app, web_folder},
    connections::SIGN_IN_RETURN,
    forward::serve_line,
    guard::guarded,
    mcp::MCP_ROUTE,
    monitor::Monitor,
    provider::PROVIDER_RETURN,
    routes::routes,
};
use crate::{
    agents::AgentBook,
    auth::{Auth, Signer},
    company::{HouseRules, Paces, Provider},
    homes::Homes,
    site::Site,
    voice::Voice,
};

pub(crate) struct App {
    pub agents: AgentBook,
    pub app_requests: AppRequests,
    pub app_tokens: AppTokens,
    pub auth: Auth,
    pub config_file: Option<PathBuf>,
    pub connections: Arc<Pool>,
    pub devices: Arc<Devices>,
    pub frame_signer: Signer,
    pub gateway: Arc<Gateway>,
    pub homes: Arc<Homes>,
    pub lender: Arc<Lender>,
    pub limits: Limits,
    pub making_standing_thread: tokio::sync::Mutex<()>,
    pub mini_app_tools: Arc<MiniAppTools>,
    pub mini_apps: AppRegistry,
    pub monitor: Monitor,
    pub offered_tools: Arc<OfferedTools>,
    pub paces: Paces,
    pub provider: Option<Provider>,
    /// Tells everybody's tabs to fetch their agents and apps again.
    pub refresh: watch::Sender<()>,
    pub relay: Relay,
    /// Of the audit log. `None` for ever.
    pub retention_days: Option<u32>,
    pub rules: Arc<HouseRules>,
    pub sign_in_signer: Signer,
    pub site: Site,
    pub source_changes: SourceChanges,
    pub stopped: CancellationToken,
    pub store: Store,
    pub threads: Threads,
    pub voice: Option<Voice>,
}

type AppState = axum::extract::State<Arc<App>>;
