//! What outlasts a request, and the routing of each message.

use std::{
    collections::{HashMap, HashSet},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::{mpsc::UnboundedSender, oneshot, watch};

use super::{
    Options,
    catalogue::Catalogue,
    control,
    issuer::Grants,
    request::{Origin, Request},
    tasks::Task,
};

pub(super) const SUBSCRIPTION_ID: &str = "io.modelcontextprotocol/subscriptionId";

pub(super) struct Server {
    pub options: Options,
    pub catalogue: Mutex<Catalogue>,
    /// The capabilities that each client gave in its handshake.
    pub sessions: Mutex<HashMap<String, Value>>,
    pub tasks: Mutex<HashMap<String, watch::Sender<Task>>>,
    pub questions: Mutex<HashMap<String, oneshot::Sender<Value>>>,
    pub demanded_visits: Mutex<HashSet<String>>,
    pub grants: Mutex<Grants>,
    pub gates: watch::Sender<HashSet<String>>,
    /// By session and request id.
    cancellers: Mutex<HashMap<(String, String), oneshot::Sender<()>>>,
    /// Whether any tool has been called over HTTP.
    pub called: watch::Sender<bool>,
    listeners: Mutex<Vec<(UnboundedSender<Value>, Option<Value>)>>,
    control: Option<UnboundedSender<Value>>,
    last_id: AtomicU64,
}

impl Server {
    pub async fn start(options: Options) -> Arc<Self> {
        let gates = watch::Sender::default();
        let control = match &options.control {
            Some(address) => Some(control::connect(address, gates.clone()).await),
            None => None,
        };
        let server = Self {
            catalogue: Mutex::new(Catalogue::new(&options)),
            options,
            gates,
            control,
            sessions: Mutex::default(),
            tasks: Mutex::default(),
            questions: Mutex::default(),
            demanded_visits: Mutex::default(),
            grants: Mutex::default(),
            cancellers: Mutex::default(),
            called: watch::Sender::new(false),
            listeners: Mutex::default(),
            last_id: AtomicU64::default(),
        };
        server.report(json!({"event": "started", "pid": std::process::id()}));
        Arc::new(server)
    }

    /// Never one that an earlier process on the same port gave out.
    pub fn new_id(&self) -> String {
        format!("{}-{}", std::process::id(), self.last_id.fetch_add(1, Ordering::Relaxed))
    }

    pub fn report(&self, event: Value) {
        if let Some(control) = &self.control {
            control.send(event).unwrap_or_default();
        }
    }

    pub async fn hold_at(&self, gate: Option<&str>) {
        if let Some(gate) = gate {
            self.report(json!({"event": "waiting", "gate": gate}));
            drop(self.gates.subscribe().wait_for(|released| released.contains(gate)).await);
        }
    }

    pub fn listen(&self, out: UnboundedSender<Value>, subscription: Option<Value>) {
        self.listeners.lock().push((out, subscription));
    }

    pub fn announce_tools(&self) {
        self.listeners.lock().retain(|(out, subscription)| {
            let mut message = json!({"jsonrpc": "2.0", "method": "notifications/tools/list_changed"});
            if let Some(id) = subscription {
                message["params"] = json!({"_meta": {SUBSCRIPTION_ID: id}});
            }
            out.send(message).is_ok()
        });
    }

    pub fn receive(self: &Arc<Self>, message: Value, origin: Origin) {
        self.report(json!({"event": "received", "message": message}));
        match (message["method"].as_str(), message.get("id")) {
            (Some(method), Some(id)) => {
                let (method, id, params) = (method.to_owned(), id.clone(), message["params"].clone());
                self.run(Request { server: self.clone(), origin, method, id, params });
            }
            (Some("notifications/cancelled"), None) => {
                self.cancellers.lock().remove(&(origin.session, message["params"]["requestId"].to_string()));
            }
            (None, Some(id)) => {
                if let Some(asker) = self.questions.lock().remove(id.as_str().unwrap_or_default()) {
                    asker.send(message.get("result").unwrap_or(&message["error"]).clone()).unwrap_or_default();
                }
            }
            _ => {}
        }
    }

    fn run(&self, request: Request) {
        let key = (request.origin.session.clone(), request.id.to_string());
        let (canceller, cancelled) = oneshot::channel();
        self.cancellers.lock().insert(key.clone(), canceller);
        tokio::spawn(async move {
            let server = &request.server;
            let report_cancel = || server.report(json!({"event": "cancelled", "tool": request.params["name"]}));
            tokio::select! {
                biased;
                () = request.answer() => {}
                _ = cancelled => report_cancel(),
                // Under a handshake, a lost stream is no cancellation.
                () = request.origin.out.closed(), if server.options.is_stateless() => report_cancel(),
            }
            server.cancellers.lock().remove(&key);
        });
    }
}
