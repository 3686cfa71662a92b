//! A thread's title, from its first message.

use std::time::Duration;

use crate::api::Model;

const QUESTION: &str = "Write a title of at most six words for a conversation that begins with the message below. \
    Use the message's language. Do not answer the message. Reply with the title alone.";
const QUOTED_CHARS: usize = 1_000;
/// Enough for a model that reasons first.
const OUTPUT_TOKENS: u32 = 1_024;
const TIMEOUT: Duration = Duration::from_secs(60);
/// Anything longer is an answer, not a title.
const MAX_TITLE_CHARS: usize = 80;

pub async fn suggest(model: &Model, first_message: &str) -> Option<String> {
    let message = sidelight_threads::clip(first_message, QUOTED_CHARS);
    let question = format!("{QUESTION}\n\n<message>\n{message}\n</message>");
    let line = tokio::time::timeout(TIMEOUT, model.first_line(&question, OUTPUT_TOKENS)).await.ok()?;
    tidy(&line.inspect_err(|failure| tracing::debug!(%failure, "no title")).ok()?)
}

fn tidy(line: &str) -> Option<String> {
    let is_wrapping = |c: char| c.is_whitespace() || "\"“”«»「」*`".contains(c);
    let line = line.trim_start_matches(|c| is_wrapping(c) || c == '#');
    let title = line.strip_prefix("Title:").unwrap_or(line).trim_start_matches(is_wrapping);
    let title = title.trim_end_matches(|c| is_wrapping(c) || c == '.' || c == '。');
    let is_title = !title.starts_with('<') && !title.ends_with(':');
    (is_title && (1..=MAX_TITLE_CHARS).contains(&title.chars().count())).then(|| title.to_owned())
}

#[cfg(test)]
mod tests {
    use super::tidy;

    #[test]
    fn decoration_is_removed_and_other_lines_are_refused() {
        for line in ["Learning C#", "\"Learning C#.\"", "## Learning C#", "**Title:** “Learning C#”"] {
            assert_eq!(tidy(line).as_deref(), Some("Learning C#"), "{line}");
        }
        for line in ["", "**", "<think>", "Here is a title:", &"word ".repeat(30)] {
            assert_eq!(tidy(line), None, "{line}");
        }
    }
}
