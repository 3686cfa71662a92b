//! The one table of routes. Each says who may call it, and the API's description and the tests are made from it.

use std::sync::Arc;

use axum::{Router, body::Bytes, middleware::from_fn_with_state, routing::MethodRouter};
use serde_json::json;
use sidelight_protocol::{
    ActionAnswer, ClientFrame, DialogAnswer, ErrorBody, Event, FromDevice, PermissionAnswer, ServerFrame, ToDevice,
    ToolResult,
};
use utoipa::{
    OpenApi, Path,
    openapi::{
        ContentBuilder, Ref, ResponseBuilder,
        security::{Http, HttpAuthScheme, SecurityScheme},
    },
};
use utoipa_axum::{
    PathItemExt,
    router::{OpenApiRouter, UtoipaMethodRouter},
    routes,
};

use super::{
    guard::{Access::*, Terms},
    *,
};

struct Route {
    terms: Terms,
    path: String,
    handler: MethodRouter<Arc<App>>,
    /// Not called to serve: the schemas of all routes take some 20 MiB.
    describe: fn() -> UtoipaMethodRouter<Arc<App>>,
}

macro_rules! table {
    ($($terms:expr => $($module:ident::$name:ident),+;)*) => {
        pastey::paste! {
            vec![$($(Route {
                terms: $terms,
                path: $module::[<__path_ $name>]::path(),
                handler: $module::[<__path_ $name>]::methods()
                    .iter()
                    .fold(MethodRouter::new(), |handler, method| handler.on(method.to_method_filter(), $module::$name)),
                describe: || routes!($module::$name),
            },)+)*]
        }
    };
}

fn table() -> Vec<Route> {
    table! {
        // These carry their own proof, or need none.
        Public.anywhere() => monitor::health, monitor::readiness, monitor::metrics, mini_apps::public_keys,
            sign_in::options, sign_in::follow_link, sign_in::with_token, sign_in::accept_invitation,
            provider::begin, provider::finish, connections::return_from_sign_in, mcp::serve, device_socket::upgrade,
            frames::probe, frames::document, mini_apps::sample;

        Read.anywhere() => self::describe, session::read, threads::list, threads::blob, frames::source, credits::balance,
            tools::allowances, mini_apps::list, devices::download, search::find, files::read, files::read_upload, away::inbox;
        Read.at_home() => agents::list, agents::folders, threads::read, events::follow, socket::upgrade, credits::cost,
            controls::commands, controls::thread_commands, controls::read, tools::list, tools::list_in_thread,
            tools::switches, tools::calls, connections::list, prompts::list, frames::create, devices::list,
            devices::of_thread, versions::messages, versions::export;

        Send.at_home() => threads::create, threads::change, threads::delete, threads::withdraw, threads::interrupt,
            tools::change_switches, prompts::fill, connections::restart, devices::pick, mini_apps::check, files::upload,
            files::remove_upload, voice::transcribe, voice::speak;
        Send.at_home().as_message() => threads::send, tools::run, controls::press, versions::retry, versions::fork,
            versions::import;

        // An agent's options include modes in which it asks nothing.
        Approve.at_home() => threads::answer, controls::set_option, devices::allow_site, tools::revoke;

        Personal.at_home() => session::change_settings, sign_in::sign_out, sign_in::link_for_self, tokens::list,
            tokens::mint, tokens::revoke, mcp::list_tokens, mcp::mint, mcp::revoke, connections::add, connections::remove,
            connections::sign_in, connections::sign_out, devices::offer_pairing, devices::revoke, mini_apps::token,
            away::list, away::subscribe, away::unsubscribe, away::test;

        Admin.anywhere() => agents::add, agents::models, agents::remove, people::list, people::invite, people::change,
            people::invite_again, credits::usage, audit::list, audit::export;
    }
}

#[derive(OpenApi)]
#[openapi(
    info(title = "Sidelight", description = "Clients ignore event types and fields that they do not know. \
        `x-access` says who may call a route: `public`, a token's scope, `personal` for no API token, or `admin`."),
    security(("token" = [])),
    components(schemas(ActionAnswer, DialogAnswer, PermissionAnswer, ErrorBody, Event, ClientFrame, ServerFrame, ToolResult,
        FromDevice, ToDevice))
)]
struct Description;

/// The routes, as they are after [`guard::guarded`].
#[expect(
    clippy::disallowed_methods,
    reason = "this is where the table is served, beside the web client's public files"
)]
pub(crate) fn routes(app: &Arc<App>) -> Router {
    let mut router = Router::new();
    for Route { terms, path, handler, .. } in table() {
        router = router.route(&path, handler.route_layer(from_fn_with_state((app.clone(), terms), guard::check)));
    }
    let router = router.method_not_allowed_fallback(|| async { error::ApiError::wrong_method() });
    router.fallback(assets::serve).with_state(app.clone())
}

/// Read this description
#[utoipa::path(get, path = "/api/openapi.json", operation_id = "describe", responses((status = OK, body = Object)))]
async fn describe() -> ([(&'static str, &'static str); 1], Bytes) {
    static JSON: std::sync::LazyLock<Bytes> = std::sync::LazyLock::new(description);
    ([("content-type", "application/json")], JSON.clone())
}

/// Adds what all routes share: the credential and the shape of an error.
fn description() -> Bytes {
    let content = ContentBuilder::new().schema(Some(Ref::from_schema_name("ErrorBody"))).build();
    let error = ResponseBuilder::new().description("An error").content("application/json", content).build();
    let mut router = OpenApiRouter::with_openapi(Description::openapi());
    for Route { terms, describe, .. } in table() {
        let (schemas, mut paths, handler) = describe();
        for path in paths.paths.values_mut() {
            for operation in
                [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete].into_iter().flatten()
            {
                operation.responses.responses.insert("default".into(), error.clone().into());
                operation.extensions.get_or_insert_default().insert("x-access".into(), json!(terms.access));
            }
        }
        router = router.routes((schemas, paths, handler));
    }
    let mut description = router.into_openapi();
    let scheme = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    description.components.get_or_insert_default().add_security_scheme("token", scheme);
    description.to_json().expect("the description has only string keys").into()
}

#[cfg(test)]
mod tests {
    use crate::site::Names;

    #[test]
    fn no_sub_path_can_begin_as_a_route_does() {
        for route in super::table() {
            let first = route.path.split('/').nth(1).unwrap();
            assert!(Names::parse_public_url(&format!("https://example.com/{first}/")).is_err(), "{first}");
        }
    }
}
