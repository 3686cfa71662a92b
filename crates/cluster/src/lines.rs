//! Byte streams between two instances. A writer waits once it is a window ahead, so a slow client grows no queue.

use std::sync::Arc;

use bytes::Bytes;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, DuplexStream},
    sync::{Semaphore, mpsc},
    time::Instant,
};

use crate::{
    News, Shared,
    frame::{Frame, Kind},
};

const WINDOW_BYTES: usize = 1024 * 1024;
const SHARE_BYTES: usize = WINDOW_BYTES / 4;
const BUFFER_BYTES: usize = 8 * 1024;

/// The other instance, and a random number.
pub(crate) type LineId = (Arc<str>, u64);

/// Dropping it ends the line, after what has arrived is read.
pub(crate) struct End {
    pub opened: Instant,
    arrivals: mpsc::UnboundedSender<Bytes>,
    window: Arc<Semaphore>,
}

impl Shared {
    pub(crate) fn open_line(self: &Arc<Self>, id: LineId) -> DuplexStream {
        let ((near, far), (arrivals, arrived)) = (tokio::io::duplex(BUFFER_BYTES), mpsc::unbounded_channel());
        let window = Arc::new(Semaphore::new(WINDOW_BYTES));
        self.lines.lock().insert(id.clone(), End { opened: Instant::now(), arrivals, window: window.clone() });
        tokio::spawn(self.clone().carry(id, far, arrived, window));
        near
    }

    pub(crate) fn receive(self: &Arc<Self>, peer: &Arc<str>, Frame { line, kind, body }: Frame) {
        let id = (peer.clone(), line);
        match kind {
            Kind::Open => self.tell(News::Line(self.open_line(id))),
            Kind::Data => drop(self.lines.lock().get(&id).map(|end| end.arrivals.send(body))),
            Kind::Taken => self.lines.lock().get(&id).into_iter().for_each(|end| end.window.add_permits(SHARE_BYTES)),
            Kind::Close => drop(self.lines.lock().remove(&id)),
            Kind::Notice => self.tell(News::Notice(body)),
        }
    }

    async fn carry(
        self: Arc<Self>,
        id: LineId,
        stream: DuplexStream,
        mut arrived: mpsc::UnboundedReceiver<Bytes>,
        window: Arc<Semaphore>,
    ) {
        let send = |kind, body| self.send(&id.0, Frame { line: id.1, kind, body });
        let (mut reader, mut writer) = tokio::io::split(stream);
        let outward = async {
            let mut buffer = vec![0; BUFFER_BYTES];
            while let Ok(length @ 1..) = reader.read(&mut buffer).await
                && let Ok(room) = window.acquire_many(length as u32).await
            {
                room.forget();
                send(Kind::Data, Bytes::copy_from_slice(&buffer[..length]));
            }
        };
        let inward = async {
            let mut taken = 0;
            while let Some(bytes) = arrived.recv().await {
                // If the stream was dropped, what was written to it before must still go out.
                let _ = writer.write_all(&bytes).await;
                taken += bytes.len();
                if taken >= SHARE_BYTES {
                    taken -= SHARE_BYTES;
                    send(Kind::Taken, Bytes::new());
                }
            }
        };
        tokio::select! {
            () = outward => send(Kind::Close, Bytes::new()),
            () = inward => {}
        }
        self.lines.lock().remove(&id);
    }
}
