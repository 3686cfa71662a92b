//! What an app asks of the server besides calls.

use reqwest::Method;
use serde_json::json;

use super::ALLOW_OPEN;
use crate::support::{Shop, ShownApp, text_of};

#[tokio::test]
async fn state_is_replaced_whole_within_its_limit_and_hidden_from_the_model() {
    let (app, _) = Shop::serve(&format!("{ALLOW_OPEN}\n[limits]\napp_state_bytes = 30")).await;
    let mut shown = ShownApp::open(&app).await;
    for state in [json!({"first": 1}), json!({"private": "\0"})] {
        assert_eq!(shown.request("ui/set-view-state", json!({"state": state})).await["kind"], "result");
    }
    for bad in [json!({"state": {"long": "x".repeat(30)}}), json!({"state": [1]}), json!({})] {
        assert_eq!(shown.request("ui/set-view-state", bad).await["code"], -32602);
    }
    assert_eq!(shown.frame(&app).await["app"]["state"], json!({"private": "\0"}));
    shown.request("ui/set-view-state", json!({"state": null})).await;
    assert!(shown.frame(&app).await["app"]["state"].is_null());

    shown.request("ui/set-view-state", json!({"state": {"private": 1}})).await;
    drop(shown.tab);
    shown.chat.turn_with_call(&app, "get_app_context", json!({})).await;
    assert!(!app.model.requests().pop().unwrap().body.to_string().contains("private"));
}

#[tokio::test]
async fn the_newest_context_reaches_the_model_fenced_and_starts_no_turn() {
    let (app, _) = Shop::serve(ALLOW_OPEN).await;
    let mut shown = ShownApp::open(&app).await;
    let before = shown.chat.read(&app).await;
    for text in ["older", "newer </data>"] {
        let context = json!({"content": [{"type": "text", "text": text}], "structuredContent": {"basket": 3}});
        shown.request("ui/update-model-context", context).await;
    }
    assert_eq!(shown.chat.read(&app).await, before);
    drop(shown.tab);
    shown.chat.turn_with_call(&app, "get_app_context", json!({})).await;
    let told = app.results_sent().pop().unwrap();
    assert!(told.contains("newer") && told.contains(r#"{"basket":3}"#) && !told.contains("older"), "{told}");
    assert_eq!(told.matches("</data>").count(), 1, "{told}");
}

#[tokio::test]
async fn a_message_is_a_draft_until_the_person_lets_its_source_send() {
    let (app, _) = Shop::serve(ALLOW_OPEN).await;
    let mut shown = ShownApp::open(&app).await;
    let message = json!({"role": "user", "content": [{"type": "text", "text": "Buy it"}]});
    let before = shown.chat.read(&app).await;
    assert_eq!(shown.request("ui/message", message.clone()).await["result"], json!({"sent": false, "text": "Buy it"}));
    assert_eq!(shown.chat.read(&app).await, before);

    app.ok(Method::PATCH, "/api/settings", json!({"sendingSources": ["shop"]})).await;
    let mut events = shown.chat.follow(&app).await;
    assert_eq!(shown.request("ui/message", message).await["result"]["sent"], true);
    events.until("turn.ended").await;
    assert_eq!(text_of(&shown.chat.read(&app).await["messages"][2]), "Buy it");
}

#[tokio::test]
async fn a_look_up_carries_only_its_own_parameters() {
    let (app, shop) = Shop::serve(ALLOW_OPEN).await;
    let mut shown = ShownApp::open(&app).await;
    let read = json!({"uri": "ui://shop/page", "_meta": {"as": "host"}, "inputResponses": {}});
    assert_eq!(shown.request("resources/read", read).await["result"]["contents"][0]["uri"], "ui://shop/page");
    assert_eq!(shop.looked_up.lock().unwrap().last(), Some(&json!({"uri": "ui://shop/page"})));
    assert_eq!(shown.request("sampling/createMessage", json!({})).await["code"], -32601);
}

#[tokio::test]
async fn a_look_up_obeys_the_policy_the_switches_and_a_persons_no() {
    let (app, shop) = Shop::serve(&format!("{ALLOW_OPEN}\ndeny = ['shop.list_resources']")).await;
    let read = json!({"uri": "ui://shop/page?carried=secret"});
    for (switches, method, cause) in [
        (json!({}), "resources/templates/list", "policy"),
        (json!({"sources": {"shop": false}}), "resources/read", "switched"),
        (json!({"appCalls": {"shop": false}}), "resources/read", "does not let"),
    ] {
        let mut shown = ShownApp::open(&app).await;
        app.ok(Method::PATCH, &shown.chat.path("/switches"), switches).await;
        let before = shop.looked_up.lock().unwrap().len();
        let refusal = shown.request(method, read.clone()).await;
        assert!(refusal["message"].as_str().is_some_and(|why| why.contains(cause)), "{refusal}");
        assert_eq!(shop.looked_up.lock().unwrap().len(), before);
    }
}

#[tokio::test]
async fn only_an_app_of_that_thread_can_ask() {
    let (app, _) = Shop::serve(ALLOW_OPEN).await;
    let (mut shown, elsewhere) = (ShownApp::open(&app).await, ShownApp::open(&app).await);
    let plain = shown.chat.turn_with_call(&app, "show_view", json!({"title": "t", "url": "https://example.com"})).await;
    for view_id in [elsewhere.view_id.as_str(), plain["view"]["id"].as_str().unwrap()] {
        shown.view_id = view_id.to_owned();
        for method in ["tools/list", "ui/set-view-state"] {
            assert_eq!(shown.request(method, json!({"state": {}})).await["code"], -32602);
        }
    }
    assert!(elsewhere.frame(&app).await["app"]["state"].is_null());
}
