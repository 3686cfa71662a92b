use crate::{Ask, Message, Seq, Timestamp};

wire! {
    /// A thread as of event `seq`, with one page of its messages.
    pub struct Thread {
        pub id: String,
        /// Empty until the first message.
        pub title: String,
        /// Null until the thread has an agent. It may name one that is no longer configured.
        #[ts(optional = false)]
        pub agent: Option<String>,
        /// The working folder that was chosen for its agent.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub folder: Option<String>,
        /// The mini app that it was begun beside, which may no longer be configured.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub app_id: Option<String>,
        pub seq: Seq,
        pub status: ThreadStatus,
        /// Oldest first.
        pub messages: Vec<Message>,
        /// Older messages exist: pass the first one's id as `before`.
        pub has_more: bool,
        /// Messages that wait for their turn.
        pub queued: Vec<Message>,
        pub asks: Vec<Ask>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub retry: Option<Retry>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub pinned: Option<bool>,
        /// It is left out of the list until its next message.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub archived: Option<bool>,
        /// The number of the last `thread.rewound`. Messages that were loaded before it may have gone.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub rewound_at: Option<Seq>,
    }

    /// The agent's request failed, and it will try again.
    pub struct Retry {
        pub attempt: u32,
        pub max_attempts: u32,
        pub at: Timestamp,
        pub cause: String,
    }

    pub struct ThreadSummary {
        pub id: String,
        pub title: String,
        #[ts(optional = false)]
        pub agent: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub app_id: Option<String>,
        pub status: ThreadStatus,
        pub created_at: Timestamp,
        /// When its last turn began.
        pub updated_at: Timestamp,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub pinned: Option<bool>,
        /// It is left out of the list until its next message.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub archived: Option<bool>,
    }

    pub struct ThreadList {
        /// Latest first.
        pub threads: Vec<ThreadSummary>,
        /// Pass it as `cursor` for the next page.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub next_cursor: Option<String>,
    }

    #[derive(Default)]
    pub struct NewThread {
        pub agent: Option<String>,
        pub app_id: Option<String>,
        /// One of the agent's `folders`, or a folder inside one.
        pub folder: Option<String>,
    }

    #[derive(Default)]
    pub struct ThreadPatch {
        pub title: Option<String>,
        pub agent: Option<String>,
        /// The agent starts a new session there, and is told the thread so far.
        pub folder: Option<String>,
        /// Pinning takes a thread out of the archive, and archiving unpins it.
        pub pinned: Option<bool>,
        pub archived: Option<bool>,
    }

    pub struct NewFork {
        /// The last message that the new thread gets. It may be one that an edit or a retry has replaced.
        pub message_id: String,
    }
}

wire_enum! {
    #[derive(Copy, Eq)]
    pub enum ThreadStatus {
        Idle,
        Running,
        /// An ask is open.
        Waiting,
    }
}
