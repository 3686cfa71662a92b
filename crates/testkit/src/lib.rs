//! A scripted model server that speaks OpenAI Chat, OpenAI Responses, Anthropic, Gemini and Ollama.
//!
//! A test queues replies, and each model request takes the next one, in the format of the route that was called. With
//! none queued, the answer is the text `OK`. Like a vendor, the server refuses an invalid history with 400.
//!
//! A reply is a JSON array of steps:
//!
//! | Step | Effect |
//! |---|---|
//! | `{"text": "…"}` | One text delta. With `"splitAt": "g"`, the stream holds at gate `g` inside a multi-byte character |
//! | `{"reasoning": "…"}` | One reasoning delta. `"signature"` sets the opaque field that the format has |
//! | `{"call": {"name": "…", "arguments": {…}}}` | A tool call. `"id"` sets its id, and `"namespace"` its namespace in Responses |
//! | `{"call": {"name": "…", "chunks": ["{\"a\":", {"gate": "g"}, "1}"]}}` | The same in raw fragments. Gemini and Ollama send a call whole, and leave out one that is not JSON |
//! | `{"gate": "g"}` | Holds the stream until the gate is released |
//! | `{"status": 429, "retryAfter": 1, "message": "…"}` | An HTTP error, in place of a stream |
//! | `{"error": "…"}` | An error event, which ends the stream |
//! | `{"drop": true}` | The body ends with no closing event |
//! | `{"finish": "length"}` | Why the answer ends: `length`, `filter` or `unstated` |
//! | `{"usage": {"input": 9, "output": 2, "cacheRead": 4, "cacheWrite": 1}}` | `input` includes the cached tokens. The default is 10 in and 5 out |
//! | `{"raw": "…"}` | These bytes, as they are |
//! | `{"when": "…"}` | Keeps the reply for a request whose body contains this text. With several, it must contain all |
//!
//! Tests in other languages run the `scripted-model` binary and use `POST /_replies` (an array of replies),
//! `POST /_gates/{name}` and `GET /_requests`.

mod acp;
mod formats;
mod fuzz;
pub mod mcp;
mod play;
mod postgres;
mod routes;
mod script;
mod stage;

use std::sync::Arc;

use axum::serve::ListenerExt;
use serde_json::Value;
use tokio::{net::TcpListener, task::JoinHandle};

pub use acp::run_acp_agent;
pub use fuzz::{any_json, mutated_json, mutated_text, seeded};
pub use mcp::mcp_server_path;
pub use postgres::{drop_postgres_connections, fresh_postgres};
pub use stage::Recorded;
use stage::Stage;

/// A running server on a free loopback port. It stops listening when dropped.
pub struct ScriptedModel {
    url: String,
    stage: Arc<Stage>,
    server: JoinHandle<()>,
}

impl ScriptedModel {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.expect("a loopback port is free");
        let url = format!("http://{}", listener.local_addr().expect("a bound listener has an address"));
        let listener = listener.tap_io(|socket| socket.set_nodelay(true).unwrap_or_default());
        let stage = Arc::new(Stage::default());
        let router = routes::router(stage.clone());
        let server = tokio::spawn(async move { axum::serve(listener, router).await.expect("serving never fails") });
        Self { url, stage, server }
    }

    /// Such as `http://127.0.0.1:41234`.
    pub fn url(&self) -> String {
        self.url.clone()
    }

    /// Queues one reply. Panics if it is not an array of steps.
    #[track_caller]
    pub fn reply(&self, steps: Value) {
        self.stage.queue(serde_json::from_value(steps).expect("a reply is an array of steps"));
    }

    /// Opens a gate for good, before or after a stream reaches it.
    pub fn release(&self, gate: &str) {
        self.stage.release(gate);
    }

    /// The model requests so far, refused ones included.
    pub fn requests(&self) -> Vec<Recorded> {
        self.stage.requests()
    }

    /// Waits until this many model requests have arrived.
    pub async fn wait_for_requests(&self, count: usize) -> Vec<Recorded> {
        self.stage.wait_for_requests(count).await
    }

    /// From now on, refuses requests that do not carry this key.
    pub fn require_key(&self, key: &str) {
        self.stage.account.lock().key = Some(key.to_owned());
    }

    /// Lists these models and refuses others. Until then it lists `scripted` and accepts any name.
    pub fn offer_models(&self, models: &[&str]) {
        self.stage.account.lock().models = Some(models.iter().map(|&model| model.to_owned()).collect());
    }
}

impl Drop for ScriptedModel {
    fn drop(&mut self) {
        self.server.abort();
    }
}

/// Cargo tells a test only of its own package's binaries. An example is `examples/NAME`.
pub fn program_path(name: &str) -> std::path::PathBuf {
    let test = std::env::current_exe().expect("a test knows its own path");
    let folder = test.ancestors().nth(2).expect("a test runs from target/PROFILE/deps");
    let path = folder.join(name).with_extension(std::env::consts::EXE_EXTENSION);
    assert!(path.exists(), "{} is missing; run cargo build --workspace --bins --examples", path.display());
    path
}
