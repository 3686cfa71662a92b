//! A thread that outgrows its model's window.

use serde_json::json;

use super::last_sent;
use crate::support::{App, Chat, parts_of, word};

const ASKS_FOR_SUMMARY: &str = "Summarise the conversation";

async fn with_window() -> App {
    let config = "default_agent = \"small\"\n[agents.small]\nkind = \"openai-compatible\"\nbase_url = \"{model}/v1\"\n\
        model = \"m\"\ncontext_window = 4000\ntools = false\nmax_retries = 0";
    App::new().await.with(config).started().await
}

#[tokio::test]
async fn older_turns_are_summarised_once_and_an_edit_or_a_fork_before_that_has_them_whole() {
    let mut app = with_window().await;
    let (chat, filler) = (app.new_chat().await, "word ".repeat(900));
    for summary in ["Half a gist", "The gist"] {
        app.model.reply(json!([{"when": ASKS_FOR_SUMMARY}, {"text": summary}]));
    }
    for label in ["Oldest", "Middle"] {
        let answer = chat.turn(&app, &format!("{label} {filler}")).await;
        assert_eq!(answer["ending"]["context"], json!({"used": 15, "size": 4000}));
    }
    let answer = chat.turn(&app, &format!("Newest {filler}")).await;
    assert_eq!(parts_of(&answer, "summary"), [json!({"kind": "summary", "text": "The gist", "kept": 1})]);
    let pieces: Vec<String> = app.model.requests()[2..4].iter().map(|request| request.body.to_string()).collect();
    assert!(pieces[0].contains("Oldest") && pieces[1].contains("Half a gist") && !pieces[1].contains("Newest"));

    app.restart().await;
    let fork = Chat::of(&app.post(&chat.path("/fork"), json!({"messageId": answer["id"]})).await);
    for thread in [&chat, &fork] {
        assert!(parts_of(&thread.turn(&app, "and on").await, "summary").is_empty());
        let sent = last_sent(&app);
        assert!(sent.contains("The gist") && sent.contains("Newest") && !sent.contains("Middle"), "{sent:.300}");
    }
    chat.turn_by(&app, "/messages", json!({"text": "short", "replaces": chat.messages(&app).await[4]["id"]})).await;
    assert!(last_sent(&app).contains("Oldest") && !last_sent(&app).contains("gist"));
}

#[tokio::test]
async fn the_services_own_count_fills_the_window_and_a_failed_summary_stops_nothing() {
    let app = with_window().await;
    let chat = app.new_chat().await;
    app.model.reply(json!([{"text": "Dense"}, {"usage": {"input": 3500, "output": 100}}]));
    assert_eq!(chat.turn(&app, "Oldest").await["ending"]["context"]["used"], 3600);
    app.model.reply(json!([{"when": ASKS_FOR_SUMMARY}, {"status": 500}]));
    app.model.reply(json!([{"text": "Denser"}, {"usage": {"input": 3700, "output": 100}}]));
    let answer = chat.turn(&app, "Middle").await;
    assert!(word(&parts_of(&answer, "notice")[0]["text"]).contains("could not be summarised"), "{answer}");
    assert!(answer["ending"]["reason"] == "done" && last_sent(&app).contains("Oldest"));

    app.model.reply(json!([{"when": ASKS_FOR_SUMMARY}, {"text": "The gist"}]));
    chat.turn(&app, "Newest").await;
    assert!(last_sent(&app).contains("The gist") && !last_sent(&app).contains("Oldest"));
}
