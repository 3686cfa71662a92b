use crate::{Ask, AskOutcome, EndReason, Ending, Message, Part, Problem, Retry, Seq, Thread};

wire! {
    /// One entry of a thread's log. Numbers rise by one; only a `snapshot` may jump.
    pub struct Event {
        pub seq: Seq,
        #[serde(flatten)]
        pub change: Change,
    }
}

wire_enum! {
    #[serde(tag = "type")]
    #[non_exhaustive]
    pub enum Change {
        /// Stands for every event up to its own number: replace the thread with this one.
        Snapshot { thread: Box<Thread> },
        #[serde(rename = "thread.updated")]
        ThreadUpdated { title: String, agent: Option<String> },
        /// The thread has another working folder.
        #[serde(rename = "thread.moved")]
        ThreadMoved { folder: Option<String> },
        #[serde(rename = "thread.filed")]
        ThreadFiled { pinned: bool, archived: bool },
        /// This message and all later ones leave the thread. If it is not loaded, so do all that are.
        #[serde(rename = "thread.rewound", rename_all = "camelCase")]
        ThreadRewound { message_id: String },
        #[serde(rename = "message.queued")]
        MessageQueued { message: Message },
        #[serde(rename = "message.withdrawn", rename_all = "camelCase")]
        MessageWithdrawn { message_id: String },
        /// A whole message joins the thread, and leaves the queue if it was there.
        #[serde(rename = "message.added")]
        MessageAdded { message: Message },
        /// A turn begins, with the open message that it writes into.
        #[serde(rename = "turn.started")]
        TurnStarted { message: Message },
        /// Extends the message's last part if that is text, and otherwise starts a text part.
        #[serde(rename = "text.delta", rename_all = "camelCase")]
        TextDelta { message_id: String, text: String },
        #[serde(rename = "reasoning.delta", rename_all = "camelCase")]
        ReasoningDelta { message_id: String, text: String },
        /// Extends a tool part's `partialArguments`.
        #[serde(rename = "arguments.delta", rename_all = "camelCase")]
        ArgumentsDelta { message_id: String, call_id: String, text: String },
        /// Replaces the part at `index`, or adds one at the end. A `rich` part can change after its message has ended.
        #[serde(rename = "part.set", rename_all = "camelCase")]
        PartSet { message_id: String, index: usize, part: Part },
        #[serde(rename = "turn.retrying")]
        TurnRetrying { retry: Retry },
        #[serde(rename = "ask.opened")]
        AskOpened { ask: Box<Ask> },
        /// Stands for the `ask.opened` of a dialog, on a socket that did not declare `dialogs`.
        #[serde(rename = "ask.withheld")]
        AskWithheld,
        #[serde(rename = "ask.closed", rename_all = "camelCase")]
        AskClosed { ask_id: String, outcome: AskOutcome },
        #[serde(rename = "message.ended", rename_all = "camelCase")]
        MessageEnded { message_id: String, ending: Ending },
        #[serde(rename = "turn.ended")]
        TurnEnded {
            reason: EndReason,
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[ts(optional)]
            error: Option<Problem>,
        },
    }
}

impl Change {
    /// Fragments go to the journal instead of getting a row each.
    pub fn is_fragment(&self) -> bool {
        matches!(self, Self::TextDelta { .. } | Self::ReasoningDelta { .. } | Self::ArgumentsDelta { .. })
    }
}
