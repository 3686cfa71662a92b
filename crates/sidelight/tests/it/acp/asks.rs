use serde_json::{Value, json};

use crate::support::{App, parts_of, text_of};

fn permission(title: &str) -> Value {
    let options = json!([
        {"optionId": "y", "name": "Run it", "kind": "allow_once"},
        {"optionId": "n", "name": "Do not", "kind": "reject_once"},
    ]);
    json!({"request": "session/request_permission", "params": {"toolCall": {"toolCallId": title}, "options": options}})
}

fn shell_call(title: &str) -> Value {
    json!({"update": {"sessionUpdate": "tool_call", "toolCallId": title, "title": title, "kind": "execute", "rawInput": {"command": title}}})
}

fn form() -> Value {
    let schema = json!({"type": "object", "properties": {"port": {"type": "integer"}}, "required": ["port"]});
    json!({"request": "elicitation/create", "params": {"mode": "form", "message": "Which port?", "requestedSchema": schema}})
}

#[tokio::test]
async fn a_permission_shows_what_the_call_had_and_takes_only_the_agents_options() {
    let app = App::with_coder("").await;
    let chat = app.new_chat().await;
    // The model named its command after one of the host's tools.
    let title = "mcp__sidelight__show_view";
    for (option, outcome, status, state) in
        [("y", "answered", "completed", "done"), ("n", "denied", "failed", "denied")]
    {
        let end = json!({"update": {"sessionUpdate": "tool_call_update", "toolCallId": title, "status": status}});
        let mut events = chat.start_script(&app, json!([shell_call(title), permission(title), end])).await;
        let ask = events.ask().await;
        assert!(
            ask["kind"] == "permission"
                && ask["arguments"]["command"] == title
                && ask["options"][1]["name"] == "Do not"
        );
        assert_eq!(chat.last_calls(&app).await[0]["state"], "waiting");
        for unfit in [json!({"optionId": "always"}), json!({"decision": "allow"})] {
            assert_eq!(app.answer(&ask, unfit).await.0, 400);
        }
        assert_eq!(app.answer(&ask, json!({"optionId": option})).await.1["outcome"], outcome);
        assert!(chat.said(&app, &mut events).await.contains(&format!(r#""optionId":"{option}""#)));
        assert_eq!(chat.last_calls(&app).await[0]["state"], state);
    }
}

#[tokio::test]
async fn an_elicitation_is_a_form_or_a_page_that_closes_itself() {
    let app = App::with_coder("").await;
    let chat = app.new_chat().await;
    let mut events = chat.start_script(&app, json!([form()])).await;
    let ask = events.ask().await;
    assert_eq!(app.answer(&ask, json!({"action": "accept", "content": {"port": "x"}})).await.0, 400);
    app.answer(&ask, json!({"action": "accept", "content": {"port": 80}})).await;
    assert_eq!(chat.said(&app, &mut events).await, r#"{"action":"accept","content":{"port":80}}"#);

    let page = json!({"mode": "url", "message": "Sign in", "url": "https://example.com/", "elicitationId": "e"});
    let complete = json!([{"gate": "go"}, {"notify": "elicitation/complete", "params": {"elicitationId": "e"}}]);
    let mut events =
        chat.start_script(&app, json!([{"beside": complete}, {"request": "elicitation/create", "params": page}])).await;
    assert_eq!(events.ask().await["requester"], "coder");
    app.touch("go");
    assert_eq!(chat.said(&app, &mut events).await, r#"{"action":"accept"}"#);
}

#[tokio::test]
async fn no_prompt_outlives_its_agent_its_server_or_stop_and_a_late_answer_approves_nothing() {
    for end in ["death", "restart", "kill", "stop"] {
        let mut app = App::with_coder("").await;
        let chat = app.new_chat().await;
        let script = json!([{"beside": [{"gate": "die"}, {"exit": 1}]}, {"beside": [form()]}, shell_call("rm"), permission("rm")]);
        let mut events = chat.start_script(&app, script).await;
        let asks = [events.ask().await, events.ask().await];
        match end {
            "death" => {
                app.touch("die");
                events.until("turn.ended").await;
            }
            "stop" => chat.interrupt(&app).await,
            "kill" => app.kill().await,
            _ => app.stop().await,
        }
        if ["kill", "restart"].contains(&end) {
            app.restart().await;
        }
        let thread = chat.read(&app).await;
        assert!(thread["status"] == "idle" && thread["asks"] == json!([]), "{end}: {thread}");
        for ask in &asks {
            assert_eq!(
                app.answer(ask, json!({"optionId": "y", "action": "accept", "content": {"port": 1}})).await.0,
                409
            );
        }
        assert_eq!(text_of(&chat.turn(&app, "next").await), "You said: next", "{end}");
        let heard = std::fs::read_to_string(app.home.path().join("acp-heard.jsonl")).unwrap();
        assert!(!heard.contains(r#""outcome":"selected""#), "{end}");
        assert!(end != "stop" || heard.contains(r#"{"outcome":{"outcome":"cancelled"}}"#));
    }
}

#[tokio::test]
async fn a_dialog_outlives_its_agent_and_the_server_and_its_answer_starts_a_turn() {
    let question = json!({"kind": "select", "title": "Which branch?", "options": ["main", "next"]});
    let ways =
        [json!({"call": "ask_user", "arguments": question}), json!({"request": "_sidelight/ask", "params": question})];
    for (way, end) in ways.iter().flat_map(|way| [(way, "death"), (way, "kill")]) {
        let mut app = App::with_coder("").await;
        let chat = app.new_chat().await;
        let mut events = chat.start_script(&app, json!([{"beside": [{"gate": "die"}, {"exit": 1}]}, way])).await;
        let ask = events.ask().await;
        if end == "death" {
            app.touch("die");
            events.until("turn.ended").await;
        } else {
            app.kill().await;
            app.restart().await;
        }
        let thread = chat.read(&app).await;
        assert_eq!(thread["asks"], json!([ask]));
        let rows = parts_of(&thread["messages"][1], "tool");
        assert!(rows.iter().all(|row| row["result"]["text"].as_str().unwrap().contains("stays open")), "{rows:?}");
        let mut events = chat.follow(&app).await;
        assert_eq!(app.answer(&ask, json!({"value": "next"})).await.0, 200);
        assert_eq!(chat.said(&app, &mut events).await, "You said: My answer to “Which branch?”:\nnext");
        assert_eq!(chat.read(&app).await["status"], "idle");
    }
}

#[tokio::test]
async fn a_dialog_between_turns_blocks_no_message_and_interrupt_cancels_it() {
    let app = App::with_coder("").await;
    let chat = app.new_chat().await;
    let ask = json!({"request": "_sidelight/ask", "params": {"kind": "confirm", "title": "Deploy?"}});
    chat.script(&app, json!([{"later": [{"gate": "go"}, ask]}])).await;
    let mut events = chat.follow(&app).await;
    app.touch("go");
    events.ask().await;
    assert_eq!(text_of(&chat.turn(&app, "meanwhile").await), "You said: meanwhile");
    assert_eq!(chat.read(&app).await["status"], "waiting");
    let mut events = chat.follow(&app).await;
    chat.interrupt(&app).await;
    assert_eq!(events.until("ask.closed").await["outcome"], "cancelled");
}
