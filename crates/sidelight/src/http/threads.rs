//! Threads, their messages and their asks.

use axum::{Extension, Json, http::StatusCode};
use serde::Deserialize;
use serde_json::Value;
use sidelight_protocol::{
    ApprovalAnswer, AskSettled, AuditAction, MessageAccepted, NewMessage, NewThread, Thread, ThreadList, ThreadPatch,
    Timestamp,
};
use sidelight_store::{Shelf, ThreadCursor, ThreadFilter};
use sidelight_threads::PAGE_MESSAGES;
use utoipa::{IntoParams, ToSchema};

use super::{
    App, AppState,
    error::{ApiError, Result},
    extract::{Body, Path, Query},
};
use crate::auth::Person;

const PAGE_THREADS: usize = 50;
const LARGEST_PAGE: usize = 1000;
const LONGEST_SEARCH: usize = 1000;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(rename_all = "camelCase")]
pub(super) struct ListQuery {
    /// Text that the title or a message contains.
    q: Option<String>,
    /// Only the threads of this mini app.
    app_id: Option<String>,
    /// Only those threads. Without it, archived ones are listed only for `q`.
    #[param(inline)]
    shelf: Option<NamedShelf>,
    /// The `nextCursor` of the page before.
    cursor: Option<String>,
    /// 50 unless given; at most 1000.
    limit: Option<usize>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum NamedShelf {
    Pinned,
    Archived,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct PageQuery {
    /// A message's id: only messages before it.
    before: Option<String>,
    /// 50 unless given; at most 1000.
    limit: Option<usize>,
}

/// A larger page is cut, which loses nothing: the answer says that there is more.
pub(super) fn page_size(limit: Option<usize>, default: usize) -> usize {
    limit.unwrap_or(default).clamp(1, LARGEST_PAGE)
}

fn given(parameter: &Option<String>) -> Option<&str> {
    parameter.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

pub(super) fn search_text(parameter: &Option<String>) -> Result<&str> {
    let text = Some(given(parameter).unwrap_or_default()).filter(|text| text.chars().count() <= LONGEST_SEARCH);
    text.ok_or_else(|| ApiError::over_limit(format!("A search can have at most {LONGEST_SEARCH} characters.")))
}

/// The time and the id of the last entry of the page before.
pub(super) fn read_cursor(cursor: &Option<String>) -> Result<Option<(Timestamp, String)>> {
    let parse = |cursor: &str| cursor.split_once('.').and_then(|(time, id)| Some((time.parse().ok()?, id.to_owned())));
    given(cursor).map(|cursor| parse(cursor).ok_or(ApiError::invalid("cursor must be a nextCursor."))).transpose()
}

/// List or search threads
#[utoipa::path(get, path = "/api/threads", operation_id = "listThreads", params(ListQuery), responses((status = OK, body = ThreadList)))]
pub(super) async fn list(
    app: AppState,
    Extension(person): Extension<Person>,
    Query(query): Query<ListQuery>,
) -> Result<Json<ThreadList>> {
    let after = read_cursor(&query.cursor)?.map(|(updated_at, id)| ThreadCursor { updated_at, id });
    let shelf = match query.shelf {
        Some(NamedShelf::Pinned) => Shelf::Pinned,
        Some(NamedShelf::Archived) => Shelf::Archived,
        None => Shelf::Usual,
    };
    let (text, app_id) = (search_text(&query.q)?, given(&query.app_id).unwrap_or_default());
    let (filter, limit) =
        (ThreadFilter { text, app_id, shelf, after: after.as_ref() }, page_size(query.limit, PAGE_THREADS));
    let mut threads = app.store.list_threads(&person.id, &filter, limit + 1).await?;
    let has_more = threads.len() > limit;
    threads.truncate(limit);
    let next_cursor = threads.last().filter(|_| has_more).map(|last| format!("{}.{}", last.updated_at, last.id));
    Ok(Json(ThreadList { threads, next_cursor }))
}

/// Make a thread
#[utoipa::path(post, path = "/api/threads", operation_id = "createThread", request_body = NewThread, responses((status = OK, body = Thread)))]
pub(super) async fn create(
    app: AppState,
    Extension(person): Extension<Person>,
    Body(new): Body<NewThread>,
) -> Result<Json<Thread>> {
    if new.app_id.as_ref().is_some_and(|id| app.mini_apps.get(&person.id, id).is_none()) {
        return Err(ApiError::not_found("app"));
    }
    let thread = app.threads.create_with(&person.id, new).await?;
    Ok(Json(thread.snapshot(None, PAGE_MESSAGES).await?))
}

/// Read a thread, with one page of its messages
#[utoipa::path(get, path = "/api/threads/{id}", operation_id = "readThread", params(PageQuery), responses((status = OK, body = Thread)))]
pub(super) async fn read(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
    Query(page): Query<PageQuery>,
) -> Result<Json<Thread>> {
    let thread = app.threads.open(&person.id, &id).await?;
    Ok(Json(thread.snapshot(given(&page.before), page_size(page.limit, PAGE_MESSAGES)).await?))
}

/// Rename, pin or archive a thread, or give it another agent or folder
#[utoipa::path(patch, path = "/api/threads/{id}", operation_id = "changeThread", request_body = ThreadPatch,
    responses((status = NO_CONTENT, description = "Stored")))]
pub(super) async fn change(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
    Body(patch): Body<ThreadPatch>,
) -> Result<StatusCode> {
    app.threads.open(&person.id, &id).await?.update(patch).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Delete a thread and all that it holds
#[utoipa::path(delete, path = "/api/threads/{id}", operation_id = "deleteThread", responses((status = NO_CONTENT, description = "Deleted")))]
pub(super) async fn delete(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<StatusCode> {
    app.threads.open(&person.id, &id).await?.delete().await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Send a message, or edit one; during a turn it is queued
#[utoipa::path(post, path = "/api/threads/{id}/messages", operation_id = "sendMessage", request_body = NewMessage,
    responses((status = ACCEPTED, body = MessageAccepted)))]
pub(super) async fn send(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
    Body(message): Body<NewMessage>,
) -> Result<(StatusCode, Json<MessageAccepted>)> {
    let thread = app.threads.open(&person.id, &id).await?;
    let message_id = thread.send_message(message).await?;
    accepted(&app, &person, &id, message_id).await
}

/// After a leak, the audit log must show which turns a token began.
pub(super) async fn accepted(
    app: &App,
    person: &Person,
    thread_id: &str,
    message_id: String,
) -> Result<(StatusCode, Json<MessageAccepted>)> {
    if person.is_token() {
        app.store.audit(&person.did(AuditAction::Sent, &message_id).in_thread(thread_id)).await?;
    }
    Ok((StatusCode::ACCEPTED, Json(MessageAccepted { message_id })))
}

/// Take a message out of the queue
#[utoipa::path(delete, path = "/api/threads/{id}/queue/{messageId}", operation_id = "withdrawMessage",
    params(("id" = String, Path), ("messageId" = String, Path)), responses((status = NO_CONTENT, description = "Withdrawn")))]
