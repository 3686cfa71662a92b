use std::io;
use std::net::IpAddr;

use crate::Reach;

/// Why no response came. The text completes "Could not reach the server: …", and never holds the request's URL.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{0} is a link-local, metadata, unspecified or multicast address, which is not allowed here")]
    OffLimits(IpAddr),
    #[error("{0} is a private address, and only addresses on the internet are allowed here")]
    NotPublic(IpAddr),
    #[error("it redirects to another origin, {0}")]
    Redirected(String),
    #[error("its host name was not found")]
    UnknownHost,
    #[error("nothing is listening there")]
    NothingListening,
    #[error("it did not answer in time")]
    TimedOut,
    #[error("the TLS handshake failed ({0}){hint}", hint = if .0.contains("UnknownIssuer") { "; for a company's own CA, set SIDELIGHT_CA_FILE" } else { "" })]
    Tls(String),
    #[error("the connection failed ({0})")]
    Connection(String),
    #[error("{0}")]
    Other(String),
}

impl Error {
    pub(crate) fn refusing(address: IpAddr) -> Self {
        if Reach::OwnNetworks.allows(address) { Self::NotPublic(address) } else { Self::OffLimits(address) }
    }

    /// Whether the same request may succeed a moment later.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::UnknownHost | Self::NothingListening | Self::TimedOut | Self::Connection(_))
    }
}

impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let causes = || std::iter::successors(Some(&error as &dyn std::error::Error), |&cause| inner(cause));
        if let Some(ours) = causes().find_map(|cause| cause.downcast_ref::<Self>()) {
            return ours.clone();
        }
        let has_io_kind =
            |kind| causes().filter_map(|cause| cause.downcast_ref()).any(|io: &io::Error| io.kind() == kind);
        let root_cause = causes().last().map(ToString::to_string).unwrap_or_default();
        if error.is_timeout() {
            Self::TimedOut
        } else if has_io_kind(io::ErrorKind::ConnectionRefused) {
            Self::NothingListening
        } else if error.is_connect() && has_io_kind(io::ErrorKind::InvalidData) {
            Self::Tls(root_cause)
        } else if error.is_builder() {
            Self::Other(root_cause)
        } else {
            Self::Connection(root_cause)
        }
    }
}

/// `io::Error::source` skips the error that it wraps.
fn inner<'a>(error: &'a (dyn std::error::Error + 'static)) -> Option<&'a (dyn std::error::Error + 'static)> {
    match error.downcast_ref::<io::Error>() {
        Some(io) => io.get_ref().map(|wrapped| wrapped as _),
        None => error.source(),
    }
}
