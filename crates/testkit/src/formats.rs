//! The wire formats, one file each.

mod anthropic;
mod chat;
mod gemini;
mod ollama;
mod responses;

use serde_json::Value;

pub use self::{anthropic::Anthropic, chat::Chat, gemini::Gemini, ollama::Ollama, responses::Responses};
use crate::script::{Call, Finish, Usage};

/// What is known of an answer before it starts.
pub struct Answer {
    pub serial: u64,
    pub model: String,
    pub usage: Usage,
}

/// A value writes one answer. Each method returns the frames to send, which may be none.
pub trait Format: Sized + 'static {
    const CONTENT_TYPE: &str = "text/event-stream";
    const KEY_HEADER: &str = "authorization";
    const WRONG_KEY: (u16, &str) = (401, "Incorrect API key provided.");
    const CALL_PREFIX: &str = "call_scripted";

    fn model<'a>(_path: &'a str, body: &'a Value) -> &'a str {
        string(&body["model"])
    }
    /// Refuses what the vendor refuses.
    fn check(body: &Value) -> Result<(), String>;
    fn error_body(status: u16, message: &str) -> Value;
    fn model_list(models: &[String]) -> Value;

    fn new(answer: Answer) -> Self;
    fn start(&mut self) -> String {
        String::new()
    }
    fn text(&mut self, text: &str) -> String;
    fn reasoning(&mut self, text: &str, signature: Option<String>) -> String;
    fn start_call(&mut self, _id: &str, _call: &Call) -> String {
        String::new()
    }
    fn arguments(&mut self, _fragment: &str) -> String {
        String::new()
    }
    fn end_call(&mut self, _id: &str, _name: &str, _arguments: &str) -> String {
        String::new()
    }
    fn error_event(&mut self, message: &str) -> String;
    fn finish(&mut self, finish: Finish) -> String;
}

fn data_event(data: &Value) -> String {
    format!("data: {data}\n\n")
}

fn named_event(data: &Value) -> String {
    format!("event: {}\ndata: {data}\n\n", string(&data["type"]))
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

/// For the formats that send arguments as an object.
fn whole_arguments(text: &str) -> Option<Value> {
    serde_json::from_str(if text.is_empty() { "{}" } else { text }).ok()
}

/// Anthropic and OpenAI take only a plain object at the root of a tool's schema.
fn check_schema_root(schema: &Value) -> Result<(), String> {
    let is_plain = schema["type"] == "object" && ["anyOf", "oneOf", "allOf"].iter().all(|key| schema[key].is_null());
    require(is_plain, "A tool's schema must have type 'object', and no oneOf, allOf or anyOf at the top level.")
}

/// The calls in a history that still wait for their result.
#[derive(Default)]
struct OpenCalls<'a>(Vec<&'a str>);

impl<'a> OpenCalls<'a> {
    fn open(&mut self, id: &'a str) -> Result<(), String> {
        require(!id.is_empty() && !self.0.contains(&id), "Each tool call needs an id of its own.")?;
        self.0.push(id);
        Ok(())
    }

    fn answer(&mut self, id: &str) -> Result<(), String> {
        let index = self.0.iter().position(|open| *open == id);
        self.0.remove(index.ok_or_else(|| format!("The tool result '{id}' follows no call."))?);
        Ok(())
    }

    fn check_answered(&self) -> Result<(), String> {
        require(self.0.is_empty(), &format!("These tool calls have no result: {}.", self.0.join(", ")))
    }
}
