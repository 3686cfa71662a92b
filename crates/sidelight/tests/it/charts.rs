//! `render_chart` in a thread, and `sidelight mcp charts`.

use std::process::Stdio;

use reqwest::Method;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
};

use crate::support::{App, eventually};

fn sales(february: Value) -> Value {
    let data = json!([{"month": "Jan", "sales": 120}, {"month": "Feb", "sales": february}]);
    json!({"type": "bar", "data": data, "x": "month", "y": "sales"})
}

#[tokio::test]
async fn a_chart_is_an_app_whose_data_is_stored_and_not_told() {
    let app = App::start().await;
    let chat = app.new_chat().await;
    let call = chat.turn_with_call(&app, "render_chart", sales(json!("150"))).await;
    assert_eq!((&call["state"], &call["view"]["app"]["uri"]), (&json!("done"), &json!("ui://sidelight/chart")));
    assert_eq!(call["view"]["app"]["failure"], Value::Null);
    let told = app.results_sent().remove(0);
    assert!(told.starts_with("Drew a bar chart") && told.len() < 200, "{told}");
    let whole = app.get(&chat.path(&format!("/blobs/{}", call["result"]["full"]["hash"].as_str().unwrap()))).await;
    assert_eq!(whole["_meta"]["sidelight/chart"]["series"][0]["values"], json!([120.0, 150.0]));

    app.ok(Method::PATCH, "/api/settings", json!({"views": false})).await;
    chat.turn_with_call(&app, "render_chart", sales(json!(150))).await;
    assert!(app.results_sent().last().unwrap().contains("turned views off"));
}

#[tokio::test]
async fn the_configured_limit_refuses_a_chart_before_anyone_is_asked() {
    let config = "[limits]\nchart_points = 1\n[policy]\nask = [\"sidelight.render_chart\"]";
    let app = App::new().await.with(config).started().await;
    let call = app.new_chat().await.turn_with_call(&app, "render_chart", sales(json!(150))).await;
    assert_eq!(call["state"], "failed");
    assert!(app.results_sent()[0].contains("at most 1 (limits.chart_points)"));
}

struct ChartServer {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    home: tempfile::TempDir,
    /// What each request of the stateless era carries.
    meta: Option<Value>,
}

impl ChartServer {
    fn start(meta: Option<Value>) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_sidelight"));
        command.args(["mcp", "charts"]).env_clear().env("HOME", home.path()).env("SIDELIGHT_LOG", "debug");
        command.current_dir(home.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.kill_on_drop(true).spawn().unwrap();
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child, home, meta }
    }

    async fn write(&mut self, message: Value) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }

    /// The next line of output must be the answer, so a stray line fails the test.
    async fn ask(&mut self, method: &str, mut params: Value) -> Value {
        if let Some(meta) = &self.meta {
            params["_meta"] = meta.clone();
        }
        self.write(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})).await;
        serde_json::from_str(&eventually(method, self.lines.next_line()).await.unwrap().unwrap()).unwrap()
    }

    async fn render(&mut self, arguments: Value) -> Value {
        self.ask("tools/call", json!({"name": "render_chart", "arguments": arguments})).await["result"].take()
    }

    async fn serves_the_tool_and_its_app(&mut self) {
        let tool = self.ask("tools/list", json!({})).await["result"]["tools"][0].take();
        let uri = &tool["_meta"]["ui"]["resourceUri"];
        assert_eq!(self.ask("resources/list", json!({})).await["result"]["resources"][0]["uri"], *uri);
        let page = self.ask("resources/read", json!({"uri": uri})).await["result"]["contents"][0].take();
        assert_eq!(page["mimeType"], "text/html;profile=mcp-app");
        assert!(page["text"].as_str().unwrap().starts_with("<!doctype html>"));

        let drawn = self.render(sales(json!(150))).await;
        assert_eq!(drawn["_meta"]["sidelight/chart"]["x"]["labels"], json!(["Jan", "Feb"]));
        let refused = self.render(sales(json!("lots"))).await;
        assert_eq!(refused["isError"], true);
        assert!(refused["content"][0]["text"].as_str().unwrap().contains("data[1].sales is \"lots\""));
        assert_eq!(self.ask("tools/call", json!({"name": "show_view"})).await["error"]["code"], -32602);
    }

    async fn ends_with_its_input_and_leaves_nothing(mut self) {
        drop(self.child.stdin.take());
        assert!(eventually("the exit", self.child.wait()).await.unwrap().success());
        assert_eq!(self.lines.next_line().await.unwrap(), None);
        assert_eq!(self.home.path().read_dir().unwrap().count(), 0);
    }
}

#[tokio::test]
async fn the_chart_server_speaks_the_handshake_era() {
    for version in ["2024-11-05", "2025-11-25"] {
        let mut server = ChartServer::start(None);
        let hello =
            json!({"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
        assert_eq!(server.ask("initialize", hello).await["result"]["protocolVersion"], version);
        server.write(json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).await;
        server.serves_the_tool_and_its_app().await;
        assert!(server.render(sales(json!(1))).await["content"].to_string().contains("may see only this text"));
        assert_eq!(server.ask("resources/read", json!({"uri": "ui://other"})).await["error"]["code"], -32002);
        server.ends_with_its_input_and_leaves_nothing().await;
    }
}

#[tokio::test]
async fn the_chart_server_speaks_the_stateless_era() {
    let apps = json!({"io.modelcontextprotocol/ui": {"mimeTypes": ["text/html;profile=mcp-app"]}});
    let mut server = ChartServer::start(Some(json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {"extensions": apps},
    })));
    assert_eq!(server.ask("server/discover", json!({})).await["result"]["capabilities"]["extensions"], apps);
    server.serves_the_tool_and_its_app().await;
    let drawn = server.render(sales(json!(1))).await;
    assert_eq!((&drawn["resultType"], drawn["content"].as_array().unwrap().len()), (&json!("complete"), 1));
    assert_eq!(server.ask("resources/read", json!({"uri": "ui://other"})).await["error"]["code"], -32602);
    server.ends_with_its_input_and_leaves_nothing().await;
}

#[tokio::test]
async fn the_chart_server_leaves_quietly_if_no_host_speaks() {
    ChartServer::start(None).ends_with_its_input_and_leaves_nothing().await;
}
