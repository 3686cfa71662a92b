//! Ollama's own `/api/chat`.

use serde_json::{Value, json};

use super::{Answer, Format, items, require, whole_arguments};
use crate::script::Finish;

pub struct Ollama {
    answer: Answer,
    calls: usize,
}

impl Ollama {
    fn chunk(&self, field: &str, value: Value) -> Value {
        let mut message = json!({"role": "assistant", "content": ""});
        message[field] = value;
        json!({"model": self.answer.model, "created_at": "2026-01-01T00:00:00Z", "message": message, "done": false})
    }
}

fn line(data: &Value) -> String {
    format!("{data}\n")
}

impl Format for Ollama {
    const CONTENT_TYPE: &str = "application/x-ndjson";
    const WRONG_KEY: (u16, &str) = (401, "unauthorized");

    /// Stricter than Ollama, which would pass a call with no result on to the model.
    fn check(body: &Value) -> Result<(), String> {
        require(body["stream"] != false, "The scripted model only streams.")?;
        let mut open_calls = 0_usize;
        for message in items(&body["messages"]) {
            if message["role"] == "tool" {
                open_calls = open_calls.checked_sub(1).ok_or("A tool result follows no call.")?;
                continue;
            }
            require(open_calls == 0, "A tool call has no result.")?;
            let calls = items(&message["tool_calls"]);
            let has_objects = calls.iter().all(|call| call["function"]["arguments"].is_object());
            require(has_objects, "A tool call's arguments must be an object.")?;
            open_calls = calls.len();
        }
        require(open_calls == 0, "A tool call has no result.")
    }

    fn error_body(_status: u16, message: &str) -> Value {
        json!({"error": message})
    }

    fn model_list(models: &[String]) -> Value {
        let entry = |name: &String| {
            let family = if name.contains("embed") || name.contains("minilm") { "bert" } else { "llama" };
            json!({
                "name": name, "model": name, "modified_at": "2026-01-01T00:00:00Z", "size": 1, "digest": "0",
                "details": {"format": "gguf", "family": family, "families": [family]},
            })
        };
        json!({"models": models.iter().map(entry).collect::<Vec<_>>()})
    }

    fn new(answer: Answer) -> Self {
        Self { answer, calls: 0 }
    }

    fn text(&mut self, text: &str) -> String {
        line(&self.chunk("content", text.into()))
    }

    fn reasoning(&mut self, text: &str, _signature: Option<String>) -> String {
        line(&self.chunk("thinking", text.into()))
    }

    fn end_call(&mut self, id: &str, name: &str, arguments: &str) -> String {
        let Some(arguments) = whole_arguments(arguments) else { return String::new() };
        let call = json!({"id": id, "function": {"index": self.calls, "name": name, "arguments": arguments}});
        self.calls += 1;
        line(&self.chunk("tool_calls", json!([call])))
    }

    fn error_event(&mut self, message: &str) -> String {
        line(&Self::error_body(500, message))
    }

    fn finish(&mut self, finish: Finish) -> String {
        let mut last = self.chunk("content", "".into());
        last["done"] = true.into();
        if finish != Finish::Unstated {
            last["done_reason"] = if finish == Finish::Length { "length" } else { "stop" }.into();
        }
        last["prompt_eval_count"] = self.answer.usage.input.into();
        last["eval_count"] = self.answer.usage.output.into();
        line(&last)
    }
}
