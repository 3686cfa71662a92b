//! What a model is sent of earlier turns.

use serde_json::json;

use super::{Format, assert_done, assert_failed, each, last_body, show_view};
use crate::support::{App, Chat, Tab};

const SIGNATURE: &str = "c2lnbmVkIQ==";
const THOUGHT: &str = "A private thought.";

async fn thread_with_a_signed_call(app: &App) -> Chat {
    app.model.reply(json!([{"reasoning": THOUGHT, "signature": SIGNATURE}, show_view("Signed")]));
    let chat = app.new_chat().await;
    assert_done(&chat.turn(app, "go").await);
    chat
}

async fn assert_nothing_opaque_is_sent(app: &App, chat: &Chat) {
    assert_done(&chat.turn(app, "and you?").await);
    let sent = last_body(app).to_string();
    assert!(sent.contains("<p>Signed</p>") && !sent.contains(SIGNATURE) && !sent.contains(THOUGHT), "{sent}");
}

in_each_format!(opaque_fields_go_back_to_the_same_model_after_a_restart);
async fn opaque_fields_go_back_to_the_same_model_after_a_restart(format: Format) {
    let mut app = format.start().await;
    let chat = thread_with_a_signed_call(&app).await;
    assert!(!chat.read(&app).await.to_string().contains(SIGNATURE));

    app.restart().await;
    assert_done(&chat.turn(&app, "hi").await);
    let sent = last_body(&app).to_string();
    assert!(sent.contains(THOUGHT) && sent.contains("<p>Signed</p>"), "{sent}");
    assert_eq!(sent.contains(SIGNATURE), format != Format::Ollama, "{sent}");
}

in_each_format!(opaque_fields_go_to_no_other_model_under_the_same_id);
async fn opaque_fields_go_to_no_other_model_under_the_same_id(format: Format) {
    let mut app = format.start().await;
    let chat = thread_with_a_signed_call(&app).await;

    let another_model = format.config("another", "");
    let another_address =
        format.config("scripted", "").replace("{model}", &app.model.url().replace("127.0.0.1", "localhost"));
    let other_vendors =
        Format::ALL.into_iter().filter(|other| *other != format).map(|other| other.config("scripted", ""));
    for config in [another_model, another_address].into_iter().chain(other_vendors) {
        app.configure(&config);
        app.restart().await;
        assert_nothing_opaque_is_sent(&app, &chat).await;
    }
}

in_each_format!(a_call_has_a_result_after_stop_and_after_a_crash);
async fn a_call_has_a_result_after_stop_and_after_a_crash(format: Format) {
    let mut app = format.start().await;
    let chat = app.new_chat().await;
    // `show_view` runs until the tab reports, which this one never does.
    let mut tab = Tab::showing(&app, &chat).await;

    app.model.reply(json!([{"reasoning": THOUGHT}, show_view("Stopped")]));
    let mut events = chat.send(&app, "one").await;
    tab.until("request").await;
    chat.interrupt(&app).await;
    events.until("turn.ended").await;

    app.model.reply(json!([{"reasoning": THOUGHT}, show_view("Crashed")]));
    chat.send(&app, "two").await;
    tab.until("request").await;
    app.kill().await;
    app.restart().await;

    let crashed = chat.last_calls(&app).await;
    assert_eq!(each(&crashed, "state"), ["unknown"]);
    assert_done(&chat.turn(&app, "hi").await);
    let sent = last_body(&app).to_string();
    assert!(sent.contains("<p>Stopped</p>") && sent.contains("<p>Crashed</p>"), "{sent}");
    assert_eq!(sent.to_lowercase().matches("outcome unknown").count(), 2, "{sent}");
}

