//! Connections to MCP servers, and a tool source served as one. All use of `rmcp` is here.

mod serve;
mod spec;

pub use serve::serve_stdio;
pub use spec::{Endpoint, McpConfig, OAuthSpec, ServerSpec};

#[cfg(feature = "wip")]
mod added;
#[cfg(feature = "wip")]
mod call;
#[cfg(feature = "wip")]
mod connection;
#[cfg(feature = "wip")]
mod failure;
#[cfg(feature = "wip")]
mod link;
#[cfg(feature = "wip")]
mod mask;
#[cfg(feature = "wip")]
mod oauth;
#[cfg(feature = "wip")]
mod own_tools;
#[cfg(feature = "wip")]
mod pool;
#[cfg(feature = "wip")]
mod source;
#[cfg(feature = "wip")]
pub use oauth::SignInReturn;
#[cfg(feature = "wip")]
pub use pool::{Host, Pool, PoolError};
