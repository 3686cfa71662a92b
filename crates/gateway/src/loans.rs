//! A guest's calls, which outlast the requests that made them.
//!
//! MCP clients give up after a minute or two, and a person can take longer. So a slow call is answered as pending, and
//! is collected by `wait_for_call` or by the same call again.

use std::{
    collections::BTreeSet,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use sidelight_protocol::{JsonObject, ToolResult};
use sidelight_store::new_id;
use sidelight_threads::{Guest, PastCall, ToolSpec, Tools};
use tokio::{
    sync::{OnceCell, SetOnce},
    time::{Instant, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::{Borrower, Gateway};

pub const WAIT_FOR_CALL: &str = "wait_for_call";

/// Two equal calls that come closer together than this were meant as two, unless a person is being asked.
const SAME_BREATH: Duration = Duration::from_secs(1);
/// After this, an equal call wants a new result rather than one that nobody collected.
const RETRY_WINDOW: Duration = Duration::from_secs(5 * 60);
const KEPT_UNCOLLECTED: Duration = Duration::from_secs(60 * 60);

#[derive(Default)]
pub struct Loans {
    uncollected: Mutex<Vec<Arc<Loan>>>,
    /// The tools that the guest has been told of.
    known: Mutex<BTreeSet<String>>,
    /// The tools of which a call has joined an earlier one, in this turn.
    joined: Mutex<BTreeSet<String>>,
    /// Once it is cancelled, a request that was already on its way runs nothing.
    stopped: Mutex<CancellationToken>,
    /// Calls from before a restart, of whose end the guest has not heard.
    cut_short: OnceCell<Mutex<Vec<PastCall>>>,
}

struct Loan {
    id: String,
    name: String,
    arguments: JsonObject,
    began: Instant,
    ended: SetOnce<(Instant, ToolResult)>,
    waiters: AtomicUsize,
    /// Until the call has ended.
    guest: Mutex<Option<Guest>>,
}

/// The result of a call that its caller stopped waiting for.
pub struct LateResult {
    pub id: String,
    pub name: String,
    pub result: ToolResult,
}

struct Waiter<'a>(&'a Loan);

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        self.0.waiters.fetch_sub(1, SeqCst);
    }
}

impl Loan {
    fn ended_within(&self, time: Duration) -> bool {
        self.ended.get().is_none_or(|(at, _)| at.elapsed() < time)
    }

    fn is_abandoned(&self) -> bool {
        self.waiters.load(SeqCst) == 0
    }

    fn is_slow(&self, is_asking: bool) -> bool {
        is_asking || self.began.elapsed() > SAME_BREATH
    }
}

impl Borrower {
    /// Whether a call of this tool is likely to be a retry, and so to need no row of its own.
    /// The agent's word that it `has_given_up` on its earlier calls can come before their connections close.
    pub fn expects_retry(&self, name: &str, has_given_up: bool) -> bool {
        let is_asking = self.guest.is_asking();
        let is_left = |loan: &Loan| loan.is_abandoned() || (has_given_up && loan.is_slow(is_asking));
        self.loans.uncollected.lock().iter().any(|loan| loan.name == name && is_left(loan))
    }

    /// A retry after a restart would repeat the steps that were done, so the first one only learns of them.
    async fn news_of_cut_call(&self, name: &str, arguments: &JsonObject) -> Option<ToolResult> {
        let load = async || self.guest.cut_short().await.map(Mutex::new);
        let mut calls = self.loans.cut_short.get_or_try_init(load).await.ok()?.lock();
        let index = calls.iter().position(|call| call.name == name && call.arguments == *arguments)?;
        let told = calls.remove(index).result.joined_text();
        Some(ToolResult::error(format!("This call was made before, and was not run again now. {told}")))
    }
}

impl Loans {
    pub fn was_joined(&self, name: &str) -> bool {
        self.joined.lock().contains(name)
    }

    pub fn has_open(&self) -> bool {
        self.uncollected.lock().iter().any(|loan| !loan.ended.initialized())
    }

    pub fn is_listed(&self, name: &str) -> bool {
        self.known.lock().contains(name)
    }

