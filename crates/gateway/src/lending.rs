//! Who may use the gateway from another process: each token stands for one guest in one thread.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use parking_lot::Mutex;
use sidelight_store::{hash, new_id};
use sidelight_threads::Guest;

use crate::Loans;

/// The name under which agents know `/mcp`.
pub const SERVER_NAME: &str = "sidelight";

#[derive(Default)]
pub struct Lender {
    url: OnceLock<String>,
    /// By the hash of the token. These tokens are never stored, and end with their agent's process.
    agents: Mutex<HashMap<String, Borrower>>,
    /// By the owner, and the id of an outside client's token.
    clients: Mutex<HashMap<String, HashMap<String, Arc<Loans>>>>,
}

#[derive(Clone)]
pub struct Borrower {
    pub guest: Guest,
    pub loans: Arc<Loans>,
}

/// An agent's access to one thread's tools. Dropping it ends the token, and the calls made between turns.
pub struct Lease {
    pub url: String,
    pub token: String,
    pub loans: Arc<Loans>,
    lender: Arc<Lender>,
}

/// 200 random bits.
pub fn new_token() -> String {
    new_id("slm") + &new_id("")[1..]
}

impl Lender {
    /// Where a process on this machine reaches `/mcp`. Agents are made before the server has an address.
    pub fn set_url(&self, url: String) {
        self.url.get_or_init(|| url);
    }

    pub fn lease(self: &Arc<Self>, guest: Guest) -> Lease {
        let (token, loans) = (new_token(), Arc::<Loans>::default());
        self.agents.lock().insert(hash(&token), Borrower { guest, loans: loans.clone() });
        Lease { url: self.url.get().cloned().unwrap_or_default(), token, loans, lender: self.clone() }
    }

    pub fn agent_with(&self, token: &str) -> Option<Borrower> {
        self.agents.lock().get(&hash(token)).cloned()
    }

    pub fn client(&self, token_id: &str, guest: Guest) -> Borrower {
        Borrower { loans: self.loans_of(&guest.scope().owner, token_id), guest }
    }

    /// For a person whose threads have closed.
    pub fn dismiss(&self, owner: &str) {
        let _clients = self.clients.lock().remove(owner);
    }

    fn loans_of(&self, owner: &str, token_id: &str) -> Arc<Loans> {
        self.clients.lock().entry(owner.to_owned()).or_default().entry(token_id.to_owned()).or_default().clone()
    }

    /// Stops the calls that it has open, so that none runs after its token has gone.
    pub async fn forget_client(&self, owner: &str, token_id: &str) {
        // The entry stays, to refuse a request that has shown the token already.
        for guest in self.loans_of(owner, token_id).revoke() {
            guest.stop().await;
        }
    }
}

impl Lease {
    /// None, once it has ended.
    pub fn borrower(&self) -> Option<Borrower> {
        self.lender.agent_with(&self.token)
    }

    pub fn end(&self) {
        // Dropped after the lock is released, since it may be the last to hold its thread.
        let _borrower = self.lender.agents.lock().remove(&hash(&self.token));
        self.loans.revoke().iter().for_each(Guest::leave);
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.end();
    }
}
