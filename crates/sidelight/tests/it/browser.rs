//! The server's side of `browser_action`.

mod consent;
mod delivery;
mod devices;

use serde_json::{Value, json};

use crate::support::{App, Chat, Events};

const SHOP: &str = "https://shop.example";

/// Has the model ask for these steps.
pub async fn begin(app: &App, chat: &Chat, summary: &str, steps: Value) -> Events {
    let arguments = json!({"actionSummary": summary, "action": {"type": "sequence", "steps": steps}});
    app.model.reply(json!([{"call": {"name": "browser_action", "arguments": arguments}}]));
    chat.send(app, "go").await
}

/// The call's state, its steps' states, and what the agent is told.
pub async fn ended(app: &App, chat: &Chat, mut events: Events) -> (String, Vec<String>, String) {
    events.until("turn.ended").await;
    let call = chat.last_calls(app).await.remove(0);
    let word = |value: &Value| value.as_str().unwrap().to_owned();
    let steps = call["steps"]["list"].as_array().into_iter().flatten().map(|step| word(&step["state"])).collect();
    (word(&call["state"]), steps, word(&call["result"]["text"]))
}

pub async fn failure_of(app: &App, chat: &Chat, step: Value) -> String {
    let events = begin(app, chat, "Look", json!([step])).await;
    ended(app, chat, events).await.2
}

fn click(selector: &str) -> Value {
    json!({"type": "click", "selector": selector})
}

pub fn outline() -> Value {
    json!({"type": "outline"})
}
