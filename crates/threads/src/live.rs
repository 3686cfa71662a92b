//! A thread that is in memory, and the one way to change it.
//!
//! Changes are made under the lock and handed to the writer. Nothing reaches a client before [`LiveThread::committed`].

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use parking_lot::Mutex;
use sidelight_protocol::{Change, EndReason, Ending, Message, Seq, ThreadPatch};
use sidelight_store::{StoredEvent, Write, now};
use tokio::sync::{broadcast, watch};
use tokio_util::sync::CancellationToken;

use crate::{
    Result, ThreadError, Turn, admit_folder,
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
    pub(crate) app_id: Option<String>,
    pub(crate) epoch: i64,
    pub(crate) services: Arc<Services>,
    pub(crate) state: Mutex<State>,
    pub(crate) tail: Mutex<Tail>,
    pub(crate) followers: broadcast::Sender<Arc<[StoredEvent]>>,
    /// Held from looking a `clientId` up until it is stored.
    pub(crate) sending: tokio::sync::Mutex<()>,
    /// Held from reading a block until its change is stored.
    pub(crate) amending: tokio::sync::Mutex<()>,
    pub(crate) closed: CancellationToken,
    /// It is about to close, so no turn may start.
    pub(crate) is_leaving: AtomicBool,
    stored_ticket: watch::Sender<Ticket>,
}

pub(crate) struct State {
    pub log: Log,
    pub asks: OpenAsks,
    pub turn: Option<Turn>,
    pub ticket: Ticket,
    /// The title that the first message gave, which an agent may better.
    pub provisional_title: Option<String>,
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
            app_id: log.thread.app_id.clone(),
            epoch,
            tail: Mutex::new(Tail { after: log.thread.seq, events: Vec::new() }),
            state: Mutex::new(State {
                log,
                asks: OpenAsks::default(),
                turn: None,
                ticket: 0,
                provisional_title: None,
                deleted: false,
            }),
            followers: broadcast::Sender::new(FOLLOWER_LAG),
            sending: tokio::sync::Mutex::default(),
            amending: tokio::sync::Mutex::default(),
            closed: services.stopped.child_token(),
            is_leaving: AtomicBool::new(false),
            stored_ticket: watch::Sender::new(0),
            services,
        })
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub(crate) fn is_stopping(&self) -> bool {
        self.services.stopping.load(Ordering::Relaxed) || self.is_leaving.load(Ordering::Relaxed)
    }

    /// Changes what the patch names, or nothing if any of it is wrong.
    pub async fn update(self: &Arc<Self>, patch: ThreadPatch) -> Result<()> {
        let title = patch.title.as_deref().map(titles::chosen).transpose()?;
        let current = self.state.lock().log.thread.agent.clone();
        let named = patch.agent.as_deref().map(|id| self.agent(id)).transpose()?;
        let agent = named.clone().or_else(|| self.agent(current.as_deref()?).ok());
        let allowed = agent.map(|agent| agent.folders()).unwrap_or_default();
        let chosen = patch.folder.map(|folder| admit_folder(&allowed, &folder)).transpose()?;
        self.commit(|state| {
            let thread = &state.log.thread;
            // A folder stays through a change of agent, unless the new one is barred from it.
            let is_barred =
                |folder: &String| named.is_some() && !allowed.is_empty() && admit_folder(&allowed, folder).is_err();
            let kept = thread.folder.clone().filter(|folder| !is_barred(folder));
            let folder = chosen.map(|folder| folder.to_string_lossy().into_owned()).or(kept);
            let (has_moved, is_renamed) = (folder != thread.folder, title.is_some() || named.is_some());
            let title = title.unwrap_or_else(|| thread.title.clone());
            let agent = patch.agent.or_else(|| thread.agent.clone());
            if is_renamed {
                state.log.append(Change::ThreadUpdated { title, agent });
            }
            if has_moved {
                state.log.append(Change::ThreadMoved { folder });
            }
            let was = (state.log.thread.pinned.is_some(), state.log.thread.archived.is_some());
            let archived = patch.archived.unwrap_or(was.1 && patch.pinned != Some(true));
            let pinned = patch.pinned.unwrap_or(was.0) && !archived;
            if (pinned, archived) != was {
                state.log.append(Change::ThreadFiled { pinned, archived });
            }
            Ok(())
        })
        .await
    }

    pub async fn delete(self: &Arc<Self>) -> Result<()> {
        self.commit(|state| {
            // Emptied first, or the turn's end would start the next.
            state.withdraw_all();
            if let Some(turn) = state.turn.clone() {
                turn.halt(Stop::by_person());
                self.end_turn(state, Stop::by_person(), turn.usage());
            }
            state.cancel_asks();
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

    /// One that the person stopped is no news to them.
    fn ends_long_turn(&self, message: &Message) -> bool {
        let is_news = |ending: &Ending| ending.reason != EndReason::Interrupted || ending.error.is_some();
        let is_long = now() - message.created_at >= self.services.options.limits.long_turn_seconds as i64 * 1000;
        is_long && message.guest.is_none() && message.ending.as_ref().is_some_and(is_news)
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
                Write::AskOpened(_) => self.services.announce(&self.owner, ListChange::AskOpened(self.id.clone())),
                Write::AskClosed { .. } => self.services.announce(&self.owner, ListChange::AskClosed),
                Write::Message { message, .. } if self.ends_long_turn(&message) => {
                    self.services.announce(&self.owner, ListChange::LongTurnEnded(self.id.clone(), message));
                }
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
