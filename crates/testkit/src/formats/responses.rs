//! OpenAI Responses, with nothing stored between requests.

use serde_json::{Value, json};

use super::{Answer, Chat, Format, OpenCalls, check_schema_root, items, named_event, require, string};
use crate::script::{Call, Finish};

pub struct Responses {
    answer: Answer,
    sequence: u64,
    done: Vec<Value>,
    /// The output item being written, and its text so far.
    open: Option<(Value, String)>,
}

impl Responses {
    fn event(&mut self, kind: &str, mut fields: Value) -> String {
        fields["type"] = format!("response.{kind}").into();
        fields["sequence_number"] = self.sequence.into();
        self.sequence += 1;
        named_event(&fields)
    }

    fn item_event(&mut self, kind: &str, mut fields: Value) -> String {
        fields["item_id"] = self.open.as_ref().map(|(item, _)| item["id"].clone()).into();
        fields["output_index"] = self.done.len().into();
        self.event(kind, fields)
    }

    fn delta(&mut self, kind: &str, text: &str, mut fields: Value) -> String {
        if let Some((_, so_far)) = &mut self.open {
            so_far.push_str(text);
        }
        fields["delta"] = text.into();
        self.item_event(kind, fields)
    }

    fn is_writing(&self, kind: &str) -> bool {
        self.open.as_ref().is_some_and(|(item, _)| item["type"] == kind)
    }

    fn open_item(&mut self, id_prefix: &str, mut item: Value) -> String {
        let closing = self.close_item("completed");
        item["id"] = format!("{id_prefix}_{}x{}", self.answer.serial, self.done.len()).into();
        self.open = Some((item.clone(), String::new()));
        closing + &self.event("output_item.added", json!({"output_index": self.done.len(), "item": item}))
    }

    fn close_item(&mut self, status: &str) -> String {
        let Some((mut item, text)) = self.open.clone() else { return String::new() };
        let mut frames = if item["type"] == "message" {
            let part = json!({"type": "output_text", "text": text, "annotations": []});
            (item["content"], item["status"]) = (json!([part]), status.into());
            self.item_event("output_text.done", json!({"content_index": 0, "text": text}))
                + &self.item_event("content_part.done", json!({"content_index": 0, "part": part}))
        } else if item["type"] == "reasoning" {
            let part = json!({"type": "summary_text", "text": text});
            item["summary"] = json!([part]);
            self.item_event("reasoning_summary_text.done", json!({"summary_index": 0, "text": text}))
                + &self.item_event("reasoning_summary_part.done", json!({"summary_index": 0, "part": part}))
        } else {
            (item["arguments"], item["status"]) = (json!(text), status.into());
            self.item_event("function_call_arguments.done", json!({"name": item["name"], "arguments": text}))
        };
        frames += &self.event("output_item.done", json!({"output_index": self.done.len(), "item": item}));
        self.done.push(item);
        self.open = None;
        frames
    }

    fn response(&self, status: &str) -> Value {
        json!({
            "id": format!("resp_{}", self.answer.serial), "object": "response", "created_at": 0, "status": status,
            "model": self.answer.model, "output": self.done, "error": null, "incomplete_details": null, "usage": null,
        })
    }
}

fn check_tool(tool: &Value) -> Result<(), String> {
    match string(&tool["type"]) {
        "namespace" => items(&tool["tools"]).iter().try_for_each(check_tool),
        _ => check_schema_root(&tool["parameters"]),
    }
}

impl Format for Responses {
    fn check(body: &Value) -> Result<(), String> {
        require(body["stream"] == true, "The scripted model only streams.")?;
        require(body["previous_response_id"].is_null(), "Previous response not found.")?;
        require(body["max_output_tokens"].as_u64().is_none_or(|max| max >= 16), "max_output_tokens is below 16.")?;
        items(&body["tools"]).iter().try_for_each(check_tool)?;
        let input = items(&body["input"]);
        let mut open = OpenCalls::default();
        for (index, item) in input.iter().enumerate() {
            match string(&item["type"]) {
                "function_call" => open.open(string(&item["call_id"]))?,
                "function_call_output" => open.answer(string(&item["call_id"]))?,
                "reasoning" => {
                    require(item["encrypted_content"].is_string(), "Items are not persisted when `store` is false.")?;
                    let is_followed = input.get(index + 1).is_some_and(|next| next["role"] != "user");
                    require(is_followed, "A 'reasoning' item was provided without its required following item.")?;
                }
                _ => {}
            }
        }
        open.check_answered()
    }

    fn error_body(status: u16, message: &str) -> Value {
        Chat::error_body(status, message)
    }

    fn model_list(models: &[String]) -> Value {
        Chat::model_list(models)
    }

    fn new(answer: Answer) -> Self {
        Self { answer, sequence: 0, done: Vec::new(), open: None }
    }

    fn start(&mut self) -> String {
        let fields = json!({"response": self.response("in_progress")});
        self.event("created", fields.clone()) + &self.event("in_progress", fields)
    }

    fn text(&mut self, text: &str) -> String {
        let mut frames = String::new();
        if !self.is_writing("message") {
            let item = json!({"type": "message", "role": "assistant", "status": "in_progress", "content": []});
            let part = json!({"type": "output_text", "text": "", "annotations": []});
            frames += &self.open_item("msg", item);
            frames += &self.item_event("content_part.added", json!({"content_index": 0, "part": part}));
        }
        frames + &self.delta("output_text.delta", text, json!({"content_index": 0}))
    }

    fn reasoning(&mut self, text: &str, signature: Option<String>) -> String {
        let mut frames = String::new();
        if !self.is_writing("reasoning") {
            let item = json!({"type": "reasoning", "summary": [], "encrypted_content": "scripted-signature"});
            let part = json!({"type": "summary_text", "text": ""});
            frames += &self.open_item("rs", item);
            frames += &self.item_event("reasoning_summary_part.added", json!({"summary_index": 0, "part": part}));
        }
        if let (Some((item, _)), Some(signature)) = (&mut self.open, signature) {
            item["encrypted_content"] = signature.into();
        }
        frames + &self.delta("reasoning_summary_text.delta", text, json!({"summary_index": 0}))
    }

    fn start_call(&mut self, id: &str, call: &Call) -> String {
        let mut item = json!({
            "type": "function_call", "status": "in_progress", "call_id": id, "name": call.name, "arguments": "",
        });
        if let Some(namespace) = &call.namespace {
            item["namespace"] = namespace.as_str().into();
        }
        self.open_item("fc", item)
    }

    fn arguments(&mut self, fragment: &str) -> String {
        self.delta("function_call_arguments.delta", fragment, json!({}))
    }

    fn error_event(&mut self, message: &str) -> String {
        let mut response = self.response("failed");
        response["error"] = json!({"code": "server_error", "message": message});
        self.event("failed", json!({"response": response}))
    }

    fn finish(&mut self, finish: Finish) -> String {
        let (status, reason) = match finish {
            Finish::Length => ("incomplete", Some("max_output_tokens")),
            Finish::Filter => ("incomplete", Some("content_filter")),
            Finish::Stop | Finish::Calls | Finish::Unstated => ("completed", None),
        };
        let closing = self.close_item(status);
        let usage = self.answer.usage;
        let mut response = self.response(status);
        response["incomplete_details"] = reason.map(|reason| json!({"reason": reason})).into();
        response["usage"] = json!({
            "input_tokens": usage.input, "input_tokens_details": {"cached_tokens": usage.cache_read},
            "output_tokens": usage.output, "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": usage.input + usage.output,
        });
        closing + &self.event(status, json!({"response": response}))
    }
}
