//! MCP Apps: storing one for a call, answering its requests, and lending its own tools to the agent.

pub(crate) mod csp;
mod loader;
mod manifest;
mod offered;
mod requests;

pub use loader::AppLoader;
pub use offered::OfferedTools;
pub use requests::{AppRequest, AppRequests};
