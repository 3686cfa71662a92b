//! Opening a store: its lock, its pools and its migrations.

use std::{
    path::{Path, PathBuf},
    str::FromStr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use sqlx::{
    ConnectOptions, PgPool, SqlitePool,
    migrate::MigrateError,
    postgres::{PgConnectOptions, PgPoolOptions},
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use crate::{Result, StoreError, lock::Lock, new_id};

const SYNC_DELAY: Duration = Duration::from_secs(1);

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

#[derive(Clone)]
pub struct Store {
    pub(crate) read: Pool,
    /// On SQLite this has one connection, so that writers queue here instead of polling the file's lock.
    pub(crate) write: Pool,
    /// This process's name in leases and in the journal.
    pub(crate) holder: Arc<str>,
    lock: Arc<Lock>,
    sync_is_due: Arc<AtomicBool>,
}

impl Store {
    /// Takes the store for this process, migrates it, and moves what a crash left in the journal into the log.
    pub async fn open(location: &Location) -> Result<Self> {
        let holder = new_id("ins");
        let (read, write, lock) = match location {
            Location::Sqlite(path) => open_sqlite(path).await?,
            Location::Postgres(options) => open_postgres(options, &holder).await?,
        };
        let store = Self { read, write, holder: holder.into(), lock: Arc::new(lock), sync_is_due: Arc::default() };
        store.drain_journal().await?;
        Ok(store)
    }

    /// Waits for running queries, then lets another server in.
    pub async fn close(&self) {
        on!(&self.read, |pool| pool.close().await);
        on!(&self.write, |pool| pool.close().await);
        self.lock.release().await;
    }

    /// Returns once this server no longer has the store. Short of `close`, another has taken it during an outage.
    pub async fn lost(&self) {
        self.lock.freed.cancelled().await;
    }

    /// SQLite's own checkpoints wait for the disk inside a commit, and so hold up every stream. This one runs beside them.
    pub(crate) fn sync_soon(&self) {
        let Pool::Sqlite(pool) = &self.read else { return };
        if self.sync_is_due.swap(true, Ordering::Relaxed) {
            return;
        }
        let (pool, sync_is_due) = (pool.clone(), self.sync_is_due.clone());
        tokio::spawn(async move {
            tokio::time::sleep(SYNC_DELAY).await;
            sync_is_due.store(false, Ordering::Relaxed);
            // The store may have closed, which makes a checkpoint too.
            let _ = sqlx::query("PRAGMA wal_checkpoint(PASSIVE)").execute(&pool).await;
        });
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

async fn open_sqlite(path: &Path) -> Result<(Pool, Pool, Lock)> {
    let lock = Lock::on_file(path)?;
    // NORMAL survives the death of the process. A power cut can take back the last commits, but corrupts nothing.
    let options = SqliteConnectOptions::new()
        .filename(path)
        .create_if_missing(true)
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Normal)
        .pragma("secure_delete", "FAST")
        // Only under writes that never pause does the WAL grow to this many pages. See `sync_soon`.
        .pragma("wal_autocheckpoint", "16000")
        .disable_statement_logging();
    let pool = |size| SqlitePoolOptions::new().max_connections(size).test_before_acquire(false);
    let write = pool(1).connect_with(options.clone()).await?;
    sqlx::migrate!("migrations/sqlite").run(&write).await.map_err(migration_error)?;
    let read = pool(4).connect_lazy_with(options);
    Ok((Pool::Sqlite(read), Pool::Sqlite(write), lock))
}

async fn open_postgres(options: &PgConnectOptions, holder: &str) -> Result<(Pool, Pool, Lock)> {
    let options = options.clone().disable_statement_logging();
    let lock = Lock::on_postgres(&options, holder).await?;
    let pool = |size| PgPoolOptions::new().max_connections(size).acquire_timeout(Duration::from_secs(10));
    let write = pool(4).connect_with(options.clone()).await?;
    sqlx::migrate!("migrations/postgres").run(&write).await.map_err(migration_error)?;
    let read = pool(8).connect_lazy_with(options);
    Ok((Pool::Postgres(read), Pool::Postgres(write), lock))
}

fn migration_error(error: MigrateError) -> StoreError {
    match error {
        MigrateError::VersionMissing(version) => StoreError::TooNew(version),
        other => StoreError::Migration(other),
    }
}
