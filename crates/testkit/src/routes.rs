//! The vendors' routes, and those that control the server.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::Value;

use crate::formats::{Anthropic, Chat, Format, Gemini, Ollama, Responses};
use crate::play::play;
use crate::script::{Reply, Step};
use crate::stage::{Recorded, Stage};

type Shared = State<Arc<Stage>>;

pub fn router(stage: Arc<Stage>) -> Router {
    Router::new()
        .route("/v1/chat/completions", post(complete::<Chat>))
        .route("/v1/responses", post(complete::<Responses>))
        .route("/v1/messages", post(complete::<Anthropic>))
        .route("/v1beta/models/{method}", post(complete::<Gemini>))
        .route("/api/chat", post(complete::<Ollama>))
        .route("/v1/models", get(list_openai_or_anthropic))
        .route("/v1beta/models", get(list::<Gemini>))
        .route("/api/tags", get(list::<Ollama>))
        .route("/_replies", post(queue))
        .route("/_gates/{name}", post(release))
        .route("/_requests", get(async |State(stage): Shared| Json(stage.requests())))
        .layer(DefaultBodyLimit::disable())
        .with_state(stage)
}

async fn queue(State(stage): Shared, body: String) -> Result<StatusCode, (StatusCode, String)> {
    let replies: Vec<Reply> =
        serde_json::from_str(&body).map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))?;
    replies.into_iter().for_each(|reply| stage.queue(reply));
    Ok(StatusCode::NO_CONTENT)
}

async fn release(State(stage): Shared, Path(name): Path<String>) -> StatusCode {
    stage.release(&name);
    StatusCode::NO_CONTENT
}

async fn list_openai_or_anthropic(stage: Shared, uri: Uri, headers: HeaderMap) -> Response {
    if headers.contains_key("anthropic-version") {
        list::<Anthropic>(stage, uri, headers).await
    } else {
        list::<Chat>(stage, uri, headers).await
    }
}

async fn list<F: Format>(State(stage): Shared, uri: Uri, headers: HeaderMap) -> Response {
    if !has_key::<F>(&stage, &uri, &headers) {
        return refuse::<F>(F::WRONG_KEY.0, F::WRONG_KEY.1);
    }
    let models = stage.account.lock().models.clone().unwrap_or_else(|| vec!["scripted".to_owned()]);
    Json(F::model_list(&models)).into_response()
}

async fn complete<F: Format>(State(stage): Shared, uri: Uri, headers: HeaderMap, text: String) -> Response {
    let Ok(body) = serde_json::from_str::<Value>(&text) else {
        return refuse::<F>(400, "The body is not JSON.");
    };
    let model = F::model(uri.path(), &body).to_owned();
    let is_offered = stage.account.lock().models.as_ref().is_none_or(|models| models.contains(&model));
    let reply = if !has_key::<F>(&stage, &uri, &headers) {
        Err(refuse::<F>(F::WRONG_KEY.0, F::WRONG_KEY.1))
    } else if !is_offered {
        Err(refuse::<F>(404, &format!("model '{model}' not found")))
    } else {
        F::check(&body).map(|()| stage.take_reply(&text)).map_err(|fault| refuse::<F>(400, &fault))
    };
    // Recorded last, so that a reply queued by a test that waited for this request goes to the next one.
    let headers = headers.iter().map(|(name, value)| (name.to_string(), value.to_str().unwrap_or_default().into()));
    stage.record(Recorded { path: uri.path().to_owned(), headers: headers.collect(), body });

    match reply {
        Ok(reply) => scripted_failure::<F>(&reply).unwrap_or_else(|| {
            ([(header::CONTENT_TYPE, F::CONTENT_TYPE)], play::<F>(reply, &model, stage)).into_response()
        }),
        Err(refusal) => refusal,
    }
}

fn scripted_failure<F: Format>(reply: &Reply) -> Option<Response> {
    reply.0.iter().find_map(|step| {
        let Step::Status { status, retry_after, message } = step else { return None };
        let mut response = refuse::<F>(*status, message.as_deref().unwrap_or("Scripted failure"));
        let retry_after = retry_after.as_ref().map(|value| value.as_str().map_or(value.to_string(), str::to_owned));
        if let Some(value) = retry_after.and_then(|text| HeaderValue::try_from(text).ok()) {
            response.headers_mut().insert(header::RETRY_AFTER, value);
        }
        Some(response)
    })
}

fn has_key<F: Format>(stage: &Stage, uri: &Uri, headers: &HeaderMap) -> bool {
    let in_header = headers.get(F::KEY_HEADER).and_then(|value| value.to_str().ok());
    let in_query = || uri.query()?.split('&').find_map(|pair| pair.strip_prefix("key="));
    let given = in_header.map(|value| value.trim_start_matches("Bearer ")).or_else(in_query);
    stage.account.lock().key.as_deref().is_none_or(|key| given == Some(key))
}

fn refuse<F: Format>(status: u16, message: &str) -> Response {
    let code = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    (code, Json(F::error_body(status, message))).into_response()
}
