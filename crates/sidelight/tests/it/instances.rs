//! Two instances on one PostgreSQL database. `web/e2e` puts them behind nginx, with a browser and the extension.

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    browser::{begin, ended, outline},
    mcp_endpoint,
    support::{App, Device, Kit, Tab, column, until_true, word},
};

const PUBLIC_URL: &str = "http://localhost:9";

/// The first is the owner's home.
async fn pair(more: &str) -> (App, App) {
    let config = format!("public_url = \"{PUBLIC_URL}\"\n[limits]\nlease_seconds = 4\n{more}");
    let home = App::new().await.on_postgres().await.with(&config).variable("SIDELIGHT_SECRET_KEY", &"k".repeat(32));
    let (home, other) = tokio::join!(home.sibling().started(), home.started());
    home.get("/api/agents").await;
    for instance in [&home, &other] {
        until_true("both to be known", async || instance.metric("sidelight_instances").await == 2.0).await;
    }
    (home, other)
}

fn calls_of(kit: &Kit, tool: &str) -> usize {
    kit.control.events("received").iter().filter(|event| event["message"]["params"]["name"] == tool).count()
}

#[tokio::test]
async fn any_instance_serves_streams_answers_tabs_devices_and_clients() {
    let kit = Kit::remote(&[]).await;
    let (home, other) = pair(&format!("[mcp.kit]\n{}", kit.settings)).await;
    let chat = other.new_chat().await;
    home.model.reply(json!([{"call": {"name": "kit_echo"}}]));
    home.model.reply(json!([{"text": "界".repeat(900_000)}, {"gate": "never"}]));
    let mut events = chat.send(&other, "go").await;
    let ask = events.ask().await;
    assert_eq!([home.metric("sidelight_open_turns").await, other.metric("sidelight_open_turns").await], [1.0, 0.0]);
    let (here, there) =
        tokio::join!(home.answer(&ask, json!({"decision": "allow"})), other.answer(&ask, json!({"decision": "allow"})));
    assert_eq!(here.0 + there.0, 200 + 409);
    events.until("text.delta").await;
    chat.interrupt(&other).await;
    assert_eq!(events.until("turn.ended").await["reason"], "interrupted");
    assert_eq!((calls_of(&kit, "echo"), events.text().len()), (1, 2_700_000));

    let chat = other.new_chat().await;
    let (mut tab, mut device) = (Tab::showing(&other, &chat).await, Device::pair(&other, "Laptop").await);
    let events = begin(&home, &chat, "Look", json!([outline()])).await;
    device.finish("A page").await;
    assert!(ended(&home, &chat, events).await.2.contains("A page"));
    let (token, standing) = mcp_endpoint::mint(&home, "Editor").await;
    mcp_endpoint::call(&other, &token, "show_view", json!({"title": "Map", "html": "<p>"})).await;
    tab.settle().await;
    assert_eq!(standing.last_message(&home).await["guest"], "Editor");
}

#[tokio::test]
async fn what_an_admin_changes_on_one_instance_counts_on_the_other() {
    let (home, other) = pair("").await;
    let member = home.member("Member", &[]).await;
    let mut tab = Tab::showing(&member, &member.new_chat().await).await;
    let agent = json!({"kind": "openai-compatible", "baseUrl": format!("{}/v1", home.model.url()), "model": "added"});
    let id = other.post("/api/agents", agent).await["id"].take();
    tab.until("refresh").await;
    assert!(column(&member.get("/api/agents").await["agents"], "id").contains(&id));
    other.change_person(&member.person_id().await, json!({"disabled": true})).await;
    tab.until_closed().await;
}

#[tokio::test]
async fn an_expired_token_is_refreshed_once_whichever_instances_are_asked() {
    let kit = Kit::remote(&["--oauth", "--hold-refresh", "both"]).await;
    let (mut home, other) = pair(&kit.config()).await;
    other.connection_in("needsSignIn").await;
    let page = word(&home.post("/api/connections/kit/sign-in", Value::Null).await["url"]);
    let back =
        home.http.get(page).send().await.unwrap().headers()["location"].to_str().unwrap().replace(PUBLIC_URL, "");
    assert_eq!(other.status_of(&back).await, 200);
    other.connection_in("ready").await;
    other.result_of("kit_expire_tokens", json!({})).await;

    let mut calls = Vec::new();
    for instance in [&home, &other] {
        let chat = instance.new_chat().await;
        let mut events = chat.follow(instance).await;
        instance.post(&chat.path("/calls"), json!({"name": "kit.echo", "arguments": {}})).await;
        events.until_call("running").await;
        calls.push(events);
    }
    kit.control.release("both");
    for mut events in calls {
        events.until_call("done").await;
    }
    home.kill().await;
    other.result_of("kit_echo", json!({})).await;
    assert_eq!(kit.control.events("refresh").len(), 1);
}

