//! Listing and switching tools, running one by hand, the record of calls, and remembered approvals.

use axum::{Extension, Json, http::StatusCode};
use serde::Deserialize;
use serde_json::json;
use sidelight_protocol::{AllowanceList, AuditAction, CallList, MessageAccepted, NewCall, Switches, ToolList};
use sidelight_threads::Scope;
use utoipa::IntoParams;

use super::{
    AppState,
    error::{ApiError, Result},
    extract::{Body, Path, Query},
    guard::Access,
    threads::accepted,
};
use crate::auth::Person;

const MOST_SWITCHES: usize = 2000;
const LONGEST_SWITCH_NAME: usize = 1000;

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub(super) struct CallFilter {
    /// Only the record of this call.
    call_id: Option<String>,
}

/// List the tools that the policy does not deny
#[utoipa::path(get, path = "/api/tools", operation_id = "listTools", responses((status = OK, body = ToolList)))]
pub(super) async fn list(app: AppState, Extension(person): Extension<Person>) -> Json<ToolList> {
    Json(ToolList { tools: app.gateway.list(&Scope::outside_thread(&person.id)).await })
}

/// List a thread's tools, with those that its open apps offer
#[utoipa::path(get, path = "/api/threads/{id}/tools", operation_id = "listThreadTools", responses((status = OK, body = ToolList)))]
pub(super) async fn list_in_thread(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<Json<ToolList>> {
    let thread = app.threads.open(&person.id, &id).await?;
    Ok(Json(ToolList { tools: app.gateway.list(&thread.scope()).await }))
}

/// Read what is switched on or off in a thread
#[utoipa::path(get, path = "/api/threads/{id}/switches", operation_id = "readSwitches", responses((status = OK, body = Switches)))]
pub(super) async fn switches(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<Json<Switches>> {
    Ok(Json(app.store.switches(app.threads.open(&person.id, &id).await?.id()).await?))
}

/// Switch sources, tools or apps' calls on or off in a thread
#[utoipa::path(patch, path = "/api/threads/{id}/switches", operation_id = "changeSwitches", request_body = Switches,
    responses((status = OK, body = Switches)))]
pub(super) async fn change_switches(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
    Body(changes): Body<Switches>,
) -> Result<Json<Switches>> {
    let thread = app.threads.open(&person.id, &id).await?;
    // What is switched back on may run unasked.
    if !changes.app_calls.is_empty()
        || changes.sources.values().chain(changes.tools.values()).any(|on| *on != Some(false))
    {
        Access::Approve.require(&person)?;
    }
    let names = || changes.sources.keys().chain(changes.tools.keys()).chain(changes.app_calls.keys());
    if names().count() > MOST_SWITCHES || names().any(|name| name.len() > LONGEST_SWITCH_NAME) {
        return Err(ApiError::over_limit(format!(
            "A request can change at most {MOST_SWITCHES} switches, with names of at most {LONGEST_SWITCH_NAME} bytes."
        )));
    }
    thread.change_switches(&changes).await?;
    if !changes.app_calls.is_empty() {
        let entry = person.did(AuditAction::Allowed, "apps' calls").with(json!({"sources": changes.app_calls}));
        app.store.audit(&entry.in_thread(&id)).await?;
    }
    Ok(Json(app.store.switches(thread.id()).await?))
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
    accepted(&app, &person, &id, message_id).await
}

/// Read who called what with which arguments, and who allowed it
#[utoipa::path(get, path = "/api/threads/{id}/calls", operation_id = "listCalls", params(CallFilter),
    responses((status = OK, body = CallList)))]
pub(super) async fn calls(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
    Query(filter): Query<CallFilter>,
) -> Result<Json<CallList>> {
    let thread = app.threads.open(&person.id, &id).await?;
    Ok(Json(CallList { calls: app.store.calls(thread.id(), filter.call_id.as_deref()).await? }))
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
