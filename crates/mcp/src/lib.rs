//! Connections to MCP servers, and a tool source served as one. All use of `rmcp` is here.

mod spec;

pub use spec::{Endpoint, McpConfig, OAuthSpec, ServerSpec};
