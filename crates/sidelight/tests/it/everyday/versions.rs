//! Edits, retries and forks.

use reqwest::Method;
use serde_json::{Value, json};

use super::{last_sent, on_both_stores};
use crate::support::{App, Chat, column, parts_of, pixel, text_of, word};

async fn say(app: &App, chat: &Chat, question: &str, answer: &str) -> Value {
    app.model.reply(json!([{"text": answer}]));
    chat.turn(app, question).await
}

fn retry_of(message: &Value) -> String {
    format!("/messages/{}/retry", word(&message["id"]))
}

#[tokio::test]
async fn an_edit_and_a_retry_replace_what_follows_and_lose_none_of_it() {
    for mut app in on_both_stores().await {
        let chat = app.new_chat().await;
        for (question, answer) in [("one", "uno"), ("two", "dos"), ("three", "tres")] {
            say(&app, &chat, question, answer).await;
        }
        let (old, before) = (chat.messages(&app).await, chat.read(&app).await["seq"].take());
        app.model.reply(json!([{"text": "zwei"}]));
        let edit = json!({"text": "2", "replaces": old[2]["id"], "clientId": "edit"});
        let first_try = chat.turn_by(&app, "/messages", edit.clone()).await;
        app.post(&chat.path("/messages"), edit).await;
        assert!(!last_sent(&app).contains("two") && !last_sent(&app).contains("tres"));
        app.model.reply(json!([{"text": "deux"}]));
        let second_try = chat.turn_by(&app, &retry_of(&first_try), json!({"clientId": "retry"})).await;
        assert_eq!(
            app.post(&chat.path(&retry_of(&first_try)), json!({"clientId": "retry"})).await["messageId"],
            second_try["id"]
        );
        assert!(!last_sent(&app).contains("zwei") && app.model.requests().len() == 5);

        app.kill().await;
        app.restart().await;
        assert_eq!(chat.texts(&app).await, ["one", "uno", "2", "deux"]);
        let now = chat.messages(&app).await;
        let version = async |first: &Value| {
            app.get(&chat.path(&format!("/messages?from={}", word(first)))).await["messages"].take()
        };
        assert_eq!(version(&now[2]["replaces"]).await, json!(old[2..]));
        assert_eq!(version(&now[3]["replaces"]).await, json!([first_try]));
        assert_eq!(version(&now[1]["id"]).await, json!(now[1..]));
        assert_eq!(app.get("/api/search?q=tres").await["hits"], json!([]));

        // A client that was away gets each state as it was then.
        let mut events = chat.events_after(&app, &before).await;
        for answer in ["zwei", "deux"] {
            let messages = events.until("snapshot").await["thread"]["messages"].take();
            assert_eq!(
                messages.as_array().unwrap().iter().map(text_of).collect::<Vec<_>>(),
                ["one", "uno", "2", answer]
            );
            events.until("turn.ended").await;
        }
        let fork = Chat::of(&app.post(&chat.path("/fork"), json!({"messageId": old[5]["id"]})).await);
        assert_eq!(fork.texts(&app).await, ["one", "uno", "two", "dos", "three", "tres"]);
    }
}

#[tokio::test]
async fn a_refused_edit_or_retry_changes_nothing() {
    let app = App::start().await;
    let chat = app.new_chat().await;
    let answer = say(&app, &chat, "one", "uno").await;
    let question = chat.messages(&app).await.remove(0);
    let status = async |rest: &str, body| app.call(Method::POST, &chat.path(rest), body).await.0;
    assert_eq!(status("/messages", json!({"text": "1", "replaces": answer["id"]})).await, 400);
    assert_eq!(status("/messages", json!({"text": "1", "replaces": "msg_none"})).await, 404);
    assert_eq!(
        status("/messages", json!({"text": "1", "replaces": question["id"], "attachments": ["file_none"]})).await,
        400
    );
    assert_eq!(status(&retry_of(&question), json!({})).await, 400);
    assert_eq!(status(&retry_of(&answer), json!({"agent": "none"})).await, 409);
    app.model.reply(json!([{"text": "dos"}, {"gate": "never"}]));
    chat.send(&app, "two").await.until("text.delta").await;
    assert_eq!(status(&retry_of(&answer), json!({})).await, 409);
    assert_eq!(status("/messages", json!({"text": "1", "replaces": question["id"]})).await, 409);
    assert_eq!(chat.texts(&app).await, ["one", "uno", "two", "dos"]);
}

