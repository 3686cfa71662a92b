use std::sync::Arc;

use serde_json::{Value, json};
use sidelight_gateway::ToolDefinition;

use crate::support::{App, Chat, Events, Notes, acp_section, parts_of, text_of};

async fn serve(limits: &str) -> (App, Arc<Notes>) {
    Notes::default().serve(&format!("default_agent = \"coder\"\n{}[limits]\n{limits}", acp_section(""))).await
}

fn add(more: Value) -> Value {
    let mut step = json!({"call": "notes_add", "arguments": {"text": "milk"}});
    step.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    step
}

/// Approves, and checks that the turn had one row, one ask and one run. Returns what the agent said.
async fn approve_once(app: &App, notes: &Notes, chat: &Chat, events: &mut Events) -> String {
    let ask = chat.read(app).await["asks"][0].clone();
    assert_eq!(app.answer(&ask, json!({"decision": "allow"})).await.0, 200);
    let said = chat.said(app, events).await;
    assert_eq!(events.seen.iter().filter(|event| event["type"] == "ask.opened").count(), 1);
    let rows = chat.last_calls(app).await;
    assert!(rows.len() == 1 && rows[0]["state"] == "done" && rows[0]["tool"] == "notes.add", "{rows:?}");
    assert_eq!(std::mem::take(&mut *notes.added.lock().unwrap()), ["milk"]);
    said
}

#[tokio::test]
async fn one_call_is_one_row_and_one_ask_whichever_is_heard_of_first() {
    let (app, notes) = serve("").await;
    for announce in ["before", "after", "never"] {
        let chat = app.new_chat().await;
        let mut events = chat.start_script(&app, json!([add(json!({"announce": announce}))])).await;
        let ask = events.ask().await;
        assert!(ask["kind"] == "approval" && ask["requester"] == "coder", "{ask}");
        assert!(approve_once(&app, &notes, &chat, &mut events).await.contains("add ran"));
        assert_eq!(app.get(&chat.path("/calls")).await["calls"][0]["caller"], "agent:coder");
    }
}

#[tokio::test]
async fn views_stand_where_they_were_called_also_for_an_agent_without_http() {
    for args in ["[]", "[\"--stdio-mcp\"]"] {
        let app = App::with_coder(&format!("args = {args}")).await;
        let view = |title| json!({"call": "show_view", "arguments": {"title": title, "html": "<p>"}});
        let unsent = json!({"sessionUpdate": "tool_call", "toolCallId": "x", "name": "mcp__sidelight__show_view", "status": "failed"});
        let message = app
            .new_chat()
            .await
            .script(&app, json!([{"text": "A"}, view("One"), view("Two"), {"update": unsent}]))
            .await;
        let kinds: Vec<&Value> = message["parts"].as_array().unwrap().iter().map(|part| &part["kind"]).collect();
        assert_eq!(kinds, ["text", "tool", "text", "tool", "text", "tool"]);
        let rows = parts_of(&message, "tool");
        assert_eq!(
            [&rows[0]["view"]["title"], &rows[1]["view"]["title"], &rows[2]["state"]],
            ["One", "Two", "cancelled"]
        );
    }
}

#[tokio::test]
async fn a_slow_approval_runs_once_and_the_agent_gets_its_result_whatever_the_agent_does_meanwhile() {
    let (app, notes) = serve("pending_seconds = 1").await;
    let waited = json!({"text": "Waited."});
    let waiting = json!([add(json!({"again": true, "whenPending": "Waited."}))]);
    let retrying = json!([add(json!({})), waited, add(json!({"again": true}))]);
    let leaving = json!([add(json!({})), waited]);
    let hanging_up = json!([add(json!({"giveUp": true})), waited, add(json!({"again": true}))]);
    for script in [waiting, retrying, leaving, hanging_up] {
        let chat = app.new_chat().await;
        let mut events = chat.start_script(&app, script.clone()).await;
        events.ask().await;
        if script[0]["giveUp"] == true {
            app.touch("giveUp");
        }
        while !events.text().contains("Waited.") {
            events.until("text.delta").await;
        }
        let said = approve_once(&app, &notes, &chat, &mut events).await;
        assert_eq!(said.matches("add ran").count(), 1, "{script}: {said}");
    }
}

#[tokio::test]
async fn an_approval_that_expires_or_is_stopped_is_not_called_a_refusal_and_never_runs() {
    let (app, notes) = serve("ask_seconds = 1").await;
    let said = text_of(&app.new_chat().await.script(&app, json!([add(json!({}))])).await);
    assert!(said.contains("expired") && !said.contains("denied"), "{said}");

    let (app, stopped_notes) = serve("").await;
    let chat = app.new_chat().await;
    let ask = chat.start_script(&app, json!([add(json!({}))])).await.ask().await;
    chat.interrupt(&app).await;
    assert_eq!(app.answer(&ask, json!({"decision": "allow"})).await.0, 409);
    assert_eq!(text_of(&chat.turn(&app, "next").await), "You said: next");
    assert!(notes.added().is_empty() && stopped_notes.added().is_empty());
}

