//! The two example agents, which must do the same.

use std::path::Path;

use reqwest::Method;
use serde_json::json;
use sidelight_testkit::program_path;

use crate::support::{App, Chat, parts_of};

#[tokio::test]
async fn both_example_agents_take_an_order() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let mut app = App::new().await.variable("PATH", &std::env::var("PATH").unwrap());
    std::fs::copy(examples.join("order-agent.mjs"), app.home.path().join("order-agent.mjs")).unwrap();
    app.configure(&format!(
        "find_agents = false\n{}",
        std::fs::read_to_string(examples.join("order-agent.toml")).unwrap()
    ));
    app.program = program_path("examples/order_agent");
    app.restart().await;
    for agent in ["rust", "process"] {
        let chat = Chat { id: app.post("/api/threads", json!({"agent": agent})).await["id"].as_str().unwrap().into() };
        assert_eq!(app.get(&chat.path("/commands")).await["commands"][6]["name"], "order");
        app.ok(Method::PATCH, &chat.path("/agent"), json!({"id": "express", "value": true})).await;
        let mut events = chat.send(&app, "/order").await;
        app.answer(&events.ask().await, json!({"value": "Sencha"})).await;
        let approval = events.ask().await;
        assert_eq!(app.answer(&approval, json!({"decision": "allow", "patch": {"boxes": 0}})).await.0, 400);
        app.answer(&approval, json!({"decision": "allow", "patch": {"boxes": 3, "tea": "Assam"}})).await;
        assert_eq!(events.until("turn.ended").await["reason"], "done");

        let message = chat.last_message(&app).await;
        let calls = parts_of(&message, "tool");
        assert!(calls[0]["state"] == "done" && calls[0]["edit"]["changed"] == json!(["boxes"]), "{message}");
        assert_eq!(calls[1]["view"]["title"], "Receipt");
        assert_eq!(parts_of(&message, "plan")[0]["entries"][1]["status"], "done");
        assert_eq!(parts_of(&message, "rich")[0]["text"], "On its way, by express");
        assert_eq!(chat.press(&app, &message, "It has arrived").await, 204);
        let block = parts_of(&chat.last_message(&app).await, "rich").remove(0);
        assert!(
            block["parts"][0]["rows"] == json!([["Sencha", 3]]) && block["parts"][1]["percent"] == 100.0,
            "{block}"
        );

        let mut events = chat.send(&app, "/order").await;
        app.answer(&events.ask().await, json!({"value": "Assam"})).await;
        app.answer(&events.ask().await, json!({"decision": "deny"})).await;
        assert_eq!(chat.said(&app, &mut events).await, "Nothing was ordered.");
        assert_eq!(chat.last_calls(&app).await[0]["state"], "denied");
    }
}
