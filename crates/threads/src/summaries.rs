//! Summaries of a thread's older turns. One is a part of a message, so an edit or a fork before it leaves it behind.

use sidelight_protocol::{Change, ContextUse, Message, Part, Problem, Role};
use sidelight_store::patiently;

use crate::{Exchange, LiveThread, Result, Turn};

const FIRST_READ: usize = 256;

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct RecentHistory {
    /// Stands for all that came before `exchanges`.
    pub summary: Option<String>,
    pub exchanges: Vec<Exchange>,
    /// How full the window was after the last answer.
    pub context: Option<ContextUse>,
}

impl Turn {
    /// As [`Self::history`], from the latest summary on and with all pictures. Older messages are not even read.
    pub async fn recent_history(&self) -> std::result::Result<RecentHistory, Problem> {
        Ok(self.thread().recent_history(self.agent_id()).await?)
    }

    /// Shows that `summary` is being written, and keeps it if there is one. It stands for all before the last `kept`
    /// messages that are an [`Exchange::User`].
    pub async fn summarise(&self, kept: usize, summary: impl Future<Output = Option<String>>) -> Option<String> {
        let begun = self.edit(|state| {
            state.push_part(Part::Summary { text: String::new(), kept });
            Ok(state.log.thread.open_message().map(|open| (open.id.clone(), open.parts.len() - 1)))
        });
        let ((message_id, index), text) = (begun.ok()?.0?, summary.await?);
        let change = Change::PartSet { message_id, index, part: Part::Summary { text: text.clone(), kept } };
        self.edit(|state| {
            state.log.append(change);
            Ok(text)
        })
        .ok()
        .map(|(text, _)| text)
    }
}

impl LiveThread {
    async fn recent_history(&self, reader: Option<&str>) -> Result<RecentHistory> {
        let (thread, store, mut limit) = (self.stored_state().await?, &self.services.store, FIRST_READ);
        loop {
            let mut messages = patiently(|| store.messages_through(&self.id, thread.seq, thread.seq, limit)).await?;
            let is_all = messages.len() < limit;
            messages.extend(thread.messages.iter().cloned());
            let (summary, start) = match latest_summary(&messages) {
                Some((text, start)) if is_all || start.is_some() => (Some(text.to_owned()), start.unwrap_or(0)),
                None if is_all => (None, 0),
                _ => {
                    limit *= 4;
                    continue;
                }
            };
            let context = messages.iter().rev().find_map(|message| message.ending.as_ref()?.context.clone());
            return Ok(RecentHistory {
                summary,
                context,
                exchanges: self.exchanges(&messages[start..], reader, 0).await?,
            });
        }
    }
}

/// Its text, and the first message that it does not stand for, if that is among these.
fn latest_summary(messages: &[Message]) -> Option<(&str, Option<usize>)> {
    messages.iter().enumerate().rev().find_map(|(at, message)| {
        let (text, kept) = message.parts.iter().rev().find_map(|part| match part {
            Part::Summary { text, kept } if !text.is_empty() => Some((text, *kept)),
            _ => None,
        })?;
        let is_asked = |at: &usize| messages[*at].role == Role::User && messages[*at].tools().next().is_none();
        Some((text.as_str(), (0..at).rev().filter(is_asked).nth(kept.saturating_sub(1))))
    })
}
