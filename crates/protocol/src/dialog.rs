//! The asks that an agent raises itself: dialogs, and requests for permission.

use crate::{Arguments, RichPart};

wire! {
    pub struct Dialog {
        /// The `ask_user` call that waits, if one does.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub call_id: Option<String>,
        /// The name of the agent that asks.
        pub requester: String,
        /// The agent writes it, and the message.
        pub title: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub message: Option<String>,
        /// For a `select`: from 1 to 64, all different.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub options: Option<Vec<String>>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub placeholder: Option<String>,
        /// The text that an `input` or an `editor` starts with.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub prefill: Option<String>,
    }

    /// It has exactly one field: `confirmed` for a `confirm`, `value` for the others, or `cancelled: true` for any.
    #[derive(Default)]
    pub struct DialogAnswer {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub value: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub confirmed: Option<bool>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub cancelled: Option<bool>,
    }

    /// An agent asks before it uses a tool of its own. The agent writes all of it but `requester`.
    pub struct Permission {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub call_id: Option<String>,
        pub requester: String,
        pub title: String,
        /// As in `OwnCall`.
        pub category: String,
        /// Such as the diff that it wants to apply.
        pub content: Vec<RichPart>,
        pub options: Vec<PermissionOption>,
        #[serde(flatten)]
        pub arguments: Arguments,
    }

    pub struct PermissionOption {
        pub option_id: String,
        pub name: String,
        /// Several options may have one kind.
        pub kind: PermissionKind,
    }

    pub struct PermissionAnswer {
        pub option_id: String,
    }
}

wire_enum! {
    #[derive(Copy, Eq)]
    pub enum PermissionKind {
        AllowOnce,
        AllowAlways,
        RejectOnce,
        RejectAlways,
    }
}
