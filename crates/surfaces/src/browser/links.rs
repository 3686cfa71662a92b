//! The devices that are connected to this server, and what is awaited from each.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use sidelight_protocol::{BrowserCode, BrowserTask, Problem, StepOutcome, ToDevice};
use tokio::sync::{Notify, mpsc, oneshot};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

/// An agent's next call usually comes within this, and would otherwise need another push.
const LINGER: Duration = Duration::from_secs(10);
const FRAMES_QUEUED: usize = 256;

#[derive(Clone, Default)]
pub(super) struct Links(Arc<Shared>);

#[derive(Default)]
struct Shared {
    by_device: Mutex<HashMap<String, Link>>,
    changes: Notify,
}

#[derive(Default)]
struct Link {
    socket: Option<mpsc::Sender<ToDevice>>,
    /// Delivered tasks. They outlast a socket, since the reply may come on the next.
    tasks: HashMap<String, oneshot::Sender<StepOutcome>>,
    grants: HashMap<String, (ToDevice, oneshot::Sender<bool>)>,
    sessions: usize,
    halts: CancellationToken,
    ending: Option<AbortOnDropHandle<()>>,
}

impl Link {
    fn send(&self, frame: ToDevice) -> bool {
        self.socket.as_ref().is_some_and(|socket| socket.try_send(frame).is_ok())
    }

    fn cancel(&mut self, id: String) {
        if self.tasks.remove(&id).is_some() || self.grants.remove(&id).is_some() {
            self.send(ToDevice::Cancel { id });
        }
    }

    fn give_up(&mut self, keep: &[String], code: BrowserCode, message: &str) {
        for (_, reply) in self.tasks.extract_if(|id, _| !keep.contains(id)) {
            let _ = reply.send(StepOutcome::Failed { code, message: message.to_owned(), may_have_run: true });
        }
    }

    fn end_session_if_idle(&mut self) {
        let socket = self.socket.as_ref().filter(|_| self.sessions == 0).map(mpsc::Sender::downgrade);
        self.ending = socket.map(|socket| {
            AbortOnDropHandle::new(tokio::spawn(async move {
                tokio::time::sleep(LINGER).await;
                let _ = socket.upgrade().map(|socket| socket.try_send(ToDevice::SessionEnd));
            }))
        });
    }
}

/// Runs when it is dropped, as at Stop or a deadline.
pub(super) struct Undo(Option<Box<dyn FnOnce() + Send + Sync>>);

impl Drop for Undo {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(|undo| undo());
    }
}

impl Links {
    fn edit<T>(&self, device_id: &str, change: impl FnOnce(&mut Link) -> T) -> T {
        let mut links = self.0.by_device.lock();
        let link = links.entry(device_id.to_owned()).or_default();
        let value = change(link);
        if link.socket.is_none() && link.sessions == 0 && link.tasks.is_empty() && link.grants.is_empty() {
            links.remove(device_id);
        }
        value
    }

    fn undo(&self, device_id: &str, change: impl FnOnce(&mut Link) + Send + Sync + 'static) -> Undo {
        let (links, device_id) = (self.clone(), device_id.to_owned());
        Undo(Some(Box::new(move || links.edit(&device_id, change))))
    }

    /// Takes the place of any older socket. `running` are the tasks that the device still has.
    pub fn attach(&self, device_id: &str, running: &[String]) -> (mpsc::Receiver<ToDevice>, Undo) {
        let (socket, frames) = mpsc::channel(FRAMES_QUEUED);
        let own = socket.downgrade();
        self.edit(device_id, |link| {
            link.send(ToDevice::Error { error: Problem::new("replaced", "This browser has connected again.") });
            link.socket = Some(socket);
            link.give_up(
                running,
                BrowserCode::ExtensionOffline,
                "The extension restarted or lost its connection during this step.",
            );
            for id in running.iter().filter(|id| !link.tasks.contains_key(*id)).take(FRAMES_QUEUED / 2) {
                link.send(ToDevice::Cancel { id: id.clone() });
            }
            for (wanted, _) in link.grants.values() {
                link.send(wanted.clone());
            }
            link.end_session_if_idle();
        });
        self.0.changes.notify_waiters();
        // Only the link holds a sender, so a socket that was replaced has none left.
        (frames, self.undo(device_id, move |link| drop(link.socket.take_if(|_| own.upgrade().is_some()))))
    }

    pub fn dismiss(&self, device_id: &str, error: Problem) {
        self.edit(device_id, |link| {
            link.give_up(&[], BrowserCode::NotPaired, "The browser was unpaired during this step.");
            link.send(ToDevice::Error { error });
            link.socket = None;
        });
    }

    /// The device has been paused or unpaired.
    pub fn halt(&self, device_id: &str) {
        self.edit(device_id, |link| std::mem::take(&mut link.halts)).cancel();
    }

    /// Returns at the next [`Self::halt`], to one who holds a session.
    pub async fn halted(&self, device_id: &str) {
        self.edit(device_id, |link| link.halts.clone()).cancelled().await;
    }

    pub fn is_connected(&self, device_id: &str) -> bool {
        self.edit(device_id, |link| link.socket.is_some())
    }

    pub async fn connected(&self, device_id: &str) {
        loop {
            let change = self.0.changes.notified();
            if self.is_connected(device_id) {
                return;
            }
            change.await;
        }
    }

    /// While any is held, the device is not told that its session has ended.
    pub fn session(&self, device_id: &str) -> Undo {
        self.edit(device_id, |link| (link.sessions, link.ending) = (link.sessions + 1, None));
        self.undo(device_id, |link| {
            link.sessions -= 1;
            link.end_session_if_idle();
        })
    }

    /// Sends the task once. `None` if it was not sent. Dropping the future stops the extension.
    pub async fn run(&self, device_id: &str, task: BrowserTask) -> Option<StepOutcome> {
        let (id, (reply, replied)) = (task.id.clone(), oneshot::channel());
        let frame = ToDevice::Task { task: Box::new(task) };
        self.edit(device_id, |link| link.send(frame).then(|| link.tasks.insert(id.clone(), reply)))?;
        let _cancel = self.undo(device_id, |link| link.cancel(id));
        replied.await.ok()
    }

    pub fn reply(&self, device_id: &str, task_id: &str, outcome: StepOutcome) {
        let _ = self.edit(device_id, |link| link.tasks.remove(task_id)).map(|reply| reply.send(outcome));
    }

    /// Whether the person granted it. Dropping the future withdraws the request.
    pub async fn want_grant(&self, device_id: &str, id: String, origin: String, summary: String) -> bool {
        let (answer, answered) = oneshot::channel();
        let wanted = ToDevice::GrantWanted { id: id.clone(), origin, summary };
        self.edit(device_id, |link| {
            link.send(wanted.clone());
            link.grants.insert(id.clone(), (wanted, answer));
        });
        let _cancel = self.undo(device_id, |link| link.cancel(id));
        answered.await.unwrap_or(false)
    }

    pub fn granted(&self, device_id: &str, id: &str, granted: bool) {
        let _ = self.edit(device_id, |link| link.grants.remove(id)).map(|(_, answer)| answer.send(granted));
    }
}
