//! A connection, as its person is shown it.

use std::path::Path;

use sidelight_protocol::{McpConnection, McpTool, McpTransport};
use sidelight_threads::OWNER;
use sidelight_threads::clip;

use super::{Connection, ListedTool};
use crate::Endpoint;

impl Connection {
    pub fn report(&self) -> McpConnection {
        let (spec, status) = (&self.spec, self.status());
        let (transport, address) = match &spec.endpoint {
            Endpoint::Stdio { command, .. } => {
                let program = Path::new(command).file_name().unwrap_or_default();
                (McpTransport::Stdio, program.to_string_lossy().into_owned())
            }
            Endpoint::Http { url, .. } => (McpTransport::Http, url.origin().ascii_serialization()),
        };
        let server = status.link.as_ref().map(|link| &link.server);
        let about = server.and_then(|server| server.server_info.as_ref());
        // It stays through the next start, so that a warning does not flicker.
        let failure = status.failure.as_ref().filter(|failure| !failure.needs_sign_in());
        let stderr = status.stderr.iter().flat_map(|tail| tail.lines());
        McpConnection {
            id: spec.id.clone(),
            name: spec.name.clone(),
            // Paths on the server are for its operator.
            file: spec
                .file
                .clone()
                .map(|file| if self.owner == OWNER { file } else { "the server's configuration".into() }),
            trusted: spec.trusted,
            state: status.state,
            error: failure.map(|failure| failure.sentence(&self.mask)),
            retry_at: status.retry_at,
            revision: server.map(|server| server.protocol_version.to_string()),
            server: about.map(|about| clip(format!("{} {}", about.name, about.version).trim(), 200).to_owned()),
            signed_in: self.oauth.as_ref().is_some_and(|oauth| oauth.is_signed_in()),
            tools: status.listing.tools.iter().map(describe).collect(),
            skipped_tools: status.listing.skipped.clone(),
            stderr: stderr.map(|line| self.mask.apply(&line)).collect(),
            transport,
            address,
        }
    }
}

fn describe(ListedTool { definition, .. }: &ListedTool) -> McpTool {
    McpTool {
        name: definition.name.clone(),
        title: definition.title.clone(),
        description: definition.description.clone(),
        read_only: definition.read_only,
        has_app: definition.app_uri.is_some(),
        for_model: definition.for_model,
    }
}
