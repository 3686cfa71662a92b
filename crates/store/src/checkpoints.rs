//! SQLite's own checkpoints wait for the disk inside a commit, and so hold up every stream. These run beside them.

use std::{sync::atomic::Ordering, time::Duration};

use sqlx::SqlitePool;

use crate::{Store, connect::Pool};

const DELAY: Duration = Duration::from_secs(1);
/// The log starts over only when no commit has come since a checkpoint, which under load never happens by itself.
const LONG_LOG_PAGES: i64 = 8000;
/// SQLite steps in at this length.
pub(crate) const LONGEST_LOG_PAGES: &str = "32000";

impl Store {
    pub(crate) fn checkpoint_soon(&self) {
        let (Pool::Sqlite(read), Pool::Sqlite(write)) = (&self.read, &self.write) else { return };
        if self.checkpoint_is_due.swap(true, Ordering::Relaxed) {
            return;
        }
        let (read, write, is_due) = (read.clone(), write.clone(), self.checkpoint_is_due.clone());
        tokio::spawn(async move {
            tokio::time::sleep(DELAY).await;
            is_due.store(false, Ordering::Relaxed);
            if checkpoint(&read).await > LONG_LOG_PAGES {
                // Each leaves less for the next, so that commits wait for only a few pages.
                for pool in [&read, &read, &write] {
                    checkpoint(pool).await;
                }
            }
        });
    }
}

/// Returns the log's length in pages.
async fn checkpoint(pool: &SqlitePool) -> i64 {
    // The store may have closed, which makes a checkpoint too.
    let row = sqlx::query_as("PRAGMA wal_checkpoint(PASSIVE)").fetch_one(pool).await;
    row.map_or(0, |(_, pages, _): (i64, i64, i64)| pages)
}
