//! What begins and ends stays without a request: crashes, absence, changes of access, and draining.

use std::{collections::HashSet, sync::Arc, time::Duration};

use anyhow::bail;
use futures::future::join_all;
use serde::{Deserialize, Serialize};
use sidelight_cluster::{Cluster, News, Terms};
use sidelight_store::{OWNER, SealingKey, Store, patiently};
use sidelight_threads::Dismissal;
use tokio::{
    sync::mpsc::UnboundedReceiver,
    time::{Instant, sleep},
};

use super::{BETWEEN_TRIES, Homes, Result};
use crate::keys::{Keys, OTHER_KEY, OTHER_TOKEN};

/// What every instance must act on.
#[derive(Serialize, Deserialize)]
pub(crate) enum Notice {
    PersonChanged(String),
    /// The identity provider's groups no longer let them in.
    TurnedAway(String),
    AgentsChanged,
}

/// Joins the other instances, unless they could not read this one's mail.
pub(crate) async fn join(
    store: &Store,
    keys: &Keys,
    lease: Duration,
) -> anyhow::Result<(Cluster, UnboundedReceiver<News>)> {
    let terms = Terms { key: SealingKey::new(&keys.secret), fingerprint: keys.fingerprint(), lease };
    // One that has just been killed takes a moment to count as dead.
    let deadline = Instant::now() + lease / 3;
    loop {
        let mut others = store.instances(lease).await?;
        others.retain(|instance| !instance.is_dead);
        if others.iter().all(|instance| keys.has_same_secret(&instance.keys)) {
            if others.iter().any(|instance| instance.keys != terms.fingerprint) {
                tracing::warn!("{OTHER_TOKEN}");
            }
            return Ok(Cluster::join(store.clone(), terms).await?);
        }
        if Instant::now() > deadline {
            bail!("{OTHER_KEY}");
        }
        sleep(BETWEEN_TRIES).await;
    }
}

impl Homes {
    /// Takes on the people whose turns or charges a dead server left open.
    pub async fn adopt_stranded(self: &Arc<Self>) -> Result<()> {
        for person in self.store.stranded_people().await? {
            if let Err(error) = self.take(&person).await {
                tracing::error!(%error, person, "cannot recover a person's turns");
            }
        }
        Ok(())
    }

    /// The owner stays, and so keeps whatever their MCP servers remember.
    pub async fn end_absences(&self, away: Duration) {
        for person in self.people().into_iter().filter(|person| person != OWNER) {
            let is_away = |stay: &super::Visit| {
                let mut seen_at = stay.seen_at.lock();
                if Arc::strong_count(stay) > 1 {
                    *seen_at = Instant::now();
                }
                seen_at.elapsed() > away && self.threads.turns().iter().all(|(owner, _)| *owner != person)
            };
            self.end(&person, Dismissal::Moving, is_away).await;
        }
    }

    /// Reads the person again. If what they may use has changed, all that they have here ends, and starts anew.
    pub async fn reload(&self, person: &str) -> Result<()> {
        let slot = self.slot(person);
        let held = slot.lock().await;
        let Some(stay) = held.clone() else { return Ok(()) };
        let Some(profile) = patiently(|| self.store.person(person)).await? else { return Ok(()) };
        let access = |it: &sidelight_protocol::Profile| {
            (it.disabled, self.rules.groups.of(it).map(|group| group.name.clone()).collect::<Vec<_>>())
        };
        let Some(earlier) = self.rules.admit(profile.clone()).filter(|earlier| *earlier != profile) else {
            return Ok(());
        };
        drop(held);
        if access(&earlier) == access(&profile) {
            stay.refresh.send_replace(());
        } else {
            self.end(person, Dismissal::AccessChanged, |current| Arc::ptr_eq(current, &stay)).await;
        }
        Ok(())
    }

    pub async fn turn_away(&self, person: &str) {
        self.end(person, Dismissal::AccessChanged, |_| true).await;
    }

    pub async fn tell_others(&self, notice: &Notice) -> Result<()> {
        let (Some(cluster), notice) = (&self.cluster, serde_json::to_vec(notice)?) else { return Ok(()) };
        Ok(patiently(|| cluster.tell_others(notice.clone().into())).await?)
    }

    /// The other instances have taken this one's people.
    pub async fn drop_everyone(&self) {
        join_all(self.people().iter().map(|person| self.end(person, Dismissal::Lost, |_| true))).await;
    }

    /// Starts no more turns, and returns when those that run have ended. Each person moves as soon as theirs have.
    pub async fn drain(self: &Arc<Self>) {
        self.draining.cancel();
        self.cluster.iter().for_each(Cluster::drain);
        self.threads.start_no_turns();
        loop {
            let turns = self.threads.turns().into_iter();
            let at_work: HashSet<String> = turns.filter(|(_, can_move)| !can_move).map(|(owner, _)| owner).collect();
            if at_work.is_empty() {
                return;
            }
            let done =
                self.people().into_iter().filter(|person| !at_work.contains(person) && self.successor().is_some());
            let moves = done.map(|person| {
                let homes = self.clone();
                tokio::spawn(async move { homes.end(&person, Dismissal::Moving, |_| true).await })
            });
            join_all(moves).await;
            sleep(BETWEEN_TRIES).await;
        }
    }
}
