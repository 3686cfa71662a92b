//! Other versions of a thread: retries, forks, exports and imports.

use axum::{
    Extension, Json,
    extract::Request,
    http::{
        StatusCode,
        header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    },
    response::IntoResponse,
};
use serde::Deserialize;
use serde_json::Value;
use sidelight_protocol::{JsonSize, MessageAccepted, MessagePage, NewFork, NewRetry, Thread};
use sidelight_threads::{PAGE_MESSAGES, Portable, clip};
use tokio::sync::Semaphore;
use utoipa::{IntoParams, ToSchema};

use super::{
    AppState,
    error::{ApiError, Result},
    extract::{Body, Path, Query, read_body},
    threads::{accepted, page_size},
};
use crate::{auth::Person, files::text_of};

/// A message has some 35 values, so the usual limits let in over 100,000.
const IMPORT_VALUES_FACTOR: usize = 4;
/// Each holds its file several times over.
static IMPORTS: Semaphore = Semaphore::const_new(2);

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Onward {
    /// The id of the first message. If it has been replaced, the page is of that earlier version.
    from: String,
    /// 50 unless given; at most 1000.
    limit: Option<usize>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Export {
    /// `md` unless given.
    #[param(inline)]
    format: Option<Format>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Md,
    Json,
}

/// Read messages forward from one
#[utoipa::path(get, path = "/api/threads/{id}/messages", operation_id = "readMessages", params(Onward), responses((status = OK, body = MessagePage)))]
pub(super) async fn messages(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
    Query(page): Query<Onward>,
) -> Result<Json<MessagePage>> {
    let thread = app.threads.open(&person.id, &id).await?;
    Ok(Json(thread.messages_from(&page.from, page_size(page.limit, PAGE_MESSAGES)).await?))
}

/// Have an answer written again; it and all later messages become an earlier version
#[utoipa::path(post, path = "/api/threads/{id}/messages/{messageId}/retry", operation_id = "retry", request_body = NewRetry,
    params(("id" = String, Path), ("messageId" = String, Path)), responses((status = ACCEPTED, body = MessageAccepted)))]
pub(super) async fn retry(
    app: AppState,
    Extension(person): Extension<Person>,
    ids: Path<(String, String)>,
    Body(retry): Body<NewRetry>,
) -> Result<(StatusCode, Json<MessageAccepted>)> {
    let Path((id, message_id)) = ids;
    let new_id = app.threads.open(&person.id, &id).await?.retry(&message_id, retry).await?;
    accepted(&app, &person, &id, new_id).await
}

/// Make a new thread from this one, up to a message
#[utoipa::path(post, path = "/api/threads/{id}/fork", operation_id = "forkThread", request_body = NewFork, responses((status = OK, body = Thread)))]
pub(super) async fn fork(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
    Body(new): Body<NewFork>,
) -> Result<Json<Thread>> {
    // The answer has the messages, which a token that only sends may not read.
    super::guard::Access::Read.require(&person)?;
    let fork = app.threads.fork(&app.threads.open(&person.id, &id).await?, &new.message_id).await?;
    Ok(Json(fork.snapshot(None, PAGE_MESSAGES).await?))
}

/// Download a thread as Markdown, or as JSON with its views and files
#[utoipa::path(get, path = "/api/threads/{id}/export", operation_id = "exportThread", params(Export), responses((status = OK, body = String)))]
pub(super) async fn export(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
    Query(export): Query<Export>,
) -> Result<impl IntoResponse> {
    let thread = app.threads.open(&person.id, &id).await?;
    let ((title, text), kind, ending) = match export.format {
        None | Some(Format::Md) => (thread.as_markdown().await?, "text/markdown; charset=utf-8", "md"),
        Some(Format::Json) => {
            let file = thread.export().await?;
            (
                (file.title.clone(), serde_json::to_string(&file).map_err(ApiError::internal)?),
                "application/json",
                "json",
            )
        }
    };
    let words: Vec<&str> =
        clip(&title, 60).split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = if words.is_empty() { "thread".into() } else { words.join("-") };
    let name: String = url::form_urlencoded::byte_serialize(name.as_bytes()).collect();
    let disposition = format!("attachment; filename*=UTF-8''{name}.{ending}");
    Ok(([(CONTENT_TYPE, kind.to_owned()), (CONTENT_DISPOSITION, disposition)], text))
}

/// Make a thread from a JSON export
#[utoipa::path(post, path = "/api/threads/import", operation_id = "importThread", request_body = Object, responses((status = OK, body = Thread)))]
pub(super) async fn import(
    app: AppState,
    Extension(person): Extension<Person>,
    request: Request,
) -> Result<Json<Thread>> {
    let bytes = read_body(request, &app, "An import", (app.limits.import_bytes, "import_bytes")).await?;
    let most_values = app.limits.json_values.saturating_mul(IMPORT_VALUES_FACTOR);
    let _place = IMPORTS.acquire().await;
    let read = move || {
        let refusal = |why: String| format!("Nothing was imported: the file {}.", clip(&why, 400));
        let text = text_of(&bytes).map_err(|why| ApiError::invalid(refusal(why)))?;
        if JsonSize::of(&*text).values > most_values {
            let why = format!("has more than {most_values} values ({IMPORT_VALUES_FACTOR} times limits.json_values)");
            return Err(ApiError::over_limit(refusal(why)));
        }
        read_export(&text).map_err(|why| ApiError::invalid(refusal(why)))
    };
    let file = tokio::task::spawn_blocking(read).await.map_err(ApiError::internal)??;
    Ok(Json(app.threads.import(&person.id, file).await?.snapshot(None, PAGE_MESSAGES).await?))
}

fn read_export(text: &str) -> std::result::Result<Portable, String> {
    #[derive(Deserialize)]
    struct Heading {
        format: String,
        version: Option<Value>,
    }
    let not_ours = || "is not one that Sidelight's \"Export as JSON\" wrote".to_owned();
    let heading: Heading = serde_json::from_str(text).map_err(|error| match error.is_data() {
        true => not_ours(),
        false => format!("is not JSON, or is cut short ({error})"),
    })?;
    if heading.format != Portable::FORMAT {
        return Err(not_ours());
    }
    if heading.version.and_then(|version| version.as_u64()).is_some_and(|version| version > Portable::VERSION.into()) {
        return Err("was written by a newer Sidelight".into());
    }
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text))
        .map_err(|error| format!("has a fault at {error}"))
}
