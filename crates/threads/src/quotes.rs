//! What a person picked on a surface, and sent with a message.

use sidelight_protocol::{Limits, Message, Quote, json_depth};

use crate::{Result, ThreadError, fence};

const MOST_QUOTES: usize = 50;
const NAME_CHARS: usize = 200;
const TEXT_CHARS: usize = 100_000;
const DATA_CHARS_FOR_MODEL: usize = 2000;

/// Returns how many characters they add to their message.
pub(crate) fn check(quotes: &[Quote], limits: &Limits) -> Result<usize> {
    let refuse = |message| Err(ThreadError::OverLimit(message));
    if quotes.len() > MOST_QUOTES {
        return refuse(format!("A message can have at most {MOST_QUOTES} quotes."));
    }
    let mut total = 0;
    for quote in quotes {
        let [source, label, text] = [&quote.source, &quote.label, &quote.text].map(|text| text.chars().count());
        if source.max(label) > NAME_CHARS || text > TEXT_CHARS {
            return refuse(format!(
                "A quote can have at most {TEXT_CHARS} characters, and its source and label {NAME_CHARS} each."
            ));
        }
        if quote.data.as_ref().is_some_and(|data| json_depth(data) > limits.json_depth) {
            return refuse(format!(
                "A quote's data can nest at most {} levels (limits.json_depth).",
                limits.json_depth
            ));
        }
        total += text + quote.data.as_ref().map_or(0, |data| data.to_string().chars().count());
    }
    Ok(total)
}

/// A person's message as an agent reads it. A page wrote the quotes, so they are fenced.
pub(crate) fn with_quotes(message: &Message) -> String {
    let quotes: Vec<String> = message.quotes().map(tell).collect();
    if quotes.is_empty() {
        return message.text();
    }
    format!("The user points at this on their screen:\n{}\n\n{}", quotes.join("\n"), message.text())
}

fn tell(quote: &Quote) -> String {
    let data = match quote.data.as_ref().map(ToString::to_string) {
        Some(data) if data.chars().count() <= DATA_CHARS_FOR_MODEL => format!("\nData: {data}"),
        Some(_) => format!("\n[Its data has over {DATA_CHARS_FOR_MODEL} characters, and is left out.]"),
        None => String::new(),
    };
    // Most labels are only the first words of the text.
    let is_repeated = quote.text.starts_with(quote.label.trim_end_matches('…'));
    let label = if is_repeated { String::new() } else { format!("{}\n", quote.label) };
    fence(&quote.source, &format!("{label}{}{data}", quote.text))
}
