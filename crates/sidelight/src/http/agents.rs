//! Listing agents, and the set-up page's routes.

use axum::{Json, http::StatusCode};
use sidelight_protocol::{AgentInfo, AgentList, AgentOrigin, ModelList, NewAgent, Problem};

use super::{
    AppState,
    error::{ApiError, Result},
    extract::{Body, Path},
};

/// Never 401, which a client takes to mean that it is signed out.
fn failed_trial(problem: Problem) -> ApiError {
    ApiError { status: StatusCode::BAD_REQUEST, problem }
}

/// List the agents
#[utoipa::path(get, path = "/api/agents", operation_id = "listAgents", responses((status = OK, body = AgentList)))]
pub(super) async fn list(app: AppState) -> Json<AgentList> {
    Json(app.agents.registry.list())
}

/// List a model API's models
#[utoipa::path(post, path = "/api/agents/models", operation_id = "listModels", request_body = NewAgent,
    responses((status = OK, body = ModelList)))]
pub(super) async fn models(Body(new): Body<NewAgent>) -> Result<Json<ModelList>> {
    Ok(Json(ModelList { models: sidelight_agents::list_models(&new).await.map_err(failed_trial)? }))
}

/// Test a model API with one small request, and add it as an agent
#[utoipa::path(post, path = "/api/agents", operation_id = "addAgent", request_body = NewAgent,
    responses((status = OK, body = AgentInfo)))]
pub(super) async fn add(app: AppState, Body(new): Body<NewAgent>) -> Result<Json<AgentInfo>> {
    let settings = sidelight_agents::try_agent(&new).await.map_err(failed_trial)?;
    let agent = app.agents.add(new.kind, settings).await.map_err(ApiError::internal)?;
    app.refresh.send_replace(());
    Ok(Json(agent))
}

/// Remove an agent that was added through the API
#[utoipa::path(delete, path = "/api/agents/{id}", operation_id = "removeAgent",
    responses((status = NO_CONTENT, description = "Removed, with its key")))]
pub(super) async fn remove(app: AppState, Path(id): Path<String>) -> Result<StatusCode> {
    let agent = app.agents.registry.list().agents.into_iter().find(|agent| agent.id == id);
    if agent.ok_or(ApiError::not_found("agent"))?.origin != AgentOrigin::Added {
        return Err(ApiError::invalid(
            "This agent comes from the configuration file or the environment. Remove it there.",
        ));
    }
    app.agents.remove(&id).await?;
    app.refresh.send_replace(());
    Ok(StatusCode::NO_CONTENT)
}
