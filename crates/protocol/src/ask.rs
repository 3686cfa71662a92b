use crate::{Arguments, JsonObject, Timestamp};

wire! {
    /// Something that waits for a person.
    pub struct Ask {
        pub id: String,
        pub created_at: Timestamp,
        pub expires_at: Timestamp,
        #[serde(flatten)]
        pub question: Question,
    }

    pub struct Approval {
        /// The tool part that waits for the answer.
        pub call_id: String,
        /// A sentence that a person can judge. The host writes it, never the model.
        pub summary: String,
        /// The real name, `source.tool`.
        pub tool: String,
        pub description: String,
        /// A hash of the tool's definition. The approval covers this definition only.
        pub definition_hash: String,
        /// The name of the agent that asks, or "You".
        pub requester: String,
        /// False where `[policy]` says to ask every time.
        pub can_remember: bool,
        #[serde(flatten)]
        pub arguments: Arguments,
    }

    pub struct ApprovalAnswer {
        pub decision: Decision,
        /// With `allow`: stop asking for this tool.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub remember: Option<bool>,
        /// Changes to the arguments that the approval offers as editable. Other keys are dropped.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schema(value_type = Option<Object>)]
        pub patch: Option<JsonObject>,
    }

    pub struct AskSettled {
        pub outcome: AskOutcome,
    }
}

wire_enum! {
    #[serde(tag = "kind")]
    #[non_exhaustive]
    pub enum Question {
        Approval(Approval),
    }

    #[derive(Copy, Eq)]
    pub enum Decision {
        Allow,
        Deny,
    }

    #[derive(Copy, Eq)]
    pub enum AskOutcome {
        Answered,
        Denied,
        /// The person stopped the turn.
        Cancelled,
        Expired,
        /// The server stopped, or the turn failed.
        Interrupted,
        /// What asked has gone.
        Unavailable,
    }
}
