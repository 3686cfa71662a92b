//! The servers that the operator's files name.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use sidelight_outbound::Reach;
use sidelight_protocol::SkippedEntry;
use url::Url;

use crate::Host;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct McpConfig {
    /// Their ids are distinct.
    pub servers: Vec<ServerSpec>,
    pub skipped: Vec<SkippedEntry>,
    /// The ids of skipped entries too. Rules may name them, so no server that a person adds gets one.
    pub named_ids: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ServerSpec {
    /// The id of its source: no dot, and not `sidelight`.
    pub id: String,
    pub name: String,
    /// The file that names it. Absent for one that a person added.
    pub file: Option<String>,
    pub trusted: bool,
    /// It is listed, and never started.
    pub disabled: bool,
    pub endpoint: Endpoint,
}

impl ServerSpec {
    pub(crate) fn reach(&self, owner: &str, host: &Host) -> Reach {
        if self.file.is_some() { Reach::Anywhere } else { host.reach_of(owner) }
    }
}

/// Every variable is expanded already.
#[derive(Clone, PartialEq)]
pub enum Endpoint {
    Stdio { command: String, args: Vec<String>, env: BTreeMap<String, String>, cwd: Option<PathBuf> },
    Http { url: Url, headers: BTreeMap<String, String>, oauth: OAuthSpec },
}

/// With none of these, Sidelight registers itself with the server's issuer.
#[derive(Clone, Default, PartialEq)]
pub struct OAuthSpec {
    pub client_id: Option<String>,
    pub client_secret: Option<String>,
    /// The address of a Client ID Metadata Document.
    pub client_metadata_url: Option<String>,
    /// Empty: those that the server names.
    pub scopes: Vec<String>,
}

/// Arguments, variables, headers and URLs all hold secrets.
impl std::fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Stdio { command, .. } => write!(f, "Stdio({command})"),
            Self::Http { url, .. } => write!(f, "Http({})", url.origin().ascii_serialization()),
        }
    }
}
