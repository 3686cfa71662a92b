//! One conversation with a server, from its handshake until it closes.

mod http;
mod inbox;
mod opening;
mod stdio;
mod verbatim;

use std::sync::Arc;

use reqwest::header::HeaderMap;
use rmcp::{
    Peer, RoleClient,
    model::{CancelledNotificationParam, ClientRequest, CustomRequest, RequestId, ServerPeerInfo},
    service::PeerRequestOptions,
};
use serde_json::Value;
use sidelight_protocol::JsonObject;

pub(crate) use self::{
    inbox::{Inbox, Question, Seat},
    opening::Opener,
};
use crate::failure::{Failure, Kind};

pub(crate) struct Link {
    pub peer: Peer<RoleClient>,
    pub server: Arc<ServerPeerInfo>,
    pub inbox: Arc<Inbox>,
    is_http: bool,
}

/// Tells the server that nobody waits for a request any more.
struct Abandonment<'a>(&'a Peer<RoleClient>, Option<RequestId>);

impl Drop for Abandonment<'_> {
    fn drop(&mut self) {
        let Some(id) = self.1.take() else { return };
        let peer = self.0.clone();
        tokio::spawn(async move { peer.notify_cancelled(CancelledNotificationParam::new(Some(id), None)).await });
    }
}

impl Link {
    /// Whether it speaks a revision with no `initialize`.
    pub fn is_stateless(&self) -> bool {
        !self.server.protocol_version.has_initialize()
    }

    /// Whether `x-mcp-header` counts.
    pub fn mirrors_arguments(&self) -> bool {
        self.is_http && self.is_stateless()
    }

    /// Dropping the future cancels the request.
    pub async fn request(&self, method: &str, params: Value) -> Result<JsonObject, Failure> {
        self.request_from(None, method, params, HeaderMap::new()).await
    }

    /// What the server says or asks about the request goes to `seat`.
    pub async fn request_from(
        &self,
        seat: Option<&Seat>,
        method: &str,
        params: Value,
        headers: HeaderMap,
    ) -> Result<JsonObject, Failure> {
        let mut request = CustomRequest::new(method, Some(params));
        request.extensions.insert(headers);
        let sending = self.inbox.sending.lock().await;
        let request = ClientRequest::CustomRequest(request);
        let handle = self.peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await;
        let handle = handle.map_err(|_| Failure::new(Kind::Unreachable, "the connection had closed"))?;
        seat.inspect(|seat| seat.claim_request(handle.id.clone(), handle.progress_token.clone()));
        drop(sending);

        let mut abandonment = Abandonment(&self.peer, Some(handle.id.clone()));
        let answer = handle.await_response().await;
        abandonment.1 = None;
        match answer.map_err(Failure::from) {
            Ok(result) => verbatim::unwrap(result),
            Err(failure) if failure.kind == Kind::Lost => Err(self.inbox.fault().unwrap_or(failure)),
            Err(failure) => Err(failure),
        }
    }
}
