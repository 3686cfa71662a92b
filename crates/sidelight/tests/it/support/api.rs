//! The HTTP API, as a script would use it.

use eventsource_stream::Eventsource;
use futures::{StreamExt, stream::BoxStream};
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use super::{App, eventually, parts_of};

impl App {
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("{}{path}", self.url));
        self.headers().into_iter().fold(request, |request, (name, value)| request.header(name, value))
    }

    /// With a cookie comes the origin, as in a browser.
    pub fn headers(&self) -> Vec<(&'static str, &str)> {
        let (name, value) = (self.credential.0, &*self.credential.1);
        [(name, value)].into_iter().chain((name == "cookie").then_some(("origin", &*self.url))).collect()
    }

    /// The status, and the body as JSON or else as a string.
    pub async fn call(&self, method: Method, path: &str, body: Value) -> (u16, Value) {
        let request = self.request(method, path);
        let request = if body.is_null() { request } else { request.json(&body) };
        let response = eventually(path, request.send()).await.unwrap();
        let (status, text) = (response.status().as_u16(), response.text().await.unwrap());
        (status, serde_json::from_str(&text).unwrap_or(text.into()))
    }

    pub async fn ok(&self, method: Method, path: &str, body: Value) -> Value {
        let (status, body) = self.call(method, path, body).await;
        assert!((200..300).contains(&status), "{path}: {status} {body}");
        body
    }

    pub async fn get(&self, path: &str) -> Value {
        self.ok(Method::GET, path, Value::Null).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Value {
        self.ok(Method::POST, path, body).await
    }

    pub async fn new_chat(&self) -> Chat {
        Chat { id: self.post("/api/threads", json!({})).await["id"].as_str().unwrap().to_owned() }
    }

    pub async fn answer(&self, ask: &Value, answer: Value) -> (u16, Value) {
        self.call(Method::POST, &format!("/api/asks/{}/answer", ask["id"].as_str().unwrap()), answer).await
    }

    /// The text of each tool result in the last request to an OpenAI-compatible model.
    pub fn results_sent(&self) -> Vec<String> {
        let request = self.model.requests().pop().unwrap();
        let results = request.body["messages"].as_array().unwrap().iter().filter(|message| message["role"] == "tool");
        let text = |content: &Value| content.as_str().or(content[0]["text"].as_str()).unwrap().to_owned();
        results.map(|message| text(&message["content"])).collect()
    }
}

/// A thread. Its methods take the app, so that it outlives a restart.
pub struct Chat {
    pub id: String,
}

impl Chat {
    pub fn path(&self, rest: &str) -> String {
        format!("/api/threads/{}{rest}", self.id)
    }

    pub async fn read(&self, app: &App) -> Value {
        app.get(&self.path("")).await
    }

    pub async fn last_message(&self, app: &App) -> Value {
        self.read(app).await["messages"].as_array().unwrap().last().unwrap().clone()
    }

    /// The tool parts of the last message.
    pub async fn last_calls(&self, app: &App) -> Vec<Value> {
        parts_of(&self.last_message(app).await, "tool")
    }

    pub async fn events_after(&self, app: &App, seq: &Value) -> Events {
        Events::open(app.request(Method::GET, &self.path(&format!("/events?after={seq}")))).await
    }

    /// The events from now on.
    pub async fn follow(&self, app: &App) -> Events {
        self.events_after(app, &self.read(app).await["seq"]).await
    }

    /// Sends a message, and returns the events from just before it.
    pub async fn send(&self, app: &App, text: &str) -> Events {
        let events = self.follow(app).await;
        assert_eq!(app.call(Method::POST, &self.path("/messages"), json!({"text": text})).await.0, 202);
        events
    }

    /// Sends a message, waits for the turn's end, and returns the answer.
    pub async fn turn(&self, app: &App, text: &str) -> Value {
        self.send(app, text).await.until("turn.ended").await;
        self.last_message(app).await
    }

    /// Has the model make one call, and returns its part.
    pub async fn turn_with_call(&self, app: &App, name: &str, arguments: Value) -> Value {
        app.model.reply(json!([{"call": {"name": name, "arguments": arguments}}]));
        parts_of(&self.turn(app, "go").await, "tool").remove(0)
    }

    pub async fn interrupt(&self, app: &App) {
        app.post(&self.path("/interrupt"), Value::Null).await;
    }
}

pub struct Events {
    stream: BoxStream<'static, Value>,
    /// Every event read so far.
    pub seen: Vec<Value>,
}

impl Events {
    pub async fn open(request: RequestBuilder) -> Self {
        let events = request.send().await.unwrap().error_for_status().unwrap().bytes_stream().eventsource();
        let events = events.take_while(|event| std::future::ready(event.is_ok())).map(|event| {
            let event = event.unwrap();
            let value: Value = serde_json::from_str(&event.data).unwrap();
            assert_eq!(event.id, value["seq"].to_string());
            value
        });
        Self { stream: events.boxed(), seen: Vec::new() }
    }

    /// `None` once the stream has ended.
    pub async fn next(&mut self) -> Option<Value> {
        let event = eventually("an event", self.stream.next()).await?;
        self.seen.push(event.clone());
        Some(event)
    }

    /// The next event of this type.
    pub async fn until(&mut self, kind: &str) -> Value {
        loop {
            let event = self.next().await.unwrap_or_else(|| panic!("the stream ended before {kind}"));
            if event["type"] == kind {
                return event;
            }
            assert!(
                event["type"] != "turn.ended" || kind.starts_with("turn."),
                "the turn ended before {kind}: {event}"
            );
        }
    }

    /// The next change that leaves a call in this state.
    pub async fn until_call(&mut self, state: &str) -> Value {
        loop {
            let part = self.until("part.set").await["part"].take();
            if part["state"] == state {
                return part;
            }
        }
    }

    pub async fn ask(&mut self) -> Value {
        self.until("ask.opened").await["ask"].take()
    }

    /// The text deltas so far, joined.
    pub fn text(&self) -> String {
        let deltas = self.seen.iter().filter(|event| event["type"] == "text.delta");
        deltas.map(|event| event["text"].as_str().unwrap()).collect()
    }
}

/// The buttons of a message's blocks.
pub fn buttons_of(message: &Value) -> Vec<Value> {
    parts_of(message, "rich").iter().flat_map(|block| parts_of(block, "button")).collect()
}

impl Chat {
    /// Presses the button with this label, and tries to send data of its own with it.
    pub async fn press(&self, app: &App, message: &Value, label: &str) -> u16 {
        let button = buttons_of(message).into_iter().find(|button| button["label"] == label).unwrap();
        let path = format!("/messages/{}/buttons/{}", message["id"].as_str().unwrap(), button["id"].as_str().unwrap());
        app.call(Method::POST, &self.path(&path), json!({"action": "forged", "data": "forged"})).await.0
    }
}
