//! The audit log.

use crate::{JsonObject, Timestamp};

wire! {
    pub struct AuditEntry {
        pub id: String,
        pub at: Timestamp,
        /// Who did it, or on whose behalf it was done. Empty for a stranger's failed sign-in.
        pub person: String,
        /// As it is now.
        pub person_name: String,
        pub action: AuditAction,
        /// The tool, token, person or agent that it was done to; for a sign-in, the way in.
        pub subject: String,
        /// The id of the agent, or of the MCP client's token, that made the call.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub agent: Option<String>,
        /// For a call `chat`, `agent`, `mcp` or `app:{view id}`; otherwise `browser`, `owner token` or `token:{name}`.
        pub surface: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub thread_id: Option<String>,
        /// A call's state or an ask's outcome; otherwise `done` or `failed`.
        pub outcome: String,
        /// For a call `arguments`, `basis` and `decidedBy`; for an answer `callId`, `arguments` and `answer`.
        #[schema(value_type = Object)]
        pub details: JsonObject,
    }

    pub struct AuditPage {
        /// Latest first.
        pub entries: Vec<AuditEntry>,
        /// Pass it as `cursor` for the next page.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub next_cursor: Option<String>,
        /// Absent if entries are kept for ever.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub retention_days: Option<u32>,
    }
}

wire_enum! {
    #[derive(Copy, Eq)]
    pub enum AuditAction {
        /// A call through the gateway, or one step of a browser task.
        Call,
        /// A tool that a coding agent ran itself, as it reported it.
        AgentTool,
        /// An app read a resource or a prompt of its server.
        Read,
        /// An approval or a permission was answered.
        Answer,
        /// What runs unasked was changed: for a site, an agent's option, or a source's apps.
        Allowed,
        /// An API token sent a message or ran a tool. The subject is the message's id.
        Sent,
        SignIn,
        SignOut,
        TokenMinted,
        TokenRevoked,
        BrowserPaired,
        BrowserRevoked,
        ServerAdded,
        ServerRemoved,
        Invited,
        PersonChanged,
        AgentAdded,
        AgentRemoved,
        AuditExported,
    }
}
