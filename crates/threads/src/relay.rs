//! The one way from the server to a person's open tabs.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use sidelight_protocol::{TabReply, TabRequest};
use tokio::{
    sync::{Notify, mpsc, oneshot},
    time::timeout,
};

/// A tab that has just sent a thread's first message needs a moment to follow it.
const ARRIVAL_GRACE: Duration = Duration::from_secs(1);
const TABS_TRIED: usize = 3;
const REQUESTS_PER_TAB: usize = 128;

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

#[derive(Clone, Default)]
pub struct Relay(Arc<Shared>);

#[derive(Default)]
struct Shared {
    tabs: Mutex<Tabs>,
    arrivals: Notify,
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
        tabs.by_id.insert(id, Entry { owner: owner.to_owned(), threads: HashSet::new(), used: 0, deliveries });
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

    /// Returns nothing at once if the owner has no tab at all.
    async fn await_tabs(&self, owner: &str, thread_id: &str) -> Vec<mpsc::Sender<Delivery>> {
        loop {
            let arrival = self.0.arrivals.notified();
            {
                let tabs = self.0.tabs.lock();
                let mut owned = tabs.by_id.iter().filter(|(_, tab)| tab.owner == owner).peekable();
                let has_any = owned.peek().is_some();
                let mut showing: Vec<_> = owned.filter(|(_, tab)| tab.threads.contains(thread_id)).collect();
                if !has_any || !showing.is_empty() {
                    showing.sort_by_key(|(id, tab)| std::cmp::Reverse((tab.used, **id)));
                    return showing.iter().take(TABS_TRIED).map(|(_, tab)| tab.deliveries.clone()).collect();
                }
            }
            arrival.await;
        }
    }
}

impl Tab {
    pub fn show(&self, thread_id: &str) {
        self.edit(|tab, _| tab.threads.insert(thread_id.to_owned()));
        self.relay.0.arrivals.notify_waiters();
    }

    pub fn hide(&self, thread_id: &str) {
        self.edit(|tab, _| tab.threads.remove(thread_id));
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
    }
}
