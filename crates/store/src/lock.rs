//! Keeps other servers out of a SQLite store. The system frees the lock when the process dies.

use std::{
    fs::{File, TryLockError},
    path::Path,
};

use crate::{Result, StoreError};

pub(crate) struct Lock(File);

impl Lock {
    pub fn take(database: &Path) -> Result<Self> {
        let file = File::create(database.with_added_extension("lock"))?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => StoreError::InUse(database.display().to_string()),
            TryLockError::Error(error) => error.into(),
        })?;
        Ok(Self(file))
    }

    /// Closing is not enough while a child that is being started still shares the file.
    pub fn release(&self) {
        let _ = self.0.unlock();
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        self.release();
    }
}
