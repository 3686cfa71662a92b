//! The one path of every tool call: resolve, validate, policy, ask, run with a deadline, record.
//!
//! This crate knows no HTTP and no particular source of tools.

mod access;
mod catalogue;
mod conversing;
mod decide;
mod definition;
mod finding;
mod gateway;
mod lending;
mod loans;
mod lookups;
mod names;
mod own_tools;
mod policy;
mod source;
mod telling;

pub use conversing::Conversing;
pub use definition::ToolDefinition;
pub use gateway::Gateway;
pub use lending::{Borrower, Lease, Lender, SERVER_NAME, new_token};
pub use loans::{LateResult, Loans, WAIT_FOR_CALL};
pub use lookups::every_page;
pub use policy::{Policy, PolicyError};
pub use sidelight_threads::fence;
pub use source::{
    AppHost, BUILT_IN_SOURCE, Lookup, LookupError, Need, NoResult, SourceChanged, SourceChanges, SourceSet, ToolSource,
};
