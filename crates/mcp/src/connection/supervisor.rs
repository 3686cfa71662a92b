//! Keeping a connection up, and its lists current.

use std::{convert::Infallible, future::pending, sync::Arc, time::Duration};

use rmcp::{ServiceError, model::SubscriptionFilter};
use sidelight_protocol::{McpState, SourceChange, Timestamp};
use sidelight_store::now;
use tokio::time::{Instant, sleep, timeout};

use super::{Connection, Listing};
use crate::{
    failure::{Failure, Kind},
    link::{Link, Opener},
};

const FIRST_DELAY: Duration = Duration::from_secs(1);
const LONGEST_DELAY: Duration = Duration::from_secs(300);
/// What has been up for this long starts its back-off anew.
const STEADY: Duration = Duration::from_secs(30);
/// A server may announce a change each time that it is asked.
const BETWEEN_LISTINGS: Duration = Duration::from_millis(250);

#[derive(Default)]
struct BackOff {
    failures: u32,
}

impl BackOff {
    fn after(&mut self, uptime: Duration) -> Duration {
        self.failures = if uptime > STEADY { 1 } else { self.failures.saturating_add(1) };
        FIRST_DELAY.saturating_mul(2u32.saturating_pow(self.failures - 1)).min(LONGEST_DELAY)
    }
}

impl Connection {
    pub(super) async fn supervise(self: Arc<Self>) {
        let _stopped = self.stopped.clone().drop_guard();
        let (mut opener, mut back_off) = (Opener::new(&self), BackOff::default());
        while !self.spec.disabled && !self.stopping.is_cancelled() {
            let run = self.status().run;
            tokio::select! {
                () = self.run(run, &mut opener, &mut back_off) => self.restart_run(run),
                () = self.superseded(run) => {}
                () = self.stopping.cancelled() => {}
            }
            opener.close().await;
        }
        self.status.send_modify(|status| {
            (status.state, status.link, status.failure, status.has_settled) = (McpState::Disabled, None, None, true);
        });
    }

    async fn superseded(&self, run: u64) {
        drop(self.status.subscribe().wait_for(|status| status.run != run).await);
    }

    /// Returns when it is time to try again.
    async fn run(&self, run: u64, opener: &mut Opener<'_>, back_off: &mut BackOff) {
        let mut ready_at = None;
        let Err(mut failure) = self.serve(run, opener, &mut ready_at).await;
        if let Some(ending) = opener.close().await
            && (failure.kind == Kind::Unreachable || failure == Failure::closed())
        {
            failure = Failure::refused(format!("the server {ending}"));
        }
        let needs_sign_in = failure.needs_sign_in();
        let delay = back_off.after(ready_at.map(|at: Instant| at.elapsed()).unwrap_or_default());
        if !needs_sign_in && back_off.failures == 1 {
            tracing::warn!(server = self.spec.id, why = ?failure.sentence(&self.mask), "an MCP server failed");
        }
        self.update(run, |status| {
            status.state = if needs_sign_in { McpState::NeedsSignIn } else { McpState::Failed };
            status.retry_at = (!needs_sign_in).then(|| now() + delay.as_millis() as Timestamp);
            (status.link, status.failure) = (None, Some(failure));
        });
        if needs_sign_in { pending().await } else { sleep(delay).await }
    }

    async fn serve(
        &self,
        run: u64,
        opener: &mut Opener<'_>,
        ready_at: &mut Option<Instant>,
    ) -> Result<Infallible, Failure> {
        let link = Arc::new(opener.open().await?);
        let listing = Arc::new(Listing::read(&link).await?);
        self.update(run, |status| {
            (status.state, status.link, status.listing) = (McpState::Ready, Some(link.clone()), listing);
            status.failure = None;
        });
        *ready_at = Some(Instant::now());
        tokio::select! {
            () = link.inbox.closed.cancelled() => Err(link.inbox.fault().unwrap_or_else(Failure::closed)),
            never = self.follow_changes(&link) => Ok(never),
            never = subscribe(&link) => Ok(never),
        }
    }

    async fn follow_changes(&self, link: &Link) -> Infallible {
        loop {
            let lifetime = self.status().listing.lifetime;
            for change in timeout(lifetime, link.inbox.changes()).await.unwrap_or(vec![SourceChange::Tools]) {
                if change != SourceChange::Tools || self.list_again(link).await {
                    self.announce(change);
                }
            }
            sleep(BETWEEN_LISTINGS).await;
        }
    }

    /// Returns whether the tools have changed. If they cannot be read, the old list stands.
    async fn list_again(&self, link: &Link) -> bool {
        let listing = Listing::read(link).await.inspect_err(|failure| self.learn_from(link, failure));
        let Some(listing) = listing.ok().filter(|new| new.hash != self.status().listing.hash) else { return false };
        self.status.send_modify(|status| status.listing = Arc::new(listing));
        true
    }
}

/// The stateless revision sends changes only to those who listen.
async fn subscribe(link: &Link) -> Infallible {
    let offers = &link.server.capabilities;
    let mut filter = SubscriptionFilter::default();
    filter.tools_list_changed = offers.tools.as_ref().and_then(|tools| tools.list_changed).filter(|on| *on);
    filter.prompts_list_changed = offers.prompts.as_ref().and_then(|prompts| prompts.list_changed).filter(|on| *on);
    filter.resources_list_changed = offers.resources.as_ref().and_then(|them| them.list_changed).filter(|on| *on);
    let mut back_off = BackOff::default();
    while link.is_stateless() && filter != SubscriptionFilter::default() {
        let began = Instant::now();
        match link.peer.listen(filter.clone()).await {
            Ok(mut subscription) => {
                // They may have changed while nobody listened.
                link.inbox.note_change(SourceChange::Tools);
                while let Ok(Some(notification)) = subscription.next().await {
                    link.inbox.hear(notification).await;
                }
            }
            Err(ServiceError::McpError(_)) => break,
            Err(_) => {}
        }
        sleep(back_off.after(began.elapsed())).await;
    }
    pending().await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_delay_doubles_up_to_its_cap_and_starts_anew_after_a_steady_run() {
        let mut back_off = BackOff::default();
        let delays: Vec<u64> = (0..100).map(|_| back_off.after(Duration::ZERO).as_secs()).collect();
        assert_eq!((&delays[..4], delays[99]), (&[1, 2, 4, 8][..], 300));
        assert_eq!(back_off.after(STEADY * 2), FIRST_DELAY);
    }
}
