//! One thread's log: numbers each change, folds it into the thread, and says what the store must write.

use serde::Serialize;
use sidelight_protocol::{Change, Event, Seq, Thread, ThreadStatus, ThreadSummary, Timestamp};
use sidelight_store::{LogRow, Store, StoredEvent, Write, now};

use crate::Result;

pub(crate) struct Log {
    /// Includes changes that are not stored yet. Of the messages it holds only the open one.
    pub thread: Thread,
    created_at: Timestamp,
    updated_at: Timestamp,
    /// The last event that no fold may remove: a checkpoint or a `turn.ended`.
    kept_through: Seq,
    stored_summary: (ThreadSummary, bool),
    summary_is_stale: bool,
    staged: Vec<Write>,
}

impl Log {
    /// `rows` are the last checkpoint and the events after it.
    pub async fn load(store: &Store, summary: ThreadSummary, rows: &[LogRow]) -> Result<Self> {
        let thread = Thread {
            id: summary.id.clone(),
            title: summary.title.clone(),
            agent: summary.agent.clone(),
            folder: None,
            app_id: summary.app_id.clone(),
            seq: 0,
            status: ThreadStatus::Idle,
            messages: Vec::new(),
            has_more: false,
            queued: Vec::new(),
            asks: Vec::new(),
            retry: None,
            pinned: None,
            archived: None,
            rewound_at: None,
        };
        let mut log = Self {
            thread,
            created_at: summary.created_at,
            updated_at: summary.updated_at,
            kept_through: 0,
            stored_summary: (summary, false),
            summary_is_stale: false,
            staged: Vec::new(),
        };
        for row in rows {
            match &row.checkpoint {
                Some(thread) => {
                    log.thread = read_checkpoint(store, thread).await?;
                    log.kept_through = row.event.seq;
                }
                None => log.fold(&serde_json::from_str(&row.event.json)?),
            }
        }
        log.thread.messages.retain(|message| message.open);
        log.stored_summary.1 = log.is_busy();
        Ok(log)
    }

    pub fn append(&mut self, change: Change) {
        let event = Event { seq: self.thread.seq + 1, change };
        let stored = StoredEvent { seq: event.seq, json: to_json(&event).into() };
        self.fold(&event);
        if event.change.is_fragment() {
            return self.staged.push(Write::Fragment(stored));
        }
        self.summary_is_stale = true;
        for message in self.thread.messages.extract_if(.., |message| !message.open) {
            self.staged.push(Write::Message { seq: event.seq, message: Box::new(message) });
        }
        match event.change {
            Change::MessageEnded { .. } => {
                let after = std::mem::replace(&mut self.kept_through, event.seq);
                return self.staged.push(Write::Checkpoint { after, event: stored, thread: self.checkpoint() });
            }
            Change::TurnStarted { .. } => self.updated_at = now(),
            Change::MessageQueued { message } => self.staged.push(Write::Queued(Box::new(message))),
            Change::MessageWithdrawn { message_id } => self.staged.push(Write::Withdrawn { message_id }),
            _ => {}
        }
        self.staged.push(Write::Event(stored));
    }

    /// For a new thread whose messages take the numbers before `seq`. A client gets a snapshot in their place.
    pub fn into_first_checkpoint(mut self, seq: Seq, folder: Option<String>) -> Write {
        let event = Event { seq, change: Change::ThreadMoved { folder } };
        self.fold(&event);
        let stored = StoredEvent { seq, json: to_json(&event).into() };
        Write::Checkpoint { after: 0, event: stored, thread: self.checkpoint() }
    }

    /// Stores something beside the events, in the same commit.
    pub fn write(&mut self, write: Write) {
        self.staged.push(write);
    }

    pub fn take_writes(&mut self) -> Vec<Write> {
        if std::mem::take(&mut self.summary_is_stale) {
            let (summary, busy) = (self.summary(), self.is_busy());
            if (&summary, busy) != (&self.stored_summary.0, self.stored_summary.1) {
                self.stored_summary = (summary.clone(), busy);
                self.staged.push(Write::Summary { summary: Box::new(summary), busy });
            }
        }
        std::mem::take(&mut self.staged)
    }

    pub fn summary(&self) -> ThreadSummary {
        ThreadSummary {
            id: self.thread.id.clone(),
            title: self.thread.title.clone(),
            agent: self.thread.agent.clone(),
            app_id: self.thread.app_id.clone(),
            status: self.thread.status,
            created_at: self.created_at,
            updated_at: self.updated_at,
            pinned: self.thread.pinned,
            archived: self.thread.archived,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.thread.status != ThreadStatus::Idle || !self.thread.queued.is_empty()
    }

    /// Queued messages are stored once, not in each checkpoint that they wait through. See [`read_checkpoint`].
    fn checkpoint(&self) -> String {
        let mut thread = self.thread.clone();
        thread.queued.iter_mut().for_each(|message| message.parts.clear());
        to_json(&thread)
    }

    fn fold(&mut self, event: &Event) {
        self.thread.apply(event);
        if matches!(event.change, Change::TurnEnded { .. }) {
            self.kept_through = event.seq;
        }
    }
}

/// A message that has been withdrawn since stays without its parts.
pub(crate) async fn read_checkpoint(store: &Store, json: &str) -> Result<Thread> {
    let mut thread: Thread = serde_json::from_str(json)?;
    for message in &mut thread.queued {
        message.parts = store.queued_parts(&thread.id, &message.id).await?;
    }
    Ok(thread)
}

/// A variant's wire name.
pub(crate) fn label(variant: impl Serialize) -> String {
    to_json(&variant).replace('"', "")
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("wire types have only string keys")
}
