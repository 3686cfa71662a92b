use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{App, Kit};

const ALLOW_ALL: &str = "[policy]\nallow = [\"*\"]";

#[tokio::test]
async fn an_added_server_is_sealed_outlasts_a_restart_and_can_be_removed() {
    let kit = Kit::remote(&["--authorization", "Bearer ${SIDELIGHT_TOKEN}-sesame"]).await;
    for app in [App::new().await, App::new().await.on_postgres().await] {
        let mut app = app.with(ALLOW_ALL).started().await;
        // Nothing from the API is expanded, so the server gets the very text.
        let headers = json!({"Authorization": "Bearer ${SIDELIGHT_TOKEN}-sesame"});
        let added = app.post("/api/connections", json!({"name": "Far Away", "url": kit.url, "headers": headers})).await;
        assert_eq!(added["id"], "far-away");
        app.restart().await;
        app.result_of("far-away_echo", json!({})).await;
        assert!(!app.get("/api/connections").await.to_string().contains("sesame") && !app.has_stored("sesame"));
        app.ok(Method::DELETE, "/api/connections/far-away", Value::Null).await;
        app.restart().await;
        assert_eq!(app.get("/api/connections").await["connections"], json!([]));
    }
}

#[tokio::test]
async fn a_bad_entry_is_refused_with_its_cause() {
    let kit = Kit::remote(&[]).await;
    let app = kit.serve().await;
    for (new, cause) in [
        (json!({"name": " ", "url": kit.url}), "name"),
        (json!({"name": "x", "url": "npx server"}), "configuration file"),
        (json!({"name": "x", "url": kit.url.replace("//", "//me:pw@")}), "password"),
        (json!({"name": "x", "url": kit.url, "headers": {"Key": "a\r\nb: c"}}), "one line"),
        (json!({"name": "x", "url": kit.url, "headers": {"Host": "other"}}), "itself"),
    ] {
        let (status, refusal) = app.call(Method::POST, "/api/connections", new).await;
        assert!(status == 400 && refusal["error"]["message"].as_str().unwrap().contains(cause), "{refusal}");
    }
    assert_eq!(app.call(Method::DELETE, "/api/connections/kit", Value::Null).await.0, 400);
    for (name, id) in [("Kit", "kit-2"), ("sidelight", "sidelight-2")] {
        assert_eq!(app.post("/api/connections", json!({"name": name, "url": kit.url})).await["id"], id);
    }
}

#[tokio::test]
async fn a_wrong_key_or_address_is_named() {
    let kit = Kit::remote(&["--authorization", "Bearer right"]).await;
    for (url, cause) in [(kit.url.clone(), "check the key"), (kit.url.replace("/mcp", "/sse"), "check its address")] {
        let app = App::start().await;
        app.post("/api/connections", json!({"name": "x", "url": url, "headers": {"Authorization": "wrong"}})).await;
        let connection = app.connection_in("failed").await;
        assert!(connection["error"].as_str().unwrap().contains(cause), "{connection}");
    }
}

#[tokio::test]
async fn a_server_added_under_a_removed_ones_name_inherits_no_approval() {
    let (first, second) = (Kit::remote(&[]).await, Kit::remote(&[]).await);
    let app = App::start().await;
    for kit in [first, second] {
        app.post("/api/connections", json!({"name": "far", "url": kit.url})).await;
        app.model.reply(json!([{"call": {"name": "far_echo"}}]));
        let mut events = app.new_chat().await.send(&app, "go").await;
        app.answer(&events.ask().await, json!({"decision": "allow", "remember": true})).await;
        events.until("turn.ended").await;
        app.ok(Method::DELETE, "/api/connections/far", Value::Null).await;
    }
}

#[tokio::test]
async fn an_added_server_never_has_an_id_that_a_file_names() {
    let kit = Kit::remote(&[]).await;
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, json!({"mcpServers": {"gone": {"url": "${UNSET}"}}}).to_string()).unwrap();
    let app = App::new().await.with(&format!("mcp_config = [{}]", json!(file.path()))).started().await;
    assert_eq!(app.post("/api/connections", json!({"name": "Gone", "url": kit.url})).await["id"], "gone-2");
    app.ok(Method::DELETE, "/api/connections/gone-2", Value::Null).await;

    app.ok(Method::PATCH, "/api/settings", json!({"sendingSources": ["kit"]})).await;
    assert_eq!(app.post("/api/connections", json!({"name": "Kit", "url": kit.url})).await["id"], "kit");
    assert_eq!(app.ok(Method::PATCH, "/api/settings", json!({})).await["sendingSources"], json!([]));

    let mut app = app.with(&kit.config());
    app.restart().await;
    app.result_of("kit_echo", json!({})).await;
    app.ok(Method::DELETE, "/api/connections/kit-2", Value::Null).await;
    app.restart().await;
    assert_eq!(app.get("/api/connections").await["connections"].as_array().unwrap().len(), 1);
}