#[tokio::test]
async fn a_coding_agent_forgets_what_an_edit_took_out() {
    let app = App::with_coder("").await;
    let chat = app.new_chat().await;
    chat.turn(&app, "kept").await;
    chat.turn(&app, "mistake").await;
    let edit = json!({"text": "mended", "replaces": chat.messages(&app).await[2]["id"]});
    let told = text_of(&chat.turn_by(&app, "/messages", edit).await);
    assert!(told.contains("User: kept") && told.ends_with("mended") && !told.contains("mistake"), "{told}");
    assert_eq!(text_of(&chat.turn(&app, "on").await), "You said: on");
    app.ok(Method::PATCH, &chat.path("/agent"), json!({"id": "model", "value": "large"})).await;
    let fork =
        Chat::of(&app.post(&chat.path("/fork"), json!({"messageId": chat.last_message(&app).await["id"]})).await);
    assert!(text_of(&fork.turn(&app, "apart").await).contains("User: mended"));
    assert!(column(&app.get(&fork.path("/agent")).await["options"], "value").contains(&json!("large")));
    assert_eq!(app.heard("session/new").len(), 3);
}

#[tokio::test]
async fn a_fork_has_views_and_files_of_its_own_and_deleting_both_threads_deletes_them() {
    for app in on_both_stores().await {
        let (chat, picture) = (app.new_chat().await, app.upload("a.png", pixel()).await);
        app.model.reply(json!([{"call": {"name": "show_view", "arguments": {"title": "Map", "html": "<p>page"}}}]));
        app.model.reply(json!([{"call": {"name": "show_parts", "arguments": {"id": "b", "parts": [{"kind": "text", "text": "old"}]}}}]));
        let answer = chat.turn_with_files(&app, "draw", &[&picture]).await;
        say(&app, &chat, "later", "left behind").await;
        app.ok(Method::PATCH, &chat.path("/switches"), json!({"tools": {"a.b": false}, "appCalls": {"a": true}})).await;
        let fork = Chat::of(&app.post(&chat.path("/fork"), json!({"messageId": answer["id"]})).await);
        app.ok(Method::DELETE, &chat.path(""), Value::Null).await;

        assert_eq!(column(&app.get("/api/threads").await["threads"], "title"), ["draw (fork)"]);
        assert_eq!(
            app.get(&fork.path("/switches")).await,
            json!({"sources": {}, "tools": {"a.b": false}, "appCalls": {}})
        );
        let source = format!("/views/{}/source", word(&fork.last_calls(&app).await[0]["view"]["id"]));
        assert_eq!(app.get(&fork.path(&source)).await, "<p>page");
        fork.turn_with_call(&app, "show_parts", json!({"id": "b", "parts": [{"kind": "text", "text": "new"}]})).await;
        assert_eq!(parts_of(&fork.messages(&app).await[1], "rich")[0]["text"], "new");
        let sent = last_sent(&app);
        assert!(sent.contains("<p>page") && sent.contains("data:image/png") && !sent.contains("left behind"), "{sent}");
        assert_eq!(fork.events_after(&app, &json!(0)).await.next().await.unwrap()["type"], "snapshot");

        app.ok(Method::DELETE, &fork.path(""), Value::Null).await;
        let file = app.home.path().join("backup.gz");
        app.run(&["backup", file.to_str().unwrap()]).await;
        let all = std::io::read_to_string(flate2::read::GzDecoder::new(std::fs::File::open(file).unwrap())).unwrap();
        for table in ["blobs", "views", "uploads", "messages"] {
            let next_line =
                all.lines().skip_while(|line| !line.starts_with(&format!("{{\"table\":\"{table}\""))).nth(1);
            assert!(next_line.unwrap().starts_with('{'), "{table}: {next_line:?}");
        }
    }
}
