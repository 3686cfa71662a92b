//! Tools that a person switches off in one thread.

use reqwest::Method;
use serde_json::json;

use crate::support::{App, Notes};

fn listed(app: &App) -> Vec<String> {
    let tools = app.model.requests().pop().unwrap().body["tools"].take();
    let names = tools.as_array().unwrap().iter().map(|tool| tool["function"]["name"].as_str().unwrap().to_owned());
    names.filter(|name| name.starts_with("notes")).collect()
}

#[tokio::test]
async fn a_tool_that_is_off_is_not_listed_found_or_run_in_that_thread() {
    let (app, notes) = Notes::default().serve("[policy]\nallow = [\"*\"]").await;
    let (chat, other) = (app.new_chat().await, app.new_chat().await);
    let switch = async |changes| app.ok(Method::PATCH, &chat.path("/switches"), changes).await;
    switch(json!({"tools": {"notes.add": false}})).await;

    chat.turn_with_call(&app, "find_tools", json!({"query": "note"})).await;
    assert_eq!(listed(&app), ["notes_hang", "notes_read"]);
    let found = app.results_sent().remove(0);
    assert!(found.contains("notes_read") && !found.contains("notes_add"), "{found}");
    let add = json!({"name": "notes_add", "arguments": {"text": "milk"}});
    assert_eq!(chat.turn_with_call(&app, "call_tool", add.clone()).await["state"], "denied");
    assert_eq!(other.turn_with_call(&app, "call_tool", add).await["state"], "done");
    assert_eq!(notes.added(), ["milk"]);

    let switches = switch(json!({"sources": {"notes": false}})).await;
    assert_eq!((&switches["sources"], &switches["tools"]), (&json!({"notes": false}), &json!({"notes.add": false})));
    chat.turn(&app, "hi").await;
    assert!(listed(&app).is_empty());
    switch(json!({"sources": {"notes": null}, "tools": {"notes.add": true}})).await;
    chat.turn(&app, "hi").await;
    assert_eq!(listed(&app).len(), 3);
}
