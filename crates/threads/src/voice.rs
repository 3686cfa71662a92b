//! Paying for voice. Whether the clock runs is read from the thread each time, so no failure can leave it paused.

use std::{sync::Arc, time::Duration};

use sidelight_protocol::{CostKind, Message, VoiceClock};
use sidelight_store::Amount;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;

use crate::{Hold, LiveThread, Result, Threads};

/// Paid ahead, and settled at its end. A crash gives it back.
const STRETCH: Duration = Duration::from_secs(15);

fn price_of(time: Duration, per_minute: Amount) -> Amount {
    (time.as_millis() * u128::from(per_minute.unsigned_abs())).div_ceil(60_000) as Amount
}

impl LiveThread {
    /// Runs until `ended`, the thread's end, or the end of the person's credits. It must not be dropped before.
    pub async fn keep_voice_clock(self: Arc<Self>, ended: CancellationToken, tell: impl Fn(VoiceClock)) -> Result<()> {
        let per_minute = self.services.rules.voice_price();
        while !ended.is_cancelled() && !self.closed.is_cancelled() {
            if self.has_task() {
                tell(VoiceClock::Paused);
                self.until_task_is(false, &ended).await;
                continue;
            }
            let pay = async |price| self.charge(CostKind::Voice, "conversation", price_of(STRETCH, price)).await;
            let hold = futures::future::OptionFuture::from(per_minute.map(pay)).await.transpose()?;
            let began = Instant::now();
            tell(VoiceClock::Running);
            let _ = timeout(STRETCH, self.until_task_is(true, &ended)).await;
            if let Some((hold, price)) = hold.zip(per_minute) {
                hold.settle(price_of(began.elapsed().min(STRETCH), price)).await;
            }
        }
        Ok(())
    }

    /// A call that works in steps on one of the person's devices.
    fn has_task(&self) -> bool {
        let state = self.state.lock();
        let mut calls = state.log.thread.open_message().into_iter().flat_map(Message::tools);
        calls.any(|call| call.steps.is_some() && !call.state.is_final())
    }

    async fn until_task_is(&self, is_open: bool, ended: &CancellationToken) {
        let mut commits = self.followers.subscribe();
        let change = async {
            while self.has_task() != is_open {
                // Falling behind is no matter: only the state now counts.
                let _ = commits.recv().await;
            }
        };
        self.closed.run_until_cancelled(ended.run_until_cancelled(change)).await;
    }
}

impl Threads {
    /// For speech that is transcribed outside a conversation.
    pub async fn charge_dictation(&self, owner: &str, length: Duration) -> Result<Option<Hold>> {
        let Some(price) = self.services.rules.voice_price() else { return Ok(None) };
        let (budgets, amount) = (self.services.rules.budgets(owner), price_of(length, price));
        self.services.charge((owner, ""), budgets, CostKind::Voice, "dictation", amount).await.map(Some)
    }
}
