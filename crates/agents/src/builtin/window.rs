//! Fits a long thread into the model's context window, by leaving out its oldest turns, and tools that can be searched for.

use std::collections::HashSet;

use serde_json::Value;
use sidelight_protocol::{Content, JsonObject, Problem};
use sidelight_threads::{Exchange, PastCall, ToolSpec};

const SMALLEST_WINDOW: usize = 2_048;
const IMAGE_TOKENS: usize = 1_000;
const TOKENS_PER_MESSAGE: usize = 4;

pub struct Window {
    tokens: Option<usize>,
    max_output_tokens: Option<usize>,
    /// Set when the service has refused a prompt that the estimate let through.
    earliest_start: usize,
}

impl Window {
    pub fn new(tokens: Option<u32>, max_output_tokens: Option<u32>) -> Self {
        let [tokens, max_output_tokens] = [tokens, max_output_tokens].map(|count| count.map(|count| count as usize));
        Self { tokens, max_output_tokens, earliest_start: 0 }
    }

    /// Keeps the tools to half of the window, the built-in ones first. True if any was left out.
    pub fn trim(&self, tools: &mut Vec<ToolSpec>) -> bool {
        let Some(window) = self.tokens else { return false };
        let built_in: usize = tools.iter().filter(|tool| tool.built_in).map(tool_tokens).sum();
        let (mut room, offered, mut advised) = ((window / 2).saturating_sub(built_in), tools.len(), HashSet::new());
        tools.retain(|tool| {
            let new_advice = tool.source_advice.clone().filter(|advice| !advised.contains(advice));
            let tokens = tool_tokens(tool) + new_advice.as_deref().map_or(0, text_tokens);
            let fits = !tool.built_in && tokens <= room;
            if fits {
                room -= tokens;
                advised.extend(new_advice);
            }
            fits || tool.built_in
        });
        tools.len() < offered
    }

    /// The index of the first exchange to send. It is an error if the newest turn alone is too long.
    pub fn start(&self, system: &str, tools: &[ToolSpec], history: &[Exchange]) -> Result<usize, Problem> {
        let Some(window) = self.tokens else { return Ok(self.earliest_start) };
        let fixed = text_tokens(system) + tools.iter().map(tool_tokens).sum::<usize>();
        let for_output = self.max_output_tokens.unwrap_or(usize::MAX).min(window / 4);
        let room = (window - for_output).saturating_sub(fixed);
        let sizes: Vec<_> = history.iter().map(exchange_tokens).collect();

        // Cutting a quarter at a time keeps the prefix the same, and so cached, for many turns.
        let excess = sizes.iter().sum::<usize>().saturating_sub(room);
        let start = start_after(history, &sizes, excess.next_multiple_of((room / 4).max(1))).max(self.earliest_start);
        let needed = fixed + sizes[start..].iter().sum::<usize>();
        if needed > window {
            let message = format!(
                "This turn needs about {needed} tokens, and the model's context window holds {window}. \
                 Send less at once or a shorter file, or pick an agent with a larger `context_window`."
            );
            return Err(Problem::new("context_window_exceeded", message));
        }
        Ok(start)
    }

    /// The first turn that is kept word for word beside a summary: those from there on take a third of the room.
    pub fn start_beside_summary(&self, system: &str, tools: &[ToolSpec], history: &[Exchange]) -> usize {
        let sizes: Vec<_> = history.iter().map(exchange_tokens).collect();
        let (total, fixed) = (sizes.iter().sum::<usize>(), prompt_tokens(system, tools, &[]));
        let room = self.tokens.map_or(total, |window| (window - window / 4).saturating_sub(fixed).min(total));
        start_after(history, &sizes, total - room / 3).max(self.earliest_start)
    }

    /// Its size, or a guess from a history that the service has found too long.
    pub fn tokens(&self, history: &[Exchange]) -> usize {
        let guess = (prompt_tokens("", &[], history) / 2).max(SMALLEST_WINDOW);
        self.tokens.map_or(guess, |tokens| if self.earliest_start > 0 { tokens.min(guess) } else { tokens })
    }

    /// The history has been replaced by a shorter one.
    pub fn reset(&mut self) {
        self.earliest_start = 0;
    }

