//! Reading a thread: a snapshot, and the events after a cursor.

use std::sync::Arc;

use futures::Stream;
use sidelight_protocol::{Change, Event, Seq, Thread};
use sidelight_store::StoredEvent;
use tokio::sync::broadcast::error::RecvError;

use crate::{
    LiveThread, Result, ThreadError, detached,
    log::{read_checkpoint, to_json},
    rewinding::NO_MESSAGE,
};

/// Messages in a snapshot, unless the client asks for another number.
pub const PAGE_MESSAGES: usize = 50;

const EVENTS_PER_READ: usize = 512;
const ROWS_PER_READ: usize = 16;

impl LiveThread {
    /// The thread as it is stored, with its last `limit` messages before the message `before`.
    pub async fn snapshot(&self, before: Option<&str>, limit: usize) -> Result<Thread> {
        let mut thread = self.stored_state().await?;
        let mut through = thread.seq;
        if let Some(before) = before {
            if thread.open_message().is_none_or(|open| open.id != before) {
                through = self.services.store.message_place(&self.id, before).await?.ok_or(NO_MESSAGE)?.seq - 1;
            }
            thread.messages.clear();
        }
        self.with_messages(thread, through, limit).await
    }

    /// Every event after `cursor`, in runs, and then each new one. It ends when the thread closes.
    ///
    /// A follower has no queue of its own. One that falls behind reads on from the log, at its own pace.
    pub fn follow(self: Arc<Self>, mut cursor: Seq) -> impl Stream<Item = Result<Vec<StoredEvent>>> + Send + 'static {
        async_stream::try_stream! {
            'resume: loop {
                let mut news = self.followers.subscribe();
                loop {
                    let events = self.read_after(cursor).await?;
                    let Some(last) = events.last() else { break };
                    cursor = last.seq;
                    yield events;
                }
                loop {
                    let commit = tokio::select! {
                        biased;
                        commit = news.recv() => commit,
                        () = self.closed.cancelled() => break 'resume,
                    };
                    let commit = match commit {
                        Ok(commit) => commit,
                        Err(RecvError::Lagged(_)) => continue 'resume,
                        Err(RecvError::Closed) => break 'resume,
                    };
                    let events: Vec<StoredEvent> = commit.iter().filter(|event| event.seq > cursor).cloned().collect();
                    if let Some(last) = events.last() {
                        cursor = last.seq;
                        yield events;
                    }
                }
            }
        }
    }

    /// The thread with only its open message, once all of that is stored.
    pub(crate) async fn stored_state(&self) -> Result<Thread> {
        let (thread, ticket) = {
            let state = self.state.lock();
            (state.log.thread.clone(), state.ticket)
        };
        self.stored(ticket).await.map(|()| thread)
    }

    /// The next stored events, or none at the end of the log.
    async fn read_after(self: &Arc<Self>, cursor: Seq) -> Result<Vec<StoredEvent>> {
        let from_tail = {
            let tail = self.tail.lock();
            let start = usize::try_from(cursor.saturating_sub(tail.after)).ok();
            start.map(|start| Some(tail.events.get(start..)?.iter().take(EVENTS_PER_READ).cloned().collect()))
        };
        let this = self.clone();
        match from_tail {
            Some(Some(events)) => Ok(events),
            // The client knows more than the store does, as after a restored backup.
            Some(None) => {
                detached(async move { Ok(vec![snapshot_event(this.snapshot(None, PAGE_MESSAGES).await?)]) }).await
            }
            None => detached(async move { this.read_from_store(cursor).await }).await,
        }
    }

    async fn read_from_store(&self, cursor: Seq) -> Result<Vec<StoredEvent>> {
        let shown_through = self.tail.lock().after;
        let mut events = Vec::new();
        for row in self.services.store.events_after(&self.id, cursor, ROWS_PER_READ).await? {
            let follows = row.event.seq == cursor + 1 + events.len() as Seq;
            match row.checkpoint {
                // The rest is read from the tail, which also has the fragments.
                _ if row.event.seq > shown_through && !events.is_empty() => break,
                _ if follows => events.push(row.event),
                Some(thread) => {
                    let thread = read_checkpoint(&self.services.store, &thread).await?;
                    events.push(snapshot_event(self.with_messages(thread, row.event.seq, PAGE_MESSAGES).await?));
                    break;
                }
                None => break,
            }
        }
        match events.last() {
            // The writer announces a commit a moment after the store has it. Do not run ahead of the tail.
            Some(last) if last.seq > shown_through => {
                let ticket = self.state.lock().ticket;
                self.stored(ticket).await?;
            }
            Some(_) => {}
            None => return Err(ThreadError::Closed),
        }
        Ok(events)
    }

    async fn with_messages(&self, mut thread: Thread, through: Seq, limit: usize) -> Result<Thread> {
        if through == 0 {
            return Ok(thread);
        }
        let wanted = limit.saturating_sub(thread.messages.len());
        let mut earlier = self.services.store.messages_through(&self.id, through, thread.seq, wanted + 1).await?;
        thread.has_more = earlier.len() > wanted;
        thread.messages.splice(..0, earlier.drain(usize::from(thread.has_more)..));
        Ok(thread)
    }
}

fn snapshot_event(thread: Thread) -> StoredEvent {
    let event = Event { seq: thread.seq, change: Change::Snapshot { thread: Box::new(thread) } };
    StoredEvent { seq: event.seq, json: to_json(&event).into() }
}
