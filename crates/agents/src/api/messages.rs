//! A thread's history as rig's messages. rig joins neighbours of one role, and fits ids and images to the vendor.

use rig_core::message::{
    AssistantContent, AssistantMessage, DocumentMediaType, ImageMediaType, Message, MimeType, ToolCall, ToolFunction,
    ToolName, ToolResultContent, UserContent,
};
use serde_json::Value;
use sidelight_gateway::fence;
use sidelight_protocol::{Content, ToolResult};
use sidelight_threads::{Exchange, Media, PastCall, Step};

use super::note::{self, Author};

pub fn from_history(history: &[Exchange], reader: &Author) -> Vec<Message> {
    let mut messages = Vec::new();
    for exchange in history {
        match exchange {
            Exchange::User(text) if !text.trim().is_empty() => messages.push(Message::user(text)),
            Exchange::HandCall(call) => messages.push(Message::user(hand_call(call))),
            Exchange::Media(media) => messages.push(Message::User { content: vec![attached(media)] }),
            Exchange::Step(step) => {
                let (turn, calls) = note::read(reader, step).unwrap_or_else(|| rebuild(step));
                let content: Vec<_> = turn.tool_calls().zip(calls).map(|(call, past)| result(call, past)).collect();
                messages.extend((!turn.content.is_empty()).then_some(Message::Assistant(turn)));
                messages.extend((!content.is_empty()).then_some(Message::User { content }));
            }
            _ => {}
        }
    }
    messages
}

fn attached(media: &Media) -> UserContent {
    match ImageMediaType::from_mime_type(&media.mime_type) {
        kind @ Some(_) => UserContent::image_base64(&media.base64, kind, None),
        None => UserContent::document_base64(&media.base64, Some(DocumentMediaType::PDF)),
    }
}

/// A step with nothing opaque in it, which any model can be sent.
fn rebuild(step: &Step) -> (AssistantMessage, Vec<&PastCall>) {
    let mut blocks = Vec::from_iter((!step.text.trim().is_empty()).then(|| AssistantContent::text(&step.text)));
    let mut calls = Vec::new();
    for past in &step.calls {
        let Ok(name) = ToolName::new(legal_name(&past.name)) else { continue };
        let function = ToolFunction::new(name, past.arguments.clone().into());
        blocks.push(AssistantContent::ToolCall(ToolCall::from_wire(&past.id, function)));
        calls.push(past);
    }
    (AssistantMessage::new(blocks), calls)
}

/// A model can make up any name, and a vendor would then refuse the whole thread for good.
fn legal_name(name: &str) -> String {
    name.chars().take(64).map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' }).collect()
}

fn result(call: &ToolCall, past: &PastCall) -> UserContent {
    let mut content: Vec<_> = past.result.content.iter().filter_map(result_part).collect();
    if content.is_empty() {
        content.push(ToolResultContent::text(without_content(&past.result)));
    }
    UserContent::ToolResult(if past.result.is_error { call.error_result(content) } else { call.result(content) })
}

fn result_part(content: &Content) -> Option<ToolResultContent> {
    match content {
        Content::Text { text } if !text.trim().is_empty() => Some(ToolResultContent::text(text)),
        Content::Image { mime_type, data } => {
            Some(ToolResultContent::image_base64(data, ImageMediaType::from_mime_type(mime_type), None))
        }
        _ => None,
    }
}

/// Vendors refuse an empty result.
fn without_content(result: &ToolResult) -> &'static str {
    if result.is_error { "The tool failed and gave no reason." } else { "The tool finished with no output." }
}

fn hand_call(call: &PastCall) -> String {
    let outcome = if call.result.is_error { "It failed" } else { "Its result" };
    let arguments = Value::Object(call.arguments.clone());
    let result = fence(&call.name, &call.result.joined_text());
    format!("I ran the tool {} by hand, with the arguments {arguments}. {outcome}:\n{result}", call.name)
}
