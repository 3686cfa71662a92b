//! What a person sends: it starts a turn, or waits in the queue for one.

use std::sync::Arc;

use futures::future::OptionFuture;
use sidelight_protocol::{CallState, Change, JsonObject, Message, NewMessage, Part, Role};
use sidelight_store::{Write, now, ordered_id};
use tokio::sync::MutexGuard;

use crate::{LiveThread, OWNER, Result, ThreadError, live::State, parts::new_part, quotes, runner::Plan, titles};

impl LiveThread {
    /// Returns the message's id once it is stored.
    pub async fn send(self: &Arc<Self>, text: String, client_id: Option<String>) -> Result<String> {
        self.send_message(NewMessage { text, client_id, ..NewMessage::default() }).await
    }

    pub async fn send_message(self: &Arc<Self>, new: NewMessage) -> Result<String> {
        let NewMessage { text, quotes, attachments, replaces, spoken, client_id } = new;
        let (limits, quotes, ids) =
            (&self.services.options.limits, quotes.unwrap_or_default(), attachments.unwrap_or_default());
        let (limit, quoted, has_text) =
            (limits.message_chars, quotes::check(&quotes, limits)?, !text.trim().is_empty());
        if !has_text && quotes.is_empty() && ids.is_empty() {
            return Err(ThreadError::Invalid("The message has no text.".into()));
        }
        if quoted + text.len() > limit && quoted + text.chars().count() > limit {
            let message = format!("A message can have at most {limit} characters (limits.message_chars).");
            return Err(ThreadError::OverLimit(message));
        }
        let (_sending, sent) = self.begin_sending(&client_id).await?;
        if let Some(sent) = sent {
            return Ok(sent);
        }
        let old = OptionFuture::from(replaces.as_deref().map(|id| self.find_replaced(id))).await.transpose()?;
        if old.as_ref().is_some_and(|old| old.message.role != Role::User) {
            return Err(ThreadError::Invalid("Only a message of yours can be edited.".into()));
        }
        let files = self.find_files(&ids, old.as_ref().map(|old| &old.message)).await?;
        let files = files.into_iter().map(|file| Part::File(Box::new(file)));
        let parts = files.chain(quotes.into_iter().map(|quote| Part::Quote(Box::new(quote))));
        let (parts, spoken) = (parts.chain(has_text.then_some(Part::Text { text })).collect(), spoken.filter(|it| *it));
        let message = Message { parts, client_id, replaces, spoken, ..new_message(Role::User) };
        self.commit(|state| {
            if let Some(old) = &old {
                self.usable_agent(state)?;
                self.rewind(state, old)?;
            }
            self.enqueue(state, message)
        })
        .await
    }

    /// Runs a tool with no model, as a turn of its own.
    pub async fn run_tool(
        self: &Arc<Self>,
        name: &str,
        arguments: JsonObject,
        client_id: Option<String>,
    ) -> Result<String> {
        let mut part = new_part(ordered_id("call"), name, CallState::Pending);
        self.describe_call(&mut part, arguments).await?;
        let (_sending, sent) = self.begin_sending(&client_id).await?;
        if let Some(sent) = sent {
            return Ok(sent);
        }
        let message = Message { parts: vec![Part::Tool(Box::new(part))], client_id, ..new_message(Role::User) };
        self.commit(|state| self.enqueue(state, message)).await
    }

    pub async fn withdraw(self: &Arc<Self>, message_id: &str) -> Result<()> {
        self.commit(|state| {
            if !state.log.thread.queued.iter().any(|message| message.id == message_id) {
                return Err(ThreadError::NotFound("queued message"));
            }
            state.log.append(Change::MessageWithdrawn { message_id: message_id.to_owned() });
            Ok(())
        })
        .await
    }

    /// Keeps other senders out, and gives the message that this `clientId` has sent already.
    pub(crate) async fn begin_sending(
        self: &Arc<Self>,
        client_id: &Option<String>,
    ) -> Result<(MutexGuard<'_, ()>, Option<String>)> {
        let sending = self.sending.lock().await;
        let Some(client_id) = client_id.as_ref().filter(|id| !id.is_empty()) else { return Ok((sending, None)) };
        if client_id.len() > 256 {
            return Err(ThreadError::OverLimit("A clientId can have at most 256 bytes.".into()));
        }
        // The first try may have been abandoned after its message was handed to the writer.
        self.commit(|_| Ok(())).await?;
        Ok((sending, self.services.store.message_for_client_id(&self.id, client_id).await?))
    }

