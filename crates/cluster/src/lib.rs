//! Several instances on one PostgreSQL database: who is alive, and byte streams between them.
//!
//! Instances never connect to one another. All that they say is a row, and PostgreSQL decides every race.

mod frame;
mod lines;
mod post;
mod pulse;

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use bytes::Bytes;
use parking_lot::Mutex;
use sidelight_store::{Instance, Result, SealingKey, Store};
use tokio::{
    io::DuplexStream,
    sync::{mpsc, oneshot},
};
use tokio_util::sync::CancellationToken;

use crate::frame::{Frame, Kind};

pub struct Terms {
    /// Seals the mail, which carries people's requests.
    pub key: SealingKey,
    /// Shown to other instances, as [`Instance::keys`].
    pub fingerprint: String,
    /// How long an instance may be silent.
    pub lease: Duration,
}

pub enum News {
    /// Another instance has opened a line to this one.
    Line(DuplexStream),
    Notice(Bytes),
    /// The others took this instance for dead. Once the sender is dropped, it joins again with nothing.
    Removed(oneshot::Sender<()>),
}

#[derive(Clone)]
pub struct Cluster(Arc<Shared>);

struct Shared {
    store: Store,
    terms: Terms,
    /// As of the last beat.
    peers: Mutex<Vec<Instance>>,
    lines: Mutex<HashMap<lines::LineId, lines::End>>,
    /// Each line bounds its own share of this.
    outbox: mpsc::UnboundedSender<(Arc<str>, Frame)>,
    news: mpsc::UnboundedSender<News>,
    is_draining: AtomicBool,
    left: CancellationToken,
}

impl Cluster {
    pub async fn join(store: Store, terms: Terms) -> Result<(Self, mpsc::UnboundedReceiver<News>)> {
        store.join(&terms.fingerprint).await?;
        let ((outbox, outgoing), (news, heard)) = (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let (peers, lines, is_draining, left) = Default::default();
        let shared = Arc::new(Shared { store, terms, peers, lines, outbox, news, is_draining, left });
        tokio::spawn(shared.left.clone().run_until_cancelled_owned(shared.clone().keep_pulse()));
        tokio::spawn(shared.left.clone().run_until_cancelled_owned(shared.clone().read_mail()));
        tokio::spawn(shared.left.clone().run_until_cancelled_owned(shared.clone().send_mail(outgoing)));
        Ok((Self(shared), heard))
    }

    /// What is written to it arrives in order and once, also through an outage. It ends when either side drops it,
    /// or is removed.
    pub fn dial(&self, peer: &str) -> DuplexStream {
        let (peer, number) = (Arc::<str>::from(peer), rand::random());
        let line = self.0.open_line((peer.clone(), number));
        self.0.send(&peer, Frame { line: number, kind: Kind::Open, body: Bytes::new() });
        line
    }

    pub async fn tell_others(&self, notice: Bytes) -> Result<()> {
        let own = self.0.store.instance();
        for peer in self.0.store.instances(self.0.terms.lease).await?.iter().filter(|peer| *peer.id != *own) {
            self.0.send(&peer.id.as_str().into(), Frame { line: 0, kind: Kind::Notice, body: notice.clone() });
        }
        Ok(())
    }

    /// Any other instance that can take on more people.
    pub fn ready_peer(&self) -> Option<String> {
        let peers = self.0.peers.lock();
        let ready: Vec<&Instance> = peers.iter().filter(|peer| !peer.is_draining && !peer.is_dead).collect();
        (!ready.is_empty()).then(|| ready[rand::random_range(..ready.len())].id.clone())
    }

    pub fn drain(&self) {
        self.0.is_draining.store(true, Relaxed);
    }

    /// Frees this instance's people at once, rather than when its lease runs out.
    pub async fn leave(&self) -> Result<()> {
        self.0.flush().await;
        self.0.left.cancel();
        self.0.lines.lock().clear();
        self.0.store.remove_instance(&self.0.store.instance()).await
    }
}

impl Shared {
    fn send(&self, peer: &Arc<str>, frame: Frame) {
        // It fails only once this instance has left.
        let _ = self.outbox.send((peer.clone(), frame));
    }

    fn tell(&self, news: News) {
        // It fails only while the server stops.
        let _ = self.news.send(news);
    }
}
