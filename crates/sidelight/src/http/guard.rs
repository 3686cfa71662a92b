//! What every request passes: the Host check, the sub-path, the credential, the Origin check, the
//! route's terms and the rate limits. Then it runs here, or at its person's home.

use std::{sync::Arc, time::Instant};

use axum::{
    Router,
    extract::{MatchedPath, Request, State},
    http::{
        HeaderMap, HeaderName, HeaderValue, StatusCode, Uri,
        header::{self, AUTHORIZATION, COOKIE, HOST, ORIGIN, UPGRADE},
    },
    middleware::{Next, from_fn_with_state},
    response::{IntoResponse, Response},
};
use cookie::Cookie;
use serde::Serialize;
use sidelight_protocol::TokenScope;
use sidelight_store::patiently;
use sidelight_threads::{Resource, ThreadError};
use tokio::time::timeout;

use super::{
    App, AppState,
    error::{ApiError, Result},
    forward::{Passed, find_home, pass_on},
};
use crate::{
    auth::{Credential, Person},
    company::Pace,
    homes::Home,
    site::{Authority, Place},
};

/// For responses that set none of their own. Stored bodies are untrusted, and must never run as a page.
const DEFAULT_HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'; sandbox"),
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
];

const WRONG_TOKEN: &str = "This token is wrong, has expired or was revoked.";

/// Who may call a route. A session and the owner's token have every scope.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Access {
    Public,
    Read,
    Send,
    Approve,
    /// No API token, since the route makes credentials or widens what runs unasked.
    Personal,
    Admin,
}

#[derive(Clone, Copy)]
pub(super) struct Terms {
    pub access: Access,
    /// It needs what is in memory for the person, and gets their [`crate::homes::Visit`].
    runs_at_home: bool,
    is_message: bool,
}

impl Access {
    pub fn anywhere(self) -> Terms {
        Terms { access: self, runs_at_home: false, is_message: false }
    }

    pub fn at_home(self) -> Terms {
        Terms { runs_at_home: true, ..self.anywhere() }
    }

    pub fn require(self, person: &Person) -> Result<()> {
        let why = match self {
            Self::Read if !person.has_scope(TokenScope::Read) => "This needs a token with the scope read.",
            Self::Send if !person.has_scope(TokenScope::Send) => "This needs a token with the scope send.",
            Self::Approve if !person.has_scope(TokenScope::Approve) => "This needs a token with the scope approve.",
            Self::Personal | Self::Admin if person.is_token() => "An API token cannot do this. Sign in with a browser.",
            Self::Admin if !person.is_admin() => "Only an admin can do this.",
            _ => return Ok(()),
        };
        Err(ApiError::new(StatusCode::FORBIDDEN, "forbidden", why))
    }
}

impl Terms {
    /// It counts towards `limits.messages_per_minute`.
    pub fn as_message(self) -> Self {
        Self { is_message: true, ..self }
    }
}

impl App {
    pub(super) fn permits(&self, person: &Person, what: Resource) -> bool {
        self.rules.groups.permit(&person.profile, what)
    }

    pub(super) fn require(&self, person: &Person, what: Resource, in_words: &str) -> Result<()> {
        let refusal = || {
            ApiError::new(StatusCode::FORBIDDEN, "forbidden", format!("Your groups may not {in_words}. Ask an admin."))
        };
        self.permits(person, what).then_some(()).ok_or_else(refusal)
    }
}

pub(super) fn header_text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

#[expect(clippy::disallowed_methods, reason = "it only wraps the table's routes")]
pub(crate) fn guarded(app: Arc<App>, routes: Router) -> Router {
    // It removes the sub-path, so it has to run before the routes are matched.
    Router::new().fallback_service(routes).layer(from_fn_with_state(app, admit))
}

async fn admit(app: AppState, mut request: Request, next: Next) -> Response {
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

pub(super) async fn check(State((app, terms)): State<(Arc<App>, Terms)>, request: Request, next: Next) -> Response {
    let route = request.extensions().get::<MatchedPath>().map_or("", MatchedPath::as_str);
    let (route, began) = (format!("{} {route}", request.method()), Instant::now());
    let is_own = request.extensions().get::<Passed>().is_none();
    let response = on_terms(&app, terms, request, next).await.unwrap_or_else(IntoResponse::into_response);
    if is_own {
        let (status, time) = (response.status().as_u16(), began.elapsed());
        tracing::debug!(route, status, milliseconds = time.as_millis() as u64, "request");
        metrics::counter!("sidelight_requests_total", "route" => route, "status" => status.to_string()).increment(1);
        metrics::histogram!("sidelight_request_seconds").record(time);
    }
    response
}

async fn on_terms(app: &App, terms: Terms, mut request: Request, next: Next) -> Result<Response> {
    if terms.access == Access::Public {
        return Ok(next.run(request).await);
    }
    let person = match request.extensions().get::<Passed>() {
        Some(passed) => passed.person.clone().ok_or_else(unauthorized)?,
        None => {
            let person =
                identify(app, request.headers()).await?.ok_or_else(|| match bearer_token(request.headers()) {
                    Some(_) => ApiError::new(StatusCode::UNAUTHORIZED, "unauthorized", WRONG_TOKEN),
                    None => unauthorized(),
                })?;
            let is_upgrade = request.headers().contains_key(UPGRADE);
            let must_be_own_page = match person.credential {
                Credential::Session(_) => is_upgrade || !request.method().is_safe(),
                _ => is_upgrade && request.headers().contains_key(ORIGIN),
            };
            if must_be_own_page {
                require_own_origin(app, request.headers(), request.extensions().get())?;
            }
            person
        }
    };
    terms.access.require(&person)?;
    // It is held until the answer begins.
    let _visit = match terms.runs_at_home {
        false => None,
        true => match find_home(app, &person.id, Some(&person), request.extensions()).await? {
            Home::There(line) => return pass_on(app, line, request).await,
            Home::Here(visit) => request.extensions_mut().insert(visit.clone()).or(Some(visit)),
        },
    };
    app.paces.take(&person.id, if person.is_token() { Pace::TokenRequest } else { Pace::Request })?;
    if terms.is_message {
        app.paces.take(&person.id, Pace::Message)?;
    }
    request.extensions_mut().insert(person);
    Ok(next.run(request).await)
}

pub(super) fn unauthorized() -> ApiError {
    ApiError::new(StatusCode::UNAUTHORIZED, "unauthorized", "Sign in, or send Authorization: Bearer TOKEN.")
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

/// Requests wait here while the database is away.
pub(super) async fn identify(app: &App, headers: &HeaderMap) -> Result<Option<Person>> {
    let look = || async {
        if let Some(token) = bearer_token(headers) {
            return app.auth.person_with_token(token).await;
        }
        for session in cookies(headers, &app.site.cookie_name()) {
            if let Some(person) = app.auth.person_with_session(&session).await? {
                return Ok(Some(person));
            }
        }
        Ok(None)
    };
    Ok(timeout(app.homes.patience(), patiently(look)).await.map_err(|_| ThreadError::StoreAway)??)
}

/// The values of the first few with this name.
pub(super) fn cookies(headers: &HeaderMap, name: &str) -> Vec<String> {
    // Another program on this host may have set a cookie that is not ASCII.
    let lines: Vec<_> = headers.get_all(COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes())).collect();
    let named =
        lines.iter().flat_map(|line| Cookie::split_parse(&**line)).flatten().filter(|cookie| cookie.name() == name);
    named.take(4).map(|cookie| cookie.value().to_owned()).collect()
}
