//! Anthropic Messages.

use serde_json::{Value, json};

use super::{Answer, Format, OpenCalls, check_schema_root, items, named_event, require, string};
use crate::script::{Call, Finish};

pub struct Anthropic {
    answer: Answer,
    /// The type of the block being written.
    open: Option<String>,
    index: usize,
    signature: Option<String>,
}

impl Anthropic {
    fn open_block(&mut self, block: Value) -> String {
        let closing = self.close_block();
        self.open = Some(string(&block["type"]).to_owned());
        closing + &named_event(&json!({"type": "content_block_start", "index": self.index, "content_block": block}))
    }

    fn continue_block(&mut self, block: Value) -> String {
        if self.open.as_deref() == block["type"].as_str() { String::new() } else { self.open_block(block) }
    }

    fn close_block(&mut self) -> String {
        let Some(kind) = self.open.take() else { return String::new() };
        let mut frames = String::new();
        if kind == "thinking" {
            let signature = self.signature.take().unwrap_or_else(|| "scripted-signature".to_owned());
            frames += &self.delta(json!({"type": "signature_delta", "signature": signature}));
        }
        frames += &named_event(&json!({"type": "content_block_stop", "index": self.index}));
        self.index += 1;
        frames
    }

    fn delta(&self, delta: Value) -> String {
        named_event(&json!({"type": "content_block_delta", "index": self.index, "delta": delta}))
    }
}

fn check_message<'a>(message: &'a Value, open: &mut OpenCalls<'a>) -> Result<(), String> {
    let blocks = items(&message["content"]);
    require(!blocks.is_empty() || !string(&message["content"]).is_empty(), "Messages must have non-empty content.")?;
    let results = blocks.iter().take_while(|block| block["type"] == "tool_result").count();
    blocks[..results].iter().try_for_each(|block| open.answer(string(&block["tool_use_id"])))?;
    open.check_answered()?;
    blocks[results..].iter().try_for_each(|block| match string(&block["type"]) {
        "text" => require(!string(&block["text"]).trim().is_empty(), "Text blocks must contain non-whitespace text."),
        "thinking" => require(!string(&block["signature"]).is_empty(), "Invalid signature in thinking block."),
        "tool_result" => Err("tool_result blocks must come first in their message.".to_owned()),
        "tool_use" => {
            let id = string(&block["id"]);
            let is_legal = id.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
            require(is_legal, "tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'")?;
            require(block["input"].is_object(), "tool_use.input: Input should be a valid dictionary")?;
            open.open(id)
        }
        _ => Ok(()),
    })
}

impl Format for Anthropic {
    const KEY_HEADER: &str = "x-api-key";
    const WRONG_KEY: (u16, &str) = (401, "invalid x-api-key");
    const CALL_PREFIX: &str = "toolu_scripted";

    fn check(body: &Value) -> Result<(), String> {
        require(body["stream"] == true, "The scripted model only streams.")?;
        let max_tokens = body["max_tokens"].as_u64().ok_or("max_tokens: Field required")?;
        let budget = body["thinking"]["budget_tokens"].as_u64().unwrap_or(0);
        require(max_tokens > budget, "`max_tokens` must be greater than `thinking.budget_tokens`.")?;
        let messages = items(&body["messages"]);
        let last = messages.iter().rfind(|message| message["role"] != "system");
        require(last.is_some_and(|last| last["role"] == "user"), "The last message must be the user's.")?;
        items(&body["tools"]).iter().try_for_each(|tool| check_schema_root(&tool["input_schema"]))?;
        let mut open = OpenCalls::default();
        messages.iter().try_for_each(|message| check_message(message, &mut open))?;
        open.check_answered()
    }

    fn error_body(status: u16, message: &str) -> Value {
        let kind = match status {
            401 => "authentication_error",
            403 => "permission_error",
            404 => "not_found_error",
            413 => "request_too_large",
            429 => "rate_limit_error",
            529 => "overloaded_error",
            500.. => "api_error",
            _ => "invalid_request_error",
        };
        json!({"type": "error", "error": {"type": kind, "message": message}})
    }

    fn model_list(models: &[String]) -> Value {
        let entry = |id| json!({"type": "model", "id": id, "display_name": id, "created_at": "2026-01-01T00:00:00Z"});
        let data: Vec<_> = models.iter().map(entry).collect();
        json!({"data": data, "has_more": false, "first_id": models.first(), "last_id": models.last()})
    }

    fn new(answer: Answer) -> Self {
        Self { answer, open: None, index: 0, signature: None }
    }

    fn start(&mut self) -> String {
        let Answer { serial, model, usage } = &self.answer;
        let message = json!({
            "id": format!("msg_{serial}"), "type": "message", "role": "assistant", "model": model, "content": [],
            "stop_reason": null, "stop_sequence": null,
            "usage": {
                "input_tokens": usage.input.saturating_sub(usage.cache_read + usage.cache_write), "output_tokens": 1,
                "cache_read_input_tokens": usage.cache_read, "cache_creation_input_tokens": usage.cache_write,
            },
        });
        named_event(&json!({"type": "message_start", "message": message})) + &named_event(&json!({"type": "ping"}))
    }

    fn text(&mut self, text: &str) -> String {
        let opening = self.continue_block(json!({"type": "text", "text": ""}));
        opening + &self.delta(json!({"type": "text_delta", "text": text}))
    }

    fn reasoning(&mut self, text: &str, signature: Option<String>) -> String {
        let opening = self.continue_block(json!({"type": "thinking", "thinking": "", "signature": ""}));
        self.signature = signature.or(self.signature.take());
        opening + &self.delta(json!({"type": "thinking_delta", "thinking": text}))
    }

    fn start_call(&mut self, id: &str, call: &Call) -> String {
        self.open_block(json!({"type": "tool_use", "id": id, "name": call.name, "input": {}}))
    }

    fn arguments(&mut self, fragment: &str) -> String {
        self.delta(json!({"type": "input_json_delta", "partial_json": fragment}))
    }

    fn error_event(&mut self, message: &str) -> String {
        named_event(&Self::error_body(529, message))
    }

    fn finish(&mut self, finish: Finish) -> String {
        let reason = match finish {
            Finish::Stop => Some("end_turn"),
            Finish::Calls => Some("tool_use"),
            Finish::Length => Some("max_tokens"),
            Finish::Filter => Some("refusal"),
            Finish::Unstated => None,
        };
        let delta = json!({
            "type": "message_delta", "delta": {"stop_reason": reason, "stop_sequence": null},
            "usage": {"output_tokens": self.answer.usage.output},
        });
        self.close_block() + &named_event(&delta) + &named_event(&json!({"type": "message_stop"}))
    }
}
