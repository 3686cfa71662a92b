//! Tool calls that arrive oddly, or broken.

use serde_json::{Value, json};

use super::{Format, assert_done, assert_failed, each, last_body, raw_delta, show_view};
use crate::support::parts_of;

/// Closing the string and the object would make a valid call of it.
fn unfinished_view() -> Value {
    json!({"call": {"name": "show_view", "chunks": [r#"{"title":"Half","html":"<p>Half of"#]}})
}

#[tokio::test]
async fn fragments_with_two_ids_and_no_index_are_two_calls() {
    let app = Format::Chat.start().await;
    let call = |id: &str| {
        let arguments = json!({"title": id, "html": "<p>Hi</p>"}).to_string();
        raw_delta(json!({"tool_calls": [{"id": id, "function": {"name": "show_view", "arguments": arguments}}]}))
    };
    app.model.reply(json!([call("one"), call("two")]));

    let answer = app.new_chat().await.turn(&app, "go").await;
    assert_done(&answer);
    assert_eq!(each(&each(&parts_of(&answer, "tool"), "view"), "title"), ["one", "two"]);
    assert_eq!(each(&Format::Chat.messages(&last_body(&app))[3..], "tool_call_id"), ["one", "two"]);
}

in_each_format!(a_call_id_may_repeat: chat anthropic ollama);
async fn a_call_id_may_repeat(format: Format) {
    let app = format.start().await;
    let call = json!({"call": {"id": "call_0", "name": "get_app_context"}});
    app.model.reply(json!([call, call]));
    app.model.reply(json!([call]));

    let answer = app.new_chat().await.turn(&app, "go").await;
    assert_done(&answer);
    assert_eq!(each(&parts_of(&answer, "tool"), "state"), ["done"; 3]);
}

in_each_format!(empty_arguments_run_as_an_empty_object);
async fn empty_arguments_run_as_an_empty_object(format: Format) {
    let app = format.start().await;
    app.model.reply(json!([{"call": {"name": "get_app_context", "chunks": [""]}}]));

    let answer = app.new_chat().await.turn(&app, "What do you see?").await;
    assert_done(&answer);
    let call = &parts_of(&answer, "tool")[0];
    assert_eq!((&call["state"], &call["arguments"]), (&json!("done"), &json!({})));
}

in_each_format!(cut_off_arguments_never_run_and_the_model_is_told: chat responses anthropic);
async fn cut_off_arguments_never_run_and_the_model_is_told(format: Format) {
    let app = format.start().await;
    app.model.reply(json!([show_view("Whole"), unfinished_view(), {"finish": "length"}]));
    app.model.reply(json!([{"call": {"name": "get_app_context", "chunks": []}}, {"finish": "length"}]));
    let chat = app.new_chat().await;

    let answer = chat.turn(&app, "go").await;
    assert_done(&answer);
    let calls = parts_of(&answer, "tool");
    assert_eq!(each(&calls, "state"), ["done", "failed", "failed"]);
    assert!(calls[1]["view"].is_null() && calls[1]["startedAt"].is_null());
    assert_eq!(last_body(&app).to_string().matches("cut off by the output limit").count(), 2);
    assert_done(&chat.turn(&app, "hi").await);
}

in_each_format!(a_cut_off_call_that_the_service_leaves_out_fails_the_turn: gemini ollama);
async fn a_cut_off_call_that_the_service_leaves_out_fails_the_turn(format: Format) {
    let app = format.start().await;
    app.model.reply(json!([unfinished_view(), {"finish": "length"}]));

    let answer = app.new_chat().await.turn(&app, "go").await;
    assert_failed(&answer, "output_limit_reached");
    assert_eq!(answer["parts"], json!([]));
}

in_each_format!(malformed_arguments_never_run_and_are_not_asked_for_for_ever: chat responses anthropic gemini);
async fn malformed_arguments_never_run_and_are_not_asked_for_for_ever(format: Format) {
    let app = format.start().await;
    (0..4).for_each(|_| app.model.reply(json!([unfinished_view()])));

    let answer = app.new_chat().await.turn(&app, "go").await;
    assert_failed(&answer, "model_calls_malformed");
    assert!(parts_of(&answer, "tool").iter().all(|call| call["state"] == "failed" && call["view"].is_null()));
    assert_eq!(app.model.requests().len(), 3);
    assert_eq!(last_body(&app).to_string().matches("did not run").count(), 2);
}

in_each_format!(a_made_up_tool_costs_only_its_call);
async fn a_made_up_tool_costs_only_its_call(format: Format) {
    let app = format.start().await;
    app.model.reply(json!([{"call": {"name": "functions.look up!"}}]));
    let chat = app.new_chat().await;

    let answer = chat.turn(&app, "go").await;
    assert_done(&answer);
    assert_eq!(each(&parts_of(&answer, "tool"), "state"), ["failed"]);
    assert_done(&chat.turn(&app, "hi").await);
}
