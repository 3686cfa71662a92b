//! The inbox, and when a push goes out. `web/e2e` decrypts one and follows it.

use axum::{Router, extract::Path, http::StatusCode, routing::post};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::on_both_stores;
use crate::support::{App, Chat, Tab, column, eventually, subscription, until_true};

async fn ask(app: &App, chat: &Chat, title: &str) -> Value {
    app.model.reply(json!([{"call": {"name": "ask_user", "arguments": {"kind": "confirm", "title": title}}}]));
    chat.send(app, "go").await.ask().await
}

#[tokio::test]
async fn the_inbox_has_the_open_asks_of_every_thread_also_after_a_restart() {
    for mut app in on_both_stores().await {
        let chats = [app.new_chat().await, app.new_chat().await];
        let first = ask(&app, &chats[0], "First?").await;
        ask(&app, &chats[1], "Second?").await;
        app.restart().await;
        let summaries = async || column(&app.get("/api/inbox").await["items"], "summary");
        assert_eq!(summaries().await, ["scripted asks: First?", "scripted asks: Second?"]);
        let mut tab = Tab::showing(&app, &app.new_chat().await).await;
        app.answer(&first, json!({"confirmed": true})).await;
        tab.until("inboxChanged").await;
        assert_eq!(summaries().await, ["scripted asks: Second?"]);
    }
}

#[tokio::test]
async fn a_push_waits_until_nobody_looks_and_an_ended_subscription_is_forgotten() {
    let (pushed, mut pushes) = mpsc::unbounded_channel();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let service = format!("http://{}", listener.local_addr().unwrap());
    let accept = async move |Path(name): Path<String>, body: axum::body::Bytes| match &*name {
        "ended" => StatusCode::GONE,
        _ => pushed.send(body.len()).map_or(StatusCode::GONE, |()| StatusCode::CREATED),
    };
    tokio::spawn(axum::serve(listener, Router::new().route("/{name}", post(accept))).into_future());
    let app = App::start().await;
    for name in ["live", "ended", "live"] {
        app.post("/api/push", subscription(&format!("{service}/{name}"))).await;
    }
    let (watched, left) = (app.new_chat().await, app.new_chat().await);
    let mut tab = Tab::showing(&app, &watched).await;
    tab.send(json!({"type": "presence", "looking": true})).await;
    tab.settle().await;
    let answered = ask(&app, &watched, "Short").await;
    app.answer(&answered, json!({"confirmed": true})).await;
    until_true("the turn to end", async || watched.read(&app).await["status"] == "idle").await;
    ask(&app, &left, &"Long".repeat(50)).await;
    tab.close().await;

    // The notice is encrypted, and only that of the long question is this large.
    assert!(eventually("a push", pushes.recv()).await.unwrap() > 400);
    until_true("one to be left", async || app.get("/api/push").await["subscriptions"][1].is_null()).await;
    assert!(pushes.is_empty());
    let mut app = app.variable("SIDELIGHT_TOKEN", "another");
    app.restart().await;
    app.credential = crate::support::bearer("another");
    assert_eq!(app.get("/api/push").await["subscriptions"], json!([]));
    let member = app.member("Member", &[]).await;
    assert_eq!(member.call(Method::POST, "/api/push", subscription(&service)).await.0, 400);
}
