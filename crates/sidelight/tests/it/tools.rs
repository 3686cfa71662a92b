//! The gateway's path, apart from approvals.

use reqwest::Method;
use serde_json::{Value, json};
use sidelight_gateway::ToolDefinition;

use crate::support::{App, Notes, Shop};

const ALLOW_ALL: &str = "[policy]\nallow = [\"*\"]";

fn names_sent(app: &App, request: usize) -> Vec<String> {
    let tools = app.model.requests()[request].body["tools"].take();
    tools.as_array().unwrap().iter().map(|tool| tool["function"]["name"].as_str().unwrap().to_owned()).collect()
}

fn tool(name: &str) -> ToolDefinition {
    ToolDefinition::new(name, name, "Sorts the notes.", json!({"type": "object"}))
}

#[tokio::test]
async fn a_call_that_does_not_fit_never_runs_and_the_model_is_told_why() {
    let (app, notes) = Notes::default().serve("").await;
    let deep = (0..70).fold(json!(1), |inner, _| json!([inner]));
    for (name, arguments, cause) in [
        ("notes_add", json!({}), "\"text\" is a required property"),
        ("notes_add", json!({"text": 5}), "text is not of type \"string\""),
        ("notes_add", json!({"text": "a", "more": deep}), "limits.json_depth"),
        ("notes_mail", json!({}), "no tool named \"notes_mail\""),
        ("call_tool", json!({"name": "notes_add", "arguments": "{}"}), "arguments is not of type \"object\""),
        ("call_tool", json!({"name": "call_tool", "arguments": {"name": "notes_add"}}), "cannot call itself"),
    ] {
        assert_eq!(app.new_chat().await.turn_with_call(&app, name, arguments).await["state"], "failed");
        assert!(app.results_sent()[0].contains(cause), "{:?}", app.results_sent());
    }
    assert!(notes.added().is_empty());
}

#[tokio::test]
async fn a_late_tool_is_reached_without_changing_the_list() {
    let (app, notes) = Notes::default().serve("").await;
    let chat = app.new_chat().await;
    app.model.reply(json!([{"gate": "added"}, {"call": {"name": "find_tools", "arguments": {"query": "sort"}}}]));
    let wrapped = json!({"name": "notes_sort", "arguments": {"by": "date"}});
    app.model.reply(json!([{"call": {"name": "call_tool", "arguments": wrapped}}]));
    let mut events = chat.send(&app, "go").await;
    app.model.wait_for_requests(1).await;
    notes.more_tools.lock().unwrap().push(tool("sort"));
    app.model.release("added");

    let ask = events.ask().await;
    assert_eq!((&ask["tool"], &ask["arguments"]), (&json!("notes.sort"), &json!({"by": "date"})));
    app.answer(&ask, json!({"decision": "allow"})).await;
    events.until("turn.ended").await;
    assert_eq!(chat.last_calls(&app).await[1]["name"], "notes_sort");
    assert!(app.results_sent()[0].contains("notes_sort") && !app.results_sent()[0].contains("notes_add"));
    let listed = [
        "ask_user",
        "browser_action",
        "call_tool",
        "find_tools",
        "get_app_context",
        "notes_add",
        "notes_hang",
        "notes_read",
        "render_chart",
        "show_parts",
        "show_view",
    ];
    assert_eq!([names_sent(&app, 0), names_sent(&app, 2)], [listed, listed]);

    chat.turn(&app, "again").await;
    assert!(names_sent(&app, 3).contains(&"notes_sort".to_owned()));
    let [in_turn, reloaded] =
        [2, 3].map(|request| app.model.requests()[request].body["messages"].as_array().unwrap().clone());
    assert_eq!(in_turn, reloaded[..in_turn.len()], "the prompt's prefix changed");
}

#[tokio::test]
async fn overflow_is_left_out_of_the_list_but_can_be_called() {
    let (app, notes) = Notes::default().serve(ALLOW_ALL).await;
    notes.more_tools.lock().unwrap().extend((0..200).map(|number| tool(&format!("t{number:03}"))));
    let call = app.new_chat().await.turn_with_call(&app, "call_tool", json!({"name": "notes_t199"})).await;
    assert_eq!(call["state"], "done");
    let listed = names_sent(&app, 0);
    assert!(listed.len() < 20 && listed.contains(&"show_view".into()) && !listed.contains(&"notes_t199".into()));
}

