//! What every request passes: the Host check, the sub-path, the credential and the Origin check.

use axum::{
    extract::Request,
    http::{
        HeaderMap, HeaderName, HeaderValue, StatusCode, Uri,
        header::{self, AUTHORIZATION, COOKIE, HOST, ORIGIN, UPGRADE},
    },
    middleware::Next,
    response::{IntoResponse, Response},
};
use cookie::Cookie;

use super::{
    App, AppState,
    error::{ApiError, Result},
};
use crate::site::{Authority, Place};

/// For responses that set none of their own. Stored bodies are untrusted, and must never run as a page.
const DEFAULT_HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'; sandbox"),
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
];

/// The signed-in person.
#[derive(Clone)]
pub(super) struct Person {
    pub id: String,
    /// The cookie's value, unless they sent a token.
    pub session: Option<String>,
}

pub(super) fn header_text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

pub(super) async fn admit(app: AppState, mut request: Request, next: Next) -> Response {
    let mut response = match locate(&app, &mut request) {
        Ok(()) => next.run(request).await,
        Err(error) => error.into_response(),
    };
    for (name, value) in DEFAULT_HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Leaves the request's [`Place`] in its extensions, and the chat's [`Authority`] if that is where it came.
fn locate(app: &App, request: &mut Request) -> Result<()> {
    let host = header_text(request.headers(), HOST).unwrap_or_default();
    let place = app.site.place(host).ok_or_else(|| {
        let message =
            format!("This server does not answer to \"{host}\". Add that name to allowed_hosts, or set public_url.");
        ApiError::new(StatusCode::FORBIDDEN, "host_not_allowed", message)
    })?;
    if let Some(uri) = without_base(request.uri(), app.site.base_path()) {
        *request.uri_mut() = uri;
    }
    match &place {
        Place::Chat(host) => drop(request.extensions_mut().insert(host.clone())),
        Place::Frame(_) if request.uri().path().starts_with("/frames/") => {}
        Place::Frame(_) => {
            let message = "This name serves only frames. To use it for the chat, add it to allowed_hosts.";
            return Err(ApiError::new(StatusCode::FORBIDDEN, "host_not_allowed", message));
        }
    }
    request.extensions_mut().insert(place);
    Ok(())
}

/// A proxy may pass the sub-path on, or remove it.
fn without_base(uri: &Uri, base: &str) -> Option<Uri> {
    let base = base.strip_suffix('/').filter(|base| !base.is_empty())?;
    match uri.path_and_query()?.as_str().strip_prefix(base)? {
        rest if rest.starts_with('/') => rest.parse().ok(),
        rest if rest.is_empty() || rest.starts_with('?') => format!("/{rest}").parse().ok(),
        _ => None,
    }
}

pub(super) async fn require_person(app: AppState, mut request: Request, next: Next) -> Result<Response> {
    let headers = request.headers();
    let person = identify(&app, headers).await?.ok_or_else(|| {
        let message = "Sign in with the link that the server printed, or send Authorization: Bearer TOKEN.";
        ApiError::new(StatusCode::UNAUTHORIZED, "unauthorized", message)
    })?;
    let is_upgrade = headers.contains_key(UPGRADE);
    let must_be_own_page = match person.session {
        Some(_) => is_upgrade || !request.method().is_safe(),
        None => is_upgrade && headers.contains_key(ORIGIN),
    };
    if must_be_own_page {
        require_own_origin(&app, headers, request.extensions().get())?;
    }
    request.extensions_mut().insert(person);
    Ok(next.run(request).await)
}

pub(super) fn require_own_origin(app: &App, headers: &HeaderMap, host: Option<&Authority>) -> Result<()> {
    if header_text(headers, ORIGIN).zip(host).is_some_and(|(origin, host)| app.site.is_own_origin(origin, host)) {
        return Ok(());
    }
    let message = "This request did not come from Sidelight's own page. Behind a proxy, set public_url.";
    Err(ApiError::new(StatusCode::FORBIDDEN, "origin_not_allowed", message))
}

/// Another scheme, such as Basic, belongs to a proxy in front.
pub(super) fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header_text(headers, AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}

pub(super) async fn identify(app: &App, headers: &HeaderMap) -> Result<Option<Person>> {
    if let Some(token) = bearer_token(headers) {
        return Ok(app.auth.person_with_token(token).map(|id| Person { id: id.to_owned(), session: None }));
    }
    let name = app.site.cookie_name();
    // Another program on this host may have set a cookie that is not ASCII.
    let lines: Vec<String> =
        headers.get_all(COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()).into_owned()).collect();
    let cookies: Vec<Cookie> =
        lines.iter().flat_map(Cookie::split_parse).flatten().filter(|cookie| cookie.name() == name).collect();
    for cookie in cookies.iter().take(4) {
        if let Some(id) = app.auth.person_with_session(cookie.value()).await? {
            return Ok(Some(Person { id, session: Some(cookie.value().to_owned()) }));
        }
    }
    Ok(None)
}

impl Person {
    /// For connections that outlive their request. A store that is away signs nobody out.
    pub async fn is_signed_in(&self, app: &App) -> bool {
        let Some(session) = &self.session else { return true };
        !matches!(app.auth.person_with_session(session).await, Ok(None))
    }
}
