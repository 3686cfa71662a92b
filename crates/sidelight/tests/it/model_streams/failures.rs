//! Requests that fail, before and after something was shown.

use std::time::Instant;

use serde_json::{Value, json};

use super::{Format, KEY, assert_done, assert_failed, each, last_body};
use crate::support::{Events, parts_of, text_of};

fn retries(events: &Events) -> Vec<Value> {
    events.seen.iter().filter(|event| event["type"] == "turn.retrying").map(|event| event["retry"].clone()).collect()
}

in_each_format!(a_failure_before_any_output_is_retried_in_plain_sight);
async fn a_failure_before_any_output_is_retried_in_plain_sight(format: Format) {
    let app = format.start().await;
    app.model.reply(json!([{"error": "Engine restarting"}]));
    app.model.reply(json!([{"drop": true}]));
    app.model.reply(json!([{"status": 429, "retryAfter": 0}]));
    app.model.reply(json!([{"status": 529, "retryAfter": 0}]));
    let chat = app.new_chat().await;

    let mut events = chat.send(&app, "hi").await;
    assert_eq!(events.until("turn.ended").await["reason"], "done");
    assert_eq!(events.text(), "OK");
    let retries = retries(&events);
    assert_eq!(each(&retries, "attempt"), [2, 3, 4, 5]);
    for (retry, words) in retries.iter().zip(["Engine restarting", "stream stopped", "rate limit", "overloaded"]) {
        assert!(retry["cause"].as_str().unwrap().contains(words), "{retry}");
    }
    let requests = app.model.requests();
    assert!(requests.iter().all(|request| request.body == requests[0].body));
}

#[tokio::test]
async fn retry_after_is_honoured_and_retries_are_bounded() {
    let app = Format::Chat.app("max_retries = 1").await.started().await;
    (0..3).for_each(|_| app.model.reply(json!([{"status": 429, "retryAfter": 1, "message": "Slow down"}])));
    let chat = app.new_chat().await;

    let started = Instant::now();
    let answer = chat.turn(&app, "hi").await;
    assert!(started.elapsed().as_secs() >= 1);
    assert!(assert_failed(&answer, "model_rate_limited").contains("Slow down"));
    assert_eq!(app.model.requests().len(), 2);
}

#[tokio::test]
async fn a_long_retry_after_fails_at_once_and_stop_ends_a_shorter_one() {
    let app = Format::Chat.start().await;
    app.model.reply(json!([{"status": 429, "retryAfter": 3600}]));
    app.model.reply(json!([{"status": 429, "retryAfter": 60}]));
    let chat = app.new_chat().await;
    assert!(assert_failed(&chat.turn(&app, "hi").await, "model_rate_limited").contains("60 minutes"));

    let mut events = chat.send(&app, "again").await;
    events.until("turn.retrying").await;
    assert_eq!(chat.read(&app).await["retry"]["maxAttempts"], 5);
    chat.interrupt(&app).await;
    assert_eq!(events.until("turn.ended").await["reason"], "interrupted");
    assert_eq!(app.model.requests().len(), 2);
}

in_each_format!(a_failure_after_output_keeps_the_text_and_is_not_retried);
async fn a_failure_after_output_keeps_the_text_and_is_not_retried(format: Format) {
    let app = format.start().await;
    let chat = app.new_chat().await;
    let endings = [
        (json!({"error": "Engine restarting"}), "model_unavailable", "Engine restarting"),
        (json!({"drop": true}), "model_stream_stopped", "stopped"),
        (json!({"finish": "length"}), "output_limit_reached", "cut off"),
    ];
    for (ending, code, words) in &endings {
        app.model.reply(json!([{"text": "So far"}, ending]));
        let answer = chat.turn(&app, "go on").await;
        assert!(assert_failed(&answer, code).contains(words), "{answer}");
        assert_eq!(text_of(&answer), "So far");
    }
    assert_eq!(app.model.requests().len(), endings.len());

    assert_done(&chat.turn(&app, "hi").await);
    assert_eq!(last_body(&app).to_string().matches("So far").count(), endings.len());
}

in_each_format!(a_whole_call_in_a_stream_that_stops_never_runs);
async fn a_whole_call_in_a_stream_that_stops_never_runs(format: Format) {
    let app = format.start().await;
    app.model.reply(json!([super::show_view("T"), {"drop": true}]));
    let chat = app.new_chat().await;

    let answer = chat.turn(&app, "go").await;
    assert_failed(&answer, "model_stream_stopped");
    assert_eq!(each(&parts_of(&answer, "tool"), "state"), ["cancelled"]);
    assert_done(&chat.turn(&app, "hi").await);
}

in_each_format!(a_lasting_failure_is_named_at_once_and_the_thread_goes_on);
async fn a_lasting_failure_is_named_at_once_and_the_thread_goes_on(format: Format) {
    let app = format.start().await;
    let chat = app.new_chat().await;
    let mut failures = vec![
        (json!([{"status": 401, "message": format!("Bad key {KEY}")}]), "model_key_refused"),
        (json!([{"status": 400, "message": "Unknown field"}]), "model_request_refused"),
        (json!([]), "model_answer_empty"),
        (json!([{"reasoning": "Hm."}]), "model_answer_empty"),
    ];
    failures.extend((format != Format::Ollama).then(|| (json!([{"finish": "filter"}]), "model_declined")));
    for (reply, code) in &failures {
        app.model.reply(reply.clone());
        assert!(!assert_failed(&chat.turn(&app, "hello").await, code).contains(KEY));
    }
    assert_eq!(app.model.requests().len(), failures.len());
    assert_done(&chat.turn(&app, "hi").await);
}

#[tokio::test]
async fn a_model_without_tools_is_asked_again_without_them() {
    let app = Format::Ollama.start().await;
    app.model.reply(json!([{"status": 400, "message": "library/tiny:latest does not support tools"}]));

    let message = app.new_chat().await.turn(&app, "hi").await;
    assert_done(&message);
    assert_eq!(message["parts"][0]["kind"], "notice");
    assert!(!last_body(&app).to_string().contains("show_view"));
}
