//! Renewing this instance's lease, and removing those whose lease has run out.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use sidelight_store::{Instance, Pulse, Result};
use tokio::{
    sync::oneshot,
    time::{Instant, sleep},
};
use tokio_util::task::AbortOnDropHandle;

use crate::{News, Shared};

const BEATS_PER_LEASE: u32 = 20;

impl Shared {
    pub(crate) async fn keep_pulse(self: Arc<Self>) {
        let lease = self.terms.lease;
        let (mut pulse, mut removing) = (None, None::<AbortOnDropHandle<()>>);
        // Whatever kept this instance from the database may have kept the others from it too.
        let (mut judges_from, mut last_beat) = (Instant::now(), Instant::now());
        loop {
            let began = Instant::now();
            let beaten = self.in_time(self.beat(&mut pulse)).await;
            if beaten.is_err() || last_beat.elapsed() > lease / 2 {
                judges_from = Instant::now() + lease / 2;
            }
            last_beat = Instant::now();
            match beaten {
                Ok(all) if all.iter().any(|instance| *instance.id == *self.store.instance()) => {
                    let dead = self.take_note(all, began);
                    if Instant::now() >= judges_from
                        && !dead.is_empty()
                        && removing.as_ref().is_none_or(|task| task.is_finished())
                    {
                        removing = Some(AbortOnDropHandle::new(tokio::spawn(self.clone().remove(dead))));
                    }
                }
                Ok(_) => self.join_again().await,
                Err(error) => {
                    if pulse.take().is_some() {
                        tracing::warn!(%error, "the database is out of reach");
                    }
                }
            }
            sleep(lease / BEATS_PER_LEASE).await;
        }
    }

    async fn beat(&self, pulse: &mut Option<Pulse>) -> Result<Vec<Instance>> {
        let pulse = match pulse {
            Some(pulse) => pulse,
            None => pulse.insert(self.store.open_pulse().await?),
        };
        pulse.beat(&self.store.instance(), self.is_draining.load(Relaxed), self.terms.lease).await
    }

    /// Returns the ids of the dead. An instance that joined after `as_of` may be missing from `all`.
    fn take_note(&self, mut all: Vec<Instance>, as_of: Instant) -> Vec<String> {
        metrics::gauge!("sidelight_instances").set(all.len() as f64);
        self.lines
            .lock()
            .retain(|(peer, _), end| end.opened >= as_of || all.iter().any(|instance| *instance.id == **peer));
        all.retain(|instance| *instance.id != *self.store.instance());
        let dead = all.iter().filter(|instance| instance.is_dead).map(|instance| instance.id.clone()).collect();
        *self.peers.lock() = all;
        dead
    }

    async fn remove(self: Arc<Self>, dead: Vec<String>) {
        for instance in dead {
            match self.store.remove_instance(&instance).await {
                Ok(()) => tracing::warn!(instance, "removed an instance that has gone silent"),
                Err(error) => tracing::warn!(%error, instance, "cannot remove an instance that has gone silent"),
            }
        }
    }

    /// If this fails, the next beat tries again.
    async fn join_again(&self) {
        tracing::warn!("the other instances took this one for dead; it drops its work and joins again");
        self.lines.lock().clear();
        let (dropped, is_dropped) = oneshot::channel();
        self.tell(News::Removed(dropped));
        let _ = is_dropped.await;
        if let Err(error) = self.store.join(&self.terms.fingerprint).await {
            tracing::warn!(%error, "cannot join the other instances");
        }
    }
}
