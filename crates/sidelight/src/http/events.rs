//! A thread's events as server-sent events.

use std::{convert::Infallible, fmt::Write, pin::pin, time::Duration};

use axum::{
    Extension,
    body::Body,
    http::{HeaderMap, HeaderName, header::CONTENT_TYPE},
    response::IntoResponse,
};
use futures::StreamExt;
use serde::Deserialize;
use sidelight_protocol::{Event, Seq};
use utoipa::IntoParams;

use super::{
    AppState,
    error::{ApiError, Result},
    extract::{Path, Query},
    guard::header_text,
    monitor::Counted,
};
use crate::{auth::Person, homes::Visit};

/// Well inside the 60 seconds after which proxies cut a quiet connection.
pub(super) const HEARTBEAT: Duration = Duration::from_secs(20);

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Cursor {
    /// The last event that the client has; 0 unless given. `Last-Event-ID` overrides it.
    after: Option<u64>,
}

/// Follow a thread's events
#[utoipa::path(get, path = "/api/threads/{id}/events", operation_id = "followEvents", params(Cursor),
    responses((status = OK, body = Event, content_type = "text/event-stream")))]
pub(super) async fn follow(
    app: AppState,
    Extension(person): Extension<Person>,
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
    Query(cursor): Query<Cursor>,
    headers: HeaderMap,
) -> Result<impl IntoResponse> {
    let after = match header_text(&headers, HeaderName::from_static("last-event-id")).filter(|id| !id.is_empty()) {
        Some(id) => id.parse().map_err(|_| ApiError::invalid("Last-Event-ID must be an event's number."))?,
        None => cursor.after.unwrap_or(0),
    };
    let runs = app.threads.open(&person.id, &id).await?.follow(Seq::try_from(after).unwrap_or(Seq::MAX));
    let stream = async_stream::stream! {
        let (mut runs, mut refresh, _counted) = (pin!(runs), visit.refresh.subscribe(), Counted::new("events"));
        let mut heartbeat = tokio::time::interval(HEARTBEAT);
        loop {
            let text = tokio::select! {
                run = runs.next() => {
                    // The client resumes from its last event, whatever ended the stream.
                    let Some(Ok(run)) = run else { break };
                    run.iter().fold(String::new(), |mut text, event| {
                        let _ = write!(text, "id: {}\ndata: {}\n\n", event.seq, event.json);
                        text
                    })
                }
                () = async { tokio::select! { _ = heartbeat.tick() => {}, _ = refresh.changed() => {} } } => {
                    if visit.ended.is_cancelled() || !app.auth.is_signed_in(&person).await {
                        break;
                    }
                    ":\n\n".to_owned()
                }
            };
            yield Ok::<_, Infallible>(text);
        }
    };
    let headers = [(CONTENT_TYPE, "text/event-stream"), (HeaderName::from_static("x-accel-buffering"), "no")];
    Ok((headers, Body::from_stream(stream)))
}
