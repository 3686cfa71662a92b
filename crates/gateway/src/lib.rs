//! The one path of every tool call: resolve, validate, policy, ask, run with a deadline, record.
//!
//! This crate knows no HTTP and no particular source of tools.

mod catalogue;
mod decide;
mod fence;
mod gateway;
mod names;
mod own_tools;
mod policy;
mod source;

pub use fence::fence;
pub use gateway::Gateway;
pub use policy::{Policy, PolicyError};
pub use source::{BUILT_IN_SOURCE, ToolDefinition, ToolSource};
