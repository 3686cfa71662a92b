//! Opening a store: its lock, its pools and its migrations.

use std::{
    path::PathBuf,
    str::FromStr,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use parking_lot::RwLock;
use sqlx::{
    ConnectOptions, Connection, PgPool, SqlitePool,
    migrate::{MigrateError, Migrator},
    postgres::{PgConnectOptions, PgPoolOptions},
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use crate::{Result, StoreError, checkpoints::LONGEST_LOG_PAGES, lock::Lock, new_id};

const CONNECT_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(Box<PgConnectOptions>),
}

impl FromStr for Location {
    type Err = StoreError;

    fn from_str(url: &str) -> Result<Self> {
        match url.split_once(':') {
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres(Box::new(url.parse()?))),
            Some(("sqlite", _)) => Ok(Self::Sqlite(SqliteConnectOptions::from_str(url)?.get_filename().to_owned())),
            _ => Err(StoreError::UnknownScheme),
        }
    }
}

#[derive(Clone)]
pub(crate) enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

impl Pool {
    pub async fn close(&self) {
        on!(self, |pool| pool.close().await);
    }
}

#[derive(Clone)]
pub struct Store {
    pub(crate) read: Pool,
    /// On SQLite this has one connection, so that writers queue here instead of polling the file's lock.
    pub(crate) write: Pool,
    /// The name of this process's connections, and the start of each name that it has as an instance.
    pub(crate) process: Arc<str>,
    pub(crate) instance: Arc<RwLock<Arc<str>>>,
    lock: Option<Arc<Lock>>,
    pub(crate) checkpoint_is_due: Arc<AtomicBool>,
}

impl Store {
    /// Migrates the store, and moves what a crash left in the journal into the log. A SQLite store is then this
    /// process's alone. On PostgreSQL, [`Self::join`] comes next.
    pub async fn open(location: &Location) -> Result<Self> {
        let process: Arc<str> = new_id("sidelight").into();
        let (location, lock, sizes) = match location {
            Location::Sqlite(path) => (location.clone(), Some(Arc::new(Lock::take(path)?)), (4, 1)),
            Location::Postgres(options) => {
                (Location::Postgres(Box::new(options.clone().application_name(&process))), None, (8, 6))
            }
        };
        let write = location.connect(sizes.1).await?;
        migrate(&write, latest_format()).await?;
        let (read, instance) = (location.pool(sizes.0), Arc::new(RwLock::new(process.clone())));
        let store = Self { read, write, process, instance, lock, checkpoint_is_due: Arc::default() };
        store.drain_journal().await?;
        store.index_old_messages().await?;
        Ok(store)
    }

    /// Waits for running queries, then lets another server in.
    pub async fn close(&self) {
        self.read.close().await;
        self.write.close().await;
        self.lock.iter().for_each(|lock| lock.release());
    }

    /// This process's name in leases and in the journal.
    pub fn instance(&self) -> Arc<str> {
        self.instance.read().clone()
    }

    pub async fn ping(&self) -> Result<()> {
        on!(&self.read, |pool| Ok(sqlx::query("SELECT 1").execute(pool).await.map(drop)?))
    }

    pub(crate) fn dialect(&self, sqlite: &'static str, postgres: &'static str) -> &'static str {
        match self.write {
            Pool::Sqlite(_) => sqlite,
            Pool::Postgres(_) => postgres,
        }
    }

    pub(crate) fn begin(&self) -> &'static str {
        self.dialect("BEGIN IMMEDIATE", "BEGIN")
    }
}

impl Location {
    /// Its storage format, without changing it; 0 for an empty database.
    pub async fn format(&self) -> Result<i64> {
        let pool = self.connect(1).await?;
        let format = pool.format().await;
        pool.close().await;
        format
    }

    pub(crate) async fn connect(&self, size: u32) -> Result<Pool> {
        // A pool would try for ten seconds, and then say only that it had.
        if let Self::Postgres(options) = self {
            let attempt = tokio::time::timeout(CONNECT_PATIENCE, options.connect()).await;
            attempt.map_err(std::io::Error::from)??.close().await?;
        }
        Ok(self.pool(size))
    }

    fn pool(&self, size: u32) -> Pool {
        match self {
            Self::Sqlite(path) => {
                // NORMAL survives the death of the process. A power cut can take back the last commits, but corrupts nothing.
                let options = SqliteConnectOptions::new()
                    .filename(path)
                    .create_if_missing(true)
                    .journal_mode(SqliteJournalMode::Wal)
                    .synchronous(SqliteSynchronous::Normal)
                    .pragma("secure_delete", "FAST")
                    .pragma("wal_autocheckpoint", LONGEST_LOG_PAGES)
                    .disable_statement_logging();
                Pool::Sqlite(
                    SqlitePoolOptions::new()
                        .max_connections(size)
                        .test_before_acquire(false)
                        .connect_lazy_with(options),
                )
            }
            Self::Postgres(options) => {
                let pool = PgPoolOptions::new().max_connections(size).acquire_timeout(CONNECT_PATIENCE);
                Pool::Postgres(pool.connect_lazy_with(options.clone().disable_statement_logging()))
            }
        }
    }
}

static SQLITE: Migrator = sqlx::migrate!("migrations/sqlite");
static POSTGRES: Migrator = sqlx::migrate!("migrations/postgres");

/// The storage format that this version writes.
pub fn latest_format() -> i64 {
    SQLITE.iter().map(|migration| migration.version).max().unwrap_or(0)
}

pub(crate) async fn migrate(pool: &Pool, format: i64) -> Result<()> {
    let migrated = match pool {
        Pool::Sqlite(pool) => SQLITE.run_to(format, pool).await,
        Pool::Postgres(pool) => POSTGRES.run_to(format, pool).await,
    };
    migrated.map_err(|error| match error {
        MigrateError::VersionMissing(version) => StoreError::TooNew(version),
        other => StoreError::Migration(other),
    })
}