    /// The tools that have appeared since the guest listed them, each once. None, if it has not listed them yet.
    pub fn news<'a>(&self, tools: &'a [ToolSpec]) -> Vec<&'a str> {
        let mut known = self.known.lock();
        let has_listed = !known.is_empty();
        tools.iter().map(|tool| &*tool.name).filter(|name| has_listed && known.insert((*name).to_owned())).collect()
    }

    /// Waits for every call that has not been collected.
    pub async fn collect(&self) -> Vec<LateResult> {
        let loans = self.uncollected.lock().clone();
        let mut late = Vec::new();
        for loan in loans {
            let result = loan.ended.wait().await.1.clone();
            self.remove(&loan);
            late.push(LateResult { id: loan.id.clone(), name: loan.name.clone(), result });
        }
        late
    }

    /// A new turn's calls are never retries of an earlier turn's. After `stopped`, none is taken until the next turn.
    pub fn begin_turn(&self, stopped: CancellationToken) {
        self.uncollected.lock().clear();
        self.joined.lock().clear();
        *self.stopped.lock() = stopped;
    }

    /// Takes no more calls, and returns the guests of those that are still open.
    pub(crate) fn revoke(&self) -> Vec<Guest> {
        self.stopped.lock().cancel();
        std::mem::take(&mut *self.uncollected.lock()).iter().filter_map(|loan| loan.guest.lock().take()).collect()
    }

    fn remove(&self, loan: &Arc<Loan>) {
        self.uncollected.lock().retain(|other| !Arc::ptr_eq(other, loan));
    }
}

impl Gateway {
    /// The thread's tools, and `wait_for_call`.
    pub async fn list_for(&self, borrower: &Borrower) -> Vec<ToolSpec> {
        let mut tools = self.specs(&borrower.guest.scope()).await;
        let schema = json!({"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]});
        let description = "Waits for a call that was answered as pending, and returns its result.";
        tools.push(ToolSpec::new(WAIT_FOR_CALL, description, schema.into()));
        borrower.loans.known.lock().extend(tools.iter().map(|tool| tool.name.clone()));
        tools
    }

    /// Dropping the future leaves the call open, to be collected.
    pub async fn call_for(&self, borrower: &Borrower, name: &str, arguments: JsonObject) -> ToolResult {
        if let Some(result) = borrower.news_of_cut_call(name, &arguments).await {
            return result;
        }
        let loan = match self.loan_for(borrower, name, arguments) {
            Ok(loan) => loan,
            Err(why) => return ToolResult::error(why),
        };
        let _waiter = Waiter(&loan);
        let Ok((_, result)) = timeout(Duration::from_secs(self.limits.pending_seconds), loan.ended.wait()).await else {
            let cause = if borrower.guest.is_asking() { "it waits for the user" } else { "it is still running" };
            let wait = json!({"id": loan.id});
            return ToolResult::text(format!(
                "The call is pending: {cause}. It has not failed, so do not make it again. Call {WAIT_FOR_CALL} with {wait} to get its result."
            ));
        };
        borrower.loans.remove(&loan);
        result.clone()
    }

    /// Counts the caller as one of its waiters.
    fn loan_for(&self, borrower: &Borrower, name: &str, arguments: JsonObject) -> Result<Arc<Loan>, String> {
        let is_asking = borrower.guest.is_asking();
        let mut loans = borrower.loans.uncollected.lock();
        if borrower.loans.stopped.lock().is_cancelled() {
            return Err("Not run: the user stopped the turn.".into());
        }
        loans.retain(|loan| loan.ended_within(KEPT_UNCOLLECTED));
        let is_retry = |loan: &&Arc<Loan>| {
            (loan.name == name && loan.arguments == arguments && loan.ended_within(RETRY_WINDOW))
                && (loan.is_abandoned() || loan.is_slow(is_asking))
        };
        let open = match name {
            WAIT_FOR_CALL => Some(
                loans.iter().find(|loan| arguments.get("id").and_then(Value::as_str) == Some(&loan.id)).ok_or(
                    "No pending call has that id. It was collected, or its turn or the server was stopped, so it may have taken effect.",
                )?,
            ),
            _ => loans.iter().find(is_retry),
        };
        if let Some(loan) = open {
            loan.waiters.fetch_add(1, SeqCst);
            borrower.loans.joined.lock().insert(name.to_owned());
            return Ok(loan.clone());
        }
        let most = self.limits.calls_per_turn;
        if loans.len() >= most {
            let finished = loans.iter().position(|loan| loan.ended.initialized() && loan.is_abandoned());
            loans.remove(finished.ok_or(format!("Not run: {most} calls are open already (limits.calls_per_turn)."))?);
        }
        let (id, name, waiters) = (new_id("wait"), name.to_owned(), AtomicUsize::new(1));
        let guest = Mutex::new(Some(borrower.guest.clone()));
        let loan = Arc::new(Loan { id, name, arguments, began: Instant::now(), ended: SetOnce::new(), waiters, guest });
        loans.push(loan.clone());
        let (guest, running) = (borrower.guest.clone(), loan.clone());
        tokio::spawn(async move {
            let result = guest.call(&running.name, running.arguments.clone()).await;
            running.guest.lock().take();
            running.ended.set((Instant::now(), result)).ok()
        });
        Ok(loan)
    }
}
