//! Tokens with which an outside MCP client uses the gateway at `/mcp`.

use crate::Timestamp;

wire! {
    pub struct McpToken {
        pub id: String,
        pub name: String,
        pub created_at: Timestamp,
        /// Where its calls, views and asks appear. If that thread is deleted, the next call makes another.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub thread_id: Option<String>,
    }

    pub struct McpTokenList {
        /// The address to give to a client.
        pub url: String,
        /// Oldest first.
        pub tokens: Vec<McpToken>,
    }

    pub struct NewMcpToken {
        /// Approvals name the client by it.
        pub name: String,
    }

    pub struct MintedMcpToken {
        #[serde(flatten)]
        pub info: McpToken,
        /// Shown only this once.
        pub token: String,
    }
}
