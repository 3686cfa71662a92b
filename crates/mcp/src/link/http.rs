//! The requests of rmcp's streamable HTTP transport, sent through the guarded client with the person's token.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use bytes::Bytes;
use futures::{StreamExt, TryStreamExt, stream::BoxStream};
use reqwest::{
    Method, Request, Response, StatusCode,
    header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue},
};
use rmcp::{
    model::{ClientJsonRpcMessage, GetExtensions},
    transport::streamable_http_client::{StreamableHttpClient, StreamableHttpError, StreamableHttpPostResponse},
};
use serde_json::json;
use sidelight_outbound::Reach;
use sidelight_protocol::{Limits, SourceChange};
use sse_stream::{Sse, SseStream};
use tokio::{
    sync::watch,
    time::{Instant, timeout_at},
};
use url::Url;

use super::{Inbox, verbatim};
use crate::{
    failure::{Failure, Kind},
    oauth::OAuth,
};

const SESSION: &str = "mcp-session-id";
const EVENTS: &str = "text/event-stream";
const LONGEST_ERROR_PAGE: usize = 300;
/// A proxy may hold back a stream's headers until its first event.
const STREAM_PATIENCE: Duration = Duration::from_secs(10);

type Error = StreamableHttpError<Failure>;
type Events = BoxStream<'static, Result<Sse, sse_stream::Error>>;
type ProtocolHeaders = HashMap<HeaderName, HeaderValue>;

#[derive(Clone)]
pub(super) struct Http {
    pub url: Url,
    pub reach: Reach,
    pub headers: HeaderMap,
    pub oauth: Option<Arc<OAuth>>,
    pub limits: Limits,
    pub inbox: Arc<Inbox>,
    pub has_streamed: Arc<AtomicBool>,
    /// Until when calls wait for a new session's stream. `None` once the server has answered the request for it.
    pub stream_due: watch::Sender<Option<Instant>>,
}

impl Http {
    fn headers(&self, session: Option<&str>, protocol: ProtocolHeaders) -> HeaderMap {
        let mut headers = self.headers.clone();
        headers.extend(protocol);
        if let Some(Ok(session)) = session.map(HeaderValue::from_str) {
            headers.insert(SESSION, session);
        }
        headers
    }

    /// A request that is refused for its token has not run, so it is sent once more with a renewed one.
    async fn send(&self, method: Method, headers: HeaderMap, body: Option<Bytes>) -> Result<Response, Failure> {
        let send = async |token: Option<HeaderValue>| {
            let mut request = Request::new(method.clone(), self.url.clone());
            *request.headers_mut() = headers.clone();
            request.headers_mut().extend(token.map(|token| (AUTHORIZATION, token)));
            *request.body_mut() = body.clone().map(Into::into);
            sidelight_outbound::send(self.reach, request).await
        };
        let Some(oauth) = &self.oauth else { return Ok(send(None).await?) };
        let token = oauth.authorization(None).await?;
        let mut response = send(token.clone()).await?;
        // Some servers refuse every GET with 401, which says nothing of the token.
        if method != Method::POST {
            return Ok(response);
        }
        if response.status() == StatusCode::UNAUTHORIZED
            && let Some(renewed) = oauth.authorization(token).await?
        {
            response = send(Some(renewed)).await?;
        }
        oauth.challenge_in(&response).map_or(Ok(response), Err)
    }

    fn events(&self, response: Response) -> Events {
        let (most_bytes, unparsed) = (verbatim::most_bytes(&self.limits), Arc::new(AtomicUsize::new(0)));
        let (read, inbox, limits) = (unparsed.clone(), self.inbox.clone(), self.limits);
        let bytes = response.bytes_stream().map(move |chunk| {
            let chunk = chunk.map_err(|error| Failure::from(sidelight_outbound::Error::from(error)))?;
            if read.fetch_add(chunk.len(), Relaxed) > most_bytes {
                inbox.close(Some(Failure::too_large(most_bytes)));
                return Err(Failure::too_large(most_bytes));
            }
            Ok(chunk)
        });
        let wrap = move |mut event: Sse| {
            unparsed.store(0, Relaxed);
            event.data = event.data.and_then(|data| Some(verbatim::wrap(&data, &limits)?.to_string()));
            event
        };
        SseStream::from_bytes_stream(bytes).map_ok(wrap).boxed()
    }

    async fn text(&self, response: Response) -> Result<String, Failure> {
        let most_bytes = verbatim::most_bytes(&self.limits);
        let body = sidelight_outbound::read_up_to(response, most_bytes + 1).await;
        match body.map_err(|error| Failure::from(error).midway())? {
            body if body.len() > most_bytes => Err(Failure::too_large(most_bytes)),
            body => Ok(String::from_utf8_lossy(&body).into_owned()),
        }
    }

    /// A server may ask a call's questions on the session's stream, and drops them if that is not open yet.
    async fn wait_for_stream(&self) {
        let Some(due) = *self.stream_due.borrow() else { return };
        drop(timeout_at(due, self.stream_due.subscribe().wait_for(Option::is_none)).await);
    }