    pub(crate) fn enqueue_text(self: &Arc<Self>, state: &mut State, text: String) -> Result<()> {
        self.enqueue(state, Message { parts: vec![Part::Text { text }], ..new_message(Role::User) }).map(drop)
    }

    fn enqueue(self: &Arc<Self>, state: &mut State, message: Message) -> Result<String> {
        let thread = &state.log.thread;
        let limit = self.services.options.limits.queued_messages;
        let must_wait = thread.open_message().is_some() || !thread.queued.is_empty() || self.is_stopping();
        if must_wait && thread.queued.len() >= limit {
            let message = format!("At most {limit} messages can wait in a thread (limits.queued_messages).");
            return Err(ThreadError::OverLimit(message));
        }
        let agent = if is_hand_call(&message) { thread.agent.clone() } else { Some(self.usable_agent(state)?) };
        let is_untitled = thread.title.is_empty();
        let title = if is_untitled { titles::provisional(&message) } else { thread.title.clone() };
        if is_untitled {
            state.provisional_title = Some(title.clone());
        }
        if is_untitled || agent != thread.agent {
            state.log.append(Change::ThreadUpdated { title, agent });
        }
        state.note_sent(&message);
        let message_id = message.id.clone();
        if must_wait {
            state.log.append(Change::MessageQueued { message });
        } else {
            let name_after = is_untitled.then(|| message.clone());
            self.begin_turn(state, message, Plan { name_after, guest: None });
        }
        Ok(message_id)
    }

    /// Only a thread that never had an agent takes the default unasked.
    pub(crate) fn usable_agent(&self, state: &State) -> Result<String> {
        let id = state.log.thread.agent.clone().or_else(|| self.services.default_agent(&self.owner));
        let id = id.ok_or_else(|| {
            ThreadError::AgentUnavailable(match &*self.owner {
                OWNER => "There is no agent yet. Add one on the set-up page that `sidelight serve` opens, or in the configuration file.",
                _ => "There is no agent that you may use. Ask an admin for one.",
            }.into())
        })?;
        self.agent(&id).map(|_| id)
    }

    pub(crate) fn begin_next_turn(self: &Arc<Self>, state: &mut State) {
        if let Some(message) = state.log.thread.queued.first().cloned()
            && !self.is_stopping()
        {
            self.begin_turn(state, message, Plan::default());
        }
    }

    fn begin_turn(self: &Arc<Self>, state: &mut State, message: Message, plan: Plan) {
        let mut open = if is_hand_call(&message) {
            message
        } else {
            state.log.append(Change::MessageAdded { message });
            Message { agent: state.log.thread.agent.clone(), ..new_message(Role::Assistant) }
        };
        open.open = true;
        state.log.append(Change::TurnStarted { message: open.clone() });
        self.launch(state, &open, plan);
    }
}

impl State {
    /// What goes with any message that a person's request makes.
    pub(crate) fn note_sent(&mut self, message: &Message) {
        if let Some(client_id) = message.client_id.clone().filter(|id| !id.is_empty()) {
            self.log.write(Write::ClientId { client_id, message_id: message.id.clone() });
        }
        message.files().for_each(|file| self.log.write(Write::Attached(Box::new(file.clone()))));
        if self.log.thread.archived.is_some() {
            self.log.append(Change::ThreadFiled { pinned: false, archived: false });
        }
    }

    /// Returns how many were queued.
    pub(crate) fn withdraw_all(&mut self) -> usize {
        let ids: Vec<String> = self.log.thread.queued.iter().map(|message| message.id.clone()).collect();
        ids.iter().for_each(|id| self.log.append(Change::MessageWithdrawn { message_id: id.clone() }));
        ids.len()
    }
}

fn is_hand_call(message: &Message) -> bool {
    message.tools().next().is_some()
}

pub(crate) fn new_message(role: Role) -> Message {
    Message {
        id: ordered_id("msg"),
        role,
        parts: Vec::new(),
        created_at: now(),
        open: false,
        client_id: None,
        agent: None,
        guest: None,
        ending: None,
        replaces: None,
        spoken: None,
    }
}
