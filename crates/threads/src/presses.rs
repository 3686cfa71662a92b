//! A press of a button. The client names the button; all else comes from the stored message.

use std::sync::Arc;

use serde_json::Value;
use sidelight_protocol::{Block, Problem, RichPart};
use sidelight_store::patiently;

use crate::{AgentThread, LiveThread, Result, ThreadError, blocks::buttons, detached, live::State};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Press {
    pub block_id: String,
    pub label: String,
    pub action: String,
    pub data: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pressed {
    Handled,
    /// The host sends it to the thread's agent as a message.
    NotHandled,
}

impl Press {
    fn as_message(&self) -> String {
        let action = Some(&self.action).filter(|action| !action.is_empty()).map(|action| format!("action: {action}"));
        let details: Vec<String> =
            action.into_iter().chain(self.data.iter().map(|data| format!("data: {data}"))).collect();
        match details.is_empty() {
            true => format!("I pressed “{}”.", self.label),
            false => format!("I pressed “{}” ({}).", self.label, details.join(", ")),
        }
    }
}

impl LiveThread {
    /// A press that fails leaves the button as it was.
    pub async fn press(self: &Arc<Self>, message_id: String, button_id: String) -> Result<()> {
        let thread = self.clone();
        detached(async move {
            let (press, poster) = thread.mark_pressed(&message_id, &button_id, true).await?;
            let delivered = thread.deliver(&message_id, press, poster).await;
            if delivered.is_err() {
                // Its handler may have replaced it.
                let _ = thread.mark_pressed(&message_id, &button_id, false).await;
            }
            delivered
        })
        .await
    }

    async fn mark_pressed(self: &Arc<Self>, message_id: &str, id: &str, to: bool) -> Result<(Press, Option<String>)> {
        let has_it = |block: &Block| block.parts.iter().any(|part| matches!(part, RichPart::Button(it) if it.id == id));
        let mark = |block: &mut Block| {
            let button = buttons(&mut block.parts).find(|button| button.id == id);
            let button = button.ok_or(ThreadError::NotFound("button in this message"))?;
            if std::mem::replace(&mut button.pressed, to) && to && !button.repeatable {
                return Err(ThreadError::AlreadyPressed);
            }
            let (label, action, data) = (button.label.clone(), button.action.clone(), button.data.clone());
            Ok((Press { block_id: block.id.clone(), label, action, data }, block.poster.clone()))
        };
        let _amending = self.amending.lock().await;
        self.amend(message_id, has_it, mark).await
    }

    async fn deliver(self: &Arc<Self>, message_id: &str, mut press: Press, poster: Option<String>) -> Result<()> {
        if let Some(poster) = poster {
            let agent = self.agent(&poster)?;
            let seconds = self.services.options.limits.call_seconds;
            let handled = agent.press(AgentThread::new(self, &poster), press.clone());
            let late = |_| Err(Problem::new("press_timed_out", format!("The agent took over {seconds} seconds.")));
            let handled = tokio::time::timeout(std::time::Duration::from_secs(seconds), handled).await;
            if handled.unwrap_or_else(late).map_err(ThreadError::Agent)? == Pressed::Handled {
                return Ok(());
            }
        }
        // An outside client must not prompt the thread's agent, as the person, with words that they never saw.
        if self.is_from_client(message_id).await? {
            (press.action, press.data) = (String::new(), None);
        }
        self.send(press.as_message(), None).await.map(drop)
    }

    async fn is_from_client(self: &Arc<Self>, message_id: &str) -> Result<bool> {
        let open =
            |state: &mut State| Ok(state.log.thread.open_message().filter(|open| open.id == message_id).cloned());
        let message = match self.commit(open).await? {
            Some(open) => Some(open),
            None => patiently(|| self.services.store.message(&self.id, message_id)).await?,
        };
        Ok(message.is_none_or(|message| message.guest.is_some()))
    }
}
