//! JSON-RPC with one process. All use of the ACP crate is here.
//!
//! Messages stay JSON, because real agents send more, and sometimes less, than any one version of the schema says.

use std::{
    io,
    sync::{Arc, OnceLock},
};

use agent_client_protocol::{
    Agent, Client, Error, Lines, UntypedMessage, is_incoming_transport_closed, on_receive_notification,
    on_receive_request,
    v1::{ConnectionTo, Responder},
};
use futures::{SinkExt, Stream, StreamExt};
use serde_json::Value;
use sidelight_children::Pipes;
use sidelight_protocol::{JsonSize, Limits};
use tokio::{
    process::{ChildStdin, ChildStdout},
    sync::{SetOnce, mpsc, oneshot},
};
use tokio_util::{
    codec::{AnyDelimiterCodec, AnyDelimiterCodecError, FramedRead, FramedWrite},
    sync::CancellationToken,
};

pub const SIGN_IN_FIRST: i32 = -32000;
pub const UNKNOWN_METHOD: i32 = -32601;
pub const INVALID_PARAMS: i32 = -32602;
pub const CANCELLED: i32 = -32800;

/// A line may hold an image, or both texts of a large file.
const LONGEST_LINE_BYTES: usize = 64 * 1024 * 1024;

#[derive(Clone, Debug)]
pub enum Failure {
    Refused {
        code: i32,
        message: String,
    },
    /// The process has ended, or no longer speaks.
    Gone,
}

/// In the order in which the agent wrote them.
pub enum Incoming {
    Notification {
        method: String,
        params: Value,
    },
    Request(Box<Request>),
    /// Pass it on, once all that came before it has been dealt with.
    Answer(oneshot::Sender<Result<Value, Failure>>, Result<Value, Failure>),
}

pub struct Request {
    pub method: String,
    pub params: Value,
    responder: Responder,
}

pub struct Link {
    connection: Arc<SetOnce<Option<ConnectionTo<Agent>>>>,
    /// Weak, so that the queue ends when the connection does.
    incoming: mpsc::WeakSender<Incoming>,
    /// Names the limit, if the connection ended at a message that was past one.
    pub excess: Arc<OnceLock<String>>,
}

impl Link {
    /// `hang_up` closes the pipes.
    pub fn over(pipes: Pipes, limits: Limits, hang_up: CancellationToken) -> (Self, mpsc::Receiver<Incoming>) {
        let (sender, receiver) = mpsc::channel(64);
        let link = Self { connection: Arc::default(), incoming: sender.downgrade(), excess: Arc::default() };
        let lines = Box::pin(messages(pipes.stdout, limits, sender.clone(), link.excess.clone()));
        let slot = link.connection.clone();
        tokio::spawn(async move {
            if let Some(Err(error)) = hang_up.run_until_cancelled(serve(pipes.stdin, lines, sender, &slot)).await {
                tracing::debug!(%error, "an agent's connection ended");
            }
            let _ = slot.set(None);
        });
        (link, receiver)
    }

    pub async fn request(&self, method: &str, params: Value) -> Result<Value, Failure> {
        let connection = self.connection.wait().await.as_ref().ok_or(Failure::Gone)?;
        let (incoming, (answer, answered)) = (self.incoming.clone(), oneshot::channel());
        let queue = move |result: Result<Value, Error>| async move {
            if let Some(incoming) = incoming.upgrade() {
                let _ = incoming.send(Incoming::Answer(answer, result.map_err(Failure::from))).await;
            }
            Ok(())
        };
        let message = UntypedMessage { method: method.to_owned(), params };
        connection.prepare_request(message).on_receiving_result(queue).map_err(|_| Failure::Gone)?;
        answered.await.unwrap_or(Err(Failure::Gone))
    }

    pub fn notify(&self, method: &str, params: Value) {
        if let Some(Some(connection)) = self.connection.get() {
            // The listener notices a process that has gone.
            let _ = connection.send_notification(UntypedMessage { method: method.to_owned(), params });
        }
    }
}

fn codec() -> AnyDelimiterCodec {
    AnyDelimiterCodec::new_with_max_length(b"\n".into(), b"\n".into(), LONGEST_LINE_BYTES)
}

/// The agent's messages. They end at one that is too large, with the reason in `excess`.
fn messages(
    stdout: ChildStdout,
    limits: Limits,
    queue: mpsc::Sender<Incoming>,
    excess: Arc<OnceLock<String>>,
) -> impl Stream<Item = io::Result<String>> {
    let refuse = move |why: String| io::Error::other(excess.get_or_init(|| why).clone());
    async_stream::try_stream! {
        let mut lines = FramedRead::new(stdout, codec());
        while let Some(line) = lines.next().await {
            let line = line.map_err(|error| match error {
                AnyDelimiterCodecError::Io(error) => error,
                _ => refuse(format!("A line can have at most {} MiB.", LONGEST_LINE_BYTES >> 20)),
            })?;
            // Wrappers and login shells also write to standard output.
            if line.trim_ascii_start().starts_with(b"{") {
                limits.check_readable(JsonSize::of(&line)).map_err(&refuse)?;
                yield String::from_utf8_lossy(&line).into_owned();
                // The ACP crate reads ahead without bound. So it gets time to pass the line on, and no more while that waits.
                tokio::task::yield_now().await;
                drop(queue.reserve().await);
            }
        }
    }
}

async fn serve(
    stdin: ChildStdin,
    lines: impl Stream<Item = io::Result<String>> + Send + 'static,
    queue: mpsc::Sender<Incoming>,
    slot: &SetOnce<Option<ConnectionTo<Agent>>>,
) -> Result<(), Error> {
    let outgoing = SinkExt::<String>::sink_map_err(FramedWrite::new(stdin, codec()), io::Error::other);
    let (notifications, requests) = (queue.clone(), queue);
    let on_notification = async move |UntypedMessage { method, params }: UntypedMessage, _| {
        notifications.send(Incoming::Notification { method, params }).await.map_err(|_| Error::internal_error())
    };
    let on_request = async move |UntypedMessage { method, params }: UntypedMessage, responder: Responder, _| {
        requests
            .send(Incoming::Request(Box::new(Request { method, params, responder })))
            .await
            .map_err(|_| Error::internal_error())
    };
    Client
        .v1()
        .on_receive_notification(on_notification, on_receive_notification!())
        .on_receive_request(on_request, on_receive_request!())
        .connect_with(Lines::new(outgoing, lines), async |connection: ConnectionTo<Agent>| {
            let _ = slot.set(Some(connection.clone()));
            connection.incoming_closed().await;
            Ok(())
        })
        .await
}

impl Request {
    /// Returns if the agent takes the request back.
    pub fn withdrawn(&self) -> impl Future<Output = ()> + use<> {
        let cancellation = self.responder.cancellation();
        async move { cancellation.cancelled().await }
    }

    pub fn respond(self, answer: Result<Value, (i32, String)>) {
        // The process may have gone.
        let _ = self.responder.respond_with_result(answer.map_err(|(code, message)| Error::new(code, message)));
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        if is_incoming_transport_closed(&error) {
            return Self::Gone;
        }
        let data = error.data.unwrap_or_default();
        let detail = [&data, &data["details"], &data["message"]].into_iter().find_map(Value::as_str);
        let message = match detail.filter(|detail| !error.message.contains(*detail)) {
            Some(detail) => format!("{}: {detail}", error.message),
            None => error.message,
        };
        Self::Refused { code: error.code.into(), message }
    }
}
