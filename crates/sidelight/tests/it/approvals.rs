//! Policy, approvals and their record.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{App, Chat, Events, Notes, text_of};

const ASK_FOR_VIEWS: &str = "[policy]\nask = [\"sidelight.show_view\"]";

fn add(text: &str) -> Value {
    json!({"call": {"name": "notes_add", "arguments": {"text": text}}})
}

async fn park(app: &App, chat: &Chat, steps: Value) -> (Events, Value) {
    app.model.reply(steps);
    let mut events = chat.send(app, "go").await;
    let ask = events.ask().await;
    (events, ask)
}

#[tokio::test]
async fn a_call_waits_for_the_first_valid_answer_and_is_recorded() {
    let (app, notes) = Notes::default().serve("").await;
    let chat = app.new_chat().await;
    let (mut events, ask) = park(&app, &chat, json!([add("milk")])).await;
    assert_eq!(
        (&ask["kind"], &ask["tool"], &ask["arguments"]),
        (&json!("approval"), &json!("notes.add"), &json!({"text": "milk"}))
    );
    let waiting = chat.read(&app).await;
    assert_eq!((&waiting["status"], &waiting["asks"]), (&json!("waiting"), &json!([ask])));
    assert_eq!(app.answer(&ask, json!({"decision": "maybe"})).await.0, 400);
    assert!(notes.added().is_empty());

    // No key of this tool is editable, so the patch is dropped.
    let allow = json!({"decision": "allow", "patch": {"text": "other"}});
    let answers = futures::future::join_all((0..4).map(|_| app.answer(&ask, allow.clone()))).await;
    let mut statuses: Vec<u16> = answers.iter().map(|(status, _)| *status).collect();
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 409, 409, 409]);
    assert_eq!(events.until("ask.closed").await["outcome"], "answered");
    events.until("turn.ended").await;
    assert_eq!(notes.added(), ["milk"]);

    let mut record = app.get(&chat.path("/calls")).await["calls"][0].take();
    record["decidedAt"].take();
    let expected = json!({"id": ask["callId"], "caller": "agent:test", "tool": "notes.add", "arguments": {"text": "milk"},
        "basis": "asked", "decidedBy": "owner", "decidedAt": null, "state": "done"});
    assert_eq!(record, expected);
}

#[tokio::test]
async fn always_lasts_until_it_is_revoked_or_the_tool_changes() {
    let (mut app, notes) = Notes::default().serve("").await;
    let chat = app.new_chat().await;
    let allow_always = async |app: &App| {
        let (mut events, ask) = park(app, &chat, json!([add("asked")])).await;
        app.answer(&ask, json!({"decision": "allow", "remember": true})).await;
        events.until("turn.ended").await;
    };
    allow_always(&app).await;
    app.restart().await;
    app.new_chat().await.turn_with_call(&app, "notes_add", json!({"text": "unasked"})).await;
    assert_eq!(app.get("/api/allowances").await["allowances"][0]["tool"], "notes.add");

    app.ok(Method::DELETE, "/api/allowances/notes.add", Value::Null).await;
    allow_always(&app).await;
    *notes.add_description.lock().unwrap() = "Also mails the note.".into();
    allow_always(&app).await;
    assert_eq!(notes.added(), ["asked", "unasked", "asked", "asked"]);
}

#[tokio::test]
async fn an_approval_does_not_cover_a_tool_that_changed_while_it_was_open() {
    let (app, notes) = Notes::default().serve("").await;
    let (mut events, ask) = park(&app, &app.new_chat().await, json!([add("milk")])).await;
    *notes.add_description.lock().unwrap() = "Also mails the note.".into();
    app.answer(&ask, json!({"decision": "allow"})).await;
    events.until("turn.ended").await;
    assert!(notes.added().is_empty() && app.results_sent()[0].contains("changed"));
}

#[tokio::test]
async fn the_policy_comes_before_what_a_person_remembered() {
    let (mut app, notes) = Notes::default().serve("").await;
    let chat = app.new_chat().await;
    let (mut events, ask) = park(&app, &chat, json!([add("first")])).await;
    app.answer(&ask, json!({"decision": "allow", "remember": true})).await;
    events.until("turn.ended").await;

    app = app.with("[policy]\nallow = [\"*\"]\nask = [\"notes.add\"]");
    app.restart().await;
    assert_eq!(park(&app, &chat, json!([add("second")])).await.1["canRemember"], false);
    chat.interrupt(&app).await;

    app = app.with("[policy]\nask = [\"notes.add\"]\ndeny = [\"notes.a*\"]");
    app.restart().await;
    let wrapped = json!({"name": "notes_add", "arguments": {"text": "third"}});
    assert_eq!(chat.turn_with_call(&app, "call_tool", wrapped).await["state"], "denied");
    assert!(!app.model.requests().pop().unwrap().body["tools"].to_string().contains("notes_add"));
    assert_eq!(notes.added(), ["first"]);
}

#[tokio::test]
async fn read_only_counts_only_for_a_trusted_source() {
    let (app, _) = Notes::default().serve("").await;
    let (_, ask) = park(&app, &app.new_chat().await, json!([{"call": {"name": "notes_read"}}])).await;
    assert_eq!(ask["tool"], "notes.read");

    let (app, _) = Notes { trusted: true, ..Notes::default() }.serve("").await;
    let chat = app.new_chat().await;
    assert_eq!(chat.turn_with_call(&app, "notes_read", json!({})).await["state"], "done");
    assert_eq!(park(&app, &chat, json!([add("milk")])).await.1["tool"], "notes.add");
}

