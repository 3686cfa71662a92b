//! Mini apps: the list, tokens and their keys, the check, and the sample's page.

use std::sync::Arc;

use axum::{
    Extension, Json,
    http::{HeaderMap, StatusCode, header},
    response::{Html, IntoResponse},
};
use serde::Deserialize;
use sidelight_protocol::{AppCheck, AppToken, MiniApp, MiniAppList};
use sidelight_store::now;
use sidelight_surfaces::{AppEntry, Identity, TokenError, check_app};
use sidelight_threads::Resource;
use url::Url;

use super::{
    App, AppState, assets,
    error::{ApiError, Result},
    extract::{Path, Query},
    guard::header_text,
};
use crate::{
    auth::Person,
    site::{Authority, Place},
};

/// List the mini apps, and the entries that were refused
#[utoipa::path(get, path = "/api/apps", operation_id = "listApps", responses((status = OK, body = MiniAppList)))]
pub(super) async fn list(
    app: AppState,
    Extension(person): Extension<Person>,
    Extension(host): Extension<Authority>,
    headers: HeaderMap,
) -> Json<MiniAppList> {
    let chat = chat_origin(&app, &host, &headers);
    let apps = permitted(&app, &person).iter().map(|entry| listing(&app, entry, &host, &chat)).collect();
    Json(MiniAppList {
        apps,
        problems: if person.is_admin() { app.mini_apps.roster().problems.clone() } else { Vec::new() },
    })
}

fn permitted(app: &App, person: &Person) -> Vec<Arc<AppEntry>> {
    app.mini_apps.roster().apps.iter().filter(|entry| app.permits(person, Resource::App(&entry.id))).cloned().collect()
}

fn listing(app: &App, entry: &AppEntry, host: &Authority, chat: &str) -> MiniApp {
    let listing = entry.listing();
    let unavailable = |why: String| MiniApp { unavailable: Some(why), ..entry.listing() };
    match (listing.sample, app.site.frame_origin(AppEntry::SAMPLE_ID, host)) {
        (true, Some(origin)) => {
            let query = url::form_urlencoded::Serializer::new(String::new()).append_pair("host", chat).finish();
            MiniApp { url: format!("{origin}{}frames/sample?{query}", app.site.base_path()), origin, ..listing }
        }
        (true, None) => unavailable(
            "The sample app needs an origin of its own. Set sandbox_domain, or open Sidelight at localhost.".into(),
        ),
        _ if is_on(entry, host) => unavailable(format!(
            "You have opened the chat at {}, the app's own host, and cookies ignore ports. Open the chat by another name.",
            host.host
        )),
        _ => listing,
    }
}

/// A server that listens on every address learns its own only from a request.
fn is_on(entry: &AppEntry, host: &Authority) -> bool {
    let mut urls = entry.url.clone().into_iter().chain(Url::parse(&entry.origin));
    urls.any(|url| url.host().is_some_and(|its| its.to_owned() == host.host))
}

/// The origins that the chat's page may frame.
pub(super) fn origins(app: &App, person: &Person, host: &Authority) -> Vec<String> {
    let of = |entry: &AppEntry| match &entry.url {
        Some(_) if is_on(entry, host) => Vec::new(),
        Some(url) => vec![url.origin().ascii_serialization(), entry.origin.clone()],
        None => app.site.frame_origin(AppEntry::SAMPLE_ID, host).into_iter().collect(),
    };
    let mut origins: Vec<String> = permitted(app, person).iter().flat_map(|entry| of(entry)).collect();
    origins.dedup();
    origins
}

/// The origin at which this person has the chat open.
fn chat_origin(app: &App, host: &Authority, headers: &HeaderMap) -> String {
    let witnesses = [header::ORIGIN, header::REFERER].into_iter().filter_map(|name| header_text(headers, name));
    let mut urls = witnesses.filter(|url| app.site.is_own_origin(url, host)).filter_map(|url| Url::parse(url).ok());
    let url = urls.next().or_else(|| app.site.public_url().cloned());
    url.map_or_else(|| format!("http://{host}"), |url| url.origin().ascii_serialization())
}

fn find(app: &App, person: &Person, id: &str) -> Result<Arc<AppEntry>> {
    app.mini_apps.get(&person.id, id).ok_or(ApiError::not_found("app"))
}

/// Get a short-lived token that tells a mini app who you are
#[utoipa::path(post, path = "/api/apps/{id}/token", operation_id = "createAppToken", responses((status = OK, body = AppToken)))]
pub(super) async fn token(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<Json<AppToken>> {
    let identity =
        Identity { id: person.id.clone(), name: person.profile.name.clone(), email: person.profile.email.clone() };
    Ok(Json(app.app_tokens.mint(&*find(&app, &person, &id)?, &identity, now()).await?))
}

/// Fetch a mini app, and say what would keep it from being framed or from connecting
#[utoipa::path(post, path = "/api/apps/{id}/check", operation_id = "checkApp", responses((status = OK, body = AppCheck)))]
pub(super) async fn check(
    app: AppState,
    Extension(person): Extension<Person>,
    Extension(host): Extension<Authority>,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Result<Json<AppCheck>> {
    let chat = Url::parse(&(chat_origin(&app, &host, &headers) + app.site.base_path())).map_err(ApiError::internal)?;
    Ok(Json(check_app(&*find(&app, &person, &id)?, &chat).await))
}

/// Read the public keys that sign mini apps' tokens
#[utoipa::path(get, path = "/.well-known/jwks.json", operation_id = "readPublicKeys", security(()),
    responses((status = OK, description = "A JSON Web Key Set", body = Object)))]
pub(super) async fn public_keys(app: AppState) -> Result<impl IntoResponse> {
    let headers = [(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"), (header::CACHE_CONTROL, "public, max-age=600")];
    Ok((headers, Json(app.app_tokens.public_keys(now()).await?)))
}

#[derive(Deserialize)]
pub(super) struct SampleQuery {
    host: Url,
}

/// Load the sample app
///
/// It believes `host`, so only the chat may stand there.
#[utoipa::path(get, path = "/frames/sample", operation_id = "loadSample", security(()), params(("host" = String, Query)),
    responses((status = OK, description = "Its page")))]
pub(super) async fn sample(
    app: AppState,
    Extension(place): Extension<Place>,
    query: Query<SampleQuery>,
) -> Result<impl IntoResponse> {
    let Query(SampleQuery { host }) = query;
    let is_shown = app.mini_apps.roster().apps.iter().any(|entry| entry.url.is_none());
    let is_chat =
        matches!(host.scheme(), "http" | "https") && matches!(app.site.place(host.authority()), Some(Place::Chat(_)));
    if !is_shown || !is_chat || place != Place::Frame(AppEntry::SAMPLE_ID.into()) {
        return Err(ApiError::not_found("page"));
    }
    let parent = host.origin().ascii_serialization();
    // CSP cannot name an IPv6 address.
    let ancestors = if parent.contains('[') { String::new() } else { format!("; frame-ancestors {parent}") };
    let policy = format!(
        "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; font-src data:; \
         base-uri 'none'{ancestors}"
    );
    Ok(([(header::CONTENT_SECURITY_POLICY, policy)], Html(assets::text("frames/sample.html")?)))
}

impl From<TokenError> for ApiError {
    fn from(error: TokenError) -> Self {
        match error {
            TokenError::NotAllowed => Self::new(StatusCode::FORBIDDEN, "auth_off", error.to_string()),
            _ => Self::internal(error),
        }
    }
}
