//! Keeps other servers out of a store. The system frees either kind of lock when the process dies.

use std::{
    fs::{File, TryLockError},
    path::Path,
    time::Duration,
};

use sqlx::{ConnectOptions, Connection, PgConnection, postgres::PgConnectOptions};
use tokio_util::sync::CancellationToken;

use crate::{Result, StoreError, patiently};

const ADVISORY_LOCK: i64 = i64::from_be_bytes(*b"Sidelght");
const CHECK_EVERY: Duration = Duration::from_millis(500);
const LOCK_TIMED_OUT: &str = "55P03";

/// A task holds the lock until this is released or dropped.
pub(crate) struct Lock {
    release: CancellationToken,
    /// Cancelled once the lock is no longer held, for any reason.
    pub freed: CancellationToken,
}

impl Lock {
    pub fn on_file(database: &Path) -> Result<Self> {
        let file = File::create(database.with_added_extension("lock"))?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => StoreError::InUse(database.display().to_string()),
            TryLockError::Error(error) => error.into(),
        })?;
        Ok(Self::held_by(|release| async move {
            release.cancelled().await;
            // Closing is not enough while a child that is being started still shares the file.
            let _ = file.unlock();
        }))
    }

    /// The lock goes with its connection, as when PostgreSQL restarts. It is taken again unless another server has it.
    pub async fn on_postgres(options: &PgConnectOptions, holder: &str) -> Result<Self> {
        let options = options.clone().application_name(&format!("sidelight lock {holder}"));
        let mut connection = take(&options).await?;
        Ok(Self::held_by(|release| async move {
            let keep = async {
                loop {
                    tokio::time::sleep(CHECK_EVERY).await;
                    if connection.ping().await.is_err() {
                        let Ok(again) = patiently(|| take(&options)).await else { break };
                        connection = again;
                    }
                }
            };
            release.run_until_cancelled(keep).await;
            let _ = connection.close().await;
        }))
    }

    pub async fn release(&self) {
        self.release.cancel();
        self.freed.cancelled().await;
    }

    fn held_by<F: Future<Output = ()> + Send + 'static>(hold: impl FnOnce(CancellationToken) -> F) -> Self {
        let lock = Self { release: CancellationToken::new(), freed: CancellationToken::new() };
        let (holding, freed) = (hold(lock.release.clone()), lock.freed.clone());
        tokio::spawn(async move {
            holding.await;
            freed.cancel();
        });
        lock
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        self.release.cancel();
    }
}

async fn take(options: &PgConnectOptions) -> Result<PgConnection> {
    let mut connection = options.connect().await?;
    // After a break in the network, PostgreSQL may think that this server's last connection still lives.
    let end_own = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                   WHERE application_name = current_setting('application_name') AND pid <> pg_backend_pid()";
    sqlx::query(end_own).execute(&mut connection).await?;
    // It also takes a moment to notice that the last holder has died.
    sqlx::query("SET lock_timeout = '2s'").execute(&mut connection).await?;
    match sqlx::query("SELECT pg_advisory_lock($1)").bind(ADVISORY_LOCK).execute(&mut connection).await {
        Err(sqlx::Error::Database(error)) if error.code().as_deref() == Some(LOCK_TIMED_OUT) => {
            Err(StoreError::InUse("this PostgreSQL database".into()))
        }
        result => Ok(result.map(|_| connection)?),
    }
}
