use reqwest::Method;
use serde_json::{Value, json};
use sidelight_testkit::program_path;

use crate::support::{App, acp_section, parts_of, text_of, until_ended};

#[tokio::test]
async fn a_session_is_resumed_after_a_restart_on_both_stores() {
    for mut app in [App::new().await, App::new().await.on_postgres().await] {
        app = app.with(&format!("default_agent = \"coder\"\n{}", acp_section(""))).started().await;
        let chat = app.new_chat().await;
        let pid = chat.pids(&app).await.remove(0);
        app.restart().await;
        assert_eq!(text_of(&chat.turn(&app, "again").await), "You said: again");
        assert_eq!(app.heard("session/resume")[0]["sessionId"], format!("session-{pid}"));
        assert_eq!(app.heard("session/new").len(), 1);
    }
}

#[tokio::test]
async fn a_prompt_sent_while_a_session_loads_shows_no_old_reply() {
    let mut app = App::with_coder("args = [\"--load\"]").await;
    let chat = app.new_chat().await;
    chat.turn(&app, "one").await;
    app.restart().await;
    assert_eq!(chat.turn(&app, "two").await["parts"], json!([{"kind": "text", "text": "You said: two"}]));
    assert_eq!(app.heard("session/load").len(), 1);
    assert!(!chat.read(&app).await.to_string().contains("An old"));
}

#[tokio::test]
async fn an_agent_that_has_lost_its_session_is_given_the_thread() {
    let mut app = App::with_coder("args = [\"--forget\"]").await;
    let chat = app.new_chat().await;
    chat.turn(&app, "my name is on the door").await;
    app.restart().await;
    assert_eq!(text_of(&chat.turn(&app, "/review main").await), "You said: /review main");
    let message = chat.turn(&app, "and now?").await;
    assert!(text_of(&message).contains("User: my name is on the door") && text_of(&message).ends_with("and now?"));
    assert_eq!(parts_of(&message, "notice").len(), 1);
}

#[tokio::test]
async fn an_idle_process_is_stopped_and_comes_back() {
    let app = App::with_coder("idle_seconds = 1").await;
    let chat = app.new_chat().await;
    until_ended(&chat.pids(&app).await[0]).await;
    assert_eq!(app.get(&chat.path("/commands")).await["commands"][6]["name"], "review");
    assert_eq!(app.heard("initialize").len(), 1);
    assert_eq!(text_of(&chat.turn(&app, "back").await), "You said: back");
    assert_eq!(app.heard("session/resume").len(), 1);
}

#[tokio::test]
async fn a_crash_ends_the_turn_with_stderr_but_no_secret() {
    let app = App::with_coder("env = { KEY = \"sk-0123456789abcdef\" }").await;
    let chat = app.new_chat().await;
    let message =
        chat.script(&app, json!([{"text": "Half"}, {"exit": 3, "stderr": "bad key sk-0123456789abcdef"}])).await;
    assert_eq!(text_of(&message), "Half");
    assert_eq!(message["ending"]["error"]["message"], "coder exited with code 3.\nbad key [hidden]");
    assert_eq!(text_of(&chat.turn(&app, "again").await), "You said: again");
}

#[tokio::test]
async fn stop_cancels_the_prompt_and_ends_an_agent_that_does_not_listen() {
    let app = App::with_coder("").await;
    let chat = app.new_chat().await;
    let pid = chat.pids(&app).await.remove(0);
    for (is_deaf, processes) in [(false, 1), (true, 2)] {
        let mut events = chat.start_script(&app, json!([{"text": "Half"}, {"gate": "never", "deaf": is_deaf}])).await;
        events.until("text.delta").await;
        chat.interrupt(&app).await;
        assert_eq!(chat.said(&app, &mut events).await, "Half");
        assert_eq!(text_of(&chat.turn(&app, "next").await), "You said: next");
        assert_eq!(app.heard("initialize").len(), processes);
    }
    until_ended(&pid).await;
    assert!(!chat.read(&app).await.to_string().contains("Words after"));
}

#[tokio::test]
async fn no_process_outlives_its_thread_or_the_server_however_that_ends() {
    let mut app = App::with_coder("").await;
    for end in ["delete", "stop", "kill"] {
        app.restart().await;
        let chat = app.new_chat().await;
        let pids = chat.pids(&app).await;
        chat.start_script(&app, json!([{"text": "busy"}, {"gate": "never", "deaf": true}]))
            .await
            .until("text.delta")
            .await;
        match end {
            "delete" => drop(app.ok(Method::DELETE, &chat.path(""), Value::Null).await),
            "stop" => app.stop().await,
            _ => app.kill().await,
        }
        for pid in &pids {
            until_ended(pid).await;
        }
    }
}

#[tokio::test]
async fn an_agent_that_is_signed_out_says_how_to_sign_in_and_can_do_it_from_a_button() {
    let app = App::with_coder("").await;
    app.touch("signed-out");
    let chat = app.new_chat().await;
    let message = chat.turn(&app, "hi").await;
    let error = &message["ending"]["error"];
    assert!(error["code"] == "agent_sign_in" && error["message"].as_str().unwrap().contains("test-acp-agent --login"));
    let mut events = chat.follow(&app).await;
    assert_eq!(chat.press(&app, &message, "Use a key").await, 204);
    while events.until("part.set").await["part"]["text"] != "Signed in. Send your message again." {}
    assert_eq!(app.heard("authenticate"), [json!({"methodId": "key"})]);
    assert_eq!(chat.turn(&app, "hi").await["ending"]["reason"], "done");
}

#[cfg(unix)]
#[tokio::test]
async fn an_agent_on_the_path_is_found_and_gets_only_its_own_keys() {
    use std::os::unix::fs::PermissionsExt;
    let app = App::new().await.variable("OPENCODE_CONFIG", "its own").variable("AWS_SECRET_ACCESS_KEY", "another's");
    let (bin, seen) = (app.home.path().join("bin"), app.home.path().join("seen"));
    std::fs::create_dir(&bin).unwrap();
    let script = format!(
        "#!/bin/sh\n/usr/bin/env > seen\necho \"$@\" >> seen\nexec {}\n",
        json!(program_path("test-acp-agent"))
    );
    std::fs::write(bin.join("opencode"), script).unwrap();
    std::fs::write(bin.join("gemini"), "not a program").unwrap();
    std::fs::set_permissions(bin.join("opencode"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut app = app.variable("PATH", bin.to_str().unwrap());
    app.configure("");
    app.restart().await;
    let agents = app.get("/api/agents").await;
    assert!(agents["defaultAgent"] == "opencode" && agents["agents"].as_array().unwrap().len() == 1, "{agents}");
    assert_eq!(text_of(&app.new_chat().await.turn(&app, "hi").await), "You said: hi");
    let seen = std::fs::read_to_string(seen).unwrap();
    assert!(seen.contains("its own") && seen.contains("OPENCODE_SERVER_PASSWORD=") && seen.ends_with("\nacp\n"));
    assert!(!seen.contains("another's") && !seen.contains("SIDELIGHT_TOKEN"));

    app.configure("find_agents = false");
    app.restart().await;
    assert_eq!(app.get("/api/agents").await["agents"], json!([]));
    let added = json!({"kind": "acp", "model": "m", "command": "/bin/sh"});
    assert_eq!(app.call(Method::POST, "/api/agents", added).await.0, 400);
}
