//! Attachments: uploading one, and reading it back.

use axum::{
    Extension, Json,
    extract::Request,
    http::{StatusCode, header},
    response::IntoResponse,
};
use serde::Deserialize;
use sidelight_protocol::Attachment;
use sidelight_store::{hash, ordered_id};
use sidelight_threads::clip;
use utoipa::IntoParams;

use super::{
    AppState,
    error::{ApiError, Result},
    extract::{Path, Query, read_body},
};
use crate::{auth::Person, files};

/// Counted in messages with all the files that they can have.
const UNSENT_MESSAGES: usize = 4;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Naming {
    /// The file's name.
    #[serde(default)]
    name: String,
}

/// Upload a picture, a PDF or a text file, to send within seven days
#[utoipa::path(post, path = "/api/uploads", operation_id = "upload", params(Naming),
    request_body(content = String, content_type = "application/octet-stream"), responses((status = OK, body = Attachment)))]
pub(super) async fn upload(
    app: AppState,
    Extension(person): Extension<Person>,
    Query(naming): Query<Naming>,
    request: Request,
) -> Result<Json<Attachment>> {
    let bytes = read_body(request, &app, "A file", (app.limits.attachment_bytes, "attachment_bytes")).await?;
    let name = naming.name.rsplit(['/', '\\']).next().unwrap_or_default().replace(char::is_control, " ");
    let name = Some(clip(name.trim(), 200)).filter(|name| !name.is_empty()).unwrap_or("file").to_owned();
    let unfit = |why| ApiError::new(StatusCode::BAD_REQUEST, "unreadable_file", format!("{name} {why}."));
    let files::Reading { format, mime_type, text, pages } = files::read(&bytes, &app.limits).await.map_err(unfit)?;
    let (id, mime_type, text_hash) = (ordered_id("file"), mime_type.to_owned(), text.as_ref().map(hash));
    let file = Attachment { id, name, format, mime_type, bytes: bytes.len(), hash: hash(&bytes), text_hash, pages };
    // Those of drafts that were abandoned make room. A person could not find them to remove them.
    let unsent = app.store.uploads(&person.id).await?;
    for old in unsent.iter().rev().skip(app.limits.attachments_per_message * UNSENT_MESSAGES - 1) {
        app.store.delete_upload(&person.id, &old.id).await?;
    }
    app.store.put_upload(&person.id, &file, &bytes, text.as_deref()).await?;
    Ok(Json(file))
}

/// Read a file that has not been sent yet
#[utoipa::path(get, path = "/api/uploads/{id}", operation_id = "readUpload", responses((status = OK, description = "Its bytes")))]
pub(super) async fn read_upload(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<impl IntoResponse> {
    Ok(served(app.store.upload_content(&person.id, &id).await?.ok_or(ApiError::not_found("upload"))?))
}

/// Remove a file that has not been sent
#[utoipa::path(delete, path = "/api/uploads/{id}", operation_id = "removeUpload", responses((status = NO_CONTENT, description = "Removed")))]
pub(super) async fn remove_upload(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<StatusCode> {
    app.store
        .delete_upload(&person.id, &id)
        .await?
        .then_some(StatusCode::NO_CONTENT)
        .ok_or(ApiError::not_found("upload"))
}

/// Read a file of one of the thread's messages
#[utoipa::path(get, path = "/api/threads/{id}/files/{hash}", operation_id = "readFile", responses((status = OK, description = "Its bytes")))]
pub(super) async fn read(
    app: AppState,
    Extension(person): Extension<Person>,
    Path((id, hash)): Path<(String, String)>,
) -> Result<impl IntoResponse> {
    Ok(served(app.store.blob_bytes(&person.id, &id, &hash).await?.ok_or(ApiError::not_found("file in this thread"))?))
}

/// The type comes from the bytes, since an imported message can claim any.
fn served(bytes: Vec<u8>) -> impl IntoResponse {
    let (kind, disposition) =
        files::image_type(&bytes).map_or(("application/octet-stream", "attachment"), |it| (it, "inline"));
    ([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, disposition)], bytes)
}
