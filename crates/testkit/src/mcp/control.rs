//! Both ends of the line between a test and the servers that something else starts for it.

use std::collections::HashSet;

use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    sync::{mpsc, watch},
    task::JoinHandle,
};

/// Hears every server that is given `--control` and its address, also one that is started again.
pub struct Control {
    address: String,
    events: watch::Receiver<Vec<Value>>,
    gates: watch::Sender<Vec<String>>,
    accepting: JoinHandle<()>,
}

impl Control {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.expect("a loopback port is free");
        let address = listener.local_addr().expect("a bound listener has an address").to_string();
        let ((heard, events), (gates, released)) = (watch::channel(Vec::new()), watch::channel(Vec::new()));
        let accepting = tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(attend(stream, heard.clone(), released.clone()));
            }
        });
        Self { address, events, gates, accepting }
    }

    pub fn address(&self) -> &str {
        &self.address
    }

    /// Opens a gate for good, before or after a server reaches it.
    pub fn release(&self, gate: &str) {
        self.gates.send_modify(|gates| gates.push(gate.to_owned()));
    }

    /// The events of one kind so far. Besides the server's own there is `ended`, when its process has gone.
    pub fn events(&self, kind: &str) -> Vec<Value> {
        self.events.borrow().iter().filter(|event| event["event"] == kind).cloned().collect()
    }

    /// Waits until there have been this many events of one kind.
    pub async fn wait_for(&self, kind: &str, count: usize) -> Vec<Value> {
        let enough = |events: &Vec<Value>| events.iter().filter(|event| event["event"] == kind).count() >= count;
        drop(self.events.clone().wait_for(enough).await);
        self.events(kind)
    }

    /// Waits for a message with this method, and returns the first.
    pub async fn wait_for_message(&self, method: &str) -> Value {
        let find = |events: &Vec<Value>| events.iter().find(|event| event["message"]["method"] == method).cloned();
        drop(self.events.clone().wait_for(|events| find(events).is_some()).await);
        find(&self.events.borrow()).expect("the listener outlives this call")["message"].take()
    }
}

impl Drop for Control {
    fn drop(&mut self) {
        self.accepting.abort();
    }
}

async fn attend(stream: TcpStream, heard: watch::Sender<Vec<Value>>, mut released: watch::Receiver<Vec<String>>) {
    let (reader, mut writer) = stream.into_split();
    tokio::spawn(async move {
        released.mark_changed();
        while released.changed().await.is_ok() {
            let lines = released.borrow_and_update().join("\n") + "\n";
            writer.write_all(lines.as_bytes()).await.unwrap_or_default();
        }
    });
    let mut lines = BufReader::new(reader).lines();
    while let Ok(Some(line)) = lines.next_line().await {
        heard.send_modify(|events| events.extend(serde_json::from_str(&line).ok()));
    }
    heard.send_modify(|events| events.push(json!({"event": "ended"})));
}

/// The server's end. It returns where to send events.
pub(super) async fn connect(address: &str, gates: watch::Sender<HashSet<String>>) -> mpsc::UnboundedSender<Value> {
    let stream = TcpStream::connect(address).await.expect("the test listens at --control");
    stream.set_nodelay(true).unwrap_or_default();
    let (reader, mut writer) = stream.into_split();
    tokio::spawn(async move {
        let mut lines = BufReader::new(reader).lines();
        while let Ok(Some(gate)) = lines.next_line().await {
            gates.send_if_modified(|released| !gate.is_empty() && released.insert(gate));
        }
    });
    let (events, mut outgoing) = mpsc::unbounded_channel::<Value>();
    tokio::spawn(async move {
        while let Some(event) = outgoing.recv().await {
            writer.write_all(format!("{event}\n").as_bytes()).await.unwrap_or_default();
        }
    });
    events
}
