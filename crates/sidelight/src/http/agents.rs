//! Listing agents, and the set-up page's routes.

use axum::{Extension, Json, http::StatusCode};
use serde::Deserialize;
use serde_json::json;
use sidelight_protocol::{AgentInfo, AgentList, AgentOrigin, AuditAction, FolderList, ModelList, NewAgent, Problem};
use sidelight_store::Audited;
use sidelight_threads::admit_folder;
use utoipa::IntoParams;

use super::{
    AppState,
    error::{ApiError, Result},
    extract::{Body, Path, Query},
};
use crate::{auth::Person, homes::Notice};

const MOST_FOLDERS: usize = 2000;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct FolderQuery {
    /// A folder that the agent may work in.
    inside: String,
}

/// Never 401, which a client takes to mean that it is signed out.
fn failed_trial(problem: Problem) -> ApiError {
    ApiError::new(StatusCode::BAD_REQUEST, &problem.code, problem.message)
}

/// List the agents
#[utoipa::path(get, path = "/api/agents", operation_id = "listAgents", responses((status = OK, body = AgentList)))]
pub(super) async fn list(app: AppState, Extension(person): Extension<Person>) -> Json<AgentList> {
    let mut list = app.agents.registry.list();
    list.agents.retain(|agent| app.threads.folders(&person.id, &agent.id).is_ok());
    Json(AgentList { default_agent: app.threads.default_agent(&person.id), ..list })
}

/// List the folders inside one that an agent may work in; at most 2000
#[utoipa::path(get, path = "/api/agents/{id}/folders", operation_id = "listFolders", params(FolderQuery),
    responses((status = OK, body = FolderList)))]
pub(super) async fn folders(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
    Query(query): Query<FolderQuery>,
) -> Result<Json<FolderList>> {
    let inside = admit_folder(&app.threads.folders(&person.id, &id)?, &query.inside)?;
    let unreadable = |error| ApiError::invalid(format!("That folder cannot be read: {error}."));
    let (mut entries, mut folders) = (tokio::fs::read_dir(inside).await.map_err(unreadable)?, Vec::new());
    while let Some(entry) = entries.next_entry().await.map_err(unreadable)? {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !is_hidden && entry.file_type().await.is_ok_and(|kind| kind.is_dir()) {
            folders.extend(entry.path().to_str().map(str::to_owned));
        }
    }
    folders.sort_by_cached_key(|folder| folder.to_lowercase());
    folders.truncate(MOST_FOLDERS);
    Ok(Json(FolderList { folders }))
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
pub(super) async fn add(
    app: AppState,
    Extension(admin): Extension<Person>,
    Body(new): Body<NewAgent>,
) -> Result<Json<AgentInfo>> {
    let settings = sidelight_agents::try_agent(&new).await.map_err(failed_trial)?;
    let agent = app.agents.add(new.kind, settings).await.map_err(ApiError::internal)?;
    let details = json!({"kind": agent.kind, "model": agent.model});
    tell_of(&app, admin.did(AuditAction::AgentAdded, &agent.id).with(details)).await?;
    Ok(Json(agent))
}

/// Remove an agent that was added through the API
#[utoipa::path(delete, path = "/api/agents/{id}", operation_id = "removeAgent",
    responses((status = NO_CONTENT, description = "Removed, with its key")))]
pub(super) async fn remove(
    app: AppState,
    Extension(admin): Extension<Person>,
    Path(id): Path<String>,
) -> Result<StatusCode> {
    let agent = app.agents.registry.list().agents.into_iter().find(|agent| agent.id == id);
    if agent.ok_or(ApiError::not_found("agent"))?.origin != AgentOrigin::Added {
        return Err(ApiError::invalid(
            "This agent comes from the configuration file or the environment. Remove it there.",
        ));
    }
    app.agents.remove(&id).await?;
    tell_of(&app, admin.did(AuditAction::AgentRemoved, &id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn tell_of(app: &AppState, change: Audited) -> Result<()> {
    app.refresh.send_replace(());
    app.store.audit(&change).await?;
    Ok(app.announce(Notice::AgentsChanged).await?)
}
