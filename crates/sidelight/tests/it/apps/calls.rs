//! An app's calls to its own server.

use reqwest::Method;
use serde_json::{Value, json};

use super::{ALLOW_ALL, ALLOW_OPEN};
use crate::support::{Shop, ShownApp, eventually};

fn buy() -> Value {
    json!({"name": "buy"})
}

#[tokio::test]
async fn an_app_reaches_only_its_own_servers_tools_for_apps() {
    let (app, shop) = Shop::serve(ALLOW_ALL).await;
    let mut shown = ShownApp::open(&app).await;
    for name in ["refund", "shop_refund", "for_its_apps", "notes.for_its_apps", "notes_for_its_apps", "show_view"] {
        let refusal = shown.request("tools/call", json!({"name": name})).await["result"].take();
        assert!(refusal["isError"] == true && refusal.to_string().contains("that apps may call"), "{refusal}");
    }
    let listed = shown.request("tools/list", json!({})).await["result"]["tools"].take();
    let mut names: Vec<&str> = listed.as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    assert_eq!(names, ["broken", "buy", "count", "open", "survey"]);

    assert_eq!(shown.chat.turn_with_call(&app, "shop_buy", json!({})).await["state"], "failed");
    assert!(!app.model.requests()[0].body["tools"].to_string().contains("shop_buy"));
    assert_eq!(shop.ran(), ["open"]);
}

#[tokio::test]
async fn an_apps_call_is_recorded_and_is_no_event() {
    let (app, _) = Shop::serve(ALLOW_ALL).await;
    let mut shown = ShownApp::open(&app).await;
    let before = shown.chat.read(&app).await;
    assert_eq!(shown.request("tools/call", buy()).await["result"]["structuredContent"], json!({"stock": 7}));
    assert_eq!(shown.chat.read(&app).await, before);
    // The record's end is written after the answer, and so before whatever is stored next.
    shown.chat.turn(&app, "hi").await;
    let record = app.get(&shown.chat.path("/calls")).await["calls"][1].take();
    assert_eq!(
        [&record["caller"], &record["tool"], &record["state"]],
        [&format!("app:{}", shown.view_id), "shop.buy", "done"]
    );
}

#[tokio::test]
async fn apps_ask_once_for_each_server_and_thread() {
    let (app, shop) = Shop::serve(ALLOW_OPEN).await;
    for (decision, kind) in [("allow", "result"), ("deny", "error")] {
        let mut shown = ShownApp::open(&app).await;
        let mut events = shown.chat.follow(&app).await;
        for id in ["a", "b", "c"] {
            shown.begin(id, "tools/call", buy()).await;
        }
        let ask = events.ask().await;
        assert_eq!([&ask["viewId"], &ask["coversSource"]], [&shown.view_id, "Shop"]);
        app.answer(&ask, json!({"decision": decision})).await;
        for _ in 0..3 {
            assert_eq!(shown.outcome().await["kind"], kind);
        }
        assert_eq!(shown.request("tools/call", json!({"name": "broken"})).await["kind"], kind);

        app.ok(Method::PATCH, &shown.chat.path("/switches"), json!({"appCalls": {"shop": null}})).await;
        shown.begin("again", "tools/call", buy()).await;
        events.ask().await;
    }
    assert_eq!(shop.ran(), ["open", "buy", "buy", "buy", "broken", "open"]);
}

#[tokio::test]
async fn an_apps_ask_holds_up_no_turn_and_ends_with_its_tab() {
    let (app, shop) = Shop::serve(ALLOW_OPEN).await;
    let mut shown = ShownApp::open(&app).await;
    let mut events = shown.chat.follow(&app).await;
    shown.begin("a", "tools/call", buy()).await;
    let ask = events.ask().await;
    assert_eq!(shown.chat.turn(&app, "hi").await["ending"]["reason"], "done");
    assert_eq!(shown.chat.read(&app).await["asks"], json!([ask]));

    let mut events = shown.chat.follow(&app).await;
    drop(shown.tab);
    assert_eq!(events.until("ask.closed").await["outcome"], "unavailable");
    assert_eq!(app.answer(&ask, json!({"decision": "allow"})).await.0, 409);
    assert_eq!(app.get(&shown.chat.path("/switches")).await["appCalls"], json!({}));
    assert_eq!((shown.chat.read(&app).await["status"].as_str(), shop.ran().len()), (Some("idle"), 1));
}

#[tokio::test]
async fn an_apps_ask_does_not_outlast_the_server() {
    let (mut app, _) = Shop::serve(ALLOW_OPEN).await;
    let mut shown = ShownApp::open(&app).await;
    let mut events = shown.chat.follow(&app).await;
    shown.begin("a", "tools/call", buy()).await;
    let ask = events.ask().await;
    app.restart().await;
    let thread = shown.chat.read(&app).await;
    assert_eq!((&thread["asks"], &thread["status"]), (&json!([]), &json!("idle")));
    assert_eq!(app.answer(&ask, json!({"decision": "allow"})).await.0, 409);
}

#[tokio::test]
async fn the_policy_outranks_what_a_person_told_an_app() {
    let (app, shop) = Shop::serve(&format!("{ALLOW_OPEN}\nask = [\"shop.buy\"]\ndeny = [\"shop.broken\"]")).await;
    let mut shown = ShownApp::open(&app).await;
    app.ok(Method::PATCH, &shown.chat.path("/switches"), json!({"appCalls": {"shop": true}})).await;
    let refusal = shown.request("tools/call", json!({"name": "broken"})).await;
    assert!(refusal["message"].as_str().unwrap().contains("policy"), "{refusal}");
    let mut events = shown.chat.follow(&app).await;
    shown.begin("a", "tools/call", buy()).await;
    assert!(events.ask().await["coversSource"].is_null());
    assert_eq!(shop.ran(), ["open"]);
}

#[tokio::test]
async fn an_app_hears_of_progress_and_can_cancel() {
    let (app, shop) = Shop::serve(ALLOW_ALL).await;
    let mut shown = ShownApp::open(&app).await;
    shown.begin("slow", "tools/call", json!({"name": "count"})).await;
    assert_eq!(shown.tab.until("appProgress").await["progress"]["message"], "shelf one");
    shown.tab.send(json!({"type": "appCancel", "requestId": "slow"})).await;
    eventually("the call to be dropped", shop.abandoned.notified()).await;
    assert_eq!(app.get(&shown.chat.path("/calls")).await["calls"][1]["state"], "unknown");
}
