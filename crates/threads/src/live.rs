//! A thread that is in memory, and the one way to change it.
//!
//! Changes are made under the lock and handed to the writer. Nothing reaches a client before [`LiveThread::committed`].

use std::sync::Arc;

use parking_lot::Mutex;
use sidelight_protocol::{Change, Seq};
use sidelight_store::{StoredEvent, Write};
use tokio::sync::{broadcast, watch};
use tokio_util::sync::CancellationToken;

use crate::{
    Result, ThreadError, Turn,
    asks::OpenAsks,
    ending::Stop,
    log::Log,
    threads::{ListChange, Services},
    titles,
    writer::Batch,
};

/// How many commits a follower may fall behind before it has to catch up from the log.
const FOLLOWER_LAG: usize = 128;

/// Stays in memory while a client, a turn or an unstored change holds it.
pub struct LiveThread {
    pub(crate) id: String,
    pub(crate) owner: String,
    pub(crate) epoch: i64,
    pub(crate) services: Arc<Services>,
    pub(crate) state: Mutex<State>,
    pub(crate) tail: Mutex<Tail>,
    pub(crate) followers: broadcast::Sender<Arc<[StoredEvent]>>,
    /// Held from looking a `clientId` up until it is stored.
    pub(crate) sending: tokio::sync::Mutex<()>,
    pub(crate) closed: CancellationToken,
    stored_ticket: watch::Sender<Ticket>,
}

pub(crate) struct State {
    pub log: Log,
    pub asks: OpenAsks,
    pub turn: Option<Turn>,
    pub ticket: Ticket,
    deleted: bool,
}

/// Counts a thread's batches of writes.
pub(crate) type Ticket = u64;

/// The stored events after `after`, some of which may be only in the journal.
pub(crate) struct Tail {
    pub after: Seq,
    pub events: Vec<StoredEvent>,
}

impl LiveThread {
    pub(crate) fn new(services: Arc<Services>, owner: &str, epoch: i64, log: Log) -> Arc<Self> {
        Arc::new(Self {
            id: log.thread.id.clone(),
            owner: owner.to_owned(),
            epoch,
            tail: Mutex::new(Tail { after: log.thread.seq, events: Vec::new() }),
            state: Mutex::new(State { log, asks: OpenAsks::default(), turn: None, ticket: 0, deleted: false }),
            followers: broadcast::Sender::new(FOLLOWER_LAG),
            sending: tokio::sync::Mutex::default(),
            closed: services.stopped.child_token(),
            stored_ticket: watch::Sender::new(0),
            services,
        })
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    /// Gives the thread a title, another agent, or both.
    pub async fn update(self: &Arc<Self>, title: Option<&str>, agent: Option<&str>) -> Result<()> {
        let title = title.map(titles::chosen).transpose()?;
        if let Some(agent) = agent {
            self.services.agent(agent)?;
        }
        self.commit(|state| {
            let thread = &state.log.thread;
            let title = title.unwrap_or_else(|| thread.title.clone());
            let agent = agent.map(str::to_owned).or_else(|| thread.agent.clone());
            state.log.append(Change::ThreadUpdated { title, agent });
            Ok(())
        })
        .await
    }

    pub async fn delete(self: &Arc<Self>) -> Result<()> {
        self.commit(|state| {
            // Emptied first, or the turn's end would start the next.
            for message in state.log.thread.queued.clone() {
                state.log.append(Change::MessageWithdrawn { message_id: message.id });
            }
            if let Some(turn) = state.turn.clone() {
                turn.halt(Stop::by_person());
                self.end_turn(state, Stop::by_person(), turn.usage());
            }
            state.log.write(Write::Delete);
            state.deleted = true;
            Ok(())
        })
        .await
    }

    /// Makes changes that will be stored together or not at all.
    pub(crate) fn edit<T>(self: &Arc<Self>, change: impl FnOnce(&mut State) -> Result<T>) -> Result<(T, Ticket)> {
        let mut state = self.state.lock();
        if state.deleted || self.closed.is_cancelled() {
            return Err(ThreadError::Closed);
        }
        let value = change(&mut state);
        let writes = state.log.take_writes();
        if !writes.is_empty() {
            state.ticket += 1;
            // Sent under the lock, so that batches reach the writer in the order of their events.
            self.services.writer.send(Batch { thread: self.clone(), ticket: state.ticket, writes });
        }
        Ok((value?, state.ticket))
    }

    /// As [`Self::edit`], and waits until the changes are stored.
    pub(crate) async fn commit<T>(self: &Arc<Self>, change: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
        let (value, ticket) = self.edit(change)?;
        self.stored(ticket).await?;
        Ok(value)
    }

    pub(crate) async fn stored(&self, ticket: Ticket) -> Result<()> {
        if *self.stored_ticket.borrow() >= ticket {
            return Ok(());
        }
        let mut stored = self.stored_ticket.subscribe();
        tokio::select! {
            _ = stored.wait_for(|stored| *stored >= ticket) => {}
            () = self.closed.cancelled() => {}
        }
        if *self.stored_ticket.borrow() >= ticket { Ok(()) } else { Err(ThreadError::Closed) }
    }

    /// The writer has stored these writes, so they may be shown.
    pub(crate) fn committed(&self, ticket: Ticket, writes: Vec<Write>) {
        let mut events = Vec::new();
        let mut deleted = false;
        let mut tail = self.tail.lock();
        for write in writes {
            match write {
                Write::Fragment(event) | Write::Event(event) => {
                    tail.events.push(event.clone());
                    events.push(event);
                }
                Write::Checkpoint { event, .. } => {
                    *tail = Tail { after: event.seq, events: Vec::new() };
                    events.push(event);
                }
                Write::Summary { summary, .. } => self.services.announce(&self.owner, ListChange::Changed(*summary)),
                Write::Delete => deleted = true,
                _ => {}
            }
        }
        drop(tail);
        if !events.is_empty() {
            // An error means only that nobody follows.
            let _ = self.followers.send(events.into());
        }
        self.stored_ticket.send_replace(ticket);
        if deleted {
            self.closed.cancel();
            self.services.announce(&self.owner, ListChange::Deleted(self.id.clone()));
        }
    }
}

impl Drop for LiveThread {
    fn drop(&mut self) {
        self.services.forget(&self.id);
    }
}
