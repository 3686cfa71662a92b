//! What keeps a chat open all day. `web/e2e` has the same in a browser.

mod attachments;
mod away;
mod finding_tools;
mod portable;
mod search;
mod settings;
mod summaries;
mod versions;
mod voice;

use serde_json::Value;

use crate::support::App;

/// What the model was last sent of the conversation.
fn last_sent(app: &App) -> String {
    app.model.requests().pop().unwrap().body["messages"].to_string()
}

async fn on_both_stores() -> [App; 2] {
    [App::start().await, App::new().await.on_postgres().await.started().await]
}

fn message_of(error: &Value) -> &str {
    error["error"]["message"].as_str().unwrap_or_else(|| panic!("{error} is no error"))
}
