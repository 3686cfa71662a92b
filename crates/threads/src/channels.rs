//! A broadcast channel for each person, so that one's news wakes nobody else's tabs.

use std::collections::HashMap;

use parking_lot::Mutex;
use tokio::sync::broadcast::{Receiver, Sender};

/// A tab that falls further behind fetches its lists again.
const BACKLOG: usize = 256;

pub struct Channels<T>(Mutex<HashMap<String, Sender<T>>>);

impl<T> Default for Channels<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Channels<T> {
    pub fn subscribe(&self, person: &str) -> Receiver<T> {
        self.0.lock().entry(person.to_owned()).or_insert_with(|| Sender::new(BACKLOG)).subscribe()
    }

    pub fn send(&self, person: &str, news: T) {
        let mut channels = self.0.lock();
        if channels.get(person).is_some_and(|channel| channel.send(news).is_err()) {
            channels.remove(person);
        }
    }
}
