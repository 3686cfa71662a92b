//! A thread's title: the start of its first message, then the agent's suggestion, unless the person chose one.

use std::{sync::Arc, time::Duration};

use sidelight_protocol::{Change, Message};

use crate::{Agent, AgentThread, LiveThread, Result, ThreadError, clip, live::State};

const MADE_TITLE_CHARS: usize = 60;
const CHOSEN_TITLE_CHARS: usize = 200;
const SUGGESTION_DEADLINE: Duration = Duration::from_secs(60);

fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.take(CHOSEN_TITLE_CHARS).collect::<Vec<_>>().join(" ")
}

fn shorten(text: &str) -> String {
    let line = one_line(text);
    match clip(&line, MADE_TITLE_CHARS) {
        all if all.len() == line.len() => line,
        start => {
            let whole_words =
                start.rsplit_once(' ').map(|(words, _)| words).filter(|words| words.len() > start.len() / 2);
            format!("{}…", whole_words.unwrap_or(start))
        }
    }
}

fn subject(message: &Message) -> String {
    match (message.text(), message.quotes().next()) {
        (text, Some(quote)) if text.is_empty() => format!("{}: {}", quote.source, quote.label),
        (text, _) if text.is_empty() => message.files().map(|file| &*file.name).collect::<Vec<_>>().join(", "),
        (text, _) => text,
    }
}

pub(crate) fn provisional(first: &Message) -> String {
    shorten(&first.tools().next().map_or_else(|| subject(first), |call| format!("Run {}", call.name)))
}

pub(crate) fn chosen(title: &str) -> Result<String> {
    match one_line(title) {
        line if line.is_empty() => Err(ThreadError::Invalid("The title has no text.".into())),
        line if line.chars().count() > CHOSEN_TITLE_CHARS => {
            Err(ThreadError::OverLimit(format!("A title can have at most {CHOSEN_TITLE_CHARS} characters.")))
        }
        line => Ok(line),
    }
}

impl AgentThread {
    /// Takes effect only while the thread still has the title that its first message gave it.
    pub fn suggest_title(&self, title: &str) {
        // The thread may be gone, and a title is not worth reporting.
        let _ = self.thread.edit(|state| Ok(self.thread.services.options.auto_title.then(|| state.rename(title))));
    }
}

impl LiveThread {
    pub(crate) async fn name_after(self: &Arc<Self>, first: &Message, agent: &dyn Agent) -> Result<()> {
        let suggestion = tokio::time::timeout(SUGGESTION_DEADLINE, agent.suggest_title(&subject(first))).await;
        self.commit(|state| {
            state.rename(&suggestion.ok().flatten().unwrap_or_default());
            Ok(())
        })
        .await
    }
}

impl State {
    fn rename(&mut self, suggestion: &str) {
        let (thread, title) = (&self.log.thread, shorten(suggestion));
        if !title.is_empty() && title != thread.title && self.provisional_title.as_ref() == Some(&thread.title) {
            self.log.append(Change::ThreadUpdated { title, agent: thread.agent.clone() });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_made_title_is_one_short_line() {
        assert_eq!(shorten("  Plan\r\n\tthe\0 launch "), "Plan the launch");
        assert_eq!(shorten(&"word ".repeat(40)), format!("{}…", ["word"; 12].join(" ")));
        assert_eq!(shorten(&"界".repeat(100)), format!("{}…", "界".repeat(60)));
    }

    #[test]
    fn a_chosen_title_is_never_cut() {
        assert_eq!(chosen(&"x".repeat(200)).unwrap().len(), 200);
        assert!(matches!(chosen(&"x ".repeat(300)), Err(ThreadError::OverLimit(_))));
        assert!(matches!(chosen(" \n"), Err(ThreadError::Invalid(_))));
    }
}
