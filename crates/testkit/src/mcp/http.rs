//! Streamable HTTP, with the checks that real servers make.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, Request, State},
    http::{HeaderMap, Method, StatusCode},
    middleware::{Next, from_fn_with_state},
    response::{IntoResponse, Response, Sse, sse::Event},
    routing,
};
use futures::stream;
use serde_json::{Value, json};
use tokio::{
    sync::mpsc::{self, UnboundedReceiver},
    time::timeout,
};

use super::{OnDiscover, Options, issuer, request::Origin, server::Server};

const SESSION: &str = "mcp-session-id";

/// Serves `/mcp`.
pub async fn router(options: Options) -> Router {
    let server = Server::start(options).await;
    let mut methods = routing::post(post);
    if !server.options.is_stateless() {
        methods = methods.get(get).delete(delete);
    }
    let mut router = Router::new().route("/mcp", methods).layer(DefaultBodyLimit::disable());
    if server.options.oauth {
        router = router.layer(from_fn_with_state(server.clone(), require_token)).merge(issuer::routes());
    }
    router.with_state(server)
}

async fn require_token(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    let Some(challenge) = issuer::challenge(&server, request.headers()) else { return next.run(request).await };
    if request.method() == Method::POST {
        server.report(json!({"event": "challenged"}));
    }
    challenge
}

struct Refusal(StatusCode, Value);

impl Refusal {
    fn new(status: StatusCode, id: &Value, code: i64, message: &str) -> Self {
        Self(status, json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(self.1)).into_response()
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

fn authorize(server: &Server, headers: &HeaderMap) -> Result<(), Refusal> {
    match server.options.authorization.as_deref() {
        Some(expected) if header(headers, "authorization") != Some(expected) => {
            Err(Refusal::new(StatusCode::UNAUTHORIZED, &Value::Null, -32000, "Unauthorized"))
        }
        _ => Ok(()),
    }
}

fn session(server: &Server, headers: &HeaderMap) -> Result<String, Refusal> {
    authorize(server, headers)?;
    match header(headers, SESSION) {
        None => Err(Refusal::new(StatusCode::BAD_REQUEST, &Value::Null, -32000, "No session")),
        Some(id) if server.sessions.lock().contains_key(id) => Ok(id.to_owned()),
        Some(_) => Err(Refusal::new(StatusCode::NOT_FOUND, &Value::Null, -32001, "Unknown session")),
    }
}

fn check_routing_headers(headers: &HeaderMap, message: &Value) -> Result<(), Refusal> {
    let name = match message["method"].as_str() {
        Some("tools/call" | "prompts/get") => message["params"]["name"].as_str(),
        Some("resources/read") => message["params"]["uri"].as_str(),
        _ => None,
    };
    let is_named = name.is_none_or(|name| !name.is_ascii() || header(headers, "mcp-name") == Some(name));
    if is_named && header(headers, "mcp-method") == message["method"].as_str() {
        return Ok(());
    }
    Err(Refusal::new(StatusCode::BAD_REQUEST, &message["id"], -32020, "Mcp-Method or Mcp-Name differs from the body"))
}

async fn post(
    State(server): State<Arc<Server>>,
    headers: HeaderMap,
    Json(message): Json<Value>,
) -> Result<Response, Refusal> {
    authorize(&server, &headers)?;
    let is_request = message.get("id").is_some() && message.get("method").is_some();
    let session = if server.options.is_stateless() {
        check_routing_headers(&headers, &message)?;
        server.new_id()
    } else if message["method"] == "initialize"
        || (message["method"] == "server/discover" && server.options.discover != OnDiscover::Error)
    {
        server.new_id()
    } else {
        session(&server, &headers)?
    };
    if message["method"] == "tools/call" {
        server.called.send_replace(true);
    }
    let session_header = (message["method"] == "initialize").then(|| [(SESSION, session.clone())]);
    let (out, outgoing) = mpsc::unbounded_channel();
    let headers = headers.iter().map(|(name, value)| (name.as_str(), value.to_str().ok())).collect();
    server.receive(message, Origin { session, headers, out });
    Ok(if is_request {
        (session_header, events(outgoing)).into_response()
    } else {
        StatusCode::ACCEPTED.into_response()
    })
}

async fn get(State(server): State<Arc<Server>>, headers: HeaderMap) -> Result<Response, Refusal> {
    session(&server, &headers)?;
    if server.options.late_stream {
        let after_call =
            timeout(Duration::from_secs(2), server.called.subscribe().wait_for(|&called| called)).await.is_ok();
        server.report(json!({"event": "streaming", "afterCall": after_call}));
    }
    let (out, outgoing) = mpsc::unbounded_channel();
    server.listen(out, None);
    Ok(events(outgoing))
}

async fn delete(State(server): State<Arc<Server>>, headers: HeaderMap) -> Result<(), Refusal> {
    let session = session(&server, &headers)?;
    server.sessions.lock().remove(&session);
    Ok(())
}

fn events(mut outgoing: UnboundedReceiver<Value>) -> Response {
    let event = |message: Value| Ok::<_, Infallible>(Event::default().data(message.to_string()));
    Sse::new(stream::poll_fn(move |context| outgoing.poll_recv(context).map(|message| message.map(event))))
        .into_response()
}
