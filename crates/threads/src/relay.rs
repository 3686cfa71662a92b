//! The one way from the server to a person's open tabs.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use serde_json::Value;
use sidelight_protocol::{TabReply, TabRequest};
use tokio::{
    sync::{Notify, mpsc, oneshot},
    time::timeout,
};

/// A tab that has just sent a thread's first message needs a moment to follow it.
const ARRIVAL_GRACE: Duration = Duration::from_secs(1);
const TABS_TRIED: usize = 3;
const REQUESTS_PER_TAB: usize = 128;
const OFFERS_PER_TAB: usize = 64;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum RelayError {
    #[error("no browser tab has this thread open")]
    NoTab,
    #[error("the browser tab did not answer")]
    NoAnswer,
}

pub struct Delivery {
    pub thread_id: String,
    pub request: TabRequest,
    pub reply: oneshot::Sender<TabReply>,
}

/// The tools that a mounted surface offers. They end with its frame.
#[derive(Debug)]
pub struct Offer {
    pub thread_id: String,
    pub view_id: String,
    pub source: String,
    pub source_name: String,
    pub kind: OfferKind,
    /// As MCP lists them.
    pub tools: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OfferKind {
    Inline,
    Pinned,
    /// It stands even with no tools, since it also says which tab shows the app.
    MiniApp,
}

#[derive(Clone, Default)]
pub struct Relay(Arc<Shared>);

#[derive(Default)]
struct Shared {
    tabs: Mutex<Tabs>,
    /// Of what any tab shows or offers.
    changes: Notify,
}

#[derive(Default)]
struct Tabs {
    by_id: HashMap<u64, Entry>,
    /// Gives out ids, and the order of use.
    counter: u64,
}

struct Entry {
    owner: String,
    threads: HashSet<String>,
    used: u64,
    /// The latest first.
    offers: Vec<Arc<Offer>>,
    deliveries: mpsc::Sender<Delivery>,
}

/// A tab's place in the relay, until it is dropped.
pub struct Tab {
    relay: Relay,
    id: u64,
}

impl Relay {
    pub fn attach(&self, owner: &str) -> (Tab, mpsc::Receiver<Delivery>) {
        let (deliveries, receiver) = mpsc::channel(REQUESTS_PER_TAB);
        let mut tabs = self.0.tabs.lock();
        tabs.counter += 1;
        let id = tabs.counter;
        // Connecting is not use: a forgotten tab reconnects too.
        let entry = Entry { owner: owner.to_owned(), threads: HashSet::new(), used: 0, offers: Vec::new(), deliveries };
        tabs.by_id.insert(id, entry);
        (Tab { relay: self.clone(), id }, receiver)
    }

    /// Asks the thread's tab that was used last. If that stays silent the next is asked, so `request` must only read.
    pub async fn query(
        &self,
        owner: &str,
        thread_id: &str,
        request: TabRequest,
        deadline: Duration,
    ) -> Result<TabReply, RelayError> {
        let tabs = timeout(ARRIVAL_GRACE, self.await_tabs(owner, thread_id)).await.unwrap_or_default();
        let failure = if tabs.is_empty() { RelayError::NoTab } else { RelayError::NoAnswer };
        for tab in tabs {
            let (reply, replied) = oneshot::channel();
            if tab.try_send(Delivery { thread_id: thread_id.to_owned(), request: request.clone(), reply }).is_ok()
                && let Ok(Ok(reply)) = timeout(deadline, replied).await
            {
                return Ok(reply);
            }
        }
        Err(failure)
    }

    /// Those of the tab used last come first, and within a tab the latest.
    pub fn offers(&self, owner: &str, thread_id: &str) -> Vec<Arc<Offer>> {
        let tabs = self.0.tabs.lock();
        let offers = tabs.showing(owner, thread_id).into_iter().flat_map(|tab| &tab.offers);
        offers.filter(|offer| offer.thread_id == thread_id).cloned().collect()
    }

    /// The thread's mini app, in the tab used last that shows it.
    pub fn mini_app(&self, owner: &str, thread_id: &str) -> Option<Arc<Offer>> {
        self.offers(owner, thread_id).into_iter().find(|offer| offer.kind == OfferKind::MiniApp)
    }

    /// Returns once the thread has been on screen without this surface for all of `grace`. With no tab at all it
    /// waits, since a tab that has only lost its connection brings the surface back.
    pub async fn withdrawn(&self, owner: &str, offer: &Offer, grace: Duration) {
        let until = async |is_missing: bool| loop {
            let change = self.0.changes.notified();
            if self.0.tabs.lock().shows_thread_without(owner, offer) == is_missing {
                return;
            }
            change.await;
        };
        loop {
            until(true).await;
            if timeout(grace, until(false)).await.is_err() {
                return;
            }
        }
    }

