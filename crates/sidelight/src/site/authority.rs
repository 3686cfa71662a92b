//! A host and its port.

use sidelight_protocol::HostRule;
use url::{Host, Url};

use super::LOCALHOST;

/// A host name or address in canonical form, and its port if one was written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Authority {
    pub host: Host,
    pub port: Option<u16>,
}

impl Authority {
    pub fn parse(text: &str) -> Option<Self> {
        let (name, port) = match text.rsplit_once(':') {
            Some((name, port)) if !text.ends_with(']') => (name, Some(port.parse().ok()?)),
            _ => (text, None),
        };
        let host = Host::parse(name).ok()?;
        // Hosts go into headers, where some characters that a URL allows have a meaning.
        let is_plain = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
        (!matches!(&host, Host::Domain(name) if !is_plain(name))).then_some(Self { host, port })
    }

    /// As people write one in a file: bare, or pasted as a URL.
    pub fn from_setting(text: &str) -> Option<Self> {
        let text = text.trim();
        Self::parse(text.split_once("://").map_or(text, |(_, rest)| rest).trim_end_matches('/'))
    }

    pub fn rule(&self, subdomains: bool) -> HostRule {
        HostRule { host: self.host.to_string().trim_end_matches('.').to_owned(), port: self.port, subdomains }
    }

    pub(super) fn of(url: &Url) -> Option<Self> {
        Some(Self { host: url.host()?.to_owned(), port: url.port() })
    }

    pub(super) fn is_loopback(&self) -> bool {
        match &self.host {
            Host::Domain(name) => name == LOCALHOST || name.ends_with(".localhost"),
            Host::Ipv4(address) => address.is_loopback(),
            Host::Ipv6(address) => address.is_loopback(),
        }
    }

    /// Browsers share cookies and more within a registrable domain.
    pub(super) fn site(&self) -> String {
        let name = self.host.to_string();
        psl::domain_str(&name).unwrap_or(&name).to_owned()
    }
}

impl std::fmt::Display for Authority {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}", self.host)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}
