//! What a test and the server share.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Value;
use tokio::sync::watch;

use crate::script::Reply;

/// One model request.
#[derive(Clone, Debug, Serialize)]
pub struct Recorded {
    /// Without the query.
    pub path: String,
    /// Names are in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: Value,
}

#[derive(Default)]
pub struct Account {
    pub key: Option<String>,
    pub models: Option<Vec<String>>,
}

#[derive(Default)]
pub struct Stage {
    pub account: Mutex<Account>,
    replies: Mutex<VecDeque<Reply>>,
    open_gates: watch::Sender<HashSet<String>>,
    requests: watch::Sender<Vec<Recorded>>,
    serial: AtomicU64,
}

impl Stage {
    pub fn queue(&self, reply: Reply) {
        self.replies.lock().push_back(reply);
    }

    /// A reply that was kept for this request comes before those that take any.
    pub fn take_reply(&self, request_body: &str) -> Reply {
        let mut replies = self.replies.lock();
        let takes_any = |reply: &Reply| reply.conditions().next().is_none();
        let fits = |reply: &Reply| reply.conditions().all(|text| request_body.contains(text));
        let kept = replies.iter().position(|reply| !takes_any(reply) && fits(reply));
        let index = kept.or_else(|| replies.iter().position(takes_any));
        index.and_then(|index| replies.remove(index)).unwrap_or_else(Reply::ok)
    }

    pub fn release(&self, gate: &str) {
        self.open_gates.send_modify(|open| open.extend([gate.to_owned()]));
    }

    pub async fn pass(&self, gate: &str) {
        self.open_gates.subscribe().wait_for(|open| open.contains(gate)).await.expect("the sender is alive");
    }

    pub fn record(&self, request: Recorded) {
        self.requests.send_modify(|requests| requests.push(request));
    }

    pub fn requests(&self) -> Vec<Recorded> {
        self.requests.borrow().clone()
    }

    pub async fn wait_for_requests(&self, count: usize) -> Vec<Recorded> {
        let mut requests = self.requests.subscribe();
        requests.wait_for(|requests| requests.len() >= count).await.expect("the sender is alive").clone()
    }

    /// For ids that are unique on this server.
    pub fn next_serial(&self) -> u64 {
        self.serial.fetch_add(1, Ordering::Relaxed) + 1
    }
}
