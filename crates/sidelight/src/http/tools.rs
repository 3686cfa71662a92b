//! Running a tool by hand, the record of calls, and remembered approvals.

use axum::{Extension, Json, http::StatusCode};
use sidelight_protocol::{AllowanceList, CallList, MessageAccepted, NewCall, ToolList};
use sidelight_threads::Scope;

use super::{
    AppState,
    error::{ApiError, Result},
    extract::{Body, Path},
    guard::Person,
};

/// List the tools that the policy does not deny
#[utoipa::path(get, path = "/api/tools", operation_id = "listTools", responses((status = OK, body = ToolList)))]
pub(super) async fn list(app: AppState, Extension(person): Extension<Person>) -> Json<ToolList> {
    Json(ToolList { tools: app.gateway.list(&Scope::outside_thread(&person.id)).await })
}

/// Run a tool with no model, as a turn of its own
#[utoipa::path(post, path = "/api/threads/{id}/calls", operation_id = "runTool", request_body = NewCall,
    responses((status = ACCEPTED, body = MessageAccepted)))]
pub(super) async fn run(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
    Body(call): Body<NewCall>,
) -> Result<(StatusCode, Json<MessageAccepted>)> {
    let thread = app.threads.open(&person.id, &id).await?;
    // Checked again when it runs. This check lets a form show the mistake while it can still be mended.
    let checked = app.gateway.check(&thread.scope(), &call.name, &call.arguments).await;
    checked.map_err(|why| ApiError::new(StatusCode::BAD_REQUEST, "invalid_arguments", why))?;
    let message_id = thread.run_tool(&call.name, call.arguments, call.client_id).await?;
    Ok((StatusCode::ACCEPTED, Json(MessageAccepted { message_id })))
}

/// Read who called what with which arguments, and who allowed it
#[utoipa::path(get, path = "/api/threads/{id}/calls", operation_id = "listCalls", responses((status = OK, body = CallList)))]
pub(super) async fn calls(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<Json<CallList>> {
    Ok(Json(CallList { calls: app.threads.open(&person.id, &id).await?.calls().await? }))
}

/// List the tools that are always allowed
#[utoipa::path(get, path = "/api/allowances", operation_id = "listAllowances", responses((status = OK, body = AllowanceList)))]
pub(super) async fn allowances(app: AppState, Extension(person): Extension<Person>) -> Result<Json<AllowanceList>> {
    Ok(Json(AllowanceList { allowances: app.store.allowances(&person.id).await? }))
}

/// Make a tool ask again
#[utoipa::path(delete, path = "/api/allowances/{tool}", operation_id = "revokeAllowance",
    responses((status = NO_CONTENT, description = "Revoked")))]
pub(super) async fn revoke(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(tool): Path<String>,
) -> Result<StatusCode> {
    let was_there = app.store.delete_allowance(&person.id, &tool).await?;
    was_there.then_some(StatusCode::NO_CONTENT).ok_or(ApiError::not_found("remembered approval"))
}
