//! A source of tools that are not built in, and so go through all of the gateway's checks.

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use serde_json::json;
use sidelight::Extensions;
use sidelight_gateway::{NoResult, ToolDefinition, ToolSource};
use sidelight_protocol::ToolResult;
use sidelight_threads::{Call, Scope};

use super::App;

#[derive(Default)]
pub struct Notes {
    pub trusted: bool,
    /// What `notes.add` has stored, once for each time that it ran.
    pub added: Mutex<Vec<String>>,
    pub add_description: Mutex<String>,
    pub more_tools: Mutex<Vec<ToolDefinition>>,
}

impl Notes {
    pub async fn serve(self, config: &str) -> (App, Arc<Self>) {
        let notes = Arc::new(self);
        let source = notes.clone();
        let app = App::new().await.with(config).extended(move || Extensions::default().tool_source(source.clone()));
        (app.started().await, notes)
    }

    pub fn added(&self) -> Vec<String> {
        self.added.lock().unwrap().clone()
    }
}

#[async_trait]
impl ToolSource for Notes {
    fn id(&self) -> &str {
        "notes"
    }

    fn trusted(&self) -> bool {
        self.trusted
    }

    async fn tools(&self, _: &Scope) -> Vec<ToolDefinition> {
        let text = json!({"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]});
        let mut tools = vec![
            ToolDefinition::new("add", "Add a note", self.add_description.lock().unwrap().clone(), text),
            ToolDefinition::new("read", "Read the notes", "", json!({"type": "object"})).read_only(),
            ToolDefinition::new("hang", "Never finish", "", json!({"type": "object"})),
        ];
        tools.extend(self.more_tools.lock().unwrap().clone());
        tools
    }

    async fn call(&self, tool: &str, call: &Call) -> Result<ToolResult, NoResult> {
        match tool {
            "add" => self.added.lock().unwrap().push(call.arguments()["text"].as_str().unwrap().to_owned()),
            "read" => return Ok(ToolResult::text(self.added().join("\n"))),
            "hang" => std::future::pending().await,
            _ => {}
        }
        Ok(ToolResult::text(format!("{tool} ran")))
    }
}