pub(super) async fn withdraw(
    app: AppState,
    Extension(person): Extension<Person>,
    ids: Path<(String, String)>,
) -> Result<StatusCode> {
    let Path((id, message_id)) = ids;
    app.threads.open(&person.id, &id).await?.withdraw(&message_id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Stop the running turn; a queued message then starts its own
#[utoipa::path(post, path = "/api/threads/{id}/interrupt", operation_id = "interrupt",
    responses((status = NO_CONTENT, description = "The turn has ended, or there was none")))]
pub(super) async fn interrupt(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<StatusCode> {
    app.threads.open(&person.id, &id).await?.interrupt().await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Answer an ask; a late answer gets 409
///
/// By the ask's kind, the body is an `ApprovalAnswer`, a `PermissionAnswer`, a `DialogAnswer` or an `ActionAnswer`.
#[utoipa::path(post, path = "/api/asks/{id}/answer", operation_id = "answerAsk", request_body = ApprovalAnswer,
    responses((status = OK, body = AskSettled)))]
pub(super) async fn answer(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
    Body(answer): Body<Value>,
) -> Result<Json<AskSettled>> {
    Ok(Json(AskSettled { outcome: app.threads.answer(&person.id, &id, answer, &person.surface()).await? }))
}

/// Read a large argument or result by its handle
#[utoipa::path(get, path = "/api/threads/{id}/blobs/{hash}", operation_id = "readBlob", responses((status = OK, body = String)))]
pub(super) async fn blob(
    app: AppState,
    Extension(person): Extension<Person>,
    Path((id, hash)): Path<(String, String)>,
) -> Result<String> {
    app.store.blob(&person.id, &id, &hash).await?.ok_or(ApiError::not_found("body in this thread"))
}