#[tokio::test]
async fn a_dead_instances_turns_are_closed_or_resumed_with_nobody_asking() {
    let kit = Kit::remote(&[]).await;
    let (mut home, other) = pair(&format!("[policy]\nallow = [\"kit.wait\"]\n[mcp.kit]\n{}", kit.settings)).await;
    let (calling, parked) = (home.new_chat().await, home.new_chat().await);
    home.model.reply(json!([{"text": "shown"}, {"call": {"name": "kit_wait", "arguments": {"gate": "never"}}}]));
    let mut shown = calling.send(&other, "go").await;
    kit.wait_for("waiting", 1).await;
    home.model.reply(json!([{"call": {"name": "kit_echo"}}]));
    let ask = parked.send(&other, "go").await.ask().await;
    other.post(&calling.path("/messages"), json!({"text": "queued"})).await;

    home.kill().await;
    while shown.next().await.is_some() {}
    other.model.wait_for_requests(3).await;
    let mut events = parked.follow(&other).await;
    assert_eq!(other.answer(&ask, json!({"decision": "allow"})).await.0, 200);
    assert_eq!(events.until("turn.ended").await["reason"], "done");
    until_true("the queue to be answered", async || calling.read(&other).await["status"] == "idle").await;
    assert_eq!(calling.texts(&other).await, ["go", "shown", "queued", "OK"]);
    assert_eq!(calling.read(&other).await["messages"][1]["parts"][1]["state"], "unknown");
    assert_eq!([calls_of(&kit, "wait"), calls_of(&kit, "echo")], [1, 1]);
}

#[tokio::test]
async fn a_stalled_instance_that_comes_back_writes_and_runs_nothing_and_serves_again() {
    let kit = Kit::remote(&[]).await;
    let (home, other) = pair(&kit.config()).await;
    let chat = home.new_chat().await;
    home.model
        .reply(json!([{"text": "before"}, {"gate": "stalled"}, {"text": " too late"}, {"call": {"name": "kit_echo"}}]));
    let mut events = chat.send(&home, "go").await;
    events.until("text.delta").await;
    home.signal("STOP");
    home.model.release("stalled");
    assert_eq!(chat.read(&other).await["status"], "idle");
    chat.turn(&other, "again").await;

    home.signal("CONT");
    while events.next().await.is_some() {}
    until_true("it to join again", async || other.metric("sidelight_instances").await == 2.0).await;
    chat.turn(&home, "through it").await;
    assert_eq!(chat.texts(&home).await, ["go", "before", "again", "OK", "through it", "OK"]);
    assert_eq!((&*events.text(), calls_of(&kit, "echo")), ("before", 0));
}

#[tokio::test]
async fn sigterm_lets_a_turn_finish_and_hands_over_what_waits() {
    let (mut home, other) = pair("drain_seconds = 600").await;
    let (running, parked) = (home.new_chat().await, home.new_chat().await);
    home.model.reply(json!([{"call": {"name": "ask_user", "arguments": {"kind": "confirm", "title": "Sure?"}}}]));
    let ask = parked.send(&home, "go").await.ask().await;
    home.model.reply(json!([{"text": "half"}, {"gate": "draining"}, {"text": " and half"}]));
    let mut events = running.send(&other, "go").await;
    events.until("text.delta").await;

    home.signal("TERM");
    until_true("it to stop being ready", async || home.status_of("/readyz").await == 503).await;
    assert_eq!([home.status_of("/healthz").await, other.status_of("/readyz").await], [200, 200]);
    assert_eq!(home.call(Method::POST, &running.path("/messages"), json!({"text": "next"})).await.0, 202);
    home.model.release("draining");
    assert_eq!(events.until("turn.ended").await["reason"], "done");
    home.exited().await;
    assert_eq!(other.answer(&ask, json!({"confirmed": true})).await.0, 200);
    until_true("the queue to be answered", async || {
        running.texts(&other).await == ["go", "half and half", "next", "OK"]
    })
    .await;
}

#[tokio::test]
async fn an_instance_with_another_key_is_refused() {
    let (home, _other) = pair("").await;
    let (is_fine, said) = home.sibling().variable("SIDELIGHT_SECRET_KEY", "").run(&["serve"]).await;
    assert!(!is_fine && said.contains("SIDELIGHT_SECRET_KEY"), "{said}");
}
