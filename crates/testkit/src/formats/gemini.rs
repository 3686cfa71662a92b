//! Gemini `streamGenerateContent`.

use serde_json::{Value, json};

use super::{Answer, Format, items, require, whole_arguments};
use crate::script::Finish;

pub struct Gemini {
    answer: Answer,
    /// Goes out with the first part after the thoughts.
    signature: Option<String>,
    left_out_a_call: bool,
}

impl Gemini {
    fn chunk(&self, part: Value) -> Value {
        json!({
            "candidates": [{"content": {"role": "model", "parts": [part]}, "index": 0}],
            "modelVersion": self.answer.model, "responseId": format!("response-{}", self.answer.serial),
        })
    }

    fn signed_chunk(&mut self, mut part: Value) -> Value {
        if let Some(signature) = self.signature.take() {
            part["thoughtSignature"] = signature.into();
        }
        self.chunk(part)
    }
}

fn event(data: &Value) -> String {
    format!("data: {data}\r\n\r\n")
}

/// `parameters` is a subset of OpenAPI's schema. `parametersJsonSchema` is not checked.
fn check_parameters(schema: &Value) -> Result<(), String> {
    for key in ["$ref", "$defs", "$schema", "const", "exclusiveMinimum", "exclusiveMaximum", "additionalProperties"] {
        require(schema[key].is_null(), &format!("Invalid JSON payload received. Unknown name \"{key}\"."))?;
    }
    let properties = schema["properties"].as_object().into_iter().flat_map(|properties| properties.values());
    properties.chain(items(&schema["anyOf"])).chain(schema.get("items")).try_for_each(check_parameters)
}

fn names<'a>(content: &'a Value, kind: &str) -> Vec<&'a Value> {
    items(&content["parts"]).iter().filter_map(|part| part.get(kind)).map(|part| &part["name"]).collect()
}

impl Format for Gemini {
    const KEY_HEADER: &str = "x-goog-api-key";
    const WRONG_KEY: (u16, &str) = (400, "API key not valid. Please pass a valid API key.");

    fn model<'a>(path: &'a str, _body: &'a Value) -> &'a str {
        path.trim_start_matches("/v1beta/models/").trim_end_matches(":streamGenerateContent")
    }

    fn check(body: &Value) -> Result<(), String> {
        let mut declarations = items(&body["tools"]).iter().flat_map(|tool| items(&tool["functionDeclarations"]));
        declarations.try_for_each(|declaration| check_parameters(&declaration["parameters"]))?;
        let contents = items(&body["contents"]);
        require(!contents.is_empty(), "contents is not specified")?;
        let unanswered = "The function response parts must match the function call parts of the turn before.";
        let mut calls = Vec::new();
        for content in contents {
            require(!items(&content["parts"]).is_empty(), "contents.parts must not be empty.")?;
            require(names(content, "functionResponse") == calls, unanswered)?;
            calls = names(content, "functionCall");
        }
        require(calls.is_empty(), unanswered)
    }

    fn error_body(status: u16, message: &str) -> Value {
        let name = match status {
            401 => "UNAUTHENTICATED",
            403 => "PERMISSION_DENIED",
            404 => "NOT_FOUND",
            429 => "RESOURCE_EXHAUSTED",
            500 => "INTERNAL",
            501.. => "UNAVAILABLE",
            _ => "INVALID_ARGUMENT",
        };
        json!({"error": {"code": status, "message": message, "status": name}})
    }

    fn model_list(models: &[String]) -> Value {
        let entry = |id: &String| {
            let method = if id.contains("embed") { "embedContent" } else { "generateContent" };
            json!({"name": format!("models/{id}"), "displayName": id, "supportedGenerationMethods": [method]})
        };
        json!({"models": models.iter().map(entry).collect::<Vec<_>>()})
    }

    fn new(answer: Answer) -> Self {
        Self { answer, signature: None, left_out_a_call: false }
    }

    fn text(&mut self, text: &str) -> String {
        event(&self.signed_chunk(json!({"text": text})))
    }

    fn reasoning(&mut self, text: &str, signature: Option<String>) -> String {
        self.signature = signature.or(self.signature.take());
        event(&self.chunk(json!({"text": text, "thought": true})))
    }

    fn end_call(&mut self, _id: &str, name: &str, arguments: &str) -> String {
        let Some(args) = whole_arguments(arguments) else {
            self.left_out_a_call = true;
            return String::new();
        };
        event(&self.signed_chunk(json!({"functionCall": {"name": name, "args": args}})))
    }

    fn error_event(&mut self, message: &str) -> String {
        event(&Self::error_body(503, message))
    }

    fn finish(&mut self, finish: Finish) -> String {
        let mut last = self.signed_chunk(json!({"text": ""}));
        last["candidates"][0]["finishReason"] = match finish {
            Finish::Length => "MAX_TOKENS".into(),
            Finish::Filter => "SAFETY".into(),
            _ if self.left_out_a_call => "MALFORMED_FUNCTION_CALL".into(),
            Finish::Stop | Finish::Calls => "STOP".into(),
            Finish::Unstated => Value::Null,
        };
        let usage = self.answer.usage;
        last["usageMetadata"] = json!({
            "promptTokenCount": usage.input, "candidatesTokenCount": usage.output,
            "cachedContentTokenCount": usage.cache_read, "totalTokenCount": usage.input + usage.output,
        });
        event(&last)
    }
}
