//! When an app appears, and what is kept of it.

use reqwest::Method;
use serde_json::json;

use super::{ALLOW_ALL, ALLOW_OPEN};
use crate::support::{SHOP_HTML, Shop, ShownApp};

#[tokio::test]
async fn the_model_gets_the_content_and_the_app_gets_all_of_the_result() {
    let (app, _) = Shop::serve(ALLOW_OPEN).await;
    let chat = app.new_chat().await;
    let call = chat.turn_with_call(&app, "shop_open", json!({})).await;
    let told = app.results_sent().remove(0);
    assert!(told.contains("open ran") && told.contains(call["view"]["id"].as_str().unwrap()), "{told}");
    assert!(!told.contains("stock") && !told.contains("forTheApp") && !told.contains(SHOP_HTML), "{told}");
    let whole = app.get(&chat.path(&format!("/blobs/{}", call["result"]["full"]["hash"].as_str().unwrap()))).await;
    assert_eq!((&whole["structuredContent"], &whole["_meta"]), (&json!({"stock": 7}), &json!({"forTheApp": "only"})));
}

#[tokio::test]
async fn an_apps_policy_holds_only_its_valid_wishes() {
    let (app, _) = Shop::serve(ALLOW_OPEN).await;
    let (first, second) = (ShownApp::open(&app).await, ShownApp::open(&app).await);
    let frame = first.frame(&app).await;
    assert_eq!(frame["origin"], second.frame(&app).await["origin"]);
    assert_eq!(frame["app"]["manifest"]["permissions"], json!(["camera"]));
    assert!(frame["app"]["manifest"]["warnings"][0].as_str().unwrap().contains("a.example"));

    let url = url::Url::parse(frame["url"].as_str().unwrap()).unwrap();
    let page = app.http.get(format!("{}{}", app.url, url.path())).header("host", url.authority()).send().await.unwrap();
    let policy = page.headers()["content-security-policy"].to_str().unwrap();
    assert!(policy.contains("connect-src blob: data: https://api.shop.example;"), "{policy}");
    assert!(!policy.contains("//a.example") && !policy.contains('*'), "{policy}");
    assert!(page.text().await.unwrap().contains(SHOP_HTML));
}

#[tokio::test]
async fn an_app_sees_arguments_as_they_stream_only_if_no_approval_is_needed() {
    for (config, shows_early) in [(ALLOW_OPEN, true), ("", false)] {
        let (app, shop) = Shop::serve(config).await;
        let chat = app.new_chat().await;
        app.model.reply(json!([{"call": {"name": "shop_open", "chunks": ["{\"a\":", {"gate": "rest"}, "1}"]}}]));
        let mut events = chat.send(&app, "go").await;
        if shows_early {
            while events.until_call("streaming").await["view"].is_null() {}
            app.model.release("rest");
        } else {
            app.model.release("rest");
            let ask = events.ask().await;
            assert!(chat.last_calls(&app).await[0]["view"].is_null() && shop.looked_up.lock().unwrap().is_empty());
            app.answer(&ask, json!({"decision": "allow"})).await;
        }
        events.until("turn.ended").await;
        assert_eq!(chat.last_calls(&app).await[0]["view"]["app"]["uri"], "ui://shop/page");
        assert_eq!(shop.looked_up.lock().unwrap().len(), 1);
    }
}

#[tokio::test]
async fn an_app_that_cannot_be_had_says_why_and_keeps_its_result() {
    let (app, _) = Shop::serve(ALLOW_ALL).await;
    let call = app.new_chat().await.turn_with_call(&app, "shop_broken", json!({})).await;
    assert_eq!((&call["state"], &call["view"]["app"]["failure"]), (&json!("done"), &json!("No such resource.")));
    let told = app.results_sent().remove(0);
    assert!(told.contains("broken ran") && told.contains("could not be loaded"), "{told}");
}

#[tokio::test]
async fn an_app_and_its_state_outlast_its_source() {
    let (app, _) = Shop::serve(ALLOW_OPEN).await;
    let mut shown = ShownApp::open(&app).await;
    assert_eq!(shown.request("ui/set-view-state", json!({"state": {"page": 2}})).await["kind"], "result");

    let mut app = app.extended(Default::default);
    app.restart().await;
    let launch = shown.frame(&app).await["app"].take();
    assert_eq!((&launch["state"], &launch["hasSource"]), (&json!({"page": 2}), &json!(false)));
    let source = shown.chat.path(&format!("/views/{}/source", shown.view_id));
    assert_eq!(app.ok(Method::GET, &source, json!(null)).await, SHOP_HTML);
    shown.tab = crate::support::Tab::showing(&app, &shown.chat).await;
    // The app's own tools bear its server's id, and do not bring that back.
    shown.offer(false, json!([{"name": "paint"}])).await;
    assert_eq!(shown.frame(&app).await["app"]["hasSource"], false);
    assert_eq!(shown.request("tools/call", json!({"name": "buy"})).await["message"], "Shop is no longer connected.");
}
