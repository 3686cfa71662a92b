//! The few API calls that commands make of a running server.

use anyhow::{Context, Result, anyhow};
use futures::{Stream, StreamExt, TryStreamExt};
use reqwest::{Method, RequestBuilder, Response};
use serde::de::DeserializeOwned;
use serde_json::Value;
use sidelight_protocol::{ErrorBody, Event, Seq};
use sse_stream::SseStream;

use crate::data_dir::Running;

pub(crate) struct Client {
    http: reqwest::Client,
    server: Running,
}

impl Client {
    pub fn new(server: &Running) -> Result<Self> {
        // The server is on this machine, over plain HTTP: no proxy, and no certificates to load.
        Ok(Self { http: reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?, server: server.clone() })
    }

    pub async fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T> {
        Ok(self.send(self.request(Method::GET, route)).await?.json().await?)
    }

    pub async fn text(&self, route: &str) -> Result<String> {
        Ok(self.send(self.request(Method::GET, route)).await?.text().await?)
    }

    /// An answer with no body reads as null.
    pub async fn post<T: DeserializeOwned>(&self, route: &str, body: Value) -> Result<T> {
        let bytes = self.send(self.request(Method::POST, route).json(&body)).await?.bytes().await?;
        Ok(serde_json::from_slice(if bytes.is_empty() { b"null" } else { &bytes })?)
    }

    pub async fn delete(&self, route: &str) -> Result<()> {
        self.send(self.request(Method::DELETE, route)).await.map(drop)
    }

    pub async fn events(&self, thread: &str, after: Seq) -> Result<impl Stream<Item = Result<Event>> + use<>> {
        let response = self.send(self.request(Method::GET, &format!("{thread}/events?after={after}"))).await?;
        let events = SseStream::from_bytes_stream(response.bytes_stream());
        Ok(events.try_filter_map(|event| std::future::ready(Ok(event.data))).map(|data| {
            let data = data.map_err(|_| anyhow!("the server went away; the thread keeps what was shown"))?;
            serde_json::from_str(&data).context("the running server is of another version; restart it")
        }))
    }

    fn request(&self, method: Method, route: &str) -> RequestBuilder {
        self.http.request(method, format!("{}api/{route}", self.server.url)).bearer_auth(&self.server.token)
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let response =
            request.send().await.with_context(|| format!("cannot reach the server at {}", self.server.url))?;
        if response.status().is_success() {
            return Ok(response);
        }
        Err(anyhow!(response.json::<ErrorBody>().await?.error.message))
    }
}
