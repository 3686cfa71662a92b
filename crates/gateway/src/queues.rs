use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;

type Queue = tokio::sync::Mutex<()>;

/// A lock for each key, which lasts while anyone holds it or waits for it.
#[derive(Default)]
pub struct Queues<Key>(Mutex<HashMap<Key, Weak<Queue>>>);

impl<Key: Eq + Hash> Queues<Key> {
    pub fn of(&self, key: Key) -> Arc<Queue> {
        let mut queues = self.0.lock();
        queues.retain(|_, queue| queue.strong_count() > 0);
        let slot = queues.entry(key).or_default();
        let queue = slot.upgrade().unwrap_or_default();
        *slot = Arc::downgrade(&queue);
        queue
    }
}
