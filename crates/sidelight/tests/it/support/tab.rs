//! A WebSocket client that stands where a browser tab does.

use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async,
    tungstenite::{Error, Message, client::IntoClientRequest},
};

use super::{App, Chat, eventually};

pub struct Tab(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Tab {
    /// The error is the HTTP status of a refusal.
    pub async fn connect(app: &App, headers: &[(&'static str, &str)]) -> Result<Self, u16> {
        Self::connect_to(app, "/api/socket", headers).await
    }

    pub async fn connect_to(app: &App, path: &str, headers: &[(&'static str, &str)]) -> Result<Self, u16> {
        let mut request = format!("{}{path}", app.url.replace("http", "ws")).into_client_request().unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        match connect_async(request).await {
            Ok((socket, _)) => Ok(Self(socket)),
            Err(Error::Http(response)) => Err(response.status().as_u16()),
            Err(error) => panic!("{error}"),
        }
    }

    pub async fn showing(app: &App, chat: &Chat) -> Self {
        let mut tab = Self::following(app, chat, "surfaces", &chat.read(app).await["seq"]).await;
        tab.settle().await;
        tab
    }

    pub async fn following(app: &App, chat: &Chat, capability: &str, after: &Value) -> Self {
        let mut tab = Self::connect(app, &app.headers()).await.unwrap();
        tab.send(json!({"type": "hello", "version": 1, "capabilities": [capability]})).await;
        tab.send(json!({"type": "subscribe", "threadId": chat.id, "after": after})).await;
        tab
    }

    pub async fn send(&mut self, frame: Value) {
        self.0.send(Message::text(frame.to_string())).await.unwrap();
    }

    pub async fn close(&mut self) {
        self.0.close(None).await.unwrap();
    }

    /// Returns once the server has handled all that was sent.
    pub async fn settle(&mut self) {
        self.send(json!({"type": "ping"})).await;
        self.until("heartbeat").await;
    }

    /// `None` once the socket has closed.
    pub async fn next(&mut self) -> Option<Value> {
        loop {
            if let Message::Text(text) = eventually("a frame", self.0.next()).await?.ok()? {
                return Some(serde_json::from_str(&text).unwrap());
            }
        }
    }

    pub async fn until_closed(&mut self) {
        while self.next().await.is_some() {}
    }

    pub async fn until(&mut self, kind: &str) -> Value {
        self.until_any(&[kind]).await
    }

    pub async fn until_any(&mut self, kinds: &[&str]) -> Value {
        loop {
            let frame = self.next().await.unwrap_or_else(|| panic!("the socket closed before {kinds:?}"));
            if kinds.iter().any(|kind| frame["type"] == *kind) {
                return frame;
            }
        }
    }

    /// Answers the next request with one report. That is of the view asked for, unless it names one.
    pub async fn report(&mut self, mut report: Value) {
        let frame = self.until("request").await;
        if report["viewId"].is_null() {
            report["viewId"] = frame["request"]["viewId"].clone();
        }
        self.send(json!({"type": "reply", "requestId": frame["requestId"], "reply": {"kind": "surfaces", "reports": [report]}})).await;
    }
}
