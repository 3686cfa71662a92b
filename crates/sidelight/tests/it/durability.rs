//! What a client saw is there after a crash, on both databases.

use reqwest::Method;
use serde_json::json;
use sidelight_testkit::drop_postgres_connections;

use crate::support::{App, text_of};

/// The kill comes while the model streams flat out, so at no chosen point in a commit.
async fn kill_9_loses_nothing_that_was_shown(mut app: App) {
    let words: Vec<String> = (0..3000).map(|number| format!("é{number} ")).collect();
    for deltas_before_kill in [1, 200, 1500] {
        app.restart().await;
        let mut streams = Vec::new();
        for _ in 0..3 {
            app.model.reply(words.iter().map(|word| json!({"text": word})).chain([json!({"gate": "never"})]).collect());
            let chat = app.new_chat().await;
            streams.push((chat.send(&app, "go").await, chat));
        }
        for _ in 0..deltas_before_kill {
            streams[2].0.until("text.delta").await;
        }
        app.kill().await;
        app.restart().await;

        for (mut events, chat) in streams {
            while events.next().await.is_some() {}
            let (thread, message) = (chat.read(&app).await, chat.last_message(&app).await);
            assert!(text_of(&message).starts_with(&events.text()) && words.concat().starts_with(&text_of(&message)));
            assert_eq!((&thread["status"], &message["ending"]["reason"]), (&json!("idle"), &json!("interrupted")));
            let mut resumed = chat.events_after(&app, &events.seen.last().unwrap()["seq"]).await;
            assert_eq!(resumed.until("turn.ended").await["reason"], "interrupted");
            // A client that had every fragment needs no snapshot.
            let snapshot = resumed.seen.iter().find(|event| event["type"] == "snapshot");
            assert_eq!(
                snapshot.map_or(events.text(), |event| text_of(&event["thread"]["messages"][1])),
                text_of(&message)
            );
        }
    }
}

#[tokio::test]
async fn kill_9_loses_nothing_on_sqlite() {
    kill_9_loses_nothing_that_was_shown(App::new().await).await;
}

#[tokio::test]
async fn kill_9_loses_nothing_on_postgres() {
    kill_9_loses_nothing_that_was_shown(App::new().await.on_postgres().await).await;
}

#[tokio::test]
async fn a_queued_message_is_answered_after_a_crash() {
    let mut app = App::start().await;
    let chat = app.new_chat().await;
    app.model.reply(json!([{"text": "cut"}, {"gate": "never"}]));
    let mut events = chat.send(&app, "first").await;
    let seq = events.until("text.delta").await["seq"].take();
    assert_eq!(app.call(Method::POST, &chat.path("/messages"), json!({"text": "second"})).await.0, 202);
    app.kill().await;
    app.restart().await;
    let mut events = chat.events_after(&app, &seq).await;
    assert_eq!(events.until("turn.ended").await["error"]["code"], "server_stopped");
    assert_eq!(events.until("turn.ended").await["reason"], "done");
    let texts: Vec<String> = chat.read(&app).await["messages"].as_array().unwrap().iter().map(text_of).collect();
    assert_eq!(texts, ["first", "cut", "second", "OK"]);
}

#[tokio::test]
async fn a_stopping_server_tells_its_clients_that_the_turn_ended() {
    let mut app = App::start().await;
    app.model.reply(json!([{"text": "cut"}, {"gate": "never"}]));
    let mut events = app.new_chat().await.send(&app, "go").await;
    events.until("text.delta").await;
    app.stop().await;
    assert_eq!(events.until("turn.ended").await["reason"], "interrupted");
}

#[tokio::test]
async fn a_turn_goes_on_when_postgres_drops_its_connections() {
    let app = App::new().await.on_postgres().await.started().await;
    let chat = app.new_chat().await;
    app.model.reply(json!([{"text": "before \u{0}"}, {"gate": "dropped"}, {"text": "after"}]));
    let mut events = chat.send(&app, "nul \u{0}").await;
    events.until("text.delta").await;
    drop_postgres_connections(app.database_url.as_ref().unwrap()).await;
    app.model.release("dropped");
    assert_eq!(events.until("turn.ended").await["reason"], "done");
    assert_eq!(text_of(&chat.last_message(&app).await), "before \u{0}after");
}

/// A cap on the size of files stands in for a full disk, which takes a mount. The long soak test fills a real one.
/// The log is on that disk too.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_turn_waits_out_a_disk_that_takes_no_writes() {
    let mut app = App::new().await;
    let (wrapper, ignoring) =
        (app.home.path().join("wrapper"), format!("trap '' XFSZ; exec {:?} \"$@\" 2>>log", app.program));
    // Written by another process, since a file that this one has open for writing cannot be run.
    let write = format!("printf '#!/bin/sh\\n%s' \"$0\" > {wrapper:?} && chmod +x {wrapper:?}");
    assert!(std::process::Command::new("sh").args(["-c", &write, &ignoring]).status().unwrap().success());
    app.program = wrapper;
    let mut app = app.started().await;
    let pid = app.pid().to_string();
    let cap = |bytes: &str| {
        let mut prlimit = std::process::Command::new("prlimit");
        assert!(prlimit.args(["--pid", &pid, &format!("--fsize={bytes}:")]).status().unwrap().success());
    };
    let chat = app.new_chat().await;
    app.model.reply(json!([{"text": "Before"}, {"gate": "full"}, {"text": " and after"}]));
    let mut events = chat.send(&app, "go").await;
    events.until("text.delta").await;

    cap("1");
    app.model.release("full");
    let (status, refusal) = app.call(Method::POST, "/api/threads", json!({})).await;
    assert!(status == 503 && refusal.to_string().contains("disk is full"), "{status} {refusal}");
    cap("unlimited");
    assert_eq!(events.until("turn.ended").await["reason"], "done");
    app.kill().await;
    app.restart().await;
    assert_eq!(text_of(&chat.last_message(&app).await), "Before and after");
}
