//! What goes into a prompt beside the person's message: the part of the thread that this session has not been told.

use sidelight_gateway::{LateResult, fence};
use sidelight_threads::{Exchange, Media, clip};

use crate::retelling::{paragraph, with_media};

/// The latest part counts. It must leave room in the smallest window that a coding agent has.
const RETOLD_CHARS: usize = 60_000;
const NEW_TOOLS_NAMED: usize = 40;

pub struct Prompt {
    pub blocks: Vec<String>,
    /// Those of the person's new message.
    pub media: Vec<Media>,
    pub is_command: bool,
    pub retells: bool,
    /// What the session will have been told.
    pub told: usize,
}

/// `told` counts the person's messages and calls that the session knows, with the answers to them.
pub fn prompt<'a>(
    history: &[Exchange],
    told: usize,
    introduction: Option<String>,
    new_tools: impl FnOnce() -> Vec<&'a str>,
) -> Prompt {
    let inputs: Vec<usize> =
        (0..history.len()).filter(|index| !matches!(history[*index], Exchange::Step(_) | Exchange::Media(_))).collect();
    let last = inputs.last().copied().unwrap_or_default();
    let text = match history.get(last) {
        Some(Exchange::User(text)) => text.clone(),
        _ => String::new(),
    };
    let new = with_media(history, last);
    let missed = &history[inputs.get(told).map_or(new, |first| new.min(*first))..new];
    // An agent takes a command only if that is the whole prompt.
    if is_command(&text) {
        return Prompt {
            blocks: vec![text],
            media: Vec::new(),
            is_command: true,
            retells: false,
            told: if missed.is_empty() { inputs.len() } else { told },
        };
    }
    let mut blocks = Vec::new();
    if !missed.is_empty() {
        blocks.push(format!(
            "(From Sidelight: this happened earlier in the conversation, and you have not seen it. The user's new message follows.)\n{}\n\n",
            fence("thread", &retell(missed))
        ));
    }
    blocks.push(text);
    let was_prose =
        |index: &usize| matches!(&history[*index], Exchange::User(text) if *index < last && !is_command(text));
    if let Some(introduction) = introduction.filter(|_| !inputs.iter().take(told).any(was_prose)) {
        blocks.push(format!("\n\n(From Sidelight: {introduction} These tools are on its MCP server.)"));
    }
    let new_tools = new_tools();
    if !new_tools.is_empty() {
        blocks.push(format!(
            "\n\n(From Sidelight: its MCP server has new tools: {}. If they are not in your list, use its find_tools and call_tool.)",
            new_tools[..new_tools.len().min(NEW_TOOLS_NAMED)].join(", ")
        ));
    }
    let media = history[new..last].iter().filter_map(|exchange| match exchange {
        Exchange::Media(media) => Some(media.clone()),
        _ => None,
    });
    Prompt { blocks, media: media.collect(), is_command: false, retells: !missed.is_empty(), told: inputs.len() }
}

pub fn late_results(late: &[LateResult]) -> String {
    let tell = |late: &LateResult| {
        format!("The call of {} ({}) has ended:\n{}", late.name, late.id, late.result.joined_text())
    };
    let results: Vec<String> = late.iter().map(tell).collect();
    format!(
        "(From Sidelight, not the user: you had stopped waiting for these results. Go on from them.)\n\n{}",
        results.join("\n\n")
    )
}

/// What a session is told when the person's instructions are not those that it knows.
pub fn instructions(text: Option<&str>) -> String {
    match text {
        Some(text) => {
            format!("\n\n(From Sidelight: the user gave these instructions for all their conversations.)\n{text}")
        }
        None => "\n\n(From Sidelight: the user has withdrawn their standing instructions.)".into(),
    }
}

/// A path is not one.
fn is_command(text: &str) -> bool {
    let first_word = text.split_whitespace().next().unwrap_or_default();
    first_word.strip_prefix('/').is_some_and(|name| !name.is_empty() && !name.contains('/'))
}

fn retell(exchanges: &[Exchange]) -> String {
    let (mut paragraphs, mut room) = (Vec::new(), RETOLD_CHARS);
    for exchange in exchanges.iter().rev() {
        if room == 0 {
            paragraphs.push("[The start is left out.]".to_owned());
            break;
        }
        let Some(whole) = paragraph(exchange) else { continue };
        let kept = clip(&whole, room);
        room -= kept.chars().count();
        paragraphs.push(kept.to_owned());
    }
    paragraphs.reverse();
    paragraphs.join("\n\n")
}
