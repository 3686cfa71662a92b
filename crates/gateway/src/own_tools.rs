//! The tools that keep a model's tool list and its context small: `find_tools`, `call_tool` and `read_result`.

use std::sync::LazyLock;

use serde_json::{Value, json};
use sidelight_protocol::{JsonObject, ToolResult};
use sidelight_threads::{Call, ThreadError, clip};

use crate::{Gateway, Need, ToolDefinition, catalogue::Tool, fence, finding::find_tools};

pub(crate) const CALL_TOOL: &str = "call_tool";
pub(crate) const READ_RESULT: &str = "read_result";
pub(crate) const FIND_TOOLS: &str = "find_tools";

pub(crate) static TOOLS: LazyLock<Vec<ToolDefinition>> = LazyLock::new(|| {
    let find = json!({
        "type": "object",
        "properties": {"query": {"type": "string", "description": "Words to look for. Leave it out to list all tools."}},
    });
    let call = json!({
        "type": "object",
        "properties": {
            "name": {"type": "string", "description": "A name from find_tools."},
            "arguments": {"type": "object", "description": "That tool's arguments.", "additionalProperties": true},
        },
        "required": ["name"],
    });
    let read = json!({
        "type": "object",
        "properties": {
            "handle": {"type": "string", "description": "From the note at the end of the cut result."},
            "offset": {"type": "integer", "minimum": 0, "description": "How many characters to skip."},
        },
        "required": ["handle"],
    });
    vec![
        ToolDefinition::new(
            FIND_TOOLS,
            "Find tools",
            "Searches all tools, including those that are not in your list, and returns their names and schemas.",
            find,
        )
        .read_only(),
        ToolDefinition::new(
            CALL_TOOL,
            "Call a tool by name",
            "Calls a tool that find_tools returned and that is not in your list.",
            call,
        ),
        ToolDefinition::new(
            READ_RESULT,
            "Read a long result",
            "Reads the next page of a tool result that was too long to show whole.",
            read,
        )
        .read_only()
        .unlisted(),
    ]
});

/// The call inside a well-formed `call_tool`.
pub(crate) fn unwrap_call(wrapper: &JsonObject) -> Option<(String, JsonObject)> {
    let arguments =
        wrapper.get("arguments").map_or(Some(JsonObject::new()), |arguments| arguments.as_object().cloned())?;
    Some((wrapper.get("name")?.as_str()?.to_owned(), arguments))
}

pub(crate) fn read_on(handle: &str, offset: usize, total: usize) -> String {
    let next = json!({"name": READ_RESULT, "arguments": {"handle": handle, "offset": offset}});
    format!("\n[Cut after {offset} of {total} characters. For more, use {CALL_TOOL} with {next}]")
}

impl Gateway {
    pub(crate) async fn run_own(&self, name: &str, call: &Call) -> ToolResult {
        let text = |key: &str| call.arguments().get(key).and_then(Value::as_str).unwrap_or_default();
        match name {
            FIND_TOOLS => {
                let tools = self.for_agents(&call.scope(), Need::Search).await;
                let others: Vec<&Tool> =
                    tools.iter().filter(|tool| ![FIND_TOOLS, CALL_TOOL].contains(&&*tool.name)).collect();
                find_tools(&others, text("query"))
            }
            READ_RESULT => {
                let offset = call.arguments().get("offset").and_then(Value::as_f64).unwrap_or(0.0);
                self.read_result(call, text("handle"), offset as usize).await
            }
            // One wrapper is removed before a call gets here.
            _ => ToolResult::error(format!("{CALL_TOOL} cannot call itself. Name the tool that you want.")),
        }
    }

    async fn read_result(&self, call: &Call, handle: &str, offset: usize) -> ToolResult {
        let stored = match self.store.blob(call.owner(), call.thread_id(), handle).await {
            Ok(stored) => stored,
            Err(error) => return ToolResult::error(ThreadError::from(error).to_string()),
        };
        let Some(stored) = stored else { return ToolResult::error("This thread has no result with that handle.") };
        // Anything else is the text of a file.
        let whole = serde_json::from_str::<ToolResult>(&stored).map_or(stored, |result| result.joined_text());
        let total = whole.chars().count();
        if offset >= total {
            return ToolResult::error(format!("The result has only {total} characters."));
        }
        let page_chars = self.limits.result_chars_for_model;
        let mut page = fence(READ_RESULT, clip(&whole[clip(&whole, offset).len()..], page_chars));
        if offset + page_chars < total {
            page.push_str(&read_on(handle, offset + page_chars, total));
        }
        ToolResult::text(page)
    }
}
