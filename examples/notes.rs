//! Sidelight with a tool of your own: `cargo run --example notes`.
//!
//! The tool is not built in, so it asks for approval until you choose "Always allow".

use std::{process::ExitCode, sync::Arc};

use async_trait::async_trait;
use serde_json::json;
use sidelight::Extensions;
use sidelight_gateway::{NoResult, ToolDefinition, ToolSource};
use sidelight_protocol::ToolResult;
use sidelight_threads::{Call, Scope};
use tokio::sync::Mutex;

#[derive(Default)]
struct Notes(Mutex<Vec<String>>);

#[async_trait]
impl ToolSource for Notes {
    fn id(&self) -> &str {
        "notes"
    }

    fn name(&self) -> &str {
        "Notes"
    }

    async fn tools(&self, _scope: &Scope) -> Vec<ToolDefinition> {
        let schema = json!({"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]});
        vec![ToolDefinition::new("add", "Add a note", "Adds a note, and returns all the notes so far.", schema)]
    }

    async fn call(&self, _tool: &str, call: &Call) -> Result<ToolResult, NoResult> {
        let mut notes = self.0.lock().await;
        notes.extend(call.arguments()["text"].as_str().map(str::to_owned));
        Ok(ToolResult::text(notes.join("\n")))
    }
}

fn main() -> ExitCode {
    sidelight::main(Extensions::default().tool_source(Arc::new(Notes::default())))
}
