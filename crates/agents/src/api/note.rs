//! A step's private note: the answer as the vendor sent it, with signatures, reasoning and call ids.
//!
//! Arguments are left out, since the thread holds them already. A note that cannot be read costs only those extras.

use std::collections::HashMap;

use rig_core::message::{AssistantContent, AssistantMessage, CallId, Origin, ToolCall};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sidelight_protocol::JsonObject;
use sidelight_threads::{PastCall, Step};

use super::Endpoint;

/// Raise it when this layout changes, or rig's.
const VERSION: u32 = 1;

/// Where a call's arguments are in the item of Anthropic, Responses, Chat or Ollama, and Gemini.
const ARGUMENT_SLOTS: [&str; 4] = ["/input", "/arguments", "/function/arguments", "/functionCall/args"];

/// Who may read a note. rig compares only the format and the model's name, which two services can share.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Author(String);

impl Author {
    pub fn new(endpoint: &Endpoint, model: &str) -> Self {
        Self(format!("{} {} {model}", endpoint.vendor.kind(), endpoint.base_url()))
    }
}

#[derive(Serialize, Deserialize)]
struct Note {
    version: u32,
    author: Author,
    turn: AssistantMessage,
    /// For each call in `turn`, its place among the step's calls.
    call_numbers: Vec<usize>,
}

/// None if the step's own text says it all.
pub fn write(
    author: &Author,
    origin: Origin,
    blocks: Vec<AssistantContent>,
    number_of_id: &HashMap<CallId, usize>,
) -> Option<Value> {
    if blocks.iter().all(is_plain_text) {
        return None;
    }
    let hollow = |block| match block {
        AssistantContent::ToolCall(call) => with_arguments(call, &JsonObject::new()),
        other => other,
    };
    let turn = AssistantMessage::new(blocks.into_iter().map(hollow).collect()).with_origin(origin);
    let call_numbers = turn.tool_calls().map(|call| number_of_id.get(&call.id).copied()).collect::<Option<_>>()?;
    serde_json::to_value(Note { version: VERSION, author: author.clone(), turn, call_numbers }).ok()
}

/// The original turn and the step's calls in its order, if `reader` wrote it.
pub fn read<'a>(reader: &Author, step: &'a Step) -> Option<(AssistantMessage, Vec<&'a PastCall>)> {
    let Note { version, author, mut turn, call_numbers } = Note::deserialize(step.note.as_ref()?).ok()?;
    if version != VERSION || author != *reader || call_numbers.len() != step.calls.len() {
        return None;
    }
    let calls: Vec<_> = call_numbers.iter().map(|&number| step.calls.get(number)).collect::<Option<_>>()?;
    let mut unfilled = calls.iter();
    let refill = |block| match block {
        AssistantContent::ToolCall(call) => {
            let past = unfilled.next().filter(|past| call.function.name == past.name)?;
            Some(with_arguments(call, &past.arguments))
        }
        other => Some(other),
    };
    turn.content = turn.content.into_iter().map(refill).collect::<Option<_>>()?;
    Some((turn, calls))
}

fn is_plain_text(block: &AssistantContent) -> bool {
    let AssistantContent::Text(text) = block else { return false };
    let bare_items = || [json!({"type": "text", "text": text.text}), json!({"text": text.text})];
    block.native_item().is_none_or(|item| bare_items().contains(item))
}

fn with_arguments(mut call: ToolCall, arguments: &JsonObject) -> AssistantContent {
    call.function.arguments = arguments.clone();
    call.function.invalid_arguments = None;
    let Some(mut item) = call.native.take().map(|native| native.item) else { return AssistantContent::ToolCall(call) };
    for pointer in ARGUMENT_SLOTS {
        if let Some(slot) = item.pointer_mut(pointer) {
            let object = Value::Object(arguments.clone());
            *slot = if slot.is_string() { object.to_string().into() } else { object };
        }
    }
    AssistantContent::ToolCall(call).with_native(item)
}

#[cfg(test)]
mod tests {
    use rig_core::message::{ToolFunction, ToolName};
    use sidelight_protocol::ToolResult;

    use super::*;

    fn step_with(item: Value, author: &Author) -> (AssistantContent, Step) {
        let function = ToolFunction::new(ToolName::new("show_view").unwrap(), json!({"html": "<p>large</p>"}));
        let past = PastCall::new("call_host", "show_view", function.arguments.clone(), ToolResult::text("shown"));
        let call = ToolCall::from_wire("vendor-id", function);
        let numbers = HashMap::from([(call.id.clone(), 0)]);
        let block = AssistantContent::ToolCall(call).with_native(item);
        let note = write(author, Origin::new("api", "vendor", "model"), vec![block.clone()], &numbers);
        (block, Step::new("", vec![past], note))
    }

    #[test]
    fn arguments_are_left_out_and_come_back_in_each_vendor_s_item() {
        let (author, arguments) = (Author("me".into()), json!({"html": "<p>large</p>"}));
        for item in [
            json!({"type": "tool_use", "input": arguments}),
            json!({"type": "function_call", "arguments": arguments.to_string()}),
            json!({"function": {"arguments": arguments.to_string()}}),
            json!({"function": {"arguments": arguments}}),
            json!({"functionCall": {"args": arguments}, "thoughtSignature": "c2ln"}),
        ] {
            let (block, step) = step_with(item, &author);
            assert!(!step.note.as_ref().unwrap().to_string().contains("large"));
            assert_eq!(read(&author, &step).unwrap().0.content, [block]);
        }
    }

    #[test]
    fn a_note_is_dropped_if_it_is_foreign_newer_or_out_of_step() {
        let author = Author("me".into());
        let (_, step) = step_with(json!({}), &author);
        assert!(read(&Author("another".into()), &step).is_none());
        let mut newer = step.clone();
        newer.note.as_mut().unwrap()["version"] = (VERSION + 1).into();
        assert!(read(&author, &newer).is_none());
        assert!(read(&author, &Step::new("text", Vec::new(), step.note)).is_none());
    }
}
