use std::io::Write;

use serde_json::Value;
use tokio::{
    io::{self, AsyncBufReadExt, BufReader},
    sync::mpsc,
};

use super::{Options, request::Origin, server::Server};

/// Returns when the input closes.
pub async fn serve_stdio(options: Options) -> io::Result<()> {
    let server = Server::start(options).await;
    let (out, mut outgoing) = mpsc::unbounded_channel::<Value>();
    let origin = Origin { session: String::new(), headers: Value::Null, out };
    if !server.options.is_stateless() {
        server.listen(origin.out.clone(), None);
    }
    let mut lines = BufReader::new(io::stdin()).lines();
    loop {
        tokio::select! {
            biased;
            Some(message) = outgoing.recv() => writeln!(std::io::stdout(), "{message}")?,
            line = lines.next_line() => match line? {
                Some(line) => server.receive(serde_json::from_str(&line)?, origin.clone()),
                None => return Ok(()),
            },
        }
    }
}
