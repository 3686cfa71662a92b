//! Each person has one home: the instance that runs their turns, and holds their MCP connections and their sockets.
//!
//! So all that is kept in memory for a person is in one place, and any other instance only passes their bytes on. A
//! stay begins with their first request, and ends when they have been away for a while or the instance stops.

mod greeting;
mod tally;
mod upkeep;

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use sidelight_cluster::Cluster;
use sidelight_gateway::Lender;
use sidelight_mcp::Pool;
use sidelight_store::{OWNER, Store, patiently};
use sidelight_threads::{Dismissal, ThreadError, Threads};
use tokio::{
    io::DuplexStream,
    sync::watch,
    time::{Instant, sleep, timeout},
};
use tokio_util::sync::CancellationToken;

pub(crate) use self::{
    greeting::Greeting,
    tally::{Share, Tally},
    upkeep::{Notice, join},
};
use crate::company::HouseRules;

const BETWEEN_TRIES: Duration = Duration::from_millis(50);

type Result<T> = std::result::Result<T, ThreadError>;

pub(crate) struct Stay {
    pub person: String,
    pub ended: CancellationToken,
    /// Tells their connections to check their credential, and their tabs to fetch their settings again.
    pub refresh: watch::Sender<()>,
    /// The tabs that they have before their eyes.
    pub lookers: Tally,
    /// By voice.
    pub conversations: Tally,
    /// The start of the latest, and all the audio that has been transcribed in it.
    pub heard_until: Mutex<Instant>,
    seen_at: Mutex<Instant>,
}

/// Held by a request or a connection, it keeps the person from counting as away.
pub(crate) type Visit = Arc<Stay>;

pub(crate) enum Home {
    Here(Visit),
    /// A line to it, on which it now takes HTTP from this person.
    There(DuplexStream),
}

/// Locked while a stay begins or ends.
type Slot = Arc<tokio::sync::Mutex<Option<Visit>>>;

pub(crate) struct Homes {
    pub store: Store,
    /// Absent with SQLite.
    pub cluster: Option<Cluster>,
    pub rules: Arc<HouseRules>,
    pub threads: Threads,
    pub connections: Arc<Pool>,
    pub lender: Arc<Lender>,
    pub lease: Duration,
    /// False for a server that runs one command, and wakes no thread that it is not asked for.
    pub recovers: bool,
    pub draining: CancellationToken,
    pub stopped: CancellationToken,
    pub slots: Mutex<HashMap<String, Slot>>,
}

impl Homes {
    /// Waits out a home that has died, and a database that is away, for a bounded time.
    pub async fn find(self: &Arc<Self>, greeting: impl Fn() -> Greeting, person: &str) -> Result<Home> {
        let search = async {
            loop {
                if let Some(home) = self.try_to_find(&greeting, person).await? {
                    return Ok(home);
                }
                sleep(BETWEEN_TRIES).await;
            }
        };
        let found = self.stopped.run_until_cancelled(timeout(self.patience(), search)).await;
        found.ok_or(ThreadError::Closed)?.unwrap_or(Err(ThreadError::StoreAway))
    }

    /// How long a request waits for the database or for a home.
    pub fn patience(&self) -> Duration {
        Duration::from_secs(30).max(self.lease * 2)
    }

    async fn try_to_find(self: &Arc<Self>, greeting: impl Fn() -> Greeting, person: &str) -> Result<Option<Home>> {
        if let Some(visit) = self.staying(person).await {
            return Ok(Some(Home::Here(visit)));
        }
        if let Some(cluster) = &self.cluster {
            let home = patiently(|| self.store.home_of(person)).await?.filter(|home| **home != *self.store.instance());
            if let Some(peer) = home.or_else(|| self.successor()) {
                return Ok(greeting().offer(cluster.dial(&peer)).await.map(Home::There));
            }
        }
        Ok(self.take(person).await?.map(Home::Here))
    }

    /// While this instance drains, one that can take its people.
    fn successor(&self) -> Option<String> {
        self.cluster.as_ref().filter(|_| self.draining.is_cancelled())?.ready_peer()
    }

    fn slot(&self, person: &str) -> Slot {
        self.slots.lock().entry(person.to_owned()).or_default().clone()
    }

    pub async fn staying(&self, person: &str) -> Option<Visit> {
        let visit = self.slot(person).lock().await.clone()?;
        *visit.seen_at.lock() = Instant::now();
        Some(visit)
    }

    /// `None` if another instance is their home, or should be.
    pub async fn take(self: &Arc<Self>, person: &str) -> Result<Option<Visit>> {
        let (homes, person) = (self.clone(), person.to_owned());
        // Half a beginning would leave this instance as their home, with nothing running.
        let begin = tokio::spawn(async move {
            let slot = homes.slot(&person);
            let mut stay = slot.lock().await;
            let is_open = homes.successor().is_none() && !homes.stopped.is_cancelled();
            if stay.is_none() && is_open && patiently(|| homes.store.take_home(&person)).await? {
                *stay = Some(homes.begin(&person).await?);
            }
            Ok(stay.clone())
        });
        begin.await.unwrap_or(Err(ThreadError::Closed))
    }

    async fn begin(&self, person: &str) -> Result<Visit> {
        let profile = patiently(|| self.store.person(person)).await?.ok_or(ThreadError::NotFound("person"))?;
        // Work that outlived their last stay may have started them again, with no rights.
        self.connections.dismiss(person).await;
        self.rules.admit(profile);
        patiently(|| self.store.refund_holds(person)).await?;
        if person == OWNER {
            // Their first need tries again.
            let _ = self.connections.start_for(person).await;
        }
        if self.recovers {
            self.threads.recover(person).await?;
        }
        let (ended, refresh, seen_at) =
            (self.stopped.child_token(), watch::Sender::new(()), Mutex::new(Instant::now()));
        let ((lookers, conversations), heard_until) = (Default::default(), Mutex::new(Instant::now()));
        Ok(Arc::new(Stay { person: person.to_owned(), ended, refresh, lookers, conversations, heard_until, seen_at }))
    }

    /// Ends the person's stay, if they have one and `is_due` says so.
    async fn end(&self, person: &str, why: Dismissal, is_due: impl FnOnce(&Visit) -> bool) {
        let slot = self.slot(person);
        let mut held = slot.lock().await;
        let Some(stay) = held.take_if(|stay| is_due(stay)) else { return };
        self.threads.dismiss(person, why).await;
        stay.ended.cancel();
        self.rules.forget(person);
        self.lender.dismiss(person);
        self.connections.dismiss(person).await;
        if let Err(error) = patiently(|| self.store.leave_home(person)).await {
            tracing::error!(%error, person, "cannot hand a person over");
        }
    }

    /// Those who have a stay, or are about to.
    pub fn people(&self) -> Vec<String> {
        let mut slots = self.slots.lock();
        slots.retain(|_, slot| Arc::strong_count(slot) > 1 || !slot.try_lock().is_ok_and(|stay| stay.is_none()));
        slots.keys().cloned().collect()
    }
}
