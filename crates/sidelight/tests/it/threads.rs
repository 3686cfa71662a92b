//! Threads, messages and turns through the HTTP API.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{App, Events, text_of};

fn texts(messages: &Value) -> Vec<String> {
    messages.as_array().unwrap().iter().map(text_of).collect()
}

#[tokio::test]
async fn a_turn_streams_to_every_follower_and_outlives_them() {
    let app = App::start().await;
    let chat = app.new_chat().await;
    app.model.reply(json!([{"text": "one "}, {"gate": "rest"}, {"text": "two"}]));
    let mut other = chat.follow(&app).await;
    let mut sender = chat.send(&app, "count").await;
    sender.until("text.delta").await;
    other.until("text.delta").await;
    assert_eq!(sender.seen, other.seen);
    drop((sender, other));

    let midway = chat.read(&app).await;
    assert_eq!(
        (&midway["status"], texts(&midway["messages"])),
        (&json!("running"), vec!["count".into(), "one ".into()])
    );
    let mut late = chat.events_after(&app, &midway["seq"]).await;
    app.model.release("rest");
    assert_eq!(late.until("turn.ended").await["reason"], "done");
    assert_eq!(late.text(), "two");
    let end = chat.read(&app).await;
    assert_eq!((&end["status"], &end["title"]), (&json!("idle"), &json!("count")));
    assert_eq!(end["messages"][1]["parts"], json!([{"kind": "text", "text": "one two"}]));
}

#[tokio::test]
async fn folded_fragments_come_as_a_snapshot_and_no_turn_loses_its_end() {
    let app = App::start().await;
    let chat = app.new_chat().await;
    chat.turn(&app, "first").await;
    chat.turn(&app, "second").await;
    let mut events = chat.events_after(&app, &json!(0)).await;
    events.until("turn.ended").await;
    events.until("turn.ended").await;
    let types: Vec<&Value> = events.seen.iter().map(|event| &event["type"]).collect();
    assert_eq!(types, ["snapshot", "turn.ended", "snapshot", "turn.ended"]);
    assert_eq!(texts(&events.seen[0]["thread"]["messages"]), ["first", "OK"]);
    assert_eq!(texts(&events.seen[2]["thread"]["messages"]), ["first", "OK", "second", "OK"]);

    let resumed = app
        .request(Method::GET, &chat.path("/events?after=0"))
        .header("last-event-id", events.seen[2]["seq"].to_string());
    assert_eq!(Events::open(resumed).await.next().await.as_ref(), events.seen.last());
    let from_the_future = chat.events_after(&app, &json!(1_000_000)).await.next().await.unwrap();
    assert_eq!(from_the_future["thread"], chat.read(&app).await);
}

#[tokio::test]
async fn messages_sent_during_a_turn_wait_in_order() {
    let app = App::new().await.with("[limits]\nqueued_messages = 3").started().await;
    let chat = app.new_chat().await;
    app.model.reply(json!([{"text": "slow"}, {"gate": "never"}]));
    let mut events = chat.send(&app, "a").await;
    events.until("text.delta").await;
    let mut ids = Vec::new();
    for text in ["b", "withdrawn", "c"] {
        ids.push(app.post(&chat.path("/messages"), json!({"text": text})).await["messageId"].take());
    }
    assert_eq!(app.call(Method::POST, &chat.path("/messages"), json!({"text": "d"})).await.0, 413);
    app.ok(Method::DELETE, &chat.path(&format!("/queue/{}", ids[1].as_str().unwrap())), Value::Null).await;
    assert_eq!(texts(&chat.read(&app).await["queued"]), ["b", "c"]);

    chat.interrupt(&app).await;
    for reason in ["interrupted", "done", "done"] {
        assert_eq!(events.until("turn.ended").await["reason"], reason);
    }
    assert_eq!(texts(&chat.read(&app).await["messages"]), ["a", "slow", "b", "OK", "c", "OK"]);
}

#[tokio::test]
async fn a_repeated_client_id_sends_nothing_twice() {
    let mut app = App::start().await;
    let chat = app.new_chat().await;
    let (path, message) = (chat.path("/messages"), json!({"text": "once", "clientId": "c1"}));
    let mut events = chat.follow(&app).await;
    let answers = futures::future::join_all((0..5).map(|_| app.post(&path, message.clone()))).await;
    events.until("turn.ended").await;
    app.restart().await;
    let again = app.post(&path, message).await;
    assert!(answers.iter().all(|answer| *answer == again));
    assert_eq!(texts(&chat.read(&app).await["messages"]), ["once", "OK"]);
}

#[tokio::test]
async fn messages_and_threads_come_in_pages() {
    let app = App::start().await;
    let chat = app.new_chat().await;
    for text in ["a", "b", "c"] {
        chat.turn(&app, text).await;
    }
    let newest = app.get(&chat.path("?limit=4")).await;
    assert_eq!(texts(&newest["messages"]), ["b", "OK", "c", "OK"]);
    let oldest =
        app.get(&chat.path(&format!("?limit=2&before={}", newest["messages"][0]["id"].as_str().unwrap()))).await;
    assert_eq!(texts(&oldest["messages"]), ["a", "OK"]);
    assert_eq!((&newest["hasMore"], &oldest["hasMore"]), (&json!(true), &json!(false)));

    let later = app.new_chat().await;
    later.turn(&app, "Grüße 100%").await;
    let first = app.get("/api/threads?limit=1").await;
    let second = app.get(&format!("/api/threads?limit=1&cursor={}", first["nextCursor"].as_str().unwrap())).await;
    assert_eq!((&first["threads"][0]["id"], &second["threads"][0]["id"]), (&json!(later.id), &json!(chat.id)));
    assert!(second["nextCursor"].is_null());
    assert_eq!(app.get("/api/threads?q=GRÜ").await["threads"], first["threads"]);
}

