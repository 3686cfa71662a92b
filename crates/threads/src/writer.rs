//! The one writer: commits whatever has queued, then lets each thread show it.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use sidelight_store::{Commit, Store, ThreadWrites, Write, patiently};
use tokio::{
    sync::mpsc,
    time::{Instant, sleep_until},
};
use tokio_util::sync::CancellationToken;

use crate::{LiveThread, live::Ticket};

/// Under load, fragments wait this long for company. A commit for each would mostly rewrite the same pages.
const FRAGMENT_PACE: Duration = Duration::from_millis(2);
/// Fragments share one statement, but any other batch needs several. A burst of those must not hold up the streams.
const COSTLY_BATCHES_PER_COMMIT: usize = 3;
const ROWS_TRIMMED_PER_COMMIT: usize = 64;

pub(crate) struct Batch {
    pub thread: Arc<LiveThread>,
    pub ticket: Ticket,
    pub writes: Vec<Write>,
}

impl Batch {
    fn is_costly(&self) -> bool {
        self.writes.iter().any(|write| !matches!(write, Write::Fragment(_)))
    }
}

/// The queue has no bound of its own: requests wait for their commit, and a turn waits once it is far ahead.
pub(crate) struct WriterQueue(mpsc::UnboundedSender<Batch>);

impl WriterQueue {
    pub fn start(store: Store, stopped: CancellationToken) -> Self {
        let (sender, receiver) = mpsc::unbounded_channel();
        let writer = Writer { store, number: 0, pins: JournalPins::default() };
        tokio::spawn(stopped.run_until_cancelled_owned(writer.run(receiver)));
        Self(sender)
    }

    pub fn send(&self, batch: Batch) {
        // The writer is gone only after a stop, which has closed every thread and so told all who wait.
        let _ = self.0.send(batch);
    }
}

struct Writer {
    store: Store,
    number: i64,
    pins: JournalPins,
}

type Receipt = (Arc<LiveThread>, Ticket);

impl Writer {
    async fn run(mut self, mut receiver: mpsc::UnboundedReceiver<Batch>) {
        let (mut batches, mut next_at) = (Vec::new(), Instant::now());
        loop {
            if batches.is_empty() && self.pins.free.is_empty() {
                let Some(first) = receiver.recv().await else { return };
                batches.push(first);
            }
            if Instant::now() < next_at && !batches.iter().any(Batch::is_costly) {
                sleep_until(next_at).await;
            }
            next_at = Instant::now() + FRAGMENT_PACE;
            batches.extend(std::iter::from_fn(|| receiver.try_recv().ok()));
            let open = take_next(&mut batches).into_iter().filter(|batch| !batch.thread.closed.is_cancelled());
            let split = |Batch { thread, ticket, writes }: Batch| {
                let writes = ThreadWrites { thread_id: thread.id.clone(), epoch: thread.epoch, writes };
                ((thread, ticket), writes)
            };
            let (receipts, writes) = open.map(split).unzip();
            self.commit_and_show(receipts, writes).await;
        }
    }

    async fn commit_and_show(&mut self, receipts: Vec<Receipt>, writes: Vec<ThreadWrites>) {
        if let Some(fenced) = self.commit(&writes).await {
            for (receipt, writes) in receipts.into_iter().zip(writes) {
                let stored = !fenced.contains(&writes.thread_id);
                self.show(receipt, writes, stored);
            }
            return;
        }
        // One thread's bad data must not stop the others.
        for (receipt, writes) in receipts.into_iter().zip(writes) {
            let stored = !receipt.0.closed.is_cancelled()
                && self.commit(std::slice::from_ref(&writes)).await.is_some_and(|fenced| fenced.is_empty());
            self.show(receipt, writes, stored);
        }
    }

    /// Waits out a database that is away. Returns the threads that another server has claimed, or `None` if the data was refused.
    async fn commit(&mut self, threads: &[ThreadWrites]) -> Option<Vec<String>> {
        self.number += 1;
        let kept = self.pins.free.len().saturating_sub(ROWS_TRIMMED_PER_COMMIT);
        let commit = Commit { number: self.number, threads, trim: &self.pins.free[kept..] };
        let began = Instant::now();
        let fenced = patiently(|| self.store.commit(&commit)).await;
        metrics::counter!("sidelight_commits_total").increment(1);
        metrics::counter!("sidelight_commit_microseconds_total").increment(began.elapsed().as_micros() as u64);
        // After a refusal those rows stay until the next start, so that a refused trim is not repeated for ever.
        self.pins.free.truncate(kept);
        fenced.inspect_err(|error| tracing::error!(%error, "the store refused a commit")).ok()
    }

    fn show(&mut self, (thread, ticket): Receipt, writes: ThreadWrites, stored: bool) {
        if !stored {
            tracing::warn!(thread = thread.id, "closing a thread whose changes could not be stored");
            return thread.closed.cancel();
        }
        for write in &writes.writes {
            match write {
                Write::Fragment(_) => self.pins.pin(&thread.id, self.number),
                Write::Checkpoint { .. } | Write::Delete => self.pins.release(&thread.id),
                _ => {}
            }
        }
        thread.committed(ticket, writes.writes);
    }
}

/// The batches for one commit. Those of each thread stay in order.
fn take_next(batches: &mut Vec<Batch>) -> Vec<Batch> {
    let (mut costly, mut held_back) = (0, HashSet::new());
    let is_next = |batch: &mut Batch| {
        let is_costly = batch.is_costly();
        costly += usize::from(is_costly);
        if is_costly && costly > COSTLY_BATCHES_PER_COMMIT {
            held_back.insert(Arc::as_ptr(&batch.thread));
        }
        !held_back.contains(&Arc::as_ptr(&batch.thread))
    };
    batches.extract_if(.., is_next).collect()
}

/// Which journal rows still hold a fragment of a message that has not ended.
#[derive(Default)]
struct JournalPins {
    rows_of_thread: HashMap<String, Vec<i64>>,
    threads_in_row: HashMap<i64, usize>,
    free: Vec<i64>,
}

impl JournalPins {
    fn pin(&mut self, thread_id: &str, row: i64) {
        let rows = self.rows_of_thread.entry(thread_id.to_owned()).or_default();
        if rows.last() == Some(&row) {
            return;
        }
        rows.push(row);
        let threads = self.threads_in_row.entry(row).or_default();
        *threads += 1;
        // Earlier in this same commit, a message may have ended and freed the row.
        if *threads == 1 {
            self.free.retain(|free| *free != row);
        }
    }

    fn release(&mut self, thread_id: &str) {
        for row in self.rows_of_thread.remove(thread_id).unwrap_or_default() {
            let threads = self.threads_in_row.entry(row).or_insert(1);
            *threads -= 1;
            if *threads == 0 {
                self.threads_in_row.remove(&row);
                self.free.push(row);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_freed_by_the_last_message_in_it() {
        let mut pins = JournalPins::default();
        pins.pin("a", 1);
        pins.pin("a", 2);
        pins.pin("b", 2);
        pins.release("a");
        assert_eq!(pins.free, [1]);
        pins.release("b");
        assert_eq!(pins.free, [1, 2]);
    }

    #[test]
    fn a_row_that_is_freed_and_pinned_in_one_commit_stays() {
        let mut pins = JournalPins::default();
        pins.pin("a", 1);
        pins.release("a");
        pins.pin("b", 1);
        assert!(pins.free.is_empty());
    }
}
