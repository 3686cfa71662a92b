//! Calls that report progress or ask the person something.

use std::process::Stdio;

use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::support::{Shop, eventually};

const ALLOW_ALL: &str = "[policy]\nallow = [\"*\"]";

#[tokio::test]
async fn progress_is_shown_and_stop_drops_the_call() {
    let (app, shop) = Shop::serve(ALLOW_ALL).await;
    let chat = app.new_chat().await;
    app.model.reply(json!([{"call": {"name": "shop_count"}}]));
    let mut events = chat.send(&app, "go").await;
    while events.until_call("running").await["progress"]["message"] != "shelf one" {}
    chat.interrupt(&app).await;
    eventually("the call to be dropped", shop.abandoned.notified()).await;
    events.until("turn.ended").await;
    assert_eq!(chat.last_calls(&app).await[0]["state"], "unknown");
}

#[tokio::test]
async fn a_form_takes_only_values_that_fit_it() {
    let (app, _) = Shop::serve(ALLOW_ALL).await;
    let chat = app.new_chat().await;
    app.model.reply(json!([{"call": {"name": "shop_survey"}}]));
    let mut events = chat.send(&app, "go").await;
    let ask = events.ask().await;
    for (content, named) in [(json!({}), "age"), (json!({"age": 17}), "age"), (json!({"age": 30, "mail": "x"}), "mail")]
    {
        let (status, refusal) = app.answer(&ask, json!({"action": "accept", "content": content})).await;
        assert!(status == 400 && refusal["error"]["message"].as_str().unwrap().contains(named), "{refusal}");
    }
    assert_eq!(app.answer(&ask, json!({"decision": "allow"})).await.0, 400);
    assert_eq!(app.answer(&ask, json!({"action": "accept", "content": {"age": 30}})).await.0, 200);
    events.until("turn.ended").await;
    assert!(app.results_sent()[0].contains(r#"["answered",{"action":"accept","content":{"age":30}}]"#));
}

#[tokio::test]
async fn a_form_outlasts_the_calls_deadline_and_ends_at_its_own() {
    let (app, _) = Shop::serve(&format!("{ALLOW_ALL}\n[limits]\ncall_seconds = 1\nask_seconds = 2")).await;
    let call = app.new_chat().await.turn_with_call(&app, "shop_survey", json!({})).await;
    assert!(call["state"] == "done" && app.results_sent()[0].contains("expired"), "{call}");
}

#[tokio::test]
async fn a_form_does_not_outlast_the_server() {
    let (mut app, shop) = Shop::serve(ALLOW_ALL).await;
    let chat = app.new_chat().await;
    app.model.reply(json!([{"call": {"name": "shop_survey"}}]));
    let ask = chat.send(&app, "go").await.ask().await;
    app.restart().await;
    let thread = chat.read(&app).await;
    assert_eq!((&thread["asks"], &thread["status"]), (&json!([]), &json!("idle")));
    assert_eq!(app.answer(&ask, json!({"action": "accept", "content": {"age": 30}})).await.0, 409);
    assert_eq!((chat.last_calls(&app).await[0]["state"].as_str(), shop.ran().len()), (Some("unknown"), 1));
}

#[tokio::test]
async fn run_sends_a_form_to_the_browser() {
    let (app, _) = Shop::serve(ALLOW_ALL).await;
    let chat = app.new_chat().await;
    let mut events = chat.follow(&app).await;
    app.model.reply(json!([{"call": {"name": "shop_survey"}}]));
    let mut command = app.command("run");
    command.args(["--thread", &chat.id, "go"]).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut run = command.spawn().unwrap();
    let mut log = BufReader::new(run.stderr.take().unwrap()).lines();
    while eventually("the question", log.next_line()).await.unwrap().unwrap() != "Shop asks: Who are you?" {}
    assert!(log.next_line().await.unwrap().unwrap().ends_with(&chat.id));
    app.answer(&events.ask().await, json!({"action": "decline"})).await;
    assert!(eventually("run to end", run.wait()).await.unwrap().success());
}