#[tokio::test]
async fn the_agent_names_a_thread_unless_the_person_has() {
    let mut app = App::new().await;
    app.configure("[agents.test]\nkind = \"openai-compatible\"\nbase_url = \"{model}/v1\"\nmodel = \"scripted\"");
    app.restart().await;
    let chat = app.new_chat().await;
    app.model.reply(json!([{"text": "Hello"}]));
    app.model.reply(json!([{"text": "Trip planning"}]));
    let mut events = chat.send(&app, "help me plan a trip").await;
    events.until("turn.ended").await;
    assert_eq!(events.until("thread.updated").await["title"], "Trip planning");

    let named = app.new_chat().await;
    app.ok(Method::PATCH, &named.path(""), json!({"title": " Mine\n"})).await;
    named.turn(&app, "hello").await;
    app.restart().await;
    assert_eq!(named.read(&app).await["title"], "Mine");
    assert_eq!(app.model.requests().len(), 3);
}

#[tokio::test]
async fn deleting_a_running_thread_ends_its_turn_and_its_streams() {
    let app = App::start().await;
    let chat = app.new_chat().await;
    app.model.reply(json!([{"text": "so far"}, {"gate": "never"}]));
    let mut events = chat.send(&app, "go").await;
    events.until("text.delta").await;
    app.post(&chat.path("/messages"), json!({"text": "queued, and never to start"})).await;
    app.ok(Method::DELETE, &chat.path(""), Value::Null).await;
    assert_eq!(events.until("turn.ended").await["reason"], "interrupted");
    assert_eq!(events.next().await, None);
    assert_eq!(app.call(Method::GET, &chat.path(""), Value::Null).await.0, 404);
    assert_eq!(app.get("/api/threads").await["threads"], json!([]));
}

#[tokio::test]
async fn bad_requests_name_their_cause_and_change_nothing() {
    let app = App::new().await.with("[limits]\nmessage_chars = 5\nbody_bytes = 1000\njson_depth = 3").started().await;
    let chat = app.new_chat().await;
    for (body, status, cause) in [
        (json!({"text": "123456"}).to_string(), 413, "limits.message_chars"),
        (json!({"text": "x".repeat(1000)}).to_string(), 413, "limits.body_bytes"),
        (json!({"text": "a", "x": [[[1]]]}).to_string(), 413, "limits.json_depth"),
        ("[".repeat(500), 413, "limits.json_depth"),
        (json!({"text": " \n"}).to_string(), 400, "no text"),
        (json!({"text": 7}).to_string(), 400, "text: invalid type"),
        (json!({"message": "a"}).to_string(), 400, "missing field `text`"),
        (json!(["a"]).to_string(), 400, "object"),
        ("{\"text\": ".into(), 400, "not valid JSON"),
    ] {
        let response = app.request(Method::POST, &chat.path("/messages")).body(body).send().await.unwrap();
        assert_eq!(response.status(), status, "{cause}");
        let message = response.json::<Value>().await.unwrap()["error"]["message"].take();
        assert!(message.as_str().unwrap().contains(cause), "{message}");
    }
    for (method, path, status) in [
        (Method::GET, chat.path("?limit=many"), 400),
        (Method::GET, chat.path("/events?after=-1"), 400),
        (Method::GET, "/api/threads/a%00b".into(), 404),
        (Method::GET, "/api/nothing".into(), 404),
        (Method::PUT, "/api/threads".into(), 405),
    ] {
        let (got, body) = app.call(method, &path, Value::Null).await;
        assert!(got == status && body["error"]["code"].is_string(), "{path}: {got} {body}");
    }
    assert_eq!(chat.read(&app).await["seq"], 0);
    chat.turn(&app, "ééééé").await;
}

#[tokio::test]
async fn a_stalled_turn_fails_and_keeps_its_text() {
    let app = App::new().await.with("[limits]\nstall_seconds = 2").started().await;
    let chat = app.new_chat().await;
    app.model.reply(json!([{"text": "so far"}, {"gate": "never"}]));
    let message = chat.turn(&app, "go").await;
    assert_eq!(
        (&message["ending"]["reason"], &message["ending"]["error"]["code"]),
        (&json!("failed"), &json!("stalled"))
    );
    assert_eq!(text_of(&message), "so far");
}

#[tokio::test]
async fn an_empty_client_id_is_no_id() {
    let app = App::start().await;
    let path = app.new_chat().await.path("/messages");
    let send = async |text| app.post(&path, json!({"text": text, "clientId": ""})).await;
    assert_ne!(send("one").await, send("two").await);
}

#[tokio::test]
async fn a_replay_has_the_queue_as_it_was_but_not_a_withdrawn_text() {
    let app = App::start().await;
    let chat = app.new_chat().await;
    for _ in 0..2 {
        app.model.reply(json!([{"text": "slow"}, {"gate": "never"}]));
    }
    let mut events = chat.send(&app, "a").await;
    events.until("text.delta").await;
    app.post(&chat.path("/messages"), json!({"text": "kept"})).await;
    let regretted = app.post(&chat.path("/messages"), json!({"text": "regretted"})).await["messageId"].take();
    chat.interrupt(&app).await;
    app.ok(Method::DELETE, &chat.path(&format!("/queue/{}", regretted.as_str().unwrap())), Value::Null).await;
    let snapshot = chat.events_after(&app, &json!(0)).await.until("snapshot").await;
    assert_eq!(texts(&snapshot["thread"]["queued"]), ["kept", ""]);
}
