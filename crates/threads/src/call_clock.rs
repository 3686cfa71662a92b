//! How long a call may take, and what it says of its progress meanwhile.

use std::{convert::Infallible, time::Duration};

use sidelight_protocol::Progress;
use tokio::time::{Instant, sleep, timeout};

use crate::{Call, clip};

/// Each report that is shown is an event.
const BETWEEN_REPORTS: Duration = Duration::from_millis(200);

impl Call {
    /// Shows how far the tool has come, which also gives it more time.
    pub fn report(&self, mut progress: Progress) {
        progress.message = progress.message.map(|message| clip(&message, 300).to_owned());
        self.progress.send_if_modified(|shown| shown.replace(progress.clone()) != Some(progress));
        self.still_working();
    }

    /// Starts `limits.call_seconds` anew.
    pub fn still_working(&self) {
        self.waits.send_modify(|_| ());
    }

    /// Pauses the call's clock while it waits for a person. `work` needs a deadline of its own.
    pub async fn unclocked<T>(&self, work: impl Future<Output = T>) -> T {
        struct Pause<'a>(&'a Call);
        impl Drop for Pause<'_> {
            fn drop(&mut self) {
                self.0.waits.send_modify(|waits| *waits -= 1);
            }
        }
        self.waits.send_modify(|waits| *waits += 1);
        let _pause = Pause(self);
        work.await
    }

    /// Returns, with the limit in words, once the call has been silent or at work for too long.
    pub async fn overdue(&self) -> String {
        let limits = &self.thread().services.options.limits;
        let patience = Duration::from_secs(limits.call_seconds);
        let mut left = Duration::from_secs(limits.long_call_seconds).max(patience);
        let mut waits = self.waits.subscribe();
        loop {
            // This call holds the sender.
            let _ = waits.wait_for(|waits| *waits == 0).await;
            let since = Instant::now();
            match timeout(patience.min(left), waits.changed()).await {
                Ok(_) if since.elapsed() < left => left = left.saturating_sub(since.elapsed()),
                Err(_) if patience <= left => return format!("{} seconds (limits.call_seconds)", limits.call_seconds),
                _ => return format!("{} seconds (limits.long_call_seconds)", limits.long_call_seconds),
            }
        }
    }

    pub(crate) async fn show_progress(&self) -> Infallible {
        let mut reports = self.progress.subscribe();
        loop {
            let _ = reports.changed().await;
            let progress = reports.borrow_and_update().clone();
            // The turn may be ending.
            let _ = self.edit(|state| Ok(state.edit_call(self.id(), |call| call.progress = progress)));
            sleep(BETWEEN_REPORTS).await;
        }
    }
}
