//! A step runs at most once, whatever is cut.

use axum::{Router, http::StatusCode, routing::post};
use serde_json::{Value, json};

use super::{SHOP, begin, click, ended, failure_of, outline};
use crate::{
    mcp_endpoint,
    support::{App, Chat, Device, Events, Tab, subscription},
};

/// The second of three steps is running in the device.
async fn in_mid_click(app: &App, chat: &Chat, device: &mut Device) -> (Events, Value) {
    app.post("/api/allowances", json!({"site": SHOP})).await;
    let events = begin(app, chat, "Look", json!([outline(), click("a"), click("b")])).await;
    device.finish("A page").await;
    device.find(SHOP, "link", None).await;
    (events, device.task().await)
}

#[tokio::test]
async fn a_reply_may_come_on_the_next_socket_and_a_lost_step_is_never_sent_again() {
    let app = App::start().await;
    let (chat, mut device) = (app.new_chat().await, Device::pair(&app, "Laptop").await);
    let (events, task) = in_mid_click(&app, &chat, &mut device).await;
    device.reconnect(&app, &[&task["id"]]).await;
    device.reply(&task, json!({"kind": "done", "text": "Clicked"})).await;
    device.find(SHOP, "link", None).await;
    assert_eq!(device.task().await["step"]["selector"], "b");
    device.reconnect(&app, &[]).await;
    let (state, steps, text) = ended(&app, &chat, events).await;
    assert_eq!((&*state, steps.join(" ")), ("unknown", "done done unknown".into()));
    assert!(text.starts_with("EXTENSION_OFFLINE at step 3") && text.contains("may have taken effect"), "{text}");
    assert_eq!(device.unread().await, [] as [Value; 0]);
}

#[tokio::test]
async fn a_timeout_and_stop_each_stop_the_extension() {
    for (config, words) in
        [("[limits]\nbrowser_step_seconds = 2", "EXECUTION_TIMEOUT at step 2"), ("", "during step 2 of 3")]
    {
        let app = App::new().await.with(config).started().await;
        let (chat, mut device) = (app.new_chat().await, Device::pair(&app, "Laptop").await);
        let (events, task) = in_mid_click(&app, &chat, &mut device).await;
        if config.is_empty() {
            chat.interrupt(&app).await;
        }
        assert_eq!(device.socket.until("cancel").await["id"], task["id"]);
        let (state, steps, text) = ended(&app, &chat, events).await;
        assert_eq!((&*state, steps.join(" ")), ("unknown", "done unknown cancelled".into()));
        assert!(text.contains(words), "{text}");
    }
}

#[tokio::test]
async fn a_crash_during_a_step_or_its_approval_ends_the_task_and_says_how_far_it_came() {
    for mut app in [App::start().await, App::new().await.on_postgres().await.started().await] {
        let (chat, mut device) = (app.new_chat().await, Device::pair(&app, "Laptop").await);
        let (_, task) = in_mid_click(&app, &chat, &mut device).await;
        app.kill().await;
        app.restart().await;
        device.reconnect(&app, &[&task["id"]]).await;
        assert_eq!(device.unread().await, ["cancel"]);
        let call = chat.last_calls(&app).await.remove(0);
        assert!(call["result"]["text"].as_str().unwrap().contains("during step 2 of 3"), "{call}");

        let mut events = begin(&app, &chat, "Look", json!([outline(), click("a")])).await;
        device.finish("A page").await;
        device.find(SHOP, "button", Some("submit")).await;
        let ask = events.ask().await;
        device.reconnect(&app, &[]).await;
        assert_eq!(chat.read(&app).await["status"], "waiting");
        app.kill().await;
        app.restart().await;
        device.reconnect(&app, &[]).await;
        assert_eq!(app.answer(&ask, json!({"decision": "allow"})).await.0, 409);
        let call = chat.last_calls(&app).await.remove(0);
        assert!(call["result"]["text"].as_str().unwrap().contains("before step 2 of 2"), "{call}");
        assert_eq!(device.unread().await, [] as [Value; 0]);
    }
}

#[tokio::test]
async fn offline_asleep_and_an_ended_subscription_each_have_their_own_words() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let service = format!("http://{}", listener.local_addr().unwrap());
    let routes = Router::new()
        .route("/live", post(async || StatusCode::CREATED))
        .route("/ended", post(async || StatusCode::GONE));
    tokio::spawn(axum::serve(listener, routes).into_future());
    let app = App::new().await.with("[limits]\nbrowser_wake_seconds = 1").started().await;
    let (chat, mut device) = (app.new_chat().await, Device::pair(&app, "Laptop").await);
    let mut tab = Tab::showing(&app, &chat).await;
    let state = async || app.get("/api/devices").await["devices"][0]["state"].take();

    for (endpoint, words, after) in [
        ("file:///live".to_owned(), "is offline", "offline"),
        (format!("{service}/live"), "did not wake", "asleep"),
        (format!("{service}/ended"), "subscription has ended", "offline"),
    ] {
        device.set(false, subscription(&endpoint)).await;
        device.socket.close().await;
        while state().await == "connected" {
            tab.until("sourceChanged").await;
        }
        let text = failure_of(&app, &chat, outline()).await;
        assert!(text.starts_with("EXTENSION_OFFLINE") && text.contains(words), "{text}");
        assert_eq!(state().await, after);
        device.reconnect(&app, &[]).await;
        assert_eq!(device.unread().await, [] as [Value; 0]);
    }
}

