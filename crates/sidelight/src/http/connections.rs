//! A person's connections to MCP servers, and the page to which a sign-in returns.

use axum::{
    Extension, Json,
    extract::Request,
    http::{StatusCode, header},
    response::{Html, IntoResponse, Response},
};
use html_escape::encode_quoted_attribute;
use serde_json::json;
use sidelight_mcp::{PoolError, SignInReturn};
use sidelight_protocol::{AuditAction, ConnectionList, McpConnection, NewConnection, SignInStart};
use sidelight_threads::{OWNER, Resource};

use super::{
    AppState,
    error::{ApiError, Result},
    extract::{Body, Path, Query},
    forward::{Passed, find_home, pass_on},
    guard::{Access, header_text, identify},
    sign_in::onward,
};
use crate::{
    auth::Person,
    homes::{Home, Visit},
};

/// Under the home URL. Issuers have it on record, so it must never change.
pub(crate) const SIGN_IN_RETURN: &str = "oauth/callback";
/// Marks the second visit, which comes from this site and so has the session's cookie.
const AGAIN: &str = "&again";
const RETURN_PAGE: &str = include_str!("signed_in.html");
const RETURN_PAGE_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";

/// List the MCP servers, and the entries that could not be read
#[utoipa::path(get, path = "/api/connections", operation_id = "listConnections", responses((status = OK, body = ConnectionList)))]
pub(super) async fn list(app: AppState, Extension(person): Extension<Person>) -> Result<Json<ConnectionList>> {
    Ok(Json(app.connections.list(&person.id).await?))
}

/// Add a remote server for this person
#[utoipa::path(post, path = "/api/connections", operation_id = "addConnection", request_body = NewConnection,
    responses((status = CREATED, body = McpConnection)))]
pub(super) async fn add(
    app: AppState,
    Extension(person): Extension<Person>,
    Extension(visit): Extension<Visit>,
    Body(new): Body<NewConnection>,
) -> Result<(StatusCode, Json<McpConnection>)> {
    app.require(&person, Resource::OwnServers, "add MCP servers")?;
    let added = app.connections.add(&person.id, new).await?;
    // Here and on removal, the settings lose what they granted to its id.
    visit.refresh.send_replace(());
    app.store.audit(&person.did(AuditAction::ServerAdded, &added.id).with(json!({"address": added.address}))).await?;
    Ok((StatusCode::CREATED, Json(added)))
}

/// Remove a server that this person added, and its tokens
#[utoipa::path(delete, path = "/api/connections/{id}", operation_id = "removeConnection",
    responses((status = NO_CONTENT, description = "Removed")))]
pub(super) async fn remove(
    app: AppState,
    Extension(person): Extension<Person>,
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Result<StatusCode> {
    app.connections.remove(&person.id, &id).await?;
    visit.refresh.send_replace(());
    app.store.audit(&person.did(AuditAction::ServerRemoved, &id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Start a server again, without waiting for it
#[utoipa::path(post, path = "/api/connections/{id}/restart", operation_id = "restartConnection",
    responses((status = OK, body = McpConnection)))]
pub(super) async fn restart(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<Json<McpConnection>> {
    Ok(Json(app.connections.restart(&person.id, &id).await?))
}

/// Begin an OAuth sign-in
#[utoipa::path(post, path = "/api/connections/{id}/sign-in", operation_id = "signInToConnection",
    responses((status = OK, body = SignInStart)))]
pub(super) async fn sign_in(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<Json<SignInStart>> {
    Ok(Json(SignInStart { url: app.connections.begin_sign_in(&person.id, &id).await? }))
}

/// Forget this person's tokens for a server
#[utoipa::path(post, path = "/api/connections/{id}/sign-out", operation_id = "signOutOfConnection",
    responses((status = OK, body = McpConnection)))]
pub(super) async fn sign_out(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<Json<McpConnection>> {
    Ok(Json(app.connections.sign_out(&person.id, &id).await?))
}

/// Where an MCP server's issuer sends the browser back
///
/// Only the browser of the person who began a sign-in can finish it. Otherwise one person could have another consent
/// for them. The owner needs no session, since `sidelight run` has no browser that is signed in.
#[utoipa::path(get, path = "/oauth/callback", operation_id = "finishConnectionSignIn", security(()),
    responses((status = OK, description = "A page that says how it went")))]
pub(super) async fn return_from_sign_in(
    app: AppState,
    Query(returned): Query<SignInReturn>,
    request: Request,
) -> Result<Response> {
    let person = match request.extensions().get::<Passed>() {
        Some(passed) => passed.person.clone(),
        None => identify(&app, request.headers()).await?.filter(|person| Access::Personal.require(person).is_ok()),
    };
    let owner = person.as_ref().map_or(OWNER, |person| &person.id);
    let _visit = match find_home(&app, owner, person.as_ref(), request.extensions()).await? {
        Home::There(line) => return pass_on(&app, line, request).await,
        Home::Here(visit) => visit,
    };
    let query = request.uri().query().unwrap_or_default();
    let is_browser = header_text(request.headers(), header::ACCEPT).is_some_and(|kinds| kinds.contains("text/html"));
    let (status, title, text) = match app.connections.finish_sign_in(owner, returned).await {
        Err(PoolError::NoSuchSignIn) if person.is_none() && is_browser && !query.ends_with(AGAIN) => {
            return Ok(onward(&format!("?{query}{AGAIN}")));
        }
        Ok(server) => (StatusCode::OK, format!("Signed in to {server}"), "You can close this tab.".to_owned()),
        Err(error) => (StatusCode::BAD_REQUEST, "Not signed in".to_owned(), ApiError::from(error).problem.message),
    };
    let values = [("title", title), ("text", text), ("home", app.site.home_url())];
    // One pass, so that a value which looks like a placeholder stays text.
    let fill = |piece: &str| match values.iter().find(|(name, _)| *name == piece) {
        Some((_, value)) => encode_quoted_attribute(value).into_owned(),
        None => piece.to_owned(),
    };
    let page: String = RETURN_PAGE.split("%%").map(fill).collect();
    Ok((status, [(header::CONTENT_SECURITY_POLICY, RETURN_PAGE_POLICY)], Html(page)).into_response())
}

impl From<PoolError> for ApiError {
    fn from(error: PoolError) -> Self {
        match error {
            PoolError::NotFound => Self::not_found("connection"),
            PoolError::Invalid(why) => Self::invalid(why),
            PoolError::SignIn(why) => Self::new(StatusCode::BAD_REQUEST, "sign_in_failed", why),
            PoolError::NoSuchSignIn => Self::new(StatusCode::BAD_REQUEST, "sign_in_failed", error.to_string()),
            PoolError::Store(error) => error.into(),
            other => Self::internal(other),
        }
    }
}