    /// Sends `request` once, to the tab used last in which this surface offers tools. The caller sets the deadline.
    /// After [`RelayError::NoAnswer`] it may have been carried out.
    pub async fn call(&self, owner: &str, offer: &Offer, request: TabRequest) -> Result<TabReply, RelayError> {
        let (reply, replied) = oneshot::channel();
        {
            let tabs = self.0.tabs.lock();
            let mut showing = tabs.showing(owner, &offer.thread_id).into_iter();
            let tab = showing.find(|tab| tab.has(offer));
            let delivery = Delivery { thread_id: offer.thread_id.clone(), request, reply };
            tab.and_then(|tab| tab.deliveries.try_send(delivery).ok()).ok_or(RelayError::NoTab)?;
        }
        replied.await.map_err(|_| RelayError::NoAnswer)
    }

    /// Returns nothing at once if the owner has no tab at all.
    async fn await_tabs(&self, owner: &str, thread_id: &str) -> Vec<mpsc::Sender<Delivery>> {
        loop {
            let arrival = self.0.changes.notified();
            {
                let tabs = self.0.tabs.lock();
                let showing = tabs.showing(owner, thread_id);
                if !showing.is_empty() || tabs.by_id.values().all(|tab| tab.owner != owner) {
                    return showing.iter().take(TABS_TRIED).map(|tab| tab.deliveries.clone()).collect();
                }
            }
            arrival.await;
        }
    }
}

impl Tabs {
    fn shows_thread_without(&self, owner: &str, offer: &Offer) -> bool {
        let showing = self.showing(owner, &offer.thread_id);
        !showing.is_empty() && !showing.iter().any(|tab| tab.has(offer))
    }

    /// The one used last first.
    fn showing(&self, owner: &str, thread_id: &str) -> Vec<&Entry> {
        let mut showing: Vec<_> =
            self.by_id.iter().filter(|(_, tab)| tab.owner == owner && tab.threads.contains(thread_id)).collect();
        showing.sort_by_key(|(id, tab)| std::cmp::Reverse((tab.used, **id)));
        showing.into_iter().map(|(_, tab)| tab).collect()
    }
}

impl Entry {
    fn has(&self, offer: &Offer) -> bool {
        self.offers.iter().any(|other| other.is_from(&offer.thread_id, &offer.view_id))
    }
}

impl Offer {
    fn is_from(&self, thread_id: &str, view_id: &str) -> bool {
        self.thread_id == thread_id && self.view_id == view_id
    }
}

impl Tab {
    pub fn show(&self, thread_id: &str) {
        self.edit(|tab, _| tab.threads.insert(thread_id.to_owned()));
        self.relay.0.changes.notify_waiters();
    }

    pub fn hide(&self, thread_id: &str) {
        self.edit(|tab, _| {
            tab.threads.remove(thread_id);
            tab.offers.retain(|offer| offer.thread_id != thread_id);
        });
        self.relay.0.changes.notify_waiters();
    }

    /// Replaces what that surface offered before.
    pub fn offer(&self, offer: Offer) {
        self.edit(|tab, _| {
            tab.offers.retain(|old| !old.is_from(&offer.thread_id, &offer.view_id));
            if !offer.tools.is_empty() || offer.kind == OfferKind::MiniApp {
                tab.offers.insert(0, Arc::new(offer));
                tab.offers.truncate(OFFERS_PER_TAB);
            }
        });
        self.relay.0.changes.notify_waiters();
    }

    pub fn withdraw(&self, thread_id: &str, view_id: &str) {
        self.edit(|tab, _| tab.offers.retain(|offer| !offer.is_from(thread_id, view_id)));
        self.relay.0.changes.notify_waiters();
    }

    pub fn mark_used(&self) {
        self.edit(|tab, moment| tab.used = moment);
    }

    fn edit<T>(&self, change: impl FnOnce(&mut Entry, u64) -> T) {
        let tabs = &mut *self.relay.0.tabs.lock();
        tabs.counter += 1;
        if let Some(tab) = tabs.by_id.get_mut(&self.id) {
            change(tab, tabs.counter);
        }
    }
}

impl Drop for Tab {
    fn drop(&mut self) {
        self.relay.0.tabs.lock().by_id.remove(&self.id);
        self.relay.0.changes.notify_waiters();
    }
}
