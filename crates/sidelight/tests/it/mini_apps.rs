//! Mini apps, with a socket in the place of the page.

mod checks;
mod registry;
mod tokens;
mod tools;

use serde_json::json;

use crate::support::{App, Chat};

const PLAN: &str =
    "[apps.plan]\nname = \"Plan\"\ndescription = \"Our budget\"\nurl = \"http://plan.localhost:1/home\"\n";

async fn chat_beside_plan(app: &App) -> Chat {
    let thread = app.post("/api/threads", json!({"appId": "plan"})).await;
    Chat { id: thread["id"].as_str().unwrap().to_owned() }
}
