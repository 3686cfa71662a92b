//! Connections to MCP servers, and a tool source served as one. All use of `rmcp` is here.

mod serve;
mod spec;

pub use serve::serve_stdio;
pub use spec::{Endpoint, McpConfig, OAuthSpec, ServerSpec};
