//! Tools that an app offers the model.

use serde_json::{Value, json};

use super::{ALLOW_ALL, ALLOW_OPEN};
use crate::support::{App, Shop, ShownApp};

fn tools() -> Value {
    json!([{"name": "paint", "annotations": {"readOnlyHint": true}}, {"name": "bad", "inputSchema": 7}])
}

fn paint() -> Value {
    json!([{"call": {"name": "call_tool", "arguments": {"name": "shop_app_paint", "arguments": {"colour": "red"}}}}])
}

fn is_listed(app: &App) -> bool {
    app.model.requests().pop().unwrap().body["tools"].to_string().contains("shop_app_paint")
}

#[tokio::test]
async fn an_offered_tool_asks_whatever_it_claims_and_runs_in_its_tab() {
    let (app, _) = Shop::serve(ALLOW_OPEN).await;
    let mut shown = ShownApp::open(&app).await;
    shown.offer(false, tools()).await;
    app.model.reply(paint());
    let mut events = shown.chat.send(&app, "go").await;
    let ask = events.ask().await;
    assert_eq!(ask["tool"], "shop.app.paint");
    app.answer(&ask, json!({"decision": "allow"})).await;

    let frame = shown.tab.until("request").await;
    let expected =
        json!({"kind": "callTool", "viewId": shown.view_id, "name": "paint", "arguments": {"colour": "red"}});
    assert_eq!(frame["request"], expected);
    let outcome = json!({"kind": "result", "result": {"content": [{"type": "text", "text": "painted"}]}});
    let reply = json!({"kind": "called", "outcome": outcome});
    shown.tab.send(json!({"type": "reply", "requestId": frame["requestId"], "reply": reply})).await;
    events.until("turn.ended").await;
    let told = app.results_sent().pop().unwrap();
    assert!(told.starts_with("<data") && told.contains("painted"), "{told}");
}

#[tokio::test]
async fn only_a_pinned_apps_tools_are_in_the_models_list() {
    let (app, _) = Shop::serve(ALLOW_OPEN).await;
    let mut shown = ShownApp::open(&app).await;
    for (pinned, offered, listed) in [(false, tools(), false), (true, tools(), true), (true, json!([]), false)] {
        shown.offer(pinned, offered).await;
        shown.chat.turn(&app, "hi").await;
        assert_eq!(is_listed(&app), listed);
    }
    shown.offer(true, tools()).await;
    let offered = app.get(&shown.chat.path("/tools")).await.to_string();
    assert!(offered.contains("shop.app.paint") && !offered.contains("shop.app.bad"));
    app.new_chat().await.turn(&app, "hi").await;
    assert!(!is_listed(&app));
}

#[tokio::test]
async fn a_tab_that_closes_during_a_call_leaves_its_outcome_unknown() {
    let (app, _) = Shop::serve(ALLOW_ALL).await;
    let mut shown = ShownApp::open(&app).await;
    shown.offer(false, tools()).await;
    app.model.reply(paint());
    let mut events = shown.chat.send(&app, "go").await;
    shown.tab.until("request").await;
    drop(shown.tab);
    events.until("turn.ended").await;
    assert_eq!(shown.chat.last_calls(&app).await[0]["state"], "unknown");
    assert!(!app.get(&shown.chat.path("/tools")).await.to_string().contains("paint"));
}

#[tokio::test]
async fn an_app_that_closes_during_its_approval_is_not_taken_for_a_refusal() {
    let (app, _) = Shop::serve(ALLOW_OPEN).await;
    let mut shown = ShownApp::open(&app).await;
    shown.offer(false, tools()).await;
    app.model.reply(paint());
    let mut events = shown.chat.send(&app, "go").await;
    let ask = events.ask().await;
    drop(shown.tab);
    app.answer(&ask, json!({"decision": "allow"})).await;
    events.until("turn.ended").await;
    let told = app.results_sent().pop().unwrap();
    assert!(!told.contains("denied") && (told.contains("went away") || told.contains("closed")), "{told}");
}
