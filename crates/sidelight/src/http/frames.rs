//! Frames: signing their URLs, and serving their documents confined.

use axum::{
    Extension, Json,
    http::{HeaderMap, HeaderName, StatusCode, header},
    response::{AppendHeaders, Html, IntoResponse},
};
use serde::{Deserialize, Serialize};
use sidelight_protocol::{AppLaunch, Frame, FrameRequest, Timestamp};
use sidelight_store::{ViewRecord, hash, new_id, now};
use sidelight_surfaces::Document;

use super::{
    AppState, assets,
    error::{ApiError, Result},
    extract::{Body, Path},
    guard::header_text,
};
use crate::{
    auth::Person,
    site::{Authority, Place},
};

const TICKET_MILLISECONDS: Timestamp = 5 * 60 * 1000;

/// What a frame's URL proves.
#[derive(Serialize, Deserialize)]
struct Ticket {
    owner: String,
    thread_id: String,
    /// Absent for a preview.
    view_id: Option<String>,
    /// The first label of the one name that may serve it. Absent for an opaque frame, which the chat's name serves.
    label: Option<String>,
    /// The origin of the page that may frame it.
    parent: String,
    expires_at: Timestamp,
}

/// Get a short-lived URL for a view, an app or a preview
#[utoipa::path(post, path = "/api/threads/{id}/frames", operation_id = "createFrame", request_body = FrameRequest,
    responses((status = OK, body = Frame)))]
pub(super) async fn create(
    app: AppState,
    Extension(person): Extension<Person>,
    Extension(host): Extension<Authority>,
    Path(id): Path<String>,
    headers: HeaderMap,
    Body(request): Body<FrameRequest>,
) -> Result<Json<Frame>> {
    let thread = app.threads.open(&person.id, &id).await?;
    let mut label = request.view_id.clone().unwrap_or_else(|| new_id("preview")).replace('_', "-");
    let mut launch = None;
    if let Some(view_id) = &request.view_id {
        let record = app.store.view_record(&person.id, thread.id(), view_id).await?;
        let ViewRecord { view, manifest } = record.ok_or(ApiError::not_found("view in this thread"))?;
        if let (Some(shown), Some(manifest)) = (view.app, manifest) {
            // One server's apps share an origin, and with it their storage.
            label = format!("app-{}", &hash(format!("{}\0{}", person.id, shown.source))[..24]);
            let has_source = app.gateway.has_source(&thread.scope(), &shown.source).await;
            launch = Some(AppLaunch { manifest, state: app.store.view_state(view_id).await?, has_source });
        }
    }
    if !app.store.settings(&person.id).await?.views {
        return Err(ApiError::new(StatusCode::CONFLICT, "views_off", "Views are turned off in the settings."));
    }
    let origin = app.site.frame_origin(&label, &host).filter(|_| !request.opaque);
    let parent = header_text(&headers, header::ORIGIN).filter(|origin| app.site.is_own_origin(origin, &host));
    let parent = parent.and_then(|origin| url::Url::parse(origin).ok()).map(|url| url.origin().ascii_serialization());
    let ticket = Ticket {
        owner: person.id,
        thread_id: id,
        view_id: request.view_id,
        label: origin.is_some().then_some(label),
        parent: parent.unwrap_or_else(|| format!("http://{host}")),
        expires_at: now() + TICKET_MILLISECONDS,
    };
    let path =
        format!("{}frames/{}", app.site.base_path(), app.frame_signer.sign(&ticket).map_err(ApiError::internal)?);
    Ok(Json(match origin {
        Some(origin) => Frame { url: format!("{origin}{path}"), origin, app: launch },
        None => Frame { url: path, origin: "null".into(), app: launch },
    }))
}

/// Read a view's HTML as text, or its address
#[utoipa::path(get, path = "/api/threads/{id}/views/{viewId}/source", operation_id = "readViewSource",
    params(("id" = String, Path), ("viewId" = String, Path)), responses((status = OK, body = String)))]
pub(super) async fn source(
    app: AppState,
    Extension(person): Extension<Person>,
    ids: Path<(String, String)>,
) -> Result<String> {
    let Path((id, view_id)) = ids;
    let stored = app.store.view(&person.id, &id, &view_id).await?;
    stored.and_then(|stored| stored.html.or(stored.view.url)).ok_or(ApiError::not_found("view in this thread"))
}

/// Learn whether frame names reach this server unchanged
#[utoipa::path(get, path = "/frames/probe", operation_id = "probeFrames", security(()), responses((status = OK, body = String)))]
pub(super) async fn probe(Extension(place): Extension<Place>) -> impl IntoResponse {
    let answer = if matches!(place, Place::Frame(_)) { "sidelight" } else { "this is not a frame's name" };
    ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")], answer)
}

/// Load a frame by its signed URL
#[utoipa::path(get, path = "/frames/{ticket}", operation_id = "loadFrame", security(()), responses((status = OK, description = "Its document")))]
pub(super) async fn document(
    app: AppState,
    Extension(place): Extension<Place>,
    Path(ticket): Path<String>,
) -> Result<impl IntoResponse> {
    let label = match place {
        Place::Frame(label) => Some(label),
        Place::Chat(_) => None,
    };
    let ticket =
        app.frame_signer.verify::<Ticket>(&ticket).filter(|ticket| ticket.label == label && ticket.expires_at > now());
    let refused =
        || ApiError::new(StatusCode::FORBIDDEN, "bad_frame_url", "This frame's address is not valid, or has expired.");
    let ticket = ticket.ok_or_else(refused)?;
    let assets = assets::for_frames()?;
    let document = match &ticket.view_id {
        Some(view_id) => {
            let stored = app.store.view(&ticket.owner, &ticket.thread_id, view_id).await?;
            Document::view(&assets, &stored.ok_or(ApiError::not_found("view"))?)
        }
        None => Document::preview(&assets),
    };
    // On the chat's own name, the missing allow-same-origin is all that keeps the page out of the chat's origin.
    let same_origin = if label.is_some() { " allow-same-origin" } else { "" };
    // CSP cannot name an IPv6 address. The signature still keeps other pages from learning the URL.
    let ancestors =
        if ticket.parent.contains('[') { String::new() } else { format!("; frame-ancestors {}", ticket.parent) };
    let policy =
        format!("{}; sandbox allow-scripts allow-forms{same_origin}{ancestors}", document.content_security_policy);
    let allowlist = document.connection_allowlist.map(|list| (HeaderName::from_static("connection-allowlist"), list));
    let quiet = [(header::REFERRER_POLICY, "no-referrer"), (header::X_DNS_PREFETCH_CONTROL, "off")];
    Ok(([(header::CONTENT_SECURITY_POLICY, policy)], quiet, AppendHeaders(allowlist), Html(document.html)))
}
