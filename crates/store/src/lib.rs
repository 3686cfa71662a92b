//! All SQL, written once for SQLite and PostgreSQL.
//!
//! A method that takes an `owner` checks it. One that takes only a thread id is for callers that hold the thread,
//! which they got from [`Store::claim_thread`] under its owner's name.

/// Compiles one body for each kind of pool.
macro_rules! on {
    ($pool:expr, |$name:ident| $body:expr) => {
        match $pool {
            $crate::connect::Pool::Sqlite($name) => $body,
            $crate::connect::Pool::Postgres($name) => $body,
        }
    };
}

#[macro_use]
mod instances;

mod app_tools;
mod audit;
mod away;
mod backup;
mod blobs;
mod browser_tasks;
mod checkpoints;
mod commit;
mod connect;
mod credentials;
mod devices;
mod ids;
mod journal;
mod ledger;
mod lock;
mod log;
mod mail;
mod mcp_tokens;
mod people;
mod preferences;
mod search;
mod secrets;
mod switches;
mod threads;
mod uploads;
mod usage;
mod values;
mod views;
mod words;
mod write;

use std::time::Duration;

pub use audit::{AuditCursor, AuditFilter, Audited};
pub use backup::Contents;
pub use commit::{Commit, ThreadWrites};
pub use connect::{Location, Store, latest_format};
pub use devices::StoredDevice;
pub use ids::{new_id, ordered_id};
pub use instances::Instance;
pub use ledger::{Account, Amount, Charge, Shortfall, to_credits, to_millionths};
pub use log::{LogRow, MessagePlace, StepRow, StoredEvent};
pub use mail::{Letter, Mailbox, Pulse};
pub use people::{OWNER, PersonChange};
pub use secrets::{NO_OWNER, SealingKey};
pub use threads::{Claim, Shelf, ThreadCursor, ThreadFilter};
pub use usage::UsageLine;
pub use values::{hash, now};
pub use views::{StoredView, ViewCopy, ViewRecord};
pub use write::Write;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("another Sidelight server is already using {0}")]
    InUse(String),
    #[error("this store was written by a newer Sidelight (storage format {0}); upgrade Sidelight to open it")]
    TooNew(i64),
    #[error("the database URL must start with postgres://, postgresql:// or sqlite:")]
    UnknownScheme,
    #[error("this instance is no longer that person's home")]
    NotHome,
    #[error("several instances need PostgreSQL")]
    NotShared,
    #[error("{0}")]
    Backup(String),
    #[error("a stored secret was sealed with another key")]
    Unsealable,
    #[error("the store holds a value that cannot be read: {0}")]
    Corrupt(#[from] serde_json::Error),
    #[error("the store could not be migrated: {0}")]
    Migration(sqlx::migrate::MigrateError),
    // Without the line of PostgreSQL's own source that raised it.
    #[error("{}", .0.as_database_error().map_or_else(|| .0.to_string(), |error| error.message().to_owned()))]
    Database(#[from] sqlx::Error),
    #[error("{0}")]
    File(#[from] std::io::Error),
}

impl StoreError {
    /// True if the data itself was refused, so that trying again cannot help.
    pub fn is_permanent(&self) -> bool {
        match self {
            Self::Database(sqlx::Error::Database(error)) => {
                // PostgreSQL's five-character classes 22 and 54 are bad data and values past its limits.
                let bad_data = |code: &str| code.len() == 5 && (code.starts_with("22") || code.starts_with("54"));
                error.kind() != sqlx::error::ErrorKind::Other || error.code().is_some_and(|code| bad_data(&code))
            }
            Self::Database(error) => {
                use sqlx::Error::{Io, PoolTimedOut, Protocol, Tls};
                !matches!(error, Io(_) | PoolTimedOut | Protocol(_) | Tls(_))
            }
            _ => true,
        }
    }
}

pub type Result<T> = std::result::Result<T, StoreError>;

/// Repeats `attempt` for as long as the database is away. It must be safe to repeat.
pub async fn patiently<T, F: Future<Output = Result<T>>>(attempt: impl Fn() -> F) -> Result<T> {
    let mut pause = Duration::from_millis(50);
    loop {
        match attempt().await {
            Err(error) if !error.is_permanent() => tracing::warn!(%error, "waiting for the store"),
            result => return result,
        }
        tokio::time::sleep(pause).await;
        pause = Duration::from_secs(2).min(pause * 2);
    }
}
