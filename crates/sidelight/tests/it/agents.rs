//! Where agents come from, and what happens when one goes.

use std::sync::Arc;

use async_trait::async_trait;
use reqwest::Method;
use serde_json::{Value, json};
use sidelight::Extensions;
use sidelight_agents::{AgentFactory, SettingError};
use sidelight_protocol::{AgentOrigin, JsonObject, Problem};
use sidelight_threads::{Agent, Exchange, Turn};

use crate::support::{App, text_of};

#[tokio::test]
async fn a_thread_whose_agent_is_gone_opens_and_moves_only_when_asked() {
    let mut app = App::start().await;
    let chat = app.new_chat().await;
    chat.turn(&app, "private").await;
    app.configure(
        "auto_title = false\n[agents.other]\nkind = \"ollama\"\nbase_url = \"{model}\"\nmodel = \"scripted\"",
    );
    app.restart().await;
    assert_eq!(chat.read(&app).await["agent"], "test");
    let (status, body) = app.call(Method::POST, &chat.path("/messages"), json!({"text": "more"})).await;
    assert_eq!((status, &body["error"]["code"]), (409, &json!("agent_unavailable")));
    assert!(body["error"]["message"].as_str().unwrap().contains("the default is \"other\""));
    assert_eq!(app.model.requests().len(), 1);

    app.ok(Method::PATCH, &chat.path(""), json!({"agent": "other"})).await;
    assert_eq!(chat.turn(&app, "more").await["agent"], "other");
    assert_eq!(app.model.requests()[1].path, "/api/chat");
}

#[tokio::test]
async fn keys_and_a_local_ollama_are_found_only_when_no_agent_is_configured() {
    let app = App::new().await.variable("OLLAMA_HOST", "{model}").variable("ANTHROPIC_API_KEY", "sk-found");
    let mut app = app.variable("ANTHROPIC_BASE_URL", "{model}").started().await;
    let kinds = async |app: &App| -> Vec<Value> {
        app.get("/api/agents").await["agents"].as_array().unwrap().iter().map(|agent| agent["kind"].clone()).collect()
    };
    assert_eq!(kinds(&app).await, ["openai-compatible"]);
    app.configure("auto_title = false");
    app.restart().await;
    assert_eq!(kinds(&app).await, ["anthropic", "ollama"]);
    app.model.require_key("sk-found");
    assert_eq!(text_of(&app.new_chat().await.turn(&app, "hello").await), "OK");
}

#[tokio::test]
async fn the_set_up_page_tests_a_key_and_keeps_it_sealed() {
    let mut app = App::new().await;
    app.configure("auto_title = false");
    app.restart().await;
    assert_eq!(app.get("/api/agents").await, json!({"agents": []}));
    let chat = app.new_chat().await;
    assert_eq!(app.call(Method::POST, &chat.path("/messages"), json!({"text": "hi"})).await.0, 409);

    app.model.require_key("sk-very-secret");
    let base_url = format!("{}/v1", app.model.url());
    let new = |key: &str| json!({"kind": "openai-compatible", "baseUrl": base_url, "model": "scripted", "apiKey": key});
    assert_eq!(app.call(Method::POST, "/api/agents", new("sk-wrong")).await.0, 400);
    assert_eq!(app.post("/api/agents/models", new("sk-very-secret")).await["models"], json!(["scripted"]));
    let agent = app.post("/api/agents", new("sk-very-secret")).await;
    app.restart().await;
    assert_eq!(app.get("/api/agents").await, json!({"agents": [agent], "defaultAgent": agent["id"]}));
    assert_eq!(text_of(&chat.turn(&app, "hi").await), "OK");
    for file in std::fs::read_dir(app.data_dir()).unwrap() {
        assert!(!String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains("sk-very-secret"));
    }

    app.ok(Method::DELETE, &format!("/api/agents/{}", agent["id"].as_str().unwrap()), Value::Null).await;
    app.restart().await;
    assert_eq!(app.get("/api/agents").await, json!({"agents": []}));
}

struct Parrot;

#[async_trait]
impl Agent for Parrot {
    fn name(&self) -> String {
        "Parrot".into()
    }

    async fn run(&self, turn: Turn) -> Result<(), Problem> {
        let Some(Exchange::User(text)) = turn.history().await?.pop() else { unreachable!() };
        turn.text(&text).await;
        assert_ne!(text, "crash");
        Ok(())
    }
}

impl AgentFactory for Parrot {
    fn kind(&self) -> &str {
        "parrot"
    }

    fn keys(&self) -> &[&str] {
        &[]
    }

    fn build(&self, _: &str, _: &JsonObject, _: AgentOrigin) -> Result<Arc<dyn Agent>, SettingError> {
        Ok(Arc::new(Parrot))
    }
}

#[tokio::test]
async fn a_new_kind_is_one_registration_and_its_crash_ends_only_its_turn() {
    let app = App::new()
        .await
        .with("[agents.polly]\nkind = \"parrot\"")
        .extended(|| Extensions::default().agent_kind(Parrot));
    let app = app.started().await;
    let chat = app.new_chat().await;
    let crashed = chat.turn(&app, "crash").await;
    assert_eq!((text_of(&crashed), &crashed["ending"]["error"]["code"]), ("crash".into(), &json!("agent_crashed")));
    assert_eq!(text_of(&chat.turn(&app, "hello").await), "hello");
}
