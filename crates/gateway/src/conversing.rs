//! The tools with which any agent asks a proper question or answers in parts: `ask_user` and `show_parts`.

use std::sync::LazyLock;

use async_trait::async_trait;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sidelight_protocol::{AskOutcome, JsonObject, ToolResult};
use sidelight_threads::{Call, DialogReply, DialogRequest, Post, Scope, ThreadError};

use crate::{BUILT_IN_SOURCE, NoResult, ToolDefinition, ToolSource};

const ASK_USER: &str = "ask_user";
const SHOW_PARTS: &str = "show_parts";

const PARTS: &str = "Shows rich parts in the chat. Each part has a kind and its fields: \
    text {text}; code {code, language?, path?}; file {path, lines?}; diff {path, oldText, newText} or {path, patch}; \
    table {headers, rows, title?}; tree {label, children: [{label, children?}]}; progress {message, percent?}; \
    image {url, alt}; link {url, title}; button {label, action?, data?, style?: primary or danger}. \
    A press of a button comes back to you as a message.";

pub struct Conversing;

static TOOLS: LazyLock<Vec<ToolDefinition>> = LazyLock::new(|| {
    let ask = json!({
        "type": "object",
        "properties": {
            "kind": {
                "type": "string",
                "enum": ["confirm", "select", "input", "editor"],
                "description": "Yes or no; one of options; a line of text; a longer text.",
            },
            "title": {"type": "string", "description": "The question."},
            "message": {"type": "string", "description": "Plain text."},
            "options": {"type": "array", "items": {"type": "string"}},
            "placeholder": {"type": "string"},
            "prefill": {"type": "string"},
            "timeoutSeconds": {"type": "number"},
        },
        "required": ["kind", "title"],
    });
    let part = json!({
        "type": "object",
        "properties": {"kind": {"type": "string"}},
        "required": ["kind"],
        "additionalProperties": true,
    });
    let show = json!({
        "type": "object",
        "properties": {
            "parts": {"type": "array", "items": part},
            "id": {"type": "string", "description": "Use the same id again to update the parts where they stand."},
            "text": {"type": "string", "description": "A plain summary, for where parts cannot be drawn."},
        },
        "required": ["parts"],
    });
    vec![
        ToolDefinition::new(
            ASK_USER,
            "Ask a question",
            "Asks the user a question in a dialog, and waits for the answer.",
            ask,
        ),
        ToolDefinition::new(SHOW_PARTS, "Show rich parts", PARTS, show),
    ]
});

#[async_trait]
impl ToolSource for Conversing {
    fn id(&self) -> &str {
        BUILT_IN_SOURCE
    }

    async fn tools(&self, _scope: &Scope) -> Vec<ToolDefinition> {
        TOOLS.clone()
    }

    fn check(&self, tool: &str, arguments: &JsonObject) -> Result<(), String> {
        match tool {
            ASK_USER => read::<DialogRequest>(arguments)?.check(),
            _ => Ok(()),
        }
    }

    async fn call(&self, tool: &str, call: &Call) -> Result<ToolResult, NoResult> {
        let failed = |error: ThreadError| ToolResult::error(error.to_string());
        Ok(if tool == ASK_USER {
            call.ask_dialog(read(call.arguments()).map_err(NoResult::NotRun)?).await.map_or_else(failed, told)
        } else {
            let mut post: Post = read(call.arguments()).map_err(NoResult::NotRun)?;
            post.metadata = None;
            let shown = |id| {
                ToolResult::text(format!("The user sees the parts; do not repeat them. Their id is {}.", json!(id)))
            };
            call.show_parts(post).await.map_or_else(failed, shown)
        })
    }
}

fn read<T: DeserializeOwned>(arguments: &JsonObject) -> Result<T, String> {
    serde_json::from_value(Value::Object(arguments.clone())).map_err(|error| error.to_string())
}

/// Only an answer says what the user wants.
fn told(reply: DialogReply) -> ToolResult {
    ToolResult::text(match reply {
        DialogReply::Value(value) if value.is_empty() => "The user answered with no text.".to_owned(),
        DialogReply::Value(value) => format!("The user answered: {value}"),
        DialogReply::Confirmed(yes) => format!("The user answered: {}", if yes { "Yes" } else { "No" }),
        DialogReply::Unanswered(AskOutcome::Cancelled) => "No answer: the user dismissed the question.".to_owned(),
        DialogReply::Unanswered(AskOutcome::Expired) => {
            "No answer: the question expired before anyone answered it. The user may be away.".to_owned()
        }
        DialogReply::Unanswered(AskOutcome::Interrupted) => "No answer: the question was interrupted.".to_owned(),
        _ => "No answer: the question became unavailable.".to_owned(),
    })
}
