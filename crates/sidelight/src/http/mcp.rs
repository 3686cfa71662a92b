//! `/mcp`, and the tokens that open it. Those open nothing else, and no other credential opens it.

use axum::{
    Extension, Json,
    extract::Request,
    http::{
        HeaderValue, StatusCode,
        header::{ORIGIN, WWW_AUTHENTICATE},
    },
    response::{IntoResponse, Response},
};
use serde_json::json;
use sidelight_gateway::{Borrower, new_token};
use sidelight_protocol::{AuditAction, JsonSize, McpToken, McpTokenList, MintedMcpToken, NewMcpToken, ThreadPatch};
use sidelight_store::{now, ordered_id};
use sidelight_threads::{Guest, LiveThread};

use super::{
    App, AppState,
    error::{ApiError, Result},
    extract::{Body, Path, read_json},
    forward::{find_home, pass_on},
    guard::{bearer_token, require_own_origin},
    tokens::admit_new,
};
use crate::{auth::Person, company::Pace, homes::Home};

pub(crate) const MCP_ROUTE: &str = "mcp";

/// The gateway as an MCP server, for a token from `/api/mcp-tokens`
#[utoipa::path(method(post, get, delete), path = "/mcp", responses((status = OK, description = "As MCP's Streamable HTTP has it")))]
pub(super) async fn serve(app: AppState, request: Request) -> Result<Response> {
    if request.headers().contains_key(ORIGIN) {
        require_own_origin(&app, request.headers(), request.extensions().get())?;
    }
    let refusal = || {
        let message = "Send Authorization: Bearer TOKEN, with a token from Settings, under MCP clients.";
        let error = ApiError::new(StatusCode::UNAUTHORIZED, "unauthorized", message);
        Ok(([(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))], error).into_response())
    };
    let secret = bearer_token(request.headers()).unwrap_or_default().trim();
    let (borrower, _visit) = match app.lender.agent_with(secret) {
        Some(agent) => (agent, None),
        None => {
            let Some((owner, token)) = app.store.mcp_token_with(secret).await? else { return refusal() };
            let visit = match find_home(&app, &owner, None, request.extensions()).await? {
                Home::There(line) => return pass_on(&app, line, request).await,
                Home::Here(visit) => visit,
            };
            app.paces.take(&owner, Pace::TokenRequest)?;
            let Some(client) = client_with(&app, &owner, token, secret).await? else { return refusal() };
            (client, Some(visit))
        }
    };
    let (head, body) = request.into_parts();
    let bytes = read_json(Request::from_parts(head.clone(), body), &app).await?;
    app.limits.check_readable(JsonSize::of(&bytes)).map_err(ApiError::over_limit)?;
    let request = Request::from_parts(head, bytes.into());
    Ok(sidelight_mcp::serve_http(app.gateway.clone(), borrower, app.limits.body_bytes, request).await)
}

async fn client_with(app: &App, owner: &str, mut token: McpToken, secret: &str) -> Result<Option<Borrower>> {
    if token.thread_id.is_none() {
        // Requests come side by side, and must agree on one new thread.
        let _making = app.making_standing_thread.lock().await;
        let Some((_, current)) = app.store.mcp_token_with(secret).await? else { return Ok(None) };
        token = current;
        if token.thread_id.is_none() {
            let thread_id = standing_thread(app, owner, &token.name).await?.id().to_owned();
            app.store.set_mcp_token_thread(&token.id, &thread_id).await?;
            token.thread_id = Some(thread_id);
        }
    }
    let thread = app.threads.open(owner, token.thread_id.as_deref().unwrap_or_default()).await?;
    Ok(Some(app.lender.client(&token.id, Guest::client(thread, token.id.clone(), token.name))))
}

async fn standing_thread(app: &App, owner: &str, name: &str) -> Result<std::sync::Arc<LiveThread>> {
    let thread = app.threads.create(owner, None).await?;
    thread.update(ThreadPatch { title: Some(format!("{name} (MCP client)")), ..ThreadPatch::default() }).await?;
    Ok(thread)
}

/// List the tokens of outside MCP clients
#[utoipa::path(get, path = "/api/mcp-tokens", operation_id = "listMcpTokens", responses((status = OK, body = McpTokenList)))]
pub(super) async fn list_tokens(app: AppState, Extension(person): Extension<Person>) -> Result<Json<McpTokenList>> {
    Ok(Json(McpTokenList { url: app.site.home_url() + MCP_ROUTE, tokens: app.store.mcp_tokens(&person.id).await? }))
}

/// Make a token that works only at /mcp, with its standing thread
#[utoipa::path(post, path = "/api/mcp-tokens", operation_id = "mintMcpToken", request_body = NewMcpToken,
    responses((status = OK, body = MintedMcpToken)))]
pub(super) async fn mint(
    app: AppState,
    Extension(person): Extension<Person>,
    Body(new): Body<NewMcpToken>,
) -> Result<Json<MintedMcpToken>> {
    let name = admit_new(&new.name, app.store.mcp_tokens(&person.id).await?.len())?;
    let thread_id = Some(standing_thread(&app, &person.id, &name).await?.id().to_owned());
    let (info, token) = (McpToken { id: ordered_id("mcp"), name, created_at: now(), thread_id }, new_token());
    app.store
        .audit(&person.did(AuditAction::TokenMinted, &info.name).with(json!({"id": info.id, "kind": "mcp"})))
        .await?;
    app.store.put_mcp_token(&person.id, &info, &token).await?;
    Ok(Json(MintedMcpToken { info, token }))
}

/// Revoke a token, and stop its open calls; its thread stays
#[utoipa::path(delete, path = "/api/mcp-tokens/{id}", operation_id = "revokeMcpToken",
    responses((status = NO_CONTENT, description = "Revoked")))]
pub(super) async fn revoke(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<StatusCode> {
    let name = app.store.delete_mcp_token(&person.id, &id).await?.ok_or(ApiError::not_found("token"))?;
    app.lender.forget_client(&person.id, &id).await;
    app.store.audit(&person.did(AuditAction::TokenRevoked, &name).with(json!({"id": id, "kind": "mcp"}))).await?;
    Ok(StatusCode::NO_CONTENT)
}
