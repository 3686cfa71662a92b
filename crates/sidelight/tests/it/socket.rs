//! The WebSocket.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{App, TOKEN, Tab};

#[tokio::test]
async fn a_tab_gets_the_same_events_as_a_script_and_the_lists_changes() {
    let app = App::start().await;
    let chat = app.new_chat().await;
    let mut tab = Tab::showing(&app, &chat).await;
    let mut events = chat.send(&app, "hello").await;
    events.until("turn.ended").await;
    let (mut seen, mut statuses) = (Vec::new(), Vec::new());
    while seen.len() < events.seen.len() || statuses.len() < 2 {
        let mut frame = tab.next().await.unwrap();
        match frame["type"].as_str().unwrap() {
            "event" => seen.push(frame["event"].take()),
            "threadChanged" => statuses.push(frame["thread"]["status"].take()),
            _ => {}
        }
    }
    assert_eq!(seen, events.seen);
    assert_eq!(statuses, ["running", "idle"]);

    let other = app.new_chat().await;
    app.ok(Method::DELETE, &other.path(""), Value::Null).await;
    assert_eq!(tab.until("threadDeleted").await["threadId"], other.id);
    app.ok(Method::DELETE, &chat.path(""), Value::Null).await;
    assert_eq!(tab.until("error").await["threadId"], chat.id);
}

#[tokio::test]
async fn the_handshake_comes_first_and_later_mistakes_cost_only_themselves() {
    let app = App::start().await;
    let bearer = format!("Bearer {TOKEN}");
    let connect = async || Tab::connect(&app, &[("authorization", &bearer)]).await.unwrap();
    let mut rude = connect().await;
    rude.send(json!({"type": "ping"})).await;
    assert_eq!(rude.until("error").await["error"]["code"], "bad_handshake");
    assert_eq!(rude.next().await, None);

    let mut newer = connect().await;
    newer.send(json!({"type": "hello", "version": 9, "capabilities": ["surfaces", "holograms"]})).await;
    let welcome = newer.until("welcome").await;
    assert_eq!((&welcome["version"], &welcome["capabilities"]), (&json!(1), &json!(["surfaces"])));
    newer.send(json!({"type": "teleport"})).await;
    assert_eq!(newer.until("error").await["error"]["code"], "bad_frame");
    newer.send(json!({"type": "subscribe", "threadId": "none", "after": 0})).await;
    assert_eq!(newer.until("error").await["error"]["code"], "not_found");
    newer.settle().await;
}

/// Proxies cut a connection that is quiet for a minute. `eventually` gives up after as long.
#[tokio::test]
async fn quiet_connections_get_heartbeats() {
    let app = App::start().await;
    let chat = app.new_chat().await;
    let mut tab = Tab::showing(&app, &chat).await;
    let mut stream = app.request(Method::GET, &chat.path("/events")).send().await.unwrap();
    assert_eq!(stream.headers()["x-accel-buffering"], "no");
    for _ in 0..2 {
        assert_eq!(crate::support::eventually("a comment", stream.chunk()).await.unwrap().unwrap(), ":\n\n");
    }
    tab.until("heartbeat").await;
}