    /// Leaves out half of what was sent from `start`. False if only the newest turn was.
    pub fn shrink(&mut self, history: &[Exchange], start: usize) -> bool {
        let sent = &history[start..];
        let sizes: Vec<_> = sent.iter().map(exchange_tokens).collect();
        self.earliest_start = start + start_after(sent, &sizes, sizes.iter().sum::<usize>().div_ceil(2));
        self.earliest_start > start
    }
}

/// The first turn with at least `tokens` before it, or else the newest turn.
fn start_after(history: &[Exchange], sizes: &[usize], tokens: usize) -> usize {
    let (mut start, mut before) = (0, 0);
    for (index, exchange) in history.iter().enumerate() {
        if index == 0 || !(matches!(exchange, Exchange::Step(_)) || matches!(history[index - 1], Exchange::Media(_))) {
            start = index;
            if before >= tokens {
                break;
            }
        }
        before += sizes[index];
    }
    start
}

/// An estimate on the low side, so that nothing which fits is refused here. The service has the last word.
pub fn prompt_tokens(system: &str, tools: &[ToolSpec], history: &[Exchange]) -> usize {
    text_tokens(system)
        + tools.iter().map(tool_tokens).sum::<usize>()
        + history.iter().map(exchange_tokens).sum::<usize>()
}

fn text_tokens(text: &str) -> usize {
    text.len().div_ceil(4)
}

fn object_tokens(object: &JsonObject) -> usize {
    object.iter().map(|(key, value)| text_tokens(key) + value_tokens(value)).sum()
}

fn value_tokens(value: &Value) -> usize {
    match value {
        Value::String(text) => text_tokens(text),
        Value::Array(values) => values.iter().map(value_tokens).sum(),
        Value::Object(object) => object_tokens(object),
        _ => 1,
    }
}

fn tool_tokens(tool: &ToolSpec) -> usize {
    text_tokens(&tool.name) + text_tokens(&tool.description) + value_tokens(&tool.input_schema)
}

fn call_tokens(call: &PastCall) -> usize {
    let result = call.result.content.iter().map(|content| match content {
        Content::Text { text } => text_tokens(text),
        _ => IMAGE_TOKENS,
    });
    TOKENS_PER_MESSAGE + object_tokens(&call.arguments) + result.sum::<usize>()
}

fn exchange_tokens(exchange: &Exchange) -> usize {
    let content = match exchange {
        Exchange::User(text) => text_tokens(text),
        Exchange::HandCall(call) => call_tokens(call),
        Exchange::Step(step) => text_tokens(&step.text) + step.calls.iter().map(call_tokens).sum::<usize>(),
        _ => IMAGE_TOKENS,
    };
    TOKENS_PER_MESSAGE + content
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use sidelight_threads::Step;

    use super::*;

    fn turn(question_tokens: usize, answer_tokens: usize) -> [Exchange; 2] {
        let answer = Step::new("word".repeat(answer_tokens), Vec::new(), None);
        [Exchange::User("word".repeat(question_tokens)), Exchange::Step(answer)]
    }

    #[test]
    fn the_start_moves_seldom_as_a_thread_grows() {
        let history: Vec<_> = (0..200).flat_map(|_| turn(20, 20)).collect();
        let window = Window::new(Some(4_000), None);
        let mut starts: Vec<_> = (1..400).map(|end| window.start("", &[], &history[..end]).unwrap()).collect();
        starts.dedup();
        assert!((2..=12).contains(&starts.len()), "{starts:?}");
    }

    proptest! {
        #![proptest_config(sidelight_testkit::seeded())]

        #[test]
        fn whole_turns_are_kept_the_newest_always(
            turns in prop::collection::vec((1..400_usize, 1..400_usize), 1..20),
            tokens in 1..3_000_u32,
        ) {
            let history: Vec<_> = turns.iter().flat_map(|&(question, answer)| turn(question, answer)).collect();
            let size_from = |start: usize| history[start..].iter().map(exchange_tokens).sum::<usize>();
            let (newest, limit) = (history.len() - 2, tokens as usize);
            let mut window = Window::new(Some(tokens), None);
            let Ok(mut start) = window.start("", &[], &history) else {
                prop_assert!(size_from(newest) > limit);
                return Ok(());
            };
            prop_assert!(size_from(start) <= limit);
            prop_assert!(start == 0 || size_from(0) > limit - limit / 4);
            while start % 2 == 0 && window.shrink(&history, start) {
                let later = window.start("", &[], &history).unwrap();
                prop_assert!(later > start);
                start = later;
            }
            prop_assert_eq!(start, newest);
        }
    }
}
