//! What a thread can ask the store to keep.

use serde_json::Value;
use sidelight_protocol::{
    Ask, AskOutcome, Attachment, CallRecord, CallState, Message, Seq, ThreadSummary, Timestamp, Usage,
};

use crate::{Audited, StoredEvent, ViewCopy};

/// Each write can be repeated, because a commit whose answer was lost is sent again.
#[derive(Debug)]
pub enum Write {
    /// Goes to the journal.
    Fragment(StoredEvent),
    Event(StoredEvent),
    /// The event that ends a message. It replaces the events after `after`, and holds the `thread` that they led to.
    Checkpoint {
        after: Seq,
        event: StoredEvent,
        thread: String,
    },
    Message {
        seq: Seq,
        message: Box<Message>,
    },
    /// A message that has ended, with a block changed.
    Amended(Box<Message>),
    /// The messages from `from` on leave the thread at the event `at`.
    Rewind {
        from: Seq,
        at: Seq,
    },
    Block {
        key: String,
        message_id: String,
    },
    Memory {
        agent: String,
        body: Value,
    },
    Summary {
        summary: Box<ThreadSummary>,
        busy: bool,
    },
    ClientId {
        client_id: String,
        message_id: String,
    },
    Step {
        message_id: String,
        part_count: usize,
        note: Option<Value>,
    },
    Queued(Box<Message>),
    Withdrawn {
        message_id: String,
    },
    Blob(Vec<u8>),
    /// Shares a body that another thread has, by its hash.
    SharedBlob(String),
    /// An upload becomes the thread's.
    Attached(Box<Attachment>),
    View(Box<ViewCopy>),
    AskOpened(Box<Ask>),
    AskClosed {
        ask_id: String,
        outcome: AskOutcome,
        answer: Option<(String, Value)>,
        at: Timestamp,
    },
    Call(Box<CallRecord>),
    CallEnded {
        call_id: String,
        state: CallState,
    },
    Audit(Box<Audited>),
    /// An agent's turn has ended.
    Turn {
        message_id: String,
        agent: String,
        usage: Usage,
    },
    /// Removes the thread, its fragments, and the bodies that no other thread has.
    Delete,
}