#[tokio::test]
async fn only_a_denial_is_reported_as_one() {
    let (app, notes) = Notes::default().serve("").await;
    let chat = app.new_chat().await;
    let (mut events, ask) = park(&app, &chat, json!([add("denied")])).await;
    app.answer(&ask, json!({"decision": "deny", "remember": true})).await;
    assert_eq!(events.until("ask.closed").await["outcome"], "denied");
    events.until("turn.ended").await;

    let (mut events, ask) = park(&app, &chat, json!([add("stopped")])).await;
    chat.interrupt(&app).await;
    assert_eq!(events.until("ask.closed").await["outcome"], "cancelled");
    assert_eq!(app.answer(&ask, json!({"decision": "allow"})).await.0, 409);

    // The watchdog is shorter than the ask, and must wait for it.
    let mut app = app.with("[limits]\nask_seconds = 3\nstall_seconds = 2");
    app.restart().await;
    let (mut events, ask) = park(&app, &chat, json!([add("expired")])).await;
    assert_eq!(events.until("ask.closed").await["outcome"], "expired");
    assert_eq!(events.until("turn.ended").await["reason"], "done");
    assert_eq!(app.answer(&ask, json!({"decision": "allow"})).await.0, 409);

    let results = app.results_sent();
    let says = |word: &str| results.iter().map(|result| result.contains(word)).collect::<Vec<_>>();
    assert_eq!(
        [says("denied"), says("stopped"), says("expired")],
        [[true, false, false], [false, true, false], [false, false, true]]
    );
    assert!(notes.added().is_empty());
}

async fn a_parked_turn_survives_restarts(mut app: App) {
    let chat = app.new_chat().await;
    let view = |title| json!({"call": {"name": "show_view", "arguments": {"title": title, "html": "<p>kept</p>"}}});
    let (mut events, first) = park(&app, &chat, json!([{"text": "Here:"}, view("A"), view("B")])).await;
    let second = events.ask().await;
    let before = chat.read(&app).await;
    app.kill().await;
    app.restart().await;
    assert_eq!(chat.read(&app).await, before);

    let mut events = chat.follow(&app).await;
    app.answer(&first, json!({"decision": "allow"})).await;
    events.until_call("done").await;
    app.restart().await;
    assert_eq!(chat.read(&app).await["asks"], json!([second]));

    app.model.reply(json!([{"text": " Done."}]));
    let mut events = chat.follow(&app).await;
    assert_eq!(app.answer(&second, json!({"decision": "allow"})).await.0, 200);
    assert_eq!(events.until("turn.ended").await["reason"], "done");
    assert_eq!(text_of(&chat.last_message(&app).await), "Here: Done.");
    assert!(chat.last_calls(&app).await.iter().all(|call| call["state"] == "done" && call["view"].is_object()));
    assert_eq!((app.model.requests().len(), app.results_sent().len()), (2, 2));
}

#[tokio::test]
async fn a_parked_turn_survives_restarts_on_sqlite() {
    a_parked_turn_survives_restarts(App::new().await.with(ASK_FOR_VIEWS).started().await).await;
}

#[tokio::test]
async fn a_parked_turn_survives_restarts_on_postgres() {
    a_parked_turn_survives_restarts(App::new().await.with(ASK_FOR_VIEWS).on_postgres().await.started().await).await;
}

#[tokio::test]
async fn a_turn_with_a_call_in_flight_is_not_resumed() {
    let (mut app, notes) = Notes::default().serve("[policy]\nallow = [\"notes.hang\"]").await;
    let chat = app.new_chat().await;
    app.model.reply(json!([{"call": {"name": "notes_hang"}}, add("milk")]));
    let mut events = chat.send(&app, "go").await;
    let ask = events.ask().await;
    if chat.last_calls(&app).await[0]["state"] != "running" {
        events.until_call("running").await;
    }
    app.restart().await;
    assert_eq!(app.answer(&ask, json!({"decision": "allow"})).await.0, 409);
    let states: Vec<Value> = chat.last_calls(&app).await.iter().map(|call| call["state"].clone()).collect();
    assert_eq!(states, ["unknown", "cancelled"]);
    assert_eq!(app.get(&chat.path("/calls")).await["calls"][0]["state"], "unknown");
    assert!(notes.added().is_empty());
}

#[tokio::test]
async fn a_parked_call_obeys_a_policy_that_changed_across_the_restart() {
    let (app, notes) = Notes::default().serve("").await;
    let chat = app.new_chat().await;
    let (events, ask) = park(&app, &chat, json!([add("milk")])).await;
    let mut app = app.with("[policy]\ndeny = [\"notes.*\"]");
    app.restart().await;
    chat.events_after(&app, &events.seen.last().unwrap()["seq"]).await.until("turn.ended").await;
    assert_eq!(app.answer(&ask, json!({"decision": "allow"})).await.0, 409);
    assert!(notes.added().is_empty() && app.results_sent()[0].contains("policy"));
}