    /// rmcp begins a new session, and the server behind it may be a new version.
    fn session_expired(&self) -> Error {
        self.inbox.note_change(SourceChange::Tools);
        Error::SessionExpired
    }
}

impl StreamableHttpClient for Http {
    type Error = Failure;

    async fn post_message(
        &self,
        _uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _token: Option<String>,
        protocol: ProtocolHeaders,
    ) -> Result<StreamableHttpPostResponse, Error> {
        let mut headers = self.headers(session.as_deref(), protocol);
        headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        let (mut id, mut method) = (None, "");
        if let ClientJsonRpcMessage::Request(request) = &message {
            headers.extend(request.request.extensions().get::<HeaderMap>().cloned().unwrap_or_default());
            id = Some(json!(request.id));
            method = request.request.method();
        }
        if method == "tools/call" {
            self.wait_for_stream().await;
        }
        let body = Bytes::from(serde_json::to_vec(&message)?);
        let response = self.send(Method::POST, headers, Some(body)).await.map_err(Error::Client)?;

        let status = response.status();
        let new_session = response.headers().get(SESSION).and_then(|id| id.to_str().ok()).map(str::to_owned);
        if new_session.is_some() && method == "initialize" {
            self.stream_due.send_replace(Some(Instant::now() + STREAM_PATIENCE));
        }
        if status == StatusCode::ACCEPTED || (status.is_success() && id.is_none()) {
            return Ok(StreamableHttpPostResponse::Accepted);
        }
        if status.is_success() && is_event_stream(&response) {
            return Ok(StreamableHttpPostResponse::Sse(self.events(response), new_session));
        }
        let text = self.text(response).await.map_err(Error::Client)?;
        let mut answer = verbatim::wrap(&text, &self.limits).unwrap_or_default();
        let is_ours = id.as_ref() == Some(&answer["id"]);
        // The specification says 404 for an unknown session. Most servers built on its examples say 400.
        if session.is_some() && !is_ours && [StatusCode::NOT_FOUND, StatusCode::BAD_REQUEST].contains(&status) {
            return Err(self.session_expired());
        }
        // An error may leave the id out.
        let is_answer = is_ours || (answer.is_object() && (status.is_success() || status == StatusCode::BAD_REQUEST));
        if let Some(id) = id.filter(|_| is_answer && status != StatusCode::UNAUTHORIZED) {
            answer["id"] = id;
            if let Ok(answer) = serde_json::from_value(answer) {
                return Ok(StreamableHttpPostResponse::Json(answer, new_session));
            }
        }
        Err(Error::Client(not_an_answer(status, &text)))
    }

    async fn delete_session(
        &self,
        _uri: Arc<str>,
        session: Arc<str>,
        _token: Option<String>,
        protocol: ProtocolHeaders,
    ) -> Result<(), Error> {
        // A server that does not hear of it forgets the session in time.
        let _ = self.send(Method::DELETE, self.headers(Some(&session), protocol), None).await;
        Ok(())
    }

    async fn get_stream(
        &self,
        _uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        _token: Option<String>,
        protocol: ProtocolHeaders,
    ) -> Result<Events, Error> {
        let mut headers = self.headers(session.as_deref(), protocol);
        headers.insert(ACCEPT, HeaderValue::from_static(EVENTS));
        if let Some(Ok(last_event)) = last_event.map(HeaderValue::try_from) {
            headers.insert("last-event-id", last_event);
        }
        let response = self.send(Method::GET, headers, None).await;
        self.stream_due.send_replace(None);
        let response = response.map_err(Error::Client)?;
        match response.status() {
            StatusCode::OK if is_event_stream(&response) => {
                self.has_streamed.store(true, Relaxed);
                Ok(self.events(response))
            }
            // From a server that never streamed, these mean only that it has no such route.
            StatusCode::NOT_FOUND | StatusCode::BAD_REQUEST if self.has_streamed.load(Relaxed) => {
                Err(self.session_expired())
            }
            status @ StatusCode::CONFLICT => Err(Error::Client(not_an_answer(status, ""))),
            status if status.is_server_error() => Err(Error::Client(not_an_answer(status, ""))),
            _ => Err(Error::ServerDoesNotSupportSse),
        }
    }
}

fn is_event_stream(response: &Response) -> bool {
    let content_type = response.headers().get(CONTENT_TYPE);
    content_type.is_some_and(|value| value.as_bytes().to_ascii_lowercase().starts_with(EVENTS.as_bytes()))
}

fn not_an_answer(status: StatusCode, body: &str) -> Failure {
    let advice = match status.as_u16() {
        200..300 => ", but not in MCP; check its address",
        401 | 403 => "; check the key in its headers",
        404 | 405 => "; check its address, which must be that of streamable HTTP and not of the older SSE transport",
        _ => "",
    };
    let kind = if status.is_client_error() { Kind::Refused } else { Kind::Lost };
    let is_worth_quoting = body.len() <= LONGEST_ERROR_PAGE && !body.trim_start().starts_with('<');
    Failure::new(kind, format!("the server answered {status}{advice}")).quoting(if is_worth_quoting {
        body
    } else {
        ""
    })
}
