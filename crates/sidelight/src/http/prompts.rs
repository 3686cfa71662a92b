//! The prompts that sources offer.

use axum::{Extension, Json, http::StatusCode};
use sidelight_protocol::{PromptList, PromptRequest, PromptText};
use sidelight_threads::{Scope, clip};

use super::{
    AppState,
    error::{ApiError, Result},
    extract::Body,
};
use crate::auth::Person;

/// List the prompts of every connected source
#[utoipa::path(get, path = "/api/prompts", operation_id = "listPrompts", responses((status = OK, body = PromptList)))]
pub(super) async fn list(app: AppState, Extension(person): Extension<Person>) -> Json<PromptList> {
    Json(PromptList { prompts: app.gateway.prompts(&Scope::outside_thread(&person.id)).await })
}

/// Fill in a prompt, without sending it
#[utoipa::path(post, path = "/api/prompts/text", operation_id = "fillPrompt", request_body = PromptRequest,
    responses((status = OK, body = PromptText)))]
pub(super) async fn fill(
    app: AppState,
    Extension(person): Extension<Person>,
    Body(request): Body<PromptRequest>,
) -> Result<Json<PromptText>> {
    let text = app.gateway.prompt_text(&Scope::outside_thread(&person.id), &request).await;
    let text =
        text.map_err(|error| ApiError::new(StatusCode::BAD_REQUEST, "prompt_failed", clip(&error.message, 500)))?;
    Ok(Json(PromptText { text }))
}
