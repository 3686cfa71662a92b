//! `show_parts`, posts and buttons.

use futures::future::join_all;
use serde_json::{Value, json};

use crate::support::{App, buttons_of, parts_of, text_of};

fn button(label: &str, more: Value) -> Value {
    let mut button = json!({"kind": "button", "label": label, "action": "deploy", "data": {"to": label}});
    button.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    button
}

#[tokio::test]
async fn a_block_is_updated_where_it_stands_turns_later_and_large_parts_go_by_handle() {
    for app in [App::new().await, App::new().await.on_postgres().await] {
        let mut app = app.started().await;
        let chat = app.new_chat().await;
        let table = json!({"kind": "table", "headers": ["n"], "rows": (0..9000).map(|n| [n]).collect::<Vec<_>>()});
        let post = |percent| json!({"id": "job", "parts": [{"kind": "progress", "message": "Job\u{0}", "percent": percent}, table]});
        chat.turn_with_call(&app, "show_parts", post(10)).await;
        app.restart().await;
        chat.turn_with_call(&app, "show_parts", post(250)).await;
        let messages = chat.read(&app).await["messages"].take();
        let block = parts_of(&messages[1], "rich").remove(0);
        assert!(block["parts"][0]["percent"] == 100.0 && parts_of(&messages[3], "rich").is_empty(), "{block}");
        assert!(block["text"].as_str().unwrap().ends_with("(100%)\nA table of 9000 rows: n"));
        let handle = block["parts"][1]["handle"]["hash"].as_str().unwrap();
        assert_eq!(app.get(&chat.path(&format!("/blobs/{handle}"))).await, table);
    }
}

#[tokio::test]
async fn bad_or_oversized_parts_show_nothing_and_tell_the_model_why() {
    let app = App::new().await.with("[limits]\nparts_bytes = 200").started().await;
    let chat = app.new_chat().await;
    let link = json!({"kind": "link", "url": "javascript:alert(1)"});
    for (part, why) in
        [(link, "parts/1: its url"), (json!({"kind": "text", "text": "x".repeat(200)}), "limits.parts_bytes")]
    {
        let call =
            chat.turn_with_call(&app, "show_parts", json!({"parts": [{"kind": "text", "text": "fine"}, part]})).await;
        assert!(call["state"] == "failed" && app.results_sent().pop().unwrap().contains(why), "{call}");
        assert!(parts_of(&chat.last_message(&app).await, "rich").is_empty());
    }
}

#[tokio::test]
async fn a_press_carries_the_stored_data_once_and_works_after_a_restart() {
    let mut app = App::start().await;
    let chat = app.new_chat().await;
    let post = json!({"id": "b", "parts": [button("Live", json!({})), button("Test", json!({"repeatable": true}))]});
    chat.turn_with_call(&app, "show_parts", post.clone()).await;
    let message = chat.last_message(&app).await;
    app.restart().await;

    let mut events = chat.follow(&app).await;
    let mut statuses = join_all([(); 3].map(|()| chat.press(&app, &message, "Live"))).await;
    statuses.sort_unstable();
    assert_eq!(statuses, [204, 409, 409]);
    events.until("turn.ended").await;
    let messages = chat.read(&app).await["messages"].take();
    assert_eq!(text_of(&messages[2]), r#"I pressed “Live” (action: deploy, data: {"to":"Live"})."#);
    assert!(messages[4].is_null() && buttons_of(&messages[1])[0]["pressed"] == true);

    chat.turn_with_call(&app, "show_parts", post).await;
    assert_eq!(chat.press(&app, &message, "Live").await, 409);
    let elsewhere = json!({"id": messages[0]["id"], "parts": message["parts"]});
    assert_eq!(
        [chat.press(&app, &elsewhere, "Test").await, app.new_chat().await.press(&app, &message, "Test").await],
        [404; 2]
    );
    assert_eq!([chat.press(&app, &message, "Test").await, chat.press(&app, &message, "Test").await], [204; 2]);
}

#[tokio::test]
async fn a_provider_posts_between_turns_and_its_handler_gets_the_press_even_after_a_restart() {
    let mut app = App::with_coder("").await;
    let chat = app.new_chat().await;
    let metadata = json!({"role": "user", "poster": "other", "id": "msg_forged", "kind": "tool"});
    let parts =
        json!([button("Handled", json!({})), button("Other", json!({"action": "unhandled"})), {"kind": "globe"}]);
    let post = json!({"text": "Fallback", "parts": parts, "metadata": metadata, "poster": "other", "role": "user"});
    chat.script(&app, json!([{"later": [{"gate": "go"}, {"notify": "_sidelight/post", "params": post}]}])).await;
    let mut events = chat.follow(&app).await;
    app.touch("go");
    let posted = events.until("message.added").await["message"].take();
    let block = &posted["parts"][0];
    assert!(posted["role"] == "assistant" && block["poster"] == "coder" && block["metadata"] == metadata, "{posted}");
    assert_eq!(block["parts"][2], json!({"kind": "text", "text": "Fallback"}));
    app.restart().await;
    assert_eq!(chat.last_message(&app).await, posted);

    app.touch("broken");
    assert_eq!(chat.press(&app, &posted, "Handled").await, 424);
    std::fs::remove_file(app.home.path().join("broken")).unwrap();
    assert_eq!(chat.press(&app, &posted, "Handled").await, 204);
    assert_eq!(chat.last_message(&app).await["parts"][0]["text"], r#"Pressed: {"to":"Handled"}"#);
    let mut events = chat.follow(&app).await;
    chat.press(&app, &posted, "Other").await;
    assert!(chat.said(&app, &mut events).await.starts_with("You said: I pressed “Other”"));
}