in_each_format!(a_call_stopped_while_it_streams_has_a_result: chat responses anthropic);
async fn a_call_stopped_while_it_streams_has_a_result(format: Format) {
    let app = format.start().await;
    let call = json!({"name": "show_view", "chunks": ["{\"title\":\"Ha", {"gate": "never"}]});
    app.model.reply(json!([{"reasoning": THOUGHT}, {"call": call}]));
    let chat = app.new_chat().await;

    let mut events = chat.send(&app, "go").await;
    events.until("arguments.delta").await;
    chat.interrupt(&app).await;
    events.until("turn.ended").await;
    let call = chat.last_calls(&app).await.remove(0);
    assert_eq!(call["state"], "cancelled");

    assert_done(&chat.turn(&app, "hi").await);
    assert!(last_body(&app).to_string().contains(call["result"]["text"].as_str().unwrap()));
}

in_each_format!(a_turn_that_waited_for_approval_goes_on_with_its_signature: chat responses anthropic gemini);
async fn a_turn_that_waited_for_approval_goes_on_with_its_signature(format: Format) {
    let mut app = format.app("[policy]\nask = ['sidelight.show_view']").await.started().await;
    app.model.reply(json!([{"reasoning": THOUGHT, "signature": SIGNATURE}, show_view("Asked")]));
    let chat = app.new_chat().await;
    let ask = chat.send(&app, "go").await.ask().await;

    app.kill().await;
    app.restart().await;
    let mut events = chat.follow(&app).await;
    app.answer(&ask, json!({"decision": "allow"})).await;
    assert_eq!(events.until("turn.ended").await["reason"], "done");
    assert!(last_body(&app).to_string().contains(SIGNATURE));
}

#[tokio::test]
async fn a_call_made_by_hand_is_fenced_text_from_the_user() {
    let app = Format::Anthropic.start().await;
    let chat = app.new_chat().await;
    let mut events = chat.follow(&app).await;
    app.post(&chat.path("/calls"), json!({"name": "get_app_context", "arguments": {}})).await;
    events.until_call("done").await;

    assert_done(&chat.turn(&app, "What did that say?").await);
    let messages = Format::Anthropic.messages(&last_body(&app));
    assert_eq!(each(&messages, "role"), ["user"]);
    let text = messages[0]["content"][0]["text"].as_str().unwrap();
    assert!(text.contains("by hand") && text.contains("<data source=\"get_app_context\">"), "{text}");
}

#[tokio::test]
async fn with_no_summary_the_oldest_turns_make_room_and_a_message_that_cannot_fit_costs_only_itself() {
    let app = Format::Chat.app("context_window = 4000").await.started().await;
    let chat = app.new_chat().await;
    let filler = "word ".repeat(800);
    (0..3).for_each(|_| app.model.reply(json!([{"when": "Summarise the conversation"}, {"status": 400}])));
    for label in ["Oldest", "Middle", "Newest"] {
        assert_done(&chat.turn(&app, &format!("{label} {filler}")).await);
    }
    let sent = last_body(&app).to_string();
    assert!(!sent.contains("Oldest") && sent.contains("Newest") && sent.contains("was left out"));

    let (requests, too_long) = (app.model.requests().len(), chat.turn(&app, &filler.repeat(5)).await);
    assert!(assert_failed(&too_long, "context_window_exceeded").contains("4000"));
    assert_eq!(app.model.requests().len(), requests);
    assert_done(&chat.turn(&app, "hi").await);
}

#[tokio::test]
async fn a_prompt_that_the_service_finds_too_long_is_sent_again_shorter() {
    let app = Format::Anthropic.start().await;
    let chat = app.new_chat().await;
    chat.turn(&app, "The oldest message").await;
    let too_long = json!([{"status": 400, "message": "prompt is too long: 9000 tokens > 8000 maximum"}]);

    app.model.reply(too_long.clone());
    let mut events = chat.send(&app, "The newest").await;
    assert!(events.until("turn.retrying").await["retry"]["cause"].as_str().unwrap().contains("context window"));
    assert_eq!(events.until("turn.ended").await["reason"], "done");
    assert!(!last_body(&app).to_string().contains("The oldest"));
    assert_eq!(chat.last_message(&app).await["parts"][0]["kind"], "summary");

    app.model.reply(too_long);
    assert_failed(&app.new_chat().await.turn(&app, "Alone").await, "context_window_exceeded");
}
