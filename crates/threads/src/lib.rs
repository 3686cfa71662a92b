//! Threads, turns and asks. This crate knows no HTTP, no model vendor and no tool source.

mod agent;
mod agent_thread;
mod answers;
mod app_calls;
mod asks;
mod attachments;
mod auditing;
mod blocks;
mod bodies;
mod call;
mod call_asks;
mod call_clock;
mod call_steps;
mod calling;
mod channels;
mod charges;
mod copies;
mod dialogs;
mod editable;
mod elicitation;
mod ending;
mod fence;
mod folders;
mod follow;
mod guests;
mod history;
mod inbox;
mod live;
mod log;
mod markdown;
mod own_calls;
mod parts;
mod portable;
mod presses;
mod quotes;
mod recovery;
mod relay;
mod rewinding;
mod rich;
mod rules;
mod runner;
mod summaries;
mod switches;
mod threads;
mod titles;
mod tools;
mod turn;
mod voice;
mod writer;

pub use agent::{Agent, Agents, Exchange, Media, PastCall, Step, ToolRequest, ToolSpec};
pub use agent_thread::AgentThread;
pub use asks::{Answer, Settlement};
pub use call::{AppCaller, Call, Caller};
pub use channels::Channels;
pub use charges::Hold;
pub use dialogs::{DialogKind, DialogReply, DialogRequest};
pub use editable::editable_schema;
pub use elicitation::Elicitation;
pub use fence::fence;
pub use folders::admit_folder;
pub use follow::PAGE_MESSAGES;
pub use guests::Guest;
pub use live::LiveThread;
pub use own_calls::{ApprovalRequest, Approved, OwnReport};
pub use portable::Portable;
pub use presses::{Press, Pressed};
pub use relay::{Delivery, Offer, OfferKind, Relay, RelayError, Tab};
pub use rich::{Post, diff};
pub use rules::{Budgets, NoRules, Resource, Rules, TokenPrices};
pub use summaries::RecentHistory;
pub use threads::{Dismissal, ListChange, Options, Threads};
pub use tools::{CallOutcome, Resolved, Scope, Tools};
pub use turn::Turn;

use sidelight_protocol::Problem;
pub use sidelight_store::OWNER;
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
    #[error("{0}")]
    OutOfCredits(String),
    #[error("This thread has a running turn or a queued message. Stop it first.")]
    Busy,
    #[error("This ask is already closed.")]
    AskClosed,
    #[error("This button has been pressed already.")]
    AlreadyPressed,
    /// The agent failed outside a turn.
    #[error("{}", .0.message)]
    Agent(Problem),
    /// The thread was deleted or claimed by another server, or this server is stopping.
    #[error("This thread is no longer open on this server.")]
    Closed,
    /// The cause may name the database or its contents, so it goes only to the log.
    #[error("The store failed. The server's log has the details.")]
    Store,
    #[error("The database is out of reach, or its disk is full. Try again in a moment.")]
    StoreAway,
}

impl ThreadError {
    pub fn code(&self) -> &str {
        match self {
            Self::NotFound(_) => "not_found",
            Self::Invalid(_) => "invalid_request",
            Self::OverLimit(_) => "over_limit",
            Self::AgentUnavailable(_) => "agent_unavailable",
            Self::OutOfCredits(_) => "out_of_credits",
            Self::Busy => "thread_busy",
            Self::AskClosed => "ask_closed",
            Self::AlreadyPressed => "already_pressed",
            Self::Agent(problem) => &problem.code,
            Self::Closed => "thread_closed",
            Self::Store => "store_failed",
            Self::StoreAway => "store_unavailable",
        }
    }
}

impl From<StoreError> for ThreadError {
    fn from(error: StoreError) -> Self {
        if matches!(error, StoreError::NotHome) {
            return Self::Closed;
        }
        tracing::error!(%error, "the store failed");
        if error.is_permanent() { Self::Store } else { Self::StoreAway }
    }
}

impl From<serde_json::Error> for ThreadError {
    fn from(error: serde_json::Error) -> Self {
        StoreError::from(error).into()
    }
}

impl From<ThreadError> for Problem {
    fn from(error: ThreadError) -> Self {
        Self::new(error.code(), error.to_string())
    }
}

pub type Result<T> = std::result::Result<T, ThreadError>;

/// Runs `work` to its end, whether or not the caller goes on polling. A query that is left halfway would hold its
/// connection, and could take effect after a later one.
async fn detached<T: Send + 'static>(work: impl Future<Output = Result<T>> + Send + 'static) -> Result<T> {
    tokio::spawn(work).await.unwrap_or(Err(ThreadError::Closed))
}

/// The first `chars` characters.
pub fn clip(text: &str, chars: usize) -> &str {
    text.char_indices().nth(chars).map_or(text, |(end, _)| &text[..end])
}
