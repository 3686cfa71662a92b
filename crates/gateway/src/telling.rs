//! What a model is told of its tools, and of a finished call.

use std::{collections::HashMap, sync::Arc};

use sidelight_protocol::{CallState, Content, ToolPart, ToolResult, ViewRef};
use sidelight_threads::{ToolSpec, clip};

use crate::{BUILT_IN_SOURCE, catalogue::Tool, fence, own_tools};

/// What every vendor takes. Any other image would fail this request and all later ones of the thread.
const IMAGE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const LONGEST_IMAGE_BASE64: usize = 5 * 1024 * 1024;
const ADVICE_CHARS: usize = 2000;

pub(crate) fn specs(tools: &[Tool]) -> Vec<ToolSpec> {
    let mut advice: HashMap<&str, Arc<str>> = HashMap::new();
    for source in tools.iter().filter_map(|tool| tool.source.as_ref()) {
        if !advice.contains_key(source.id())
            && let Some(text) = source.advice().filter(|text| !text.trim().is_empty())
        {
            advice.insert(source.id(), fence(source.id(), clip(text.trim(), ADVICE_CHARS)).into());
        }
    }
    let spec = |tool: &Tool| {
        let written = &tool.definition.description;
        let description = if tool.surface_id().is_some() { &fence(tool.source_id(), written) } else { written };
        let mut spec = ToolSpec::new(&tool.name, description, tool.definition.input_schema.clone());
        (spec.built_in, spec.source_advice) = (tool.is_built_in(), advice.get(tool.source_id()).cloned());
        spec
    };
    tools.iter().map(spec).collect()
}

pub(crate) fn for_model(call: &ToolPart, result: ToolResult, most_chars: usize) -> ToolResult {
    let whole = result.joined_text();
    // A page of `read_result` is cut already, and ends with the way to the next.
    let is_page = call.name == own_tools::READ_RESULT;
    let shown = if is_page { &whole } else { clip(&whole, most_chars) };
    // The host writes the results of built-in tools and of calls that did not finish, and fences what it quotes.
    let foreign = call.tool.as_deref().filter(|tool| {
        let ran = call.started_at.is_some() && !matches!(call.state, CallState::Unknown | CallState::Cancelled);
        ran && tool.split_once('.').is_none_or(|(source, _)| source != BUILT_IN_SOURCE)
    });
    let mut text = foreign.map_or_else(|| shown.to_owned(), |tool| fence(tool, shown));
    if let Some(full) = call.result.as_ref().and_then(|summary| summary.full.as_ref())
        && shown.len() < whole.len()
    {
        text.push_str(&own_tools::read_on(&full.hash, most_chars, whole.chars().count()));
    }
    if foreign.is_some() {
        text.push_str(&call.view.as_ref().map(app_note).unwrap_or_default());
    }
    if let Some(edit) = &call.edit {
        text.push_str(&format!("\n[{}]", edit.note));
    }
    let mut images = Vec::new();
    for content in result.content.into_iter().map(Content::plain) {
        let Content::Image { mime_type, data } = &content else { continue };
        if IMAGE_TYPES.contains(&mime_type.as_str()) && (1..=LONGEST_IMAGE_BASE64).contains(&data.len()) {
            images.push(content);
        } else {
            text.push_str("\n[The user can see an image whose type or size keeps it from you.]");
        }
    }
    ToolResult::new([Content::Text { text }].into_iter().chain(images).collect(), result.is_error)
}

fn app_note(view: &ViewRef) -> String {
    match &view.app {
        Some(app) if app.failure.is_some() => {
            "\n[This tool's app could not be loaded, so the user cannot see it.]".into()
        }
        Some(_) => format!(
            "\n[The thread shows this result in an app, view {}. get_app_context reads its screen, and find_tools \
             lists any tools that it offers.]",
            view.id
        ),
        None => String::new(),
    }
}
