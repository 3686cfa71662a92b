use serde_json::{Value, json};
use sidelight_testkit::mcp_server_path;

use crate::support::{App, Kit};

#[tokio::test]
async fn an_older_server_is_reached_whatever_it_does_on_discover() {
    let reach = async |on_discover: &str, is_remote: bool| {
        let flags = ["--discover", on_discover, "--revision", "2025-06-18"];
        let kit = if is_remote { Kit::remote(&flags).await } else { Kit::local(&flags).await };
        let app = kit.serve().await;
        assert_eq!(app.connection_in("ready").await["revision"], "2025-06-18", "{on_discover}");
        app.result_of("kit_echo", json!({})).await;
    };
    let cases = [("error", false), ("silent", false), ("exit", false), ("error", true), ("silent", true)];
    futures::future::join_all(cases.map(|(on_discover, is_remote)| reach(on_discover, is_remote))).await;
}

#[tokio::test]
async fn a_slow_server_delays_no_start_and_is_in_the_first_turn() {
    let kit = Kit::local(&["--hold", "start"]).await;
    let app = kit.serve().await;
    app.connection_in("starting").await;
    let mut events = app.new_chat().await.send(&app, "hi").await;
    events.until("turn.started").await;
    kit.control.release("start");
    events.until("turn.ended").await;
    assert!(app.tools_sent().contains(&"kit_echo".to_owned()));
}

#[tokio::test]
async fn a_crash_leaves_the_outcome_unknown_and_the_server_comes_back() {
    let kit = Kit::local(&[]).await;
    let app = kit.serve().await;
    let (state, text) = app.use_tool("kit_crash", json!({})).await;
    assert!(state == "unknown" && text.contains("Outcome unknown"), "{state} {text}");
    kit.wait_for("started", 2).await;
    app.result_of("kit_echo", json!({})).await;
    let is_crash = |event: &&Value| event["message"]["params"]["name"] == "crash";
    assert_eq!(kit.control.events("received").iter().filter(is_crash).count(), 1);
}

#[tokio::test]
async fn a_failure_shows_its_cause_and_stderr_but_no_secret() {
    let kit = Kit::local(&["--stderr", "bad key k-12345", "--exit", "2"]).await;
    let app = App::new().await.with(&(kit.config() + "\nenv = { API_KEY = \"k-12345\" }")).started().await;
    let connection = app.connection_in("failed").await;
    assert_eq!(connection["error"], "The server exited with code 2.");
    assert!(connection["stderr"] == json!(["bad key [hidden]"]) && connection["retryAt"].is_number(), "{connection}");
    app.new_chat().await.turn(&app, "the chat still works").await;

    let app = App::new().await.with("[mcp.kit]\ncommand = \"no-such-program\"").started().await;
    assert!(app.connection_in("failed").await["error"].as_str().unwrap().contains("no-such-program was not found"));
}

#[tokio::test]
async fn nothing_is_left_of_a_wrapped_server_after_a_restart_a_stop_or_a_kill() {
    let mut kit = Kit::local(&[]).await;
    let script = format!("{} --linger --control {}; true", json!(mcp_server_path()), kit.control.address());
    kit.settings = format!("command = \"/bin/sh\"\nargs = {}", json!(["-c", script]));
    let mut app = kit.serve().await;
    app.connection_in("ready").await;
    app.post("/api/connections/kit/restart", Value::Null).await;
    kit.wait_for("ended", 1).await;
    app.connection_in("ready").await;
    app.restart().await;
    kit.wait_for("ended", 2).await;
    app.connection_in("ready").await;
    app.kill().await;
    kit.wait_for("ended", 3).await;
    assert_eq!(kit.control.events("started").len(), 3);
}

#[tokio::test]
async fn a_disabled_server_is_listed_and_never_started() {
    let kit = Kit::local(&[]).await;
    let app = App::new().await.with(&(kit.config() + "\ndisabled = true")).started().await;
    app.connection_in("disabled").await;
    assert_eq!(app.call(reqwest::Method::POST, "/api/connections/kit/restart", Value::Null).await.0, 400);
    assert_eq!(app.use_tool("kit_echo", json!({})).await.0, "failed");
    assert!(kit.control.events("started").is_empty());
}
