//! Why a request to a server has no result.

use rmcp::{
    ErrorData, ServiceError,
    service::ClientInitializeError,
    transport::{DynamicTransportError, streamable_http_client::StreamableHttpError},
};
use serde_json::Value;
use sidelight_gateway::{NoResult, fence};
use sidelight_threads::clip;

use crate::mask::Mask;

const LONGEST_QUOTE: usize = 2000;
/// rmcp reports these as if the server had sent them.
const LOST_SESSION: [&str; 2] =
    ["Session expired (HTTP 404)", "streamable HTTP session was re-initialized before the response arrived"];

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{why}")]
pub(crate) struct Failure {
    pub kind: Kind,
    /// Sidelight's own words, as a clause.
    why: String,
    /// The other side's words.
    said: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    /// The request did not arrive.
    Unreachable,
    /// It was turned away unread.
    Refused,
    /// It was turned away for want of a token.
    SignedOut,
    /// It was turned away, because the token has too few scopes.
    TooFewScopes,
    /// It may have been acted on.
    Lost,
    /// The answer is a JSON-RPC error.
    Error { code: i32, data: Box<Value> },
}

impl Failure {
    pub fn new(kind: Kind, why: impl Into<String>) -> Self {
        Self { kind, why: why.into(), said: None }
    }

    pub fn refused(why: impl Into<String>) -> Self {
        Self::new(Kind::Refused, why)
    }

    pub fn lost(why: impl Into<String>) -> Self {
        Self::new(Kind::Lost, why)
    }

    pub fn closed() -> Self {
        Self::lost("the connection closed before the server answered")
    }

    pub fn too_large(limit: usize) -> Self {
        Self::lost(format!("the server sent a message of more than {limit} bytes (limits.result_bytes)"))
    }

    pub fn quoting(self, said: impl ToString) -> Self {
        Self { said: Some(said.to_string().trim().to_owned()).filter(|said| !said.is_empty()), ..self }
    }

    pub fn needs_sign_in(&self) -> bool {
        matches!(self.kind, Kind::SignedOut | Kind::TooFewScopes)
    }

    /// For a request that follows one which the server has acted on.
    pub fn midway(self) -> Self {
        if matches!(self.kind, Kind::Error { .. }) { self } else { Self { kind: Kind::Lost, ..self } }
    }

    pub fn quote(&self, mask: &Mask) -> Option<String> {
        self.said.as_ref().map(|said| clip(&mask.apply(said), LONGEST_QUOTE).to_owned())
    }

    /// A sentence for people.
    pub fn sentence(&self, mask: &Mask) -> String {
        let mut why = mask.apply(&self.why);
        if let Some(first) = why.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        self.quote(mask).map_or_else(|| format!("{why}."), |said| format!("{why}: {said}"))
    }

    pub fn no_result(&self, source: &str, mask: &Mask) -> NoResult {
        let quote = self.quote(mask).map(|said| format!(" ({})", fence(source, &said)));
        let why = mask.apply(&self.why) + &quote.unwrap_or_default();
        if self.kind == Kind::Lost { NoResult::Unknown(why) } else { NoResult::NotRun(why) }
    }
}

impl From<ErrorData> for Failure {
    fn from(error: ErrorData) -> Self {
        if LOST_SESSION.contains(&&*error.message) {
            return Self::lost("the server ended the session before it answered");
        }
        let (code, data) = (error.code.0, error.data.unwrap_or_default());
        Self::new(Kind::Error { code, data: Box::new(data) }, format!("the server answered with error {code}"))
            .quoting(error.message)
    }
}

impl From<sidelight_outbound::Error> for Failure {
    fn from(error: sidelight_outbound::Error) -> Self {
        use sidelight_outbound::Error::*;
        match error {
            OffLimits(_) | NotPublic(_) | Redirected(_) | UnknownHost | NothingListening | Tls(_) => {
                Self::new(Kind::Unreachable, format!("the server could not be reached: {error}"))
            }
            _ => Self::lost(format!("the server gave no answer: {error}")),
        }
    }
}

impl From<DynamicTransportError> for Failure {
    fn from(error: DynamicTransportError) -> Self {
        match error.error.downcast_ref::<StreamableHttpError<Self>>() {
            Some(StreamableHttpError::Client(failure)) => failure.clone(),
            Some(StreamableHttpError::SessionExpired) => Self::new(Kind::Unreachable, "the server ended the session"),
            Some(other) => Self::closed().quoting(other),
            None => error.error.downcast_ref().cloned().unwrap_or_else(Self::closed),
        }
    }
}

impl From<ServiceError> for Failure {
    fn from(error: ServiceError) -> Self {
        match error {
            ServiceError::McpError(error) => error.into(),
            ServiceError::TransportSend(error) => error.into(),
            _ => Self::closed(),
        }
    }
}

impl From<ClientInitializeError> for Failure {
    fn from(error: ClientInitializeError) -> Self {
        match error {
            ClientInitializeError::JsonRpcError(error) => error.into(),
            ClientInitializeError::TransportError { error, .. } => error.into(),
            ClientInitializeError::LegacyFallbackFailed { fallback, .. } => (*fallback).into(),
            ClientInitializeError::ConnectionClosed(_) | ClientInitializeError::Cancelled => Self::closed(),
            ClientInitializeError::NoCompatibleProtocolVersion { server_supported, .. } => {
                let revisions: Vec<&str> = server_supported.iter().map(|revision| revision.as_str()).collect();
                Self::refused("the server speaks no revision of MCP that Sidelight knows").quoting(revisions.join(", "))
            }
            other => Self::refused("the server's greeting is not MCP").quoting(other),
        }
    }
}
