//! JSON-RPC on standard output.

use std::collections::HashMap;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::oneshot;

#[derive(Default)]
pub struct Peer(Mutex<(u64, HashMap<u64, oneshot::Sender<Value>>)>);

impl Peer {
    /// The result, or the error.
    pub async fn request(&self, method: &str, params: Value) -> Value {
        let (answer, answered) = oneshot::channel();
        let id = {
            let (last, open) = &mut *self.0.lock();
            *last += 1;
            open.insert(*last, answer);
            *last
        };
        println!("{}", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
        answered.await.unwrap_or_default()
    }

    pub fn take_answer(&self, mut message: Value) {
        if let Some(asker) = message["id"].as_u64().and_then(|id| self.0.lock().1.remove(&id)) {
            let key = if message["error"].is_null() { "result" } else { "error" };
            drop(asker.send(message[key].take()));
        }
    }

    pub fn notify(&self, method: &str, params: Value) {
        println!("{}", json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    pub fn respond(&self, id: &Value, answer: super::Answer) {
        match answer {
            _ if id.is_null() => {}
            Ok(result) => println!("{}", json!({"jsonrpc": "2.0", "id": id, "result": result})),
            Err((code, message)) => {
                println!("{}", json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}))
            }
        }
    }
}
