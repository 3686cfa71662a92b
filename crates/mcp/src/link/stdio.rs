//! One JSON message to a line, over a child's pipes.

use std::sync::Arc;

use futures::StreamExt;
use rmcp::{
    RoleClient,
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    transport::Transport,
};
use sidelight_children::Pipes;
use sidelight_protocol::Limits;
use tokio::{
    io::AsyncWriteExt,
    process::{ChildStdin, ChildStdout},
    sync::Mutex,
};
use tokio_util::codec::{AnyDelimiterCodec, AnyDelimiterCodecError, FramedRead};

use super::{Inbox, verbatim};
use crate::failure::{Failure, Kind};

pub(super) struct Lines {
    input: Arc<Mutex<ChildStdin>>,
    output: FramedRead<ChildStdout, AnyDelimiterCodec>,
    limits: Limits,
    inbox: Arc<Inbox>,
}

impl Lines {
    pub fn new(pipes: Pipes, limits: Limits, inbox: Arc<Inbox>) -> Self {
        let codec = AnyDelimiterCodec::new_with_max_length(b"\n".into(), Vec::new(), verbatim::most_bytes(&limits));
        Self { input: Arc::new(Mutex::new(pipes.stdin)), output: FramedRead::new(pipes.stdout, codec), limits, inbox }
    }
}

impl Transport<RoleClient> for Lines {
    type Error = Failure;

    fn send(&mut self, message: ClientJsonRpcMessage) -> impl Future<Output = Result<(), Failure>> + Send + 'static {
        let input = self.input.clone();
        async move {
            let line = serde_json::to_string(&message).map_err(|error| Failure::refused(error.to_string()))? + "\n";
            let written = input.lock().await.write_all(line.as_bytes()).await;
            written.map_err(|_| Failure::new(Kind::Unreachable, "the server has stopped reading"))
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        let fault = loop {
            let line = match self.output.next().await {
                Some(Ok(line)) => line,
                Some(Err(AnyDelimiterCodecError::MaxChunkLengthExceeded)) => {
                    break Some(Failure::too_large(self.output.decoder().max_length()));
                }
                _ => break None,
            };
            // Many servers also log to standard output.
            if let Some(Ok(message)) =
                verbatim::wrap(&String::from_utf8_lossy(&line), &self.limits).map(serde_json::from_value)
            {
                return Some(message);
            }
        };
        self.inbox.close(fault);
        None
    }

    async fn close(&mut self) -> Result<(), Failure> {
        Ok(())
    }
}
