//! A person's connections to MCP servers, and the page to which a sign-in returns.

use axum::{
    Extension, Json,
    http::{StatusCode, header},
    response::{Html, IntoResponse, Response},
};
use html_escape::encode_quoted_attribute;
use sidelight_mcp::{PoolError, SignInReturn};
use sidelight_protocol::{ConnectionList, McpConnection, NewConnection, SignInStart};

use super::{
    AppState,
    error::{ApiError, Result},
    extract::{Body, Path, Query},
    guard::Person,
};

/// Under the home URL. Issuers have it on record, so it must never change.
pub(crate) const SIGN_IN_RETURN: &str = "oauth/callback";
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
    Body(new): Body<NewConnection>,
) -> Result<(StatusCode, Json<McpConnection>)> {
    let added = app.connections.add(&person.id, new).await?;
    // Here and on removal, the settings lose what they granted to its id.
    app.refresh.send_replace(());
    Ok((StatusCode::CREATED, Json(added)))
}

/// Remove a server that this person added, and its tokens
#[utoipa::path(delete, path = "/api/connections/{id}", operation_id = "removeConnection",
    responses((status = NO_CONTENT, description = "Removed")))]
pub(super) async fn remove(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<StatusCode> {
    app.connections.remove(&person.id, &id).await?;
    app.refresh.send_replace(());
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

/// It needs no credential: `state` is the proof, and `sidelight run` has no signed-in browser.
pub(super) async fn return_from_sign_in(app: AppState, Query(returned): Query<SignInReturn>) -> Response {
    let (status, title, text) = match app.connections.finish_sign_in(returned).await {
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
    (status, [(header::CONTENT_SECURITY_POLICY, RETURN_PAGE_POLICY)], Html(page)).into_response()
}

impl From<PoolError> for ApiError {
    fn from(error: PoolError) -> Self {
        match error {
            PoolError::NotFound => Self::not_found("connection"),
            PoolError::Invalid(why) => Self::invalid(why),
            PoolError::SignIn(why) => Self::new(StatusCode::BAD_REQUEST, "sign_in_failed", why),
            PoolError::Store(error) => error.into(),
            other => Self::internal(other),
        }
    }
}
