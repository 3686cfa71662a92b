//! The one conversion from errors to HTTP.

use axum::{
    Json,
    http::{StatusCode, header::RETRY_AFTER},
    response::{AppendHeaders, IntoResponse, Response},
};
use sidelight_protocol::{ErrorBody, Problem};
use sidelight_store::StoreError;
use sidelight_threads::ThreadError;

use crate::company::TooFast;

pub(crate) type Result<T> = std::result::Result<T, ApiError>;

#[derive(Debug)]
pub(crate) struct ApiError {
    pub status: StatusCode,
    pub problem: Problem,
    retry_seconds: Option<u64>,
}

impl ApiError {
    pub fn new(status: StatusCode, code: &str, message: impl Into<String>) -> Self {
        Self { status, problem: Problem::new(code, message), retry_seconds: None }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        ThreadError::Invalid(message.into()).into()
    }

    pub fn over_limit(message: String) -> Self {
        ThreadError::OverLimit(message).into()
    }

    pub fn not_found(what: &'static str) -> Self {
        ThreadError::NotFound(what).into()
    }

    pub fn wrong_method() -> Self {
        Self::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", "This route does not take that method.")
    }

    /// The details may name the database or its contents, so they go only to the log.
    pub fn internal(error: impl std::fmt::Display) -> Self {
        tracing::error!(%error, "a request failed");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", "The server failed. Its log has the details.")
    }
}

impl From<ThreadError> for ApiError {
    fn from(error: ThreadError) -> Self {
        let status = match error {
            ThreadError::NotFound(_) => StatusCode::NOT_FOUND,
            ThreadError::Invalid(_) => StatusCode::BAD_REQUEST,
            ThreadError::OverLimit(_) => StatusCode::PAYLOAD_TOO_LARGE,
            ThreadError::AgentUnavailable(_)
            | ThreadError::AskClosed
            | ThreadError::Busy
            | ThreadError::AlreadyPressed => StatusCode::CONFLICT,
            ThreadError::Agent(_) => StatusCode::FAILED_DEPENDENCY,
            ThreadError::OutOfCredits(_) => StatusCode::PAYMENT_REQUIRED,
            ThreadError::Closed | ThreadError::StoreAway => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self { status, problem: error.into(), retry_seconds: None }
    }
}

impl From<StoreError> for ApiError {
    fn from(error: StoreError) -> Self {
        ThreadError::from(error).into()
    }
}

impl From<TooFast> for ApiError {
    fn from(TooFast { seconds, message }: TooFast) -> Self {
        Self { retry_seconds: Some(seconds), ..Self::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", message) }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        (
            self.status,
            AppendHeaders(self.retry_seconds.map(|seconds| (RETRY_AFTER, seconds))),
            Json(ErrorBody { error: self.problem }),
        )
            .into_response()
    }
}
