//! A WebSocket client that stands where the extension does. web/e2e runs the real one.

use serde_json::{Value, json};

use super::{App, Tab};

/// For Web Push, with the keys of RFC 8291's example.
pub fn subscription(endpoint: &str) -> Value {
    let key = "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4";
    json!({"endpoint": endpoint, "p256dh": key, "auth": "BTBZMqHH6r4Tts7J_aSIgg", "name": "Phone"})
}

pub struct Device {
    pub socket: Tab,
    pub credential: String,
    /// As the server last gave it.
    pub shown: Value,
}

impl Device {
    /// The socket, and the server's answer to its first frame.
    pub async fn greet(app: &App, mut first: Value) -> (Tab, Value) {
        let mut socket = Tab::connect_to(app, "/api/devices/socket", &[]).await.unwrap();
        first.as_object_mut().unwrap().entry("version").or_insert(1.into());
        socket.send(first).await;
        let answer = socket.next().await.unwrap();
        (socket, answer)
    }

    /// The name is also its install's id.
    pub async fn pair(app: &App, name: &str) -> Self {
        let code = app.post("/api/devices/pairing", Value::Null).await["code"].take();
        let (mut socket, paired) =
            Self::greet(app, json!({"type": "pair", "code": code, "installId": name, "name": name})).await;
        let shown = socket.until("ready").await["device"].take();
        Self { socket, credential: paired["credential"].as_str().unwrap().to_owned(), shown }
    }

    pub async fn reconnect(&mut self, app: &App, running: &[&Value]) {
        let settings = json!({"name": self.shown["name"], "paused": false});
        let auth = json!({"type": "auth", "credential": self.credential, "settings": settings, "running": running});
        let (socket, mut ready) = Self::greet(app, auth).await;
        (self.socket, self.shown) = (socket, ready["device"].take());
    }

    pub async fn set(&mut self, paused: bool, push: Value) {
        let settings = json!({"name": self.shown["name"], "paused": paused, "push": push});
        self.socket.send(json!({"type": "update", "settings": settings})).await;
        self.unread().await;
    }

    /// The types of the frames that have come and were not yet read.
    pub async fn unread(&mut self) -> Vec<Value> {
        self.socket.send(json!({"type": "ping"})).await;
        let mut types = Vec::new();
        loop {
            match self.socket.next().await.unwrap()["type"].take() {
                pong if pong == "pong" => return types,
                other => types.push(other),
            }
        }
    }

    pub async fn task(&mut self) -> Value {
        self.socket.until("task").await["task"].take()
    }

    pub async fn reply(&mut self, task: &Value, outcome: Value) {
        self.socket.send(json!({"type": "reply", "taskId": task["id"], "outcome": outcome})).await;
    }

    /// Answers the next task, and returns it.
    pub async fn answer(&mut self, outcome: Value) -> Value {
        let task = self.task().await;
        self.reply(&task, outcome).await;
        task
    }

    pub async fn finish(&mut self, text: &str) -> Value {
        self.answer(json!({"kind": "done", "text": text, "activeUrl": "https://shop.example/cart"})).await
    }

    /// Answers the inspection of a changing step.
    pub async fn find(&mut self, origin: &str, element: &str, risk: Option<&str>) {
        let target = json!({"origin": origin, "url": origin, "element": element, "risk": risk, "binding": element});
        let task = self.answer(json!({"kind": "inspected", "target": target})).await;
        assert!(task["binding"].is_null(), "{task}");
    }
}
