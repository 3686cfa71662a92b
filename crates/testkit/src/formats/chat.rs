//! OpenAI Chat Completions, with the fields that compatible servers add for reasoning.

use serde_json::{Value, json};

use super::{Answer, Format, OpenCalls, check_schema_root, data_event, items, require, string};
use crate::script::{Call, Finish};

pub struct Chat {
    answer: Answer,
    calls: usize,
    /// Goes out with the next call, as on Gemini's compatible route.
    signature: Option<String>,
}

impl Chat {
    fn chunk(&self, choices: Value) -> Value {
        let Answer { serial, model, .. } = &self.answer;
        json!({
            "id": format!("chatcmpl-{serial}"), "object": "chat.completion.chunk", "created": 0, "model": model,
            "choices": choices,
        })
    }

    fn delta(&self, delta: Value) -> String {
        data_event(&self.chunk(json!([{"index": 0, "delta": delta, "finish_reason": null}])))
    }
}

impl Format for Chat {
    fn check(body: &Value) -> Result<(), String> {
        require(body["stream"] == true, "The scripted model only streams.")?;
        require(!items(&body["messages"]).is_empty(), "'messages' must not be empty.")?;
        items(&body["tools"]).iter().try_for_each(|tool| check_schema_root(&tool["function"]["parameters"]))?;
        let mut open = OpenCalls::default();
        for message in items(&body["messages"]) {
            if message["role"] == "tool" {
                open.answer(string(&message["tool_call_id"]))?;
                continue;
            }
            open.check_answered()?;
            let calls = items(&message["tool_calls"]);
            let has_content = !string(&message["content"]).is_empty() || !items(&message["content"]).is_empty();
            require(has_content || !calls.is_empty(), "A message must have content or tool_calls.")?;
            for call in calls {
                open.open(string(&call["id"]))?;
                let arguments = serde_json::from_str::<Value>(string(&call["function"]["arguments"]));
                require(arguments.is_ok(), "A tool call's arguments must be JSON text.")?;
            }
        }
        open.check_answered()
    }

    fn error_body(status: u16, message: &str) -> Value {
        let (kind, code) = match status {
            401 => ("invalid_request_error", Some("invalid_api_key")),
            404 => ("invalid_request_error", Some("model_not_found")),
            429 => ("requests", Some("rate_limit_exceeded")),
            500.. => ("server_error", None),
            _ => ("invalid_request_error", None),
        };
        json!({"error": {"message": message, "type": kind, "param": null, "code": code}})
    }

    fn model_list(models: &[String]) -> Value {
        let entry = |id| json!({"id": id, "object": "model", "created": 0, "owned_by": "scripted"});
        json!({"object": "list", "data": models.iter().map(entry).collect::<Vec<_>>()})
    }

    fn new(answer: Answer) -> Self {
        Self { answer, calls: 0, signature: None }
    }

    fn start(&mut self) -> String {
        self.delta(json!({"role": "assistant", "content": ""}))
    }

    fn text(&mut self, text: &str) -> String {
        self.delta(json!({"content": text}))
    }

    fn reasoning(&mut self, text: &str, signature: Option<String>) -> String {
        self.signature = signature.or(self.signature.take());
        self.delta(json!({"reasoning_content": text}))
    }

    fn start_call(&mut self, id: &str, call: &Call) -> String {
        let function = json!({"name": call.name, "arguments": ""});
        let mut call = json!({"index": self.calls, "id": id, "type": "function", "function": function});
        if let Some(signature) = self.signature.take() {
            call["extra_content"] = json!({"google": {"thought_signature": signature}});
        }
        self.calls += 1;
        self.delta(json!({"tool_calls": [call]}))
    }

    fn arguments(&mut self, fragment: &str) -> String {
        self.delta(json!({"tool_calls": [{"index": self.calls - 1, "function": {"arguments": fragment}}]}))
    }

    fn error_event(&mut self, message: &str) -> String {
        data_event(&Self::error_body(500, message))
    }

    fn finish(&mut self, finish: Finish) -> String {
        let reason = match finish {
            Finish::Stop => "stop",
            Finish::Calls => "tool_calls",
            Finish::Length => "length",
            Finish::Filter => "content_filter",
            Finish::Unstated => return "data: [DONE]\n\n".to_owned(),
        };
        let last = self.chunk(json!([{"index": 0, "delta": {}, "finish_reason": reason}]));
        let usage = self.answer.usage;
        let mut totals = self.chunk(json!([]));
        totals["usage"] = json!({
            "prompt_tokens": usage.input, "completion_tokens": usage.output, "total_tokens": usage.input + usage.output,
            "prompt_tokens_details": {"cached_tokens": usage.cache_read},
        });
        data_event(&last) + &data_event(&totals) + "data: [DONE]\n\n"
    }
}
