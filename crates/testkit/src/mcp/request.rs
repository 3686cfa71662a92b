//! One request, and all that differs between the eras but tasks.

use std::{future::pending, sync::Arc};

use serde_json::{Value, json};
use tokio::sync::{mpsc::UnboundedSender, oneshot};

use super::{
    OnDiscover, STATELESS, library,
    server::{SUBSCRIPTION_ID, Server},
    tasks, tools,
};

const REQUEST_STATE: &str = "opaque state";

#[derive(Clone)]
pub(super) struct Origin {
    pub session: String,
    pub headers: Value,
    pub out: UnboundedSender<Value>,
}

pub(super) struct Request {
    pub server: Arc<Server>,
    pub origin: Origin,
    pub method: String,
    pub id: Value,
    pub params: Value,
}

pub(super) enum Halt {
    Error(Value),
    InputRequired(Value),
}

pub(super) type Outcome = Result<Value, Halt>;

pub(super) fn error(code: i64, message: &str) -> Halt {
    Halt::Error(json!({"code": code, "message": message}))
}

impl Request {
    pub fn is_stateless(&self) -> bool {
        self.server.options.is_stateless()
    }

    pub fn capabilities(&self) -> Option<Value> {
        if self.is_stateless() {
            self.params["_meta"].get("io.modelcontextprotocol/clientCapabilities").cloned()
        } else {
            self.server.sessions.lock().get(&self.origin.session).cloned()
        }
    }

    fn send(&self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.origin.out.send(message).unwrap_or_default();
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    pub async fn answer(&self) {
        self.server.hold_at(self.server.options.hold.as_deref()).await;
        let result = match self.outcome().await {
            Ok(result) => self.typed(result),
            Err(Halt::InputRequired(requests)) => {
                json!({"resultType": "input_required", "inputRequests": requests, "requestState": REQUEST_STATE})
            }
            Err(Halt::Error(error)) => return self.send(json!({"id": self.id, "error": error})),
        };
        self.send(json!({"id": self.id, "result": result}));
    }

    fn typed(&self, mut result: Value) -> Value {
        if let Some(fields) = result.as_object_mut().filter(|_| self.is_stateless()) {
            fields.entry("resultType").or_insert("complete".into());
            if ["/discover", "/list", "/read"].iter().any(|end| self.method.ends_with(end)) {
                fields.extend([("ttlMs".into(), 0.into()), ("cacheScope".into(), "private".into())]);
            }
        }
        result
    }

    async fn outcome(&self) -> Outcome {
        if self.is_stateless() {
            let revision = &self.params["_meta"]["io.modelcontextprotocol/protocolVersion"];
            if revision != STATELESS {
                let data = json!({"supported": [STATELESS], "requested": revision});
                return Err(Halt::Error(json!({"code": -32022, "message": "Unsupported version", "data": data})));
            }
        }
        match (self.method.as_str(), self.is_stateless()) {
            ("initialize", false) | ("server/discover", true) => Ok(self.introduce()),
            ("server/discover", false) => match self.server.options.discover {
                OnDiscover::Error => Err(error(-32601, "Method not found")),
                OnDiscover::Silent => pending().await,
                OnDiscover::Exit => std::process::exit(1),
            },
            ("ping", false) => Ok(json!({})),
            _ if self.capabilities().is_none() => Err(error(-32600, "The client has not given its capabilities")),
            ("subscriptions/listen", true) => self.listen().await,
            ("tools/list", _) => Ok(tools::list(self)),
            ("tools/call", _) => tools::call(self).await,
            (method, _) if method.starts_with("tasks/") => tasks::answer(self).await,
            _ => library::answer(self),
        }
    }

    fn introduce(&self) -> Value {
        let info = json!({"name": "test-mcp-server", "version": "1.0.0"});
        let mut capabilities = json!({"tools": {"listChanged": true}, "resources": {}, "prompts": {}});
        if self.is_stateless() {
            capabilities["extensions"] = json!({tasks::EXTENSION: {}});
            let meta = json!({"io.modelcontextprotocol/serverInfo": info});
            return json!({"supportedVersions": [STATELESS], "capabilities": capabilities, "_meta": meta});
        }
        capabilities["tasks"] = json!({"cancel": {}, "requests": {"tools": {"call": {}}}});
        self.server.sessions.lock().insert(self.origin.session.clone(), self.params["capabilities"].clone());
        json!({"protocolVersion": self.server.options.revision, "capabilities": capabilities, "serverInfo": info})
    }

    async fn listen(&self) -> Outcome {
        let wants_tools = self.params["notifications"]["toolsListChanged"] == true;
        let granted = if wants_tools { json!({"toolsListChanged": true}) } else { json!({}) };
        let params = json!({"_meta": {SUBSCRIPTION_ID: self.id}, "notifications": granted});
        self.notify("notifications/subscriptions/acknowledged", params);
        if wants_tools {
            self.server.listen(self.origin.out.clone(), Some(self.id.clone()));
        }
        pending().await
    }

    pub async fn elicit(&self, mut params: Value) -> Outcome {
        let offered = self.capabilities().unwrap_or_default()["elicitation"].take();
        if offered.is_null() || (params["mode"] == "url" && offered["url"].is_null()) {
            return Err(error(-32021, "The client does not offer this kind of elicitation"));
        }
        if self.is_stateless() {
            return match self.params["inputResponses"].get("question") {
                Some(answer) if self.params["requestState"] == REQUEST_STATE => Ok(answer.clone()),
                Some(_) => Err(error(-32602, "requestState did not come back as it was sent")),
                None => Err(Halt::InputRequired(input_requests(params))),
            };
        }
        let id = self.server.new_id();
        if params["mode"] == "url" {
            params["elicitationId"] = id.clone().into();
        }
        let (asker, answer) = oneshot::channel();
        self.server.questions.lock().insert(id.clone(), asker);
        self.send(json!({"id": id, "method": "elicitation/create", "params": params}));
        let answer = answer.await.unwrap_or_default();
        if params["mode"] == "url" && answer["action"] == "accept" {
            self.notify("notifications/elicitation/complete", json!({"elicitationId": id}));
        }
        Ok(answer)
    }
}

pub(super) fn input_requests(params: Value) -> Value {
    json!({"question": {"method": "elicitation/create", "params": params}})
}
