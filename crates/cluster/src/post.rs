//! Frames leave in sealed letters, one row for each peer and commit, and are read in the order in which they left.

use std::{collections::HashMap, sync::Arc, time::Duration};

use bytes::Bytes;
use sidelight_store::{Letter, Result, patiently};
use tokio::{
    io::AsyncReadExt,
    sync::mpsc,
    time::{Instant, sleep, timeout},
};

use crate::{
    Shared,
    frame::{Frame, Kind},
};

const BYTES_PER_COMMIT: usize = 4 * 1024 * 1024;
const BETWEEN_TRIES: Duration = Duration::from_millis(200);
/// A look also removes what has been read, and finds out a connection that has died in silence.
const BETWEEN_LOOKS: Duration = Duration::from_secs(5);
/// By then none of a sender's rows can come back.
const SENDERS_KEPT: Duration = Duration::from_secs(24 * 60 * 60);

/// Bound into the seal, so that a letter is good only in its own row.
fn place(sender: &str, recipient: &str, number: i64) -> String {
    format!("{sender}\0{recipient}\0{number}")
}

/// What has been read, by sender.
#[derive(Default)]
struct Read {
    numbers: HashMap<String, i64>,
    times: HashMap<String, Instant>,
}

impl Shared {
    pub(crate) async fn send_mail(self: Arc<Self>, mut outgoing: mpsc::UnboundedReceiver<(Arc<str>, Frame)>) {
        let mut number = 0;
        while let Some(first) = outgoing.recv().await {
            // A stream's writer is usually about to add more.
            tokio::task::yield_now().await;
            let (mut bodies, mut bytes) = (HashMap::<Arc<str>, Vec<u8>>::new(), 0);
            for (peer, frame) in [first].into_iter().chain(std::iter::from_fn(|| outgoing.try_recv().ok())) {
                frame.write(bodies.entry(peer).or_default());
                bytes += frame.body.len();
                if bytes > BYTES_PER_COMMIT {
                    break;
                }
            }
            number += 1;
            metrics::counter!("sidelight_mail_bytes_total").increment(bytes as u64);
            if let Err(error) = self.send_letters(number, &bodies).await {
                tracing::error!(%error, "the store refused mail for other instances, so their lines are closed");
                let broken: Vec<_> = self.lines.lock().extract_if(|(peer, _), _| bodies.contains_key(peer)).collect();
                for ((peer, line), _) in broken {
                    self.send(&peer, Frame { line, kind: Kind::Close, body: Bytes::new() });
                }
            }
        }
    }

    async fn send_letters(&self, number: i64, bodies: &HashMap<Arc<str>, Vec<u8>>) -> Result<()> {
        let own = self.store.instance();
        let seal = |(peer, body): (&Arc<str>, &Vec<u8>)| {
            Ok(Letter {
                peer: peer.to_string(),
                number,
                sealed: self.terms.key.seal(&place(&own, peer, number), body)?,
            })
        };
        let letters = bodies.iter().map(seal).collect::<Result<Vec<_>>>()?;
        patiently(|| self.store.send_mail(&own, &letters)).await
    }

    /// Returns once all that was sent before is stored. A line to this instance's own name shows when that is.
    pub(crate) async fn flush(self: &Arc<Self>) {
        let (own, line) = (self.store.instance(), rand::random());
        let mut echo = self.open_line((own.clone(), line));
        self.send(&own, Frame { line, kind: Kind::Close, body: Bytes::new() });
        let _ = timeout(Duration::from_secs(1), echo.read_u8()).await;
    }

    pub(crate) async fn read_mail(self: Arc<Self>) {
        let mut read = Read::default();
        loop {
            let Err(error) = self.read_until_failure(&mut read).await;
            tracing::debug!(%error, "cannot read the mail");
            sleep(BETWEEN_TRIES).await;
        }
    }

    async fn read_until_failure(self: &Arc<Self>, read: &mut Read) -> Result<std::convert::Infallible> {
        let mut mailbox = self.in_time(self.store.open_mailbox()).await?;
        loop {
            let own = self.store.instance();
            for Letter { peer, number, sealed } in self.in_time(mailbox.collect(&own, &read.numbers)).await? {
                let body = self.terms.key.unseal(&place(&peer, &own, number), &sealed);
                let (mut body, sender) = (Bytes::from(body.unwrap_or_default()), Arc::from(&*peer));
                std::iter::from_fn(|| Frame::read(&mut body)).for_each(|frame| self.receive(&sender, frame));
                read.times.insert(peer.clone(), Instant::now());
                read.numbers.insert(peer, number);
            }
            for (sender, _) in read.times.extract_if(|_, time| time.elapsed() > SENDERS_KEPT) {
                read.numbers.remove(&sender);
            }
            timeout(BETWEEN_LOOKS, mailbox.wait()).await.unwrap_or(Ok(()))?;
        }
    }

    pub(crate) async fn in_time<T>(&self, query: impl Future<Output = Result<T>>) -> Result<T> {
        timeout(self.terms.lease, query).await.map_err(std::io::Error::from)?
    }
}
