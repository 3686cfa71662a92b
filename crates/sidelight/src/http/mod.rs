//! The routes. Everything under `api()` needs a credential, so a new route is private unless it is put elsewhere.

mod agents;
mod assets;
mod connections;
mod controls;
mod device_socket;
mod devices;
mod error;
mod events;
mod extract;
mod frames;
mod guard;
mod mcp;
mod mini_apps;
mod prompts;
mod session;
mod socket;
mod socket_apps;
mod socket_dialogs;
mod threads;
mod tools;

use std::{path::PathBuf, sync::Arc};

use axum::{
    Router,
    http::header::CONTENT_TYPE,
    middleware::from_fn_with_state,
    routing::{any, get},
};
use sidelight_gateway::{Gateway, Lender, SourceChanges};
use sidelight_mcp::Pool;
use sidelight_protocol::{
    ActionAnswer, ClientFrame, DialogAnswer, ErrorBody, Event, FromDevice, Limits, PermissionAnswer, ServerFrame,
    ToDevice, ToolResult,
};
use sidelight_store::Store;
use sidelight_surfaces::{AppRegistry, AppRequests, AppTokens, Devices, Identity, MiniAppTools, OfferedTools};
use sidelight_threads::{Relay, Threads};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use utoipa::{
    OpenApi,
    openapi::{
        ContentBuilder, Ref, ResponseBuilder,
        security::{Http, HttpAuthScheme, SecurityScheme},
    },
};
use utoipa_axum::{router::OpenApiRouter, routes};

use self::error::ApiError;
pub(crate) use self::{
    assets::{chart_app, web_folder},
    connections::SIGN_IN_RETURN,
    mcp::MCP_ROUTE,
};
use crate::{
    agents::AgentBook,
    auth::{Auth, Signer},
    site::Site,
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
    pub lender: Arc<Lender>,
    pub limits: Limits,
    pub making_standing_thread: tokio::sync::Mutex<()>,
    pub mini_app_tools: Arc<MiniAppTools>,
    pub mini_apps: AppRegistry,
    pub offered_tools: Arc<OfferedTools>,
    pub owner: Identity,
    /// Tells every tab to fetch its agents, apps and settings again.
    pub refresh: watch::Sender<()>,
    pub relay: Relay,
    pub site: Site,
    pub source_changes: SourceChanges,
    pub stopped: CancellationToken,
    pub store: Store,
    pub threads: Threads,
}

type AppState = axum::extract::State<Arc<App>>;

#[derive(OpenApi)]
#[openapi(
    info(title = "Sidelight", description = "Clients ignore event types and fields that they do not know."),
    security(("token" = [])),
    components(schemas(ActionAnswer, DialogAnswer, PermissionAnswer, ErrorBody, Event, ClientFrame, ServerFrame, ToolResult,
        FromDevice, ToDevice))
)]
struct Description;

fn api() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::with_openapi(Description::openapi())
        .routes(routes!(session::read))
        .routes(routes!(session::change_settings))
        .routes(routes!(session::sign_out))
        .routes(routes!(agents::list, agents::add))
        .routes(routes!(agents::models))
        .routes(routes!(agents::remove))
        .routes(routes!(agents::folders))
        .routes(routes!(threads::list, threads::create))
        .routes(routes!(threads::read, threads::change, threads::delete))
        .routes(routes!(threads::send))
        .routes(routes!(threads::withdraw))
        .routes(routes!(threads::interrupt))
        .routes(routes!(threads::answer))
        .routes(routes!(threads::blob))
        .routes(routes!(controls::commands))
        .routes(routes!(controls::thread_commands))
        .routes(routes!(controls::read, controls::set_option))
        .routes(routes!(controls::press))
        .routes(routes!(mcp::list_tokens, mcp::mint))
        .routes(routes!(mcp::revoke))
        .routes(routes!(events::follow))
        .routes(routes!(socket::upgrade))
        .routes(routes!(tools::list))
        .routes(routes!(tools::list_in_thread))
        .routes(routes!(tools::switches, tools::change_switches))
        .routes(routes!(connections::list, connections::add))
        .routes(routes!(connections::remove))
        .routes(routes!(connections::restart))
        .routes(routes!(connections::sign_in))
        .routes(routes!(connections::sign_out))
        .routes(routes!(prompts::list))
        .routes(routes!(prompts::fill))
        .routes(routes!(tools::calls, tools::run))
        .routes(routes!(tools::allowances, devices::allow_site))
        .routes(routes!(tools::revoke))
        .routes(routes!(frames::create))
        .routes(routes!(frames::source))
        .routes(routes!(mini_apps::list))
        .routes(routes!(mini_apps::token))
        .routes(routes!(mini_apps::check))
        .routes(routes!(devices::list))
        .routes(routes!(devices::offer_pairing))
        .routes(routes!(devices::download))
        .routes(routes!(devices::revoke))
        .routes(routes!(devices::of_thread, devices::pick))
}

fn public() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(health))
        .routes(routes!(session::follow_link))
        .routes(routes!(session::sign_in))
        .routes(routes!(mini_apps::public_keys))
        .routes(routes!(device_socket::upgrade))
}

pub(crate) fn router(app: Arc<App>) -> Router {
    let (api, mut description) = api().split_for_parts();
    let (public, public_description) = public().split_for_parts();
    description.merge(public_description);
    let description = bytes_of(description);
    let api = api
        .route("/api/openapi.json", get(|| async { ([(CONTENT_TYPE, "application/json")], description) }))
        .route("/api/{*other}", any(|| async { ApiError::not_found("route") }))
        .method_not_allowed_fallback(|| async { ApiError::wrong_method() })
        .layer(from_fn_with_state(app.clone(), guard::require_person));
    let routes = api
        .merge(public.method_not_allowed_fallback(|| async { ApiError::wrong_method() }))
        .route(&format!("/{SIGN_IN_RETURN}"), get(connections::return_from_sign_in))
        .route(&format!("/{MCP_ROUTE}"), any(mcp::serve))
        .route("/frames/probe", get(frames::probe))
        .route("/frames/sample", get(mini_apps::sample))
        .route("/frames/{ticket}", get(frames::document))
        .fallback(assets::serve)
        .with_state(app.clone());
    // The guard removes the sub-path, so it has to run before the routes are matched.
    Router::new().fallback_service(routes).layer(from_fn_with_state(app, guard::admit))
}

/// Adds what all routes share: the credential and the shape of an error.
fn bytes_of(mut description: utoipa::openapi::OpenApi) -> axum::body::Bytes {
    let scheme = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    description.components.get_or_insert_default().add_security_scheme("token", scheme);
    let content = ContentBuilder::new().schema(Some(Ref::from_schema_name("ErrorBody"))).build();
    let error = ResponseBuilder::new().description("An error").content("application/json", content).build();
    for path in description.paths.paths.values_mut() {
        for operation in [&mut path.get, &mut path.post, &mut path.patch, &mut path.delete].into_iter().flatten() {
            operation.responses.responses.insert("default".into(), error.clone().into());
        }
    }
    description.to_json().expect("the description has only string keys").into()
}

/// Check that the server is up
#[utoipa::path(get, path = "/healthz", operation_id = "health", security(()), responses((status = OK, body = String)))]
async fn health() -> &'static str {
    "ok"
}
