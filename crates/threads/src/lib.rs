//! Threads, turns and asks. This crate knows no HTTP, no model vendor and no tool source.

mod agent;
mod asks;
mod bodies;
mod call;
mod ending;
mod follow;
mod history;
mod inbox;
mod live;
mod log;
mod recovery;
mod relay;
mod runner;
mod threads;
mod titles;
mod turn;
mod writer;

pub use agent::{Agent, Agents, Exchange, PastCall, Step, ToolRequest, ToolSpec};
pub use asks::{Answer, Settlement};
pub use call::{Call, CallOutcome, Caller, Resolved, Scope, Tools};
pub use follow::PAGE_MESSAGES;
pub use live::LiveThread;
pub use relay::{Delivery, Relay, RelayError, Tab};
pub use threads::{ListChange, Options, Threads};
pub use turn::Turn;

use sidelight_protocol::Problem;
use sidelight_store::StoreError;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ThreadError {
    #[error("There is no such {0}.")]
    NotFound(&'static str),
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    OverLimit(String),
    #[error("{0}")]
    AgentUnavailable(String),
    #[error("This ask is already closed.")]
    AskClosed,
    /// The thread was deleted or claimed by another server, or this server is stopping.
    #[error("This thread is no longer open on this server.")]
    Closed,
    #[error("The store failed: {0}")]
    Store(#[from] StoreError),
}

impl ThreadError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::NotFound(_) => "not_found",
            Self::Invalid(_) => "invalid_request",
            Self::OverLimit(_) => "over_limit",
            Self::AgentUnavailable(_) => "agent_unavailable",
            Self::AskClosed => "ask_closed",
            Self::Closed => "thread_closed",
            Self::Store(_) => "store_failed",
        }
    }
}

impl From<serde_json::Error> for ThreadError {
    fn from(error: serde_json::Error) -> Self {
        Self::Store(error.into())
    }
}

impl From<ThreadError> for Problem {
    fn from(error: ThreadError) -> Self {
        Self::new(error.code(), error.to_string())
    }
}

pub type Result<T> = std::result::Result<T, ThreadError>;

/// The first `chars` characters.
pub fn clip(text: &str, chars: usize) -> &str {
    text.char_indices().nth(chars).map_or(text, |(end, _)| &text[..end])
}