#[tokio::test]
async fn a_tool_that_appears_later_reaches_an_agent_that_never_lists_again() {
    let (app, notes) = serve("[policy]\nallow = [\"notes.*\"]").await;
    let chat = app.new_chat().await;
    chat.turn(&app, "one").await;
    notes.more_tools.lock().unwrap().push(ToolDefinition::new("late", "Late", "", json!({"type": "object"})));
    assert!(text_of(&chat.turn(&app, "two").await).contains("new tools: notes_late."));
    assert_eq!(text_of(&chat.turn(&app, "three").await), "You said: three");
    let message = chat.script(&app, json!([{"call": "call_tool", "arguments": {"name": "notes_late"}}])).await;
    assert!(text_of(&message).contains("late ran") && parts_of(&message, "tool")[0]["tool"] == "notes.late");
}

#[tokio::test]
async fn a_call_between_turns_gets_a_turn_of_its_own() {
    let (app, notes) = serve("").await;
    let chat = app.new_chat().await;
    chat.script(&app, json!([{"later": [{"gate": "go"}, add(json!({}))]}])).await;
    let mut events = chat.follow(&app).await;
    app.touch("go");
    app.answer(&events.ask().await, json!({"decision": "allow"})).await;
    assert_eq!(events.until("turn.ended").await["reason"], "done");
    assert_eq!(notes.added(), ["milk"]);
}

#[tokio::test]
async fn a_call_that_comes_after_stop_does_not_run() {
    let (app, notes) = serve("[policy]\nallow = [\"notes.*\"]").await;
    let chat = app.new_chat().await;
    let late = add(json!({"announce": "never", "deaf": true}));
    let mut events = chat.start_script(&app, json!([{"text": "Half"}, {"gate": "go", "deaf": true}, late])).await;
    events.until("text.delta").await;
    chat.interrupt(&app).await;
    events.until("turn.ended").await;
    let mut events = chat.send(&app, "next").await;
    events.until("turn.started").await;
    app.touch("go");
    assert_eq!(chat.said(&app, &mut events).await, "You said: next");
    assert!(notes.added().is_empty());
}

#[tokio::test]
async fn calls_between_turns_end_with_their_process_and_its_question_stays() {
    let (app, notes) = serve("").await;
    let chat = app.new_chat().await;
    let question = json!({"call": "ask_user", "arguments": {"kind": "input", "title": "Which?"}});
    let later =
        json!([{"gate": "go"}, {"beside": [add(json!({}))]}, {"beside": [question]}, {"gate": "die"}, {"exit": 1}]);
    chat.script(&app, json!([{"later": later}])).await;
    let mut events = chat.follow(&app).await;
    app.touch("go");
    let mut asks = [events.ask().await, events.ask().await];
    asks.sort_by_key(|ask| ask["kind"] == "input");
    app.touch("die");
    assert_eq!(events.until("turn.ended").await["error"]["code"], "agent_exited");
    assert_eq!(app.answer(&asks[0], json!({"decision": "allow"})).await.0, 409);
    assert_eq!(app.answer(&asks[1], json!({"value": "the blue one"})).await.0, 200);
    assert!(chat.said(&app, &mut events).await.contains("the blue one") && notes.added().is_empty());
}

#[tokio::test]
async fn a_permission_asked_between_turns_outlasts_a_call_made_then() {
    let (app, _) = serve("[policy]\nallow = [\"notes.*\"]").await;
    let chat = app.new_chat().await;
    let options = json!([{"optionId": "yes", "name": "Yes", "kind": "allow_once"}]);
    let permission = json!({"request": "session/request_permission", "params": {"toolCall": {"toolCallId": "own"}, "options": options}});
    chat.script(
        &app,
        json!([{"later": [{"gate": "ask"}, {"beside": [permission]}, {"gate": "call"}, add(json!({}))]}]),
    )
    .await;
    let mut events = chat.follow(&app).await;
    app.touch("ask");
    let ask = events.ask().await;
    app.touch("call");
    events.until("turn.ended").await;
    assert_eq!(app.answer(&ask, json!({"optionId": "yes"})).await.0, 200);
}

#[tokio::test]
async fn a_row_keeps_the_arguments_that_were_approved() {
    let app = App::with_coder("").await;
    let chat = app.new_chat().await;
    let row = |kind, status| json!({"update": {"sessionUpdate": kind, "toolCallId": "own", "status": status}});
    let schema = json!({"type": "object", "properties": {"to": {"type": "string"}}});
    let params = json!({"toolCallId": "own", "name": "send", "arguments": {"to": "all"}, "inputSchema": schema, "editable": ["to"]});
    let script = json!([row("tool_call", "pending"), {"request": "_sidelight/approve", "params": params}, row("tool_call_update", "completed")]);
    let mut events = chat.start_script(&app, script).await;
    app.answer(&events.ask().await, json!({"decision": "allow", "patch": {"to": "me"}})).await;
    events.until("turn.ended").await;
    assert_eq!(chat.last_calls(&app).await[0]["arguments"], json!({"to": "me"}));
}
