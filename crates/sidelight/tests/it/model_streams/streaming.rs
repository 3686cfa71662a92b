//! Answers that go well.

use serde_json::json;

use super::{Format, assert_done, each, last_body, raw_delta, show_view};
use crate::support::{parts_of, text_of};

in_each_format!(reasoning_text_and_parallel_calls_stream);
async fn reasoning_text_and_parallel_calls_stream(format: Format) {
    let app = format.start().await;
    app.model.reply(json!([
        {"reasoning": "Two "}, {"reasoning": "views."}, {"gate": "thought"},
        {"text": "Here "}, {"gate": "text"}, {"text": "they are."},
        show_view("First"), show_view("Second"), {"usage": {"input": 100, "output": 20}},
    ]));
    app.model.reply(json!([{"text": "Done."}, {"usage": {"input": 150, "output": 3, "cacheRead": 90}}]));
    let chat = app.new_chat().await;

    let mut events = chat.send(&app, "Show two views").await;
    assert_eq!(events.until("reasoning.delta").await["text"], "Two ");
    app.model.release("thought");
    assert_eq!(events.until("text.delta").await["text"], "Here ");
    app.model.release("text");
    events.until("turn.ended").await;

    let answer = chat.last_message(&app).await;
    assert_done(&answer);
    let parts = answer["parts"].as_array().unwrap();
    assert_eq!(each(parts, "kind"), ["reasoning", "text", "tool", "tool", "text"]);
    assert_eq!(parts[0]["text"], "Two views.");
    assert_eq!(text_of(&answer), "Here they are.Done.");
    let views = each(&parts_of(&answer, "tool"), "view");
    assert_eq!(each(&views, "title"), ["First", "Second"]);

    let sent = last_body(&app).to_string();
    let result_places: Vec<_> = views.iter().map(|view| sent.find(view["id"].as_str().unwrap()).unwrap()).collect();
    assert!(result_places.is_sorted());
    assert_eq!(app.model.requests().len(), 2);

    let cached = if format == Format::Ollama { 0 } else { 90 };
    let usage = json!({"inputTokens": 250, "outputTokens": 23, "cacheReadTokens": cached, "cacheWriteTokens": 0});
    assert_eq!(answer["ending"]["usage"], usage);
}

in_each_format!(arguments_are_shown_as_they_come: chat responses anthropic);
async fn arguments_are_shown_as_they_come(format: Format) {
    let app = format.start().await;
    let start = r#"{"title":"T","html":"<p>"#;
    app.model.reply(json!([{"call": {"name": "show_view", "chunks": [start, {"gate": "half"}, "Hi</p>\"}"]}}]));
    let chat = app.new_chat().await;

    let mut events = chat.send(&app, "Show a view").await;
    assert_eq!(events.until("arguments.delta").await["text"], start);
    assert_eq!(chat.last_calls(&app).await[0]["partialArguments"], start);
    app.model.release("half");
    assert_eq!(events.until_call("done").await["view"]["title"], "T");
}

in_each_format!(a_character_split_between_reads_is_intact);
async fn a_character_split_between_reads_is_intact(format: Format) {
    let mut app = format.start().await;
    app.model.reply(json!([{"text": "Crab: "}, {"text": "🦀é", "splitAt": "inside"}]));
    let chat = app.new_chat().await;

    let mut events = chat.send(&app, "A crab, please").await;
    events.until("text.delta").await;
    app.model.release("inside");
    events.until("turn.ended").await;
    assert_eq!(events.text(), "Crab: 🦀é");

    app.restart().await;
    assert_eq!(text_of(&chat.last_message(&app).await), "Crab: 🦀é");
}

in_each_format!(a_missing_finish_reason_is_a_normal_end: chat ollama);
async fn a_missing_finish_reason_is_a_normal_end(format: Format) {
    let app = format.start().await;
    app.model.reply(json!([show_view("T"), {"finish": "unstated"}]));
    app.model.reply(json!([{"text": "Shown."}, {"finish": "unstated"}]));

    let answer = app.new_chat().await.turn(&app, "Show a view").await;
    assert_done(&answer);
    assert_eq!(each(&parts_of(&answer, "tool"), "state"), ["done"]);
    assert_eq!(text_of(&answer), "Shown.");
}

#[tokio::test]
async fn keep_alives_and_unknown_events_are_passed_over() {
    let app = Format::Chat.start().await;
    let noise = ": still here\n\nevent: stats\ndata: {\"queue\":3}\n\ndata:\n\n";
    app.model.reply(json!([{"raw": noise}, raw_delta(json!({"content": null})), {"text": "Hello."}]));

    let answer = app.new_chat().await.turn(&app, "hi").await;
    assert_done(&answer);
    assert_eq!(text_of(&answer), "Hello.");
}
