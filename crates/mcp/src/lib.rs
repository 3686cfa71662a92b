//! Connections to MCP servers, and the gateway or a tool source served as one. All use of `rmcp` is here.

mod added;
mod call;
mod connection;
mod endpoint;
mod failure;
mod link;
mod mask;
mod oauth;
mod own_tools;
mod pool;
mod serve;
mod source;
mod spec;

pub use endpoint::serve_http;
pub use oauth::SignInReturn;
pub use pool::{Host, Pool, PoolError};
pub use serve::serve_stdio;
pub use spec::{Endpoint, McpConfig, OAuthSpec, ServerSpec};
