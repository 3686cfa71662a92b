use serde_json::{Value, json};

use crate::support::{App, parts_of, text_of};

fn update(kind: &str, mut fields: Value) -> Value {
    fields["sessionUpdate"] = kind.into();
    json!({"update": fields})
}

#[tokio::test]
async fn a_turn_shows_thoughts_a_plan_diffs_output_and_usage() {
    let app = App::with_coder("").await;
    let chat = app.new_chat().await;
    let diff = json!([{"type": "diff", "path": "/a.txt", "oldText": "one\n", "newText": "two\n"}]);
    let applied = json!([{"type": "content", "content": {"type": "text", "text": "```\nApplied\n```"}}]);
    let output = |data: &str| json!({"toolCallId": "b", "_meta": {"terminal_output_delta": {"data": data}}});
    let script = json!([
        update("agent_thought_chunk", json!({"content": {"type": "text", "text": "Hm."}})),
        update("plan", json!({"entries": [{"content": "Edit", "status": "in_progress"}]})),
        update("tool_call", json!({"toolCallId": "a", "title": "Edit a.txt", "kind": "edit", "content": diff})),
        update("tool_call", json!({"toolCallId": "b", "title": "make", "kind": "execute", "rawInput": {"command": "make"}})),
        update("tool_call_update", output("cc\n")),
        update("tool_call_update", output("error\n")),
        update("tool_call_update", json!({"toolCallId": "b", "status": "failed", "rawInput": {}, "_meta": {"terminal_exit": {"exit_code": 2}}})),
        update("tool_call_update", json!({"toolCallId": "a", "status": "completed", "content": applied})),
        update("plan", json!({"entries": [{"content": "Edit", "status": "completed"}]})),
        update("notice", json!({"title": "Low on credit."})),
        update("usage_update", json!({"used": 5, "size": 10, "cost": {"amount": 0.5, "currency": "USD"}})),
        update("from_the_future", json!({})),
        {"notify": "_auth/status_update", "params": {}},
        {"request": "fs/read_text_file", "params": {"sessionId": "any", "path": "/a.txt"}},
    ]);
    let message = chat.script(&app, script).await;
    let kinds: Vec<&Value> = message["parts"].as_array().unwrap().iter().map(|part| &part["kind"]).collect();
    assert_eq!(kinds, ["reasoning", "plan", "tool", "tool", "notice", "text"]);
    assert_eq!(message["parts"][1]["entries"], json!([{"text": "Edit", "status": "done"}]));
    let [edit, make] = &parts_of(&message, "tool")[..] else { panic!("{message}") };
    assert_eq!(edit["own"]["content"][0]["patch"], "@@ -1 +1 @@\n-one\n+two");
    assert_eq!((&edit["state"], &edit["result"]["text"]), (&json!("done"), &json!("Applied")));
    assert_eq!((&make["state"], &make["result"]["text"]), (&json!("failed"), &json!("cc\nerror\n[Exit code 2]")));
    assert_eq!(make["arguments"], json!({"command": "make"}));
    assert!(text_of(&message).contains("-32601"));
    assert_eq!(message["ending"]["usage"]["inputTokens"], 7);
    assert_eq!(app.get(&chat.path("/agent")).await["context"]["cost"]["amount"], 0.5);
}

#[tokio::test]
async fn output_shows_while_a_command_runs_and_its_silence_is_no_stall() {
    let app = App::with_coder("[limits]\nstall_seconds = 3").await;
    let chat = app.new_chat().await;
    chat.turn(&app, "start the process").await;
    let script = json!([
        update("tool_call", json!({"toolCallId": "a", "title": "make", "status": "in_progress"})),
        update("tool_call_update", json!({"toolCallId": "a", "_meta": {"terminal_output": {"data": "so far"}}})),
        {"gate": "go"},
    ]);
    let mut events = chat.start_script(&app, script).await;
    while events.until("part.set").await["part"]["own"]["content"][0]["code"] != "so far" {}
    // The same silence with no command running, begun later, is what a stall looks like.
    let stalled = app.new_chat().await.script(&app, json!([{"gate": "never"}])).await;
    assert_eq!(stalled["ending"]["error"]["code"], "stalled");
    app.touch("go");
    assert_eq!(events.until("turn.ended").await["reason"], "done");
}

#[tokio::test]
async fn what_it_says_between_turns_is_kept_and_a_cut_answer_says_so() {
    let app = App::with_coder("").await;
    let chat = app.new_chat().await;
    let script =
        json!([{"later": [{"gate": "go"}, {"text": "The build "}, {"text": "is done."}]}, {"stop": "max_tokens"}]);
    assert_eq!(chat.script(&app, script).await["ending"]["error"]["code"], "output_limit_reached");
    let mut events = chat.follow(&app).await;
    app.touch("go");
    assert_eq!(events.until("message.added").await["message"]["parts"][0]["text"], "The build is done.");
}

#[tokio::test]
async fn a_thread_moves_between_a_coding_agent_and_a_model_and_each_is_told_what_it_missed() {
    let app = App::with_coder("").await;
    let chat = app.new_chat().await;
    let call = json!({"toolCallId": "a", "title": "rm old.txt", "status": "completed"});
    chat.script(&app, json!([update("tool_call", call), {"text": "Coder's words."}])).await;
    let choose = async |agent| app.ok(reqwest::Method::PATCH, &chat.path(""), json!({"agent": agent})).await;
    choose("test").await;
    app.model.reply(json!([{"text": "Model's words."}]));
    chat.turn(&app, "second").await;
    let sent = app.model.requests()[0].body.to_string();
    assert!(sent.contains("[Used a tool: rm old.txt") && !sent.contains("tool_call_id"), "{sent}");

    choose("coder").await;
    let told = text_of(&chat.turn(&app, "third").await);
    assert!(told.contains("User: second\n\nAssistant: Model's words.") && !told.contains("Coder's"), "{told}");
    assert_eq!(text_of(&chat.turn(&app, "fourth").await), "You said: fourth");
}