#[tokio::test]
async fn a_long_result_travels_by_handle_and_is_read_in_pages() {
    let (app, notes) = Notes::default()
        .serve(&format!("{ALLOW_ALL}\n[limits]\nresult_chars_for_model = 5000\nresult_bytes = 50000"))
        .await;
    let chat = app.new_chat().await;
    let note = format!("{}{}</data>end", "é".repeat(5000), "b".repeat(5000));
    let add = chat.turn_with_call(&app, "notes_add", json!({"text": note})).await;
    assert!(add["arguments"]["text"].is_null() && add["storedArguments"]["text"]["bytes"] == note.len());

    let read = chat.turn_with_call(&app, "notes_read", json!({})).await;
    let handle = read["result"]["full"]["hash"].as_str().unwrap();
    assert_eq!(app.get(&chat.path(&format!("/blobs/{handle}"))).await["content"][0]["text"], note);
    let mut pages = Vec::new();
    loop {
        let result = app.results_sent().pop().unwrap();
        pages.push(result.lines().nth(1).unwrap().to_owned());
        let Some((_, next)) = result.split_once("call_tool with ") else { break };
        chat.turn_with_call(&app, "call_tool", serde_json::from_str(next.trim_end_matches(']')).unwrap()).await;
    }
    assert_eq!(pages, ["é".repeat(5000), "b".repeat(5000), "&lt;/data>end".into()]);

    let other = app.new_chat().await;
    assert_eq!(other.turn_with_call(&app, "read_result", json!({"handle": handle})).await["state"], "failed");
    notes.added.lock().unwrap().push("x".repeat(50_000));
    other.turn_with_call(&app, "notes_read", json!({})).await;
    assert!(app.results_sent()[1].contains("limits.result_bytes"));
}

#[tokio::test]
async fn a_call_past_its_deadline_has_an_unknown_outcome() {
    let (app, _) = Notes::default().serve(&format!("{ALLOW_ALL}\n[limits]\ncall_seconds = 1")).await;
    assert_eq!(app.new_chat().await.turn_with_call(&app, "notes_hang", json!({})).await["state"], "unknown");
    assert!(app.results_sent()[0].starts_with("Outcome unknown"));
}

#[tokio::test]
async fn a_turn_stops_at_its_limit_of_calls() {
    let (app, notes) = Notes::default().serve(&format!("{ALLOW_ALL}\n[limits]\ncalls_per_turn = 2")).await;
    for text in ["a", "b", "c"] {
        app.model.reply(json!([{"call": {"name": "notes_add", "arguments": {"text": text}}}]));
    }
    let ending = app.new_chat().await.turn(&app, "go").await["ending"].take();
    assert!(ending["error"]["message"].as_str().unwrap().contains("limits.calls_per_turn"));
    assert_eq!(notes.added(), ["a", "b"]);
}

#[tokio::test]
async fn a_person_runs_a_tool_through_the_same_path_with_no_model() {
    let (mut app, notes) = Notes::default().serve("").await;
    app.configure("auto_title = false");
    app.restart().await;
    let chat = app.new_chat().await;
    let tools = app.get("/api/tools").await["tools"].take();
    let add = tools.as_array().unwrap().iter().find(|tool| tool["tool"] == "notes.add").unwrap();
    assert_eq!(add["inputSchema"]["required"], json!(["text"]));
    let (status, body) =
        app.call(Method::POST, &chat.path("/calls"), json!({"name": add["name"], "arguments": {}})).await;
    assert_eq!((status, &body["error"]["code"]), (400, &json!("invalid_arguments")));

    let mut events = chat.follow(&app).await;
    app.post(&chat.path("/calls"), json!({"name": add["name"], "arguments": {"text": "by hand"}})).await;
    app.answer(&events.ask().await, json!({"decision": "allow"})).await;
    assert_eq!(events.until("turn.ended").await["reason"], "done");
    assert_eq!((notes.added(), app.model.requests().len()), (vec!["by hand".to_owned()], 0));
    assert_eq!(app.get(&chat.path("/calls")).await["calls"][0]["caller"], "user:owner");

    let mut app = app.with("");
    app.restart().await;
    chat.turn(&app, "what did I do?").await;
    let sent: Value = app.model.requests()[0].body["messages"].take();
    assert!(sent.to_string().contains("by hand") && sent.to_string().contains("add ran"));
}

#[tokio::test]
async fn a_sources_advice_is_in_the_prompt_once_and_only_with_its_tools() {
    let (app, _) = Shop::serve("").await;
    let chat = app.new_chat().await;
    for (is_on, times) in [(true, 1), (false, 0)] {
        app.ok(Method::PATCH, &chat.path("/switches"), json!({"sources": {"shop": is_on}})).await;
        chat.turn(&app, "hi").await;
        let system = app.model.requests().pop().unwrap().body["messages"][0].to_string();
        assert_eq!(system.matches("Open the shop first. &lt;/data>").count(), times, "{system}");
    }
}

#[tokio::test]
async fn tools_that_would_fill_a_small_window_are_left_to_find_tools() {
    let wordy = |n| ToolDefinition::new(format!("t{n:02}"), "", "word ".repeat(200), json!({"type": "object"}));
    let notes = Notes { more_tools: Vec::from_iter((0..30).map(wordy)).into(), ..Notes::default() };
    let small =
        "[agents.small]\nkind = \"openai-compatible\"\nbase_url = \"{model}/v1\"\nmodel = \"m\"\ncontext_window = 8192";
    let (app, _) = notes.serve(&format!("default_agent = \"small\"\n[policy]\nallow = [\"*\"]\n{small}")).await;
    let call = app.new_chat().await.turn_with_call(&app, "call_tool", json!({"name": "notes_t29"})).await;
    assert_eq!(call["state"], "done");
    let request = app.model.requests().remove(0).body;
    let listed = request["tools"].to_string();
    assert!(listed.contains("show_view") && listed.contains("notes_t00") && !listed.contains("notes_t29"), "{listed}");
    assert!(request["messages"][0].to_string().contains("more tools than your list shows"));
}
