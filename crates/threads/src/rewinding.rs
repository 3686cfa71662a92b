//! Editing and retrying. What they take out of the thread stays in the store, as an earlier version.

use std::sync::Arc;

use sidelight_protocol::{Change, Message, MessagePage, NewRetry, Role, Seq};
use sidelight_store::Write;

use crate::{LiveThread, Result, ThreadError, inbox::new_message, live::State, runner::Plan};

/// A message that is about to leave the thread, with all that follow it.
pub(crate) struct Replaced {
    pub message: Message,
    seq: Seq,
}

impl LiveThread {
    /// Has the agent answer again in place of this answer. Returns the new message's id.
    pub async fn retry(self: &Arc<Self>, message_id: &str, NewRetry { agent, client_id }: NewRetry) -> Result<String> {
        let (_sending, sent) = self.begin_sending(&client_id).await?;
        if let Some(sent) = sent {
            return Ok(sent);
        }
        let old = self.find_replaced(message_id).await?;
        if old.message.role != Role::Assistant || old.message.ending.is_none() || old.message.guest.is_some() {
            return Err(ThreadError::Invalid("Only an agent's answer can be tried again.".into()));
        }
        self.commit(|state| {
            let agent = agent.map_or_else(|| self.usable_agent(state), |id| self.agent(&id).map(|_| id))?;
            self.rewind(state, &old)?;
            let (agent, replaces) = (Some(agent), Some(old.message.id));
            if agent != state.log.thread.agent {
                state.log.append(Change::ThreadUpdated { title: state.log.thread.title.clone(), agent: agent.clone() });
            }
            let open = Message { agent, replaces, client_id, open: true, ..new_message(Role::Assistant) };
            state.note_sent(&open);
            state.log.append(Change::TurnStarted { message: open.clone() });
            self.launch(state, &open, Plan::default());
            Ok(open.id)
        })
        .await
    }

    /// This message, and those that follow it in its version of the thread.
    pub async fn messages_from(&self, message_id: &str, limit: usize) -> Result<MessagePage> {
        let store = &self.services.store;
        let place = store.message_place(&self.id, message_id).await?.ok_or(NO_MESSAGE)?;
        let mut messages = store.messages_from(&self.id, place, limit + 1).await?;
        let has_more = messages.len() > limit;
        messages.truncate(limit);
        Ok(MessagePage { messages, has_more })
    }

    /// The caller holds `sending`, so nothing else can replace it meanwhile.
    pub(crate) async fn find_replaced(self: &Arc<Self>, message_id: &str) -> Result<Replaced> {
        self.commit(|state| self.require_idle(state)).await?;
        let store = &self.services.store;
        let found = store.message(&self.id, message_id).await?.zip(store.message_place(&self.id, message_id).await?);
        found.map(|(message, place)| Replaced { message, seq: place.seq }).ok_or(NO_MESSAGE)
    }

    pub(crate) fn rewind(&self, state: &mut State, old: &Replaced) -> Result<()> {
        self.require_idle(state)?;
        state.cancel_asks();
        state.log.append(Change::ThreadRewound { message_id: old.message.id.clone() });
        state.log.write(Write::Rewind { from: old.seq, at: state.log.thread.seq });
        Ok(())
    }

    fn require_idle(&self, state: &State) -> Result<()> {
        match &state.log.thread {
            _ if self.is_stopping() => Err(ThreadError::Closed),
            thread if thread.open_message().is_some() || !thread.queued.is_empty() => Err(ThreadError::Busy),
            _ => Ok(()),
        }
    }
}

pub(crate) const NO_MESSAGE: ThreadError = ThreadError::NotFound("message in this thread");
