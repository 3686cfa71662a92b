//! Approvals in which a person may change arguments.

use serde_json::{Value, json};
use sidelight_gateway::ToolDefinition;

use crate::support::{App, Chat, Events, Notes};

async fn propose(app: &App, chat: &Chat, name: &str, arguments: Value) -> (Value, Events) {
    app.model.reply(json!([{"call": {"name": name, "arguments": arguments}}]));
    let mut events = chat.send(app, "go").await;
    (events.ask().await, events)
}

fn allow(patch: Value) -> Value {
    json!({"decision": "allow", "patch": patch})
}

#[tokio::test]
async fn only_declared_keys_change_and_the_model_is_told_what_ran_also_across_a_restart() {
    let (mut app, notes) = Notes::default().serve("[policy.editable]\n\"notes.*\" = [\"text\", \"absent\"]").await;
    let chat = app.new_chat().await;
    let (ask, _) = propose(&app, &chat, "notes_add", json!({"text": "milk", "list": "shop"})).await;
    assert_eq!(ask["editable"]["properties"], json!({"text": {"type": "string"}}));
    app.restart().await;
    for unfit in [json!({"text": 1}), json!({"text": null})] {
        assert_eq!(app.answer(&ask, allow(unfit)).await.0, 400);
    }
    let mut events = chat.follow(&app).await;
    app.answer(&ask, allow(json!({"text": "oat milk", "list": "secret", "absent": 1}))).await;
    events.until("turn.ended").await;

    assert_eq!(notes.added(), ["oat milk"]);
    let (call, ran) = (chat.last_calls(&app).await.remove(0), json!({"text": "oat milk", "list": "shop"}));
    assert_eq!([&call["arguments"], &app.get(&chat.path("/calls")).await["calls"][0]["arguments"]], [&ran; 2]);
    assert!(call["edit"]["changed"] == json!(["text"]) && call["edit"]["proposed"]["arguments"]["text"] == "milk");
    chat.turn(&app, "later").await;
    assert!(app.results_sent()[0].contains(r#"the user changed text to "oat milk""#));
}

#[tokio::test]
async fn with_no_declaration_a_patch_changes_nothing() {
    let (app, notes) = Notes::default().serve("").await;
    let (ask, mut events) = propose(&app, &app.new_chat().await, "notes_add", json!({"text": "milk"})).await;
    app.answer(&ask, allow(json!({"text": "wine"}))).await;
    events.until("turn.ended").await;
    assert!(ask["editable"].is_null() && notes.added() == ["milk"] && !app.results_sent()[0].contains("changed"));
}

#[tokio::test]
async fn a_source_declares_keys_too_and_the_whole_result_must_fit_the_schema() {
    let (app, notes) = Notes::default().serve("").await;
    let schema = json!({"properties": {"from": {}, "to": {}}, "dependentRequired": {"to": ["from"]}});
    let tool = json!({"name": "range", "inputSchema": schema, "_meta": {"sidelight/editable": ["to"]}});
    notes.more_tools.lock().unwrap().push(ToolDefinition::from_mcp(&tool).unwrap());
    let (ask, mut events) = propose(&app, &app.new_chat().await, "notes_range", json!({})).await;
    app.answer(&ask, allow(json!({"to": 3}))).await;
    events.until("turn.ended").await;
    assert!(app.results_sent()[0].starts_with("Not run: the user's changes do not fit"), "{:?}", app.results_sent());
}
