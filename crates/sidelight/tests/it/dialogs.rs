//! `ask_user`, with the built-in loop.

use futures::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{App, Chat, Events, Tab};

async fn raise(app: &App, chat: &Chat, dialog: Value) -> (Value, Events) {
    app.model.reply(json!([{"call": {"name": "ask_user", "arguments": dialog}}]));
    let mut events = chat.send(app, "go").await;
    (events.ask().await, events)
}

fn select() -> Value {
    json!({"kind": "select", "title": "Which?", "options": ["a", "b", "c", "d"]})
}

#[tokio::test]
async fn the_model_is_told_each_end_of_a_dialog_in_different_words() {
    let app = App::start().await;
    for (kind, answer, outcome, told) in [
        ("confirm", json!({"confirmed": true}), "answered", "The user answered: Yes"),
        ("confirm", json!({"confirmed": false}), "denied", "The user answered: No"),
        ("input", json!({"value": "Oslo"}), "answered", "The user answered: Oslo"),
        ("editor", json!({"value": "a\nb"}), "answered", "The user answered: a\nb"),
        ("editor", json!({"cancelled": true}), "cancelled", "No answer: the user dismissed"),
        ("input", Value::Null, "expired", "No answer: the question expired"),
    ] {
        let seconds = if answer.is_null() { 0.2 } else { 600.0 };
        let dialog = json!({"kind": kind, "title": "Well?", "timeoutSeconds": seconds});
        let (ask, mut events) = raise(&app, &app.new_chat().await, dialog).await;
        assert_eq!(ask["expiresAt"].as_f64().unwrap() - ask["createdAt"].as_f64().unwrap(), seconds * 1000.0);
        if !answer.is_null() {
            assert_eq!(app.answer(&ask, json!({"value": "x", "cancelled": true})).await.0, 400);
            app.answer(&ask, answer).await;
        }
        assert_eq!(events.until("ask.closed").await["outcome"], outcome);
        events.until("turn.ended").await;
        assert!(app.results_sent()[0].starts_with(told), "{:?}", app.results_sent());
    }
}

#[tokio::test]
async fn of_racing_answers_exactly_one_wins() {
    let app = App::start().await;
    let (ask, mut events) = raise(&app, &app.new_chat().await, select()).await;
    let options = ["a", "b", "c", "d"];
    let statuses: Vec<u16> =
        join_all(options.map(async |value| app.answer(&ask, json!({"value": value})).await.0)).await;
    assert_eq!(statuses.iter().filter(|status| **status == 409).count(), 3);
    events.until("turn.ended").await;
    let winner = options[statuses.iter().position(|status| *status == 200).unwrap()];
    assert_eq!(app.results_sent(), [format!("The user answered: {winner}")]);
}

#[tokio::test]
async fn only_a_client_that_declared_dialogs_is_sent_them_also_when_it_attaches_later() {
    let app = App::start().await;
    let chat = app.new_chat().await;
    chat.turn(&app, "an earlier turn").await;
    let (ask, _) = raise(&app, &chat, select()).await;
    let now = chat.read(&app).await["seq"].take();
    assert_eq!(Tab::following(&app, &chat, "dialogs", &now).await.until("dialogs").await["asks"], json!([ask]));

    for (capability, last_event) in [("dialogs", "ask.opened"), ("surfaces", "ask.withheld")] {
        let mut tab = Tab::following(&app, &chat, capability, &json!(0)).await;
        let mut event = Value::Null;
        while event["seq"] != now {
            event = tab.until("event").await["event"].take();
        }
        assert_eq!(event["type"], last_event);
        // A cursor beyond the end is answered with a snapshot.
        let snapshot = Tab::following(&app, &chat, capability, &json!(9999)).await.until("event").await;
        assert_eq!(snapshot["event"]["thread"]["asks"] == json!([ask]), capability == "dialogs");
    }
}

#[tokio::test]
async fn a_turn_that_waits_on_a_dialog_goes_on_after_a_crash() {
    let mut app = App::start().await;
    let chat = app.new_chat().await;
    let (ask, _) = raise(&app, &chat, select()).await;
    app.kill().await;
    app.restart().await;
    let mut events = chat.follow(&app).await;
    assert_eq!(chat.read(&app).await["asks"], json!([ask]));
    app.answer(&ask, json!({"value": "b"})).await;
    assert_eq!(events.until("turn.ended").await["reason"], "done");
    assert_eq!(app.results_sent(), ["The user answered: b"]);
    assert_eq!(chat.read(&app).await["messages"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn interrupt_and_delete_cancel_a_dialog_and_a_bad_one_never_opens() {
    let app = App::start().await;
    let chat = app.new_chat().await;
    let call = chat.turn_with_call(&app, "ask_user", json!({"kind": "select", "title": "Which?"})).await;
    assert!(call["result"]["text"].as_str().unwrap().contains("from 1 to 64 options"), "{call}");
    for (method, path) in [(Method::POST, "/interrupt"), (Method::DELETE, "")] {
        let (_, mut events) = raise(&app, &chat, select()).await;
        app.ok(method, &chat.path(path), Value::Null).await;
        assert_eq!(events.until("ask.closed").await["outcome"], "cancelled");
    }
}
