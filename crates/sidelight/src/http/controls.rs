//! What a thread's agent offers beside its turns: commands, options and buttons.

use std::collections::HashSet;

use axum::{Extension, Json, http::StatusCode};
use serde::Deserialize;
use serde_json::json;
use sidelight_protocol::{
    AgentControls, AuditAction, Command, CommandList, CommandSource, OptionChange, PromptInfo, TokenScope,
};
use sidelight_threads::{Scope, ThreadError};
use utoipa::IntoParams;

use super::{
    AppState,
    error::Result,
    extract::{Body, Path, Query},
};
use crate::auth::Person;

/// Name, description and argument hint. Clients carry them out.
const BUILT_IN: [(&str, &str, &str); 6] = [
    ("new", "Start a new thread", ""),
    ("rename", "Rename this thread", "[title]"),
    ("stop", "Stop the running turn", ""),
    ("tools", "Switch tools on or off in this thread", ""),
    ("run", "Run a tool by hand", ""),
    ("settings", "Open the settings", ""),
];

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct ControlsQuery {
    /// Start the agent, if that is the only way to learn them.
    #[serde(default)]
    start: bool,
}

fn may_start_agents(person: &Person) -> bool {
    person.has_scope(TokenScope::Send)
}

/// Of two with one name, the earlier wins.
fn merged(agents: std::result::Result<Vec<Command>, ThreadError>, prompts: Vec<PromptInfo>) -> CommandList {
    let with_source = |source, mut command: Command| {
        command.source = source;
        command
    };
    let built_in =
        BUILT_IN.map(|(name, what, hint)| with_source(CommandSource::BuiltIn, Command::new(name, what, hint)));
    let prompts = prompts.into_iter().map(|prompt| {
        let name = format!("{}:{}", prompt.source, prompt.name).split_whitespace().collect::<Vec<_>>().join("-");
        let hint = prompt.arguments.iter().map(|argument| match argument.required {
            true => format!("<{}>", argument.name),
            false => format!("[{}]", argument.name),
        });
        let description = if prompt.description.is_empty() { &prompt.title } else { &prompt.description };
        let mut command = Command::new(&name, description, &hint.collect::<Vec<_>>().join(" "));
        command.prompt = Some(prompt);
        with_source(CommandSource::Prompt, command)
    });
    let (agents, problem) = agents.map_or_else(|error| (Vec::new(), Some(error.into())), |commands| (commands, None));
    let agents = agents.into_iter().map(|command| with_source(CommandSource::Agent, command));
    let mut names = HashSet::new();
    let all = built_in.into_iter().chain(agents).chain(prompts);
    CommandList {
        commands: all.filter(|it| !it.name.is_empty() && names.insert(it.name.to_lowercase())).collect(),
        problem,
    }
}

/// List the commands that need no thread
#[utoipa::path(get, path = "/api/commands", operation_id = "listCommands", responses((status = OK, body = CommandList)))]
pub(super) async fn commands(app: AppState, Extension(person): Extension<Person>) -> Json<CommandList> {
    Json(merged(Ok(Vec::new()), app.gateway.prompts(&Scope::outside_thread(&person.id)).await))
}

/// List a thread's commands, which may start its agent
#[utoipa::path(get, path = "/api/threads/{id}/commands", operation_id = "listThreadCommands",
    responses((status = OK, body = CommandList)))]
pub(super) async fn thread_commands(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<Json<CommandList>> {
    let thread = app.threads.open(&person.id, &id).await?;
    let scope = thread.scope();
    let agents = async { if may_start_agents(&person) { thread.agent_commands().await } else { Ok(Vec::new()) } };
    let (agents, prompts) = tokio::join!(agents, app.gateway.prompts(&scope));
    Ok(Json(merged(agents, prompts)))
}

/// Read the options of a thread's agent, and how full its context is
#[utoipa::path(get, path = "/api/threads/{id}/agent", operation_id = "readControls", params(ControlsQuery),
    responses((status = OK, body = AgentControls)))]
pub(super) async fn read(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
    Query(query): Query<ControlsQuery>,
) -> Result<Json<AgentControls>> {
    Ok(Json(app.threads.open(&person.id, &id).await?.agent_controls(query.start && may_start_agents(&person)).await?))
}

/// Set one option of a thread's agent, such as its mode
#[utoipa::path(patch, path = "/api/threads/{id}/agent", operation_id = "setOption", request_body = OptionChange,
    responses((status = OK, body = AgentControls)))]
pub(super) async fn set_option(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
    Body(change): Body<OptionChange>,
) -> Result<Json<AgentControls>> {
    let thread = app.threads.open(&person.id, &id).await?;
    let entry =
        person.did(AuditAction::Allowed, "agent option").with(json!({"option": change.id, "value": change.value}));
    thread.set_agent_option(change).await?;
    app.store.audit(&entry.in_thread(&id)).await?;
    Ok(Json(thread.agent_controls(false).await?))
}

/// Press a button; it carries its stored data, and a second press gets 409
#[utoipa::path(post, path = "/api/threads/{id}/messages/{messageId}/buttons/{buttonId}", operation_id = "pressButton",
    params(("id" = String, Path), ("messageId" = String, Path), ("buttonId" = String, Path)),
    responses((status = NO_CONTENT, description = "Handled, or sent as a message")))]
pub(super) async fn press(
    app: AppState,
    Extension(person): Extension<Person>,
    ids: Path<(String, String, String)>,
) -> Result<StatusCode> {
    let Path((id, message_id, button_id)) = ids;
    app.threads.open(&person.id, &id).await?.press(message_id, button_id).await?;
    Ok(StatusCode::NO_CONTENT)
}