#[tokio::test]
async fn a_screenshot_reaches_the_model_and_stays_with_its_step() {
    let app = App::start().await;
    let (chat, mut device) = (app.new_chat().await, Device::pair(&app, "Laptop").await);
    let events = begin(&app, &chat, "Look", json!([{"type": "screenshot"}])).await;
    device.answer(json!({"kind": "done", "text": "", "screenshot": "/9j/4AAQ"})).await;
    ended(&app, &chat, events).await;
    let hash = chat.last_calls(&app).await[0]["steps"]["list"][0]["screenshot"]["hash"].take();
    assert_eq!(app.get(&chat.path(&format!("/blobs/{}", hash.as_str().unwrap()))).await, "/9j/4AAQ");
    assert!(app.model.requests().pop().unwrap().body.to_string().contains("data:image/jpeg;base64,/9j/4AAQ"));
}

#[tokio::test]
async fn an_outside_clients_retry_after_a_crash_is_told_what_was_done_and_repeats_nothing() {
    let mut app = App::new().await.with("[limits]\npending_seconds = 1").started().await;
    let ((token, chat), mut device) = (mcp_endpoint::mint(&app, "Editor").await, Device::pair(&app, "Laptop").await);
    let task = json!({"actionSummary": "Look", "action": {"type": "sequence", "steps": [outline(), click("a")]}});
    let mut events = chat.follow(&app).await;
    let browser = async {
        device.finish("A page").await;
        device.find(SHOP, "button", None).await;
        events.ask().await;
    };
    let (pending, ()) = tokio::join!(mcp_endpoint::call(&app, &token, "browser_action", task.clone()), browser);
    assert!(pending.contains("pending"), "{pending}");
    app.kill().await;
    app.restart().await;
    device.reconnect(&app, &[]).await;
    let told = mcp_endpoint::call(&app, &token, "browser_action", task.clone()).await;
    assert!(told.contains("not run again") && told.contains("before step 2 of 2"), "{told}");
    assert_eq!(device.unread().await, [] as [Value; 0]);
    let (_, anew) = tokio::join!(mcp_endpoint::call(&app, &token, "browser_action", task), device.task());
    assert_eq!(anew["step"], outline());
}

#[tokio::test]
async fn calls_made_together_run_in_their_order_and_those_that_stop_finds_waiting_have_not_run() {
    let app = App::start().await;
    let (chat, mut device) = (app.new_chat().await, Device::pair(&app, "Laptop").await);
    let find = |number: usize| json!({"actionSummary": "Look", "action": {"type": "find", "text": number.to_string()}});
    app.model.reply((0..20).map(|at| json!({"call": {"name": "browser_action", "arguments": find(at)}})).collect());
    let mut events = chat.send(&app, "go").await;
    for number in 0..18 {
        assert_eq!(device.finish("Found").await["step"], find(number)["action"]);
    }
    device.task().await;
    chat.interrupt(&app).await;
    events.until("turn.ended").await;
    let states: Vec<Value> = chat.last_calls(&app).await[17..].iter().map(|call| call["state"].clone()).collect();
    assert_eq!(states, ["done", "unknown", "cancelled"]);
}

#[tokio::test]
async fn a_browser_that_leaves_or_is_paused_or_removed_is_not_taken_for_a_slow_page_or_a_refusal() {
    let app = App::new().await.with("[limits]\nbrowser_step_seconds = 2").started().await;
    let chat = app.new_chat().await;
    let target = json!({"origin": SHOP, "url": SHOP, "element": "button", "binding": "b"});
    for outcome in [json!({"kind": "needsGrant", "origin": SHOP}), json!({"kind": "inspected", "target": target})] {
        let mut device = Device::pair(&app, "Laptop").await;
        let mut events = begin(&app, &chat, "Look", json!([click("a")])).await;
        device.answer(outcome).await;
        events.ask().await;
        device.socket.send(json!({"type": "unpair"})).await;
        assert_eq!(events.until("ask.closed").await["outcome"], "unavailable");
        assert!(ended(&app, &chat, events).await.2.starts_with("NOT_PAIRED"));
    }
    let mut device = Device::pair(&app, "Laptop").await;
    let mut events = begin(&app, &chat, "Look", json!([click("a")])).await;
    device.find(SHOP, "button", None).await;
    events.ask().await;
    device.set(true, Value::Null).await;
    assert!(ended(&app, &chat, events).await.2.starts_with("EXTENSION_PAUSED"));
    device.set(false, Value::Null).await;

    let events = begin(&app, &chat, "Look", json!([{"type": "open_tab", "url": SHOP}])).await;
    device.task().await;
    device.socket.close().await;
    let (state, _, text) = ended(&app, &chat, events).await;
    assert!(state == "unknown" && text.starts_with("EXTENSION_OFFLINE"), "{text}");
}
