//! How each event changes a thread. `web/client` holds the same fold for browsers.

use crate::{Change, Event, Message, Part, Thread, ThreadStatus};

impl Thread {
    pub fn apply(&mut self, event: &Event) {
        self.seq = event.seq;
        match &event.change {
            Change::Snapshot { thread } => *self = (**thread).clone(),
            Change::ThreadUpdated { title, agent } => {
                self.title.clone_from(title);
                self.agent.clone_from(agent);
            }
            Change::ThreadMoved { folder } => self.folder.clone_from(folder),
            Change::ThreadFiled { pinned, archived } => {
                (self.pinned, self.archived) = (pinned.then_some(true), archived.then_some(true));
            }
            Change::ThreadRewound { message_id } => {
                self.messages.truncate(self.messages.iter().position(|it| it.id == *message_id).unwrap_or(0));
                self.rewound_at = Some(event.seq);
            }
            Change::MessageQueued { message } => self.queued.push(message.clone()),
            Change::MessageWithdrawn { message_id } => self.queued.retain(|queued| queued.id != *message_id),
            Change::MessageAdded { message } => self.add(message),
            Change::TurnStarted { message } => {
                self.add(message);
                self.settle_status();
            }
            Change::TextDelta { message_id, text } => self.edit(message_id, |message| match message.parts.last_mut() {
                Some(Part::Text { text: so_far }) => so_far.push_str(text),
                _ => message.parts.push(Part::Text { text: text.clone() }),
            }),
            Change::ReasoningDelta { message_id, text } => {
                self.edit(message_id, |message| match message.parts.last_mut() {
                    Some(Part::Reasoning { text: so_far }) => so_far.push_str(text),
                    _ => message.parts.push(Part::Reasoning { text: text.clone() }),
                });
            }
            Change::ArgumentsDelta { message_id, call_id, text } => self.edit(message_id, |message| {
                let tool = message.parts.iter_mut().rev().find_map(|part| match part {
                    Part::Tool(tool) if tool.id == *call_id => Some(tool),
                    _ => None,
                });
                if let Some(tool) = tool {
                    tool.partial_arguments.get_or_insert_default().push_str(text);
                }
            }),
            Change::PartSet { message_id, index, part } => {
                self.edit(message_id, |message| match message.parts.get_mut(*index) {
                    Some(slot) => *slot = part.clone(),
                    None => message.parts.push(part.clone()),
                });
            }
            Change::TurnRetrying { retry } => self.retry = Some(retry.clone()),
            Change::AskOpened { ask } => {
                self.asks.push((**ask).clone());
                self.status = ThreadStatus::Waiting;
            }
            Change::AskWithheld => {}
            Change::AskClosed { ask_id, .. } => {
                self.asks.retain(|ask| ask.id != *ask_id);
                self.settle_status();
            }
            Change::MessageEnded { message_id, ending } => self.edit(message_id, |message| {
                message.open = false;
                message.ending = Some(ending.clone());
            }),
            Change::TurnEnded { .. } => self.settle_status(),
        }
    }

    /// The message that the running turn writes into.
    pub fn open_message(&self) -> Option<&Message> {
        self.messages.iter().rev().find(|message| message.open)
    }

    fn add(&mut self, message: &Message) {
        self.queued.retain(|queued| queued.id != message.id);
        self.messages.push(message.clone());
    }

    /// Any change to a message shows that a retry is over.
    fn edit(&mut self, message_id: &str, change: impl FnOnce(&mut Message)) {
        self.retry = None;
        if let Some(message) = self.messages.iter_mut().rev().find(|message| message.id == message_id) {
            change(message);
        }
    }

    fn settle_status(&mut self) {
        self.status = match (self.asks.is_empty(), self.open_message()) {
            (false, _) => ThreadStatus::Waiting,
            (true, Some(_)) => ThreadStatus::Running,
            (true, None) => ThreadStatus::Idle,
        };
    }
}
