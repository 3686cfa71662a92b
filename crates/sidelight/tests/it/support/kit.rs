//! The test MCP server, as the server `kit` of an app's configuration.

use std::process::Stdio;

use serde_json::{Value, json};
use sidelight_testkit::{mcp::Control, mcp_server_path};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use super::{App, Tab, eventually};

/// One of each era.
pub const REVISIONS: [&str; 2] = ["2025-11-25", "2026-07-28"];

pub struct Kit {
    pub control: Control,
    /// The keys of its section.
    pub settings: String,
    /// Empty unless it is remote.
    pub url: String,
    _process: Option<Child>,
}

impl Kit {
    /// Sidelight starts it.
    pub async fn local(flags: &[&str]) -> Self {
        let control = Control::start().await;
        let args = json!([flags, &["--control", control.address()]].concat());
        let settings = format!("command = {}\nargs = {args}", json!(mcp_server_path()));
        Self { control, settings, url: String::new(), _process: None }
    }

    pub async fn remote(flags: &[&str]) -> Self {
        let control = Control::start().await;
        let mut command = Command::new(mcp_server_path());
        command.env_clear().args(flags).args(["--control", control.address(), "--http"]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let url = eventually("the MCP server to start", lines.next_line()).await.unwrap().unwrap();
        Self { control, settings: format!("url = \"{url}\""), url, _process: Some(process) }
    }

    /// Both transports in both eras, each with a running app.
    pub async fn every_kind() -> Vec<(App, Self)> {
        let mut kinds = Vec::new();
        for revision in REVISIONS {
            let flags = ["--revision", revision];
            for kit in [Self::local(&flags).await, Self::remote(&flags).await] {
                kinds.push((kit.serve().await, kit));
            }
        }
        kinds
    }

    /// Every call is allowed.
    pub fn config(&self) -> String {
        format!("[policy]\nallow = [\"*\"]\n[mcp.kit]\n{}", self.settings)
    }

    pub async fn serve(&self) -> App {
        App::new().await.with(&self.config()).started().await
    }

    pub async fn wait_for(&self, event: &str, count: usize) -> Vec<Value> {
        eventually(event, self.control.wait_for(event, count)).await
    }
}

impl App {
    /// Waits until the first connection is as described, and returns it.
    pub async fn connection(&self, holds: impl Fn(&Value) -> bool) -> Value {
        let mut tab = Tab::showing(self, &self.new_chat().await).await;
        loop {
            let connection = self.get("/api/connections").await["connections"][0].take();
            if holds(&connection) {
                return connection;
            }
            eprintln!("{} {}", connection["state"], connection["error"]);
            eventually("a change of the connection", tab.until("sourceChanged")).await;
        }
    }

    pub async fn connection_in(&self, state: &str) -> Value {
        self.connection(|connection| connection["state"] == state).await
    }

    /// Has the model make one call in a new thread. Returns the call's state, and what the model is told.
    pub async fn use_tool(&self, name: &str, arguments: Value) -> (String, String) {
        let call = self.new_chat().await.turn_with_call(self, name, arguments).await;
        (call["state"].as_str().unwrap().to_owned(), self.results_sent().remove(0))
    }

    /// The same, for a call that must succeed.
    pub async fn result_of(&self, name: &str, arguments: Value) -> String {
        let (state, text) = self.use_tool(name, arguments).await;
        assert_eq!(state, "done", "{name}: {text}");
        text
    }

    /// The names of the tools in the last request to the model.
    pub fn tools_sent(&self) -> Vec<String> {
        let tools = self.model.requests().pop().unwrap().body["tools"].take();
        tools.as_array().unwrap().iter().map(|tool| tool["function"]["name"].as_str().unwrap().to_owned()).collect()
    }
}
