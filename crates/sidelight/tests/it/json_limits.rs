//! JSON is measured before it is read, wherever it comes in. `web/e2e/limits.ts` tries the real sizes.

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    mcp_endpoint,
    support::{App, Kit, Tab, acp_section, text_of},
};

const MOST: usize = 2000;
const LIMITS: &str = "[limits]\njson_values = 2000\nbody_bytes = 20000\n";

fn list(values: usize) -> Value {
    vec![0; values - 1].into()
}

fn nested(levels: usize) -> Value {
    (0..levels).fold(json!(0), |inner, _| json!([inner]))
}

#[track_caller]
fn assert_names(limit: &str, said: &Value) {
    assert!(said.to_string().contains(&format!("limits.{limit}")), "{said}");
}

#[tokio::test]
async fn a_client_is_told_which_limit_it_passed_and_goes_on() {
    let app = App::new().await.with(LIMITS).started().await;
    app.post("/api/threads", json!({"more": list(MOST - 4)})).await;
    assert_names("json_values", &app.call(Method::POST, "/api/threads", json!({"more": list(MOST)})).await.1);
    assert_names("json_values", &app.call(Method::POST, "/api/threads/import", list(4 * MOST + 1)).await.1);

    let (token, chat) = mcp_endpoint::mint(&app, "Editor").await;
    let (outside, mut tab) = (app.client(crate::support::bearer(&token)), Tab::showing(&app, &chat).await);
    for (limit, more) in [("json_values", list(MOST)), ("json_depth", nested(130))] {
        assert_names(limit, &outside.call(Method::POST, "/mcp", json!({"params": more})).await.1);
        tab.send(json!({"type": "appRequest", "requestId": limit, "params": more})).await;
        let response = tab.until("appResponse").await;
        assert_eq!(response["requestId"], limit);
        assert_names(limit, &response["outcome"]);
        let mut device = Tab::connect_to(&app, "/api/devices/socket", &[]).await.unwrap();
        device.send(json!({"type": "pair", "code": more})).await;
        assert_names(limit, &device.until("error").await);
    }
    assert_names("body_bytes", &outside.call(Method::POST, "/mcp", json!("x".repeat(20_000))).await.1);
    tab.send(json!("x".repeat(20_000))).await;
    assert_names("body_bytes", &tab.until("error").await);
}

#[tokio::test]
async fn a_models_arguments_and_a_servers_answer_cost_only_their_turn_or_call() {
    let fixture = tempfile::NamedTempFile::new().unwrap();
    let tool = |name, more| json!({"name": name, "result": {"content": [], "structuredContent": {"more": more}}});
    let tools = [tool("fits", list(MOST - 50)), tool("many", list(MOST))];
    std::fs::write(&fixture, json!({"tools": tools}).to_string()).unwrap();
    let flags = ["--fixture", fixture.path().to_str().unwrap()];
    for kit in [Kit::local(&flags).await, Kit::remote(&flags).await] {
        let app = App::new().await.with(&format!("{LIMITS}{}", kit.config())).started().await;
        let (state, text) = app.use_tool("kit_many", json!({})).await;
        assert!(state == "unknown" && text.contains("limits.json_values"), "{state} {text}");
        app.model.reply(json!([{"call": {"name": "kit_fits", "arguments": {"more": list(MOST)}}}]));
        assert_names("json_values", &app.new_chat().await.turn(&app, "go").await["ending"]);
        assert_eq!(app.use_tool("kit_fits", json!({})).await.0, "done");
    }
}

#[tokio::test]
async fn a_coding_agent_that_sends_too_much_at_once_is_stopped_and_starts_again() {
    let app = App::new().await.with(&format!("default_agent = \"coder\"\n{LIMITS}{}", acp_section(""))).started().await;
    let chat = app.new_chat().await;
    assert_names("json_values", &chat.script(&app, json!([{"update": {"more": list(MOST)}}])).await["ending"]);
    assert_eq!(text_of(&chat.turn(&app, "again").await), "You said: again");
}
