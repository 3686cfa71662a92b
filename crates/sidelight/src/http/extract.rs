//! Extractors that enforce the limits and fail in the API's own error shape.

use std::sync::Arc;

use axum::{
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Request},
    http::{header::CONTENT_LENGTH, request::Parts},
};
use serde::de::DeserializeOwned;
use serde_json::Value;
use sidelight_protocol::JsonSize;
use sidelight_store::OWNER;

use super::{
    App,
    error::{ApiError, Result},
    guard::unauthorized,
};
use crate::auth::Person;

/// `what` begins the sentence that refuses one past the limit, which is given with its name.
pub(super) async fn read_body(request: Request, app: &App, what: &str, (most, name): (usize, &str)) -> Result<Bytes> {
    let too_large = || ApiError::over_limit(format!("{what} can have at most {most} bytes (limits.{name})."));
    let declared = request.headers().get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<usize>().ok());
    if declared.is_some_and(|length| length > most) {
        return Err(too_large());
    }
    let sender = request.extensions().get::<Person>().filter(|person| person.id != OWNER).cloned();
    let bytes = axum::body::to_bytes(request.into_body(), most).await.map_err(|_| too_large())?;
    // A body can be held back until its sender has been disabled.
    if let Some(sender) = sender
        && app.auth.as_of_now(&sender).await?.is_none_or(|now| now.profile.role != sender.profile.role)
    {
        return Err(unauthorized());
    }
    Ok(bytes)
}

/// Without a byte order mark.
pub(super) async fn read_json(request: Request, app: &App) -> Result<Bytes> {
    let bytes = read_body(request, app, "A request's body", (app.limits.body_bytes, "body_bytes")).await?;
    Ok(bytes.slice_ref(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes)))
}

/// A JSON body. An empty one counts as `{}`.
pub(super) struct Body<T>(pub T);

impl<T: DeserializeOwned> FromRequest<Arc<App>> for Body<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self> {
        let bytes = read_json(request, app).await?;
        app.limits.check_json(JsonSize::of(&bytes)).map_err(ApiError::over_limit)?;
        let value: Value = serde_json::from_slice(if bytes.is_empty() { b"{}" } else { &bytes })
            .map_err(|error| ApiError::invalid(format!("The body is not valid JSON in UTF-8: {error}.")))?;
        if !value.is_object() {
            return Err(ApiError::invalid("The body must be a JSON object."));
        }
        let unfit = |error: serde_path_to_error::Error<_>| {
            ApiError::invalid(format!(
                "The body does not fit this route: {}.",
                sidelight_threads::clip(&error.to_string(), 300)
            ))
        };
        serde_path_to_error::deserialize(value).map(Self).map_err(unfit)
    }
}

/// A name as it is kept: on one line, with single spaces. `need` begins the sentence that refuses it.
pub(super) fn one_line(text: &str, most_chars: usize, need: &str) -> Result<String> {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_fit = (1..=most_chars).contains(&line.chars().count()) && !line.contains(char::is_control);
    is_fit.then_some(line).ok_or_else(|| ApiError::invalid(format!("{need} of 1 to {most_chars} characters.")))
}

/// Wraps one of axum's extractors, under the same name, by which utoipa knows it.
macro_rules! with_api_error {
    ($name:ident) => {
        pub(super) struct $name<T>(pub T);

        impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for $name<T> {
            type Rejection = ApiError;

            async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
                let extracted = axum::extract::$name::from_request_parts(parts, state).await;
                extracted.map(|value| Self(value.0)).map_err(|rejection| ApiError::invalid(rejection.body_text()))
            }
        }
    };
}

with_api_error!(Path);
with_api_error!(Query);
