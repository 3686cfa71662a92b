//! A remote server that a person added. It has no command, and nothing in it is expanded.

use std::collections::BTreeMap;

use reqwest::header::{HeaderName, HeaderValue};
use serde::{Deserialize, Serialize};
use sidelight_outbound::Reach;
use sidelight_protocol::NewConnection;
use sidelight_threads::clip;
use url::Url;

use crate::{Endpoint, OAuthSpec, ServerSpec};

const LONGEST_NAME: usize = 100;
const LONGEST_ID: usize = 32;
const LONGEST_VALUE: usize = 8192;
const MOST_HEADERS: usize = 32;
/// They frame the request, or belong to MCP.
const RESERVED_HEADERS: [&str; 6] =
    ["connection", "content-length", "host", "mcp-protocol-version", "mcp-session-id", "transfer-encoding"];

#[derive(Serialize, Deserialize)]
pub(crate) struct Added {
    pub name: String,
    url: Url,
    headers: BTreeMap<String, String>,
}

impl Added {
    /// The error is a sentence for the person.
    pub fn check(new: NewConnection, reach: Reach) -> Result<Self, String> {
        let name = new.name.trim();
        if name.is_empty() || name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
            return Err(format!("Give the server a name of 1 to {LONGEST_NAME} characters, on one line."));
        }
        let url = Url::parse(new.url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.filter(|url| url.as_str().len() <= LONGEST_VALUE).ok_or(
            "Write the address like https://example.com/mcp. A server that is a program goes in the configuration file.",
        )?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err("The address cannot hold a user name or a password. Use an Authorization header.".into());
        }
        sidelight_outbound::check(reach, &url).map_err(|error| format!("{error}."))?;
        let headers = new.headers.unwrap_or_default();
        if headers.len() > MOST_HEADERS {
            return Err(format!("A server can have at most {MOST_HEADERS} headers."));
        }
        let headers = headers.iter().map(|(name, value)| check_header(name.trim(), value.trim()));
        Ok(Self { name: name.to_owned(), url, headers: headers.collect::<Result<_, _>>()? })
    }

    /// An id made from its name.
    pub fn id(&self, is_taken: impl Fn(&str) -> bool) -> String {
        let name = self.name.to_lowercase();
        let words: Vec<&str> =
            name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem = if words.is_empty() { "server".to_owned() } else { clip(&words.join("-"), LONGEST_ID).to_owned() };
        let mut id = stem.clone();
        let mut number = 1;
        while is_taken(&id) {
            number += 1;
            id = format!("{stem}-{number}");
        }
        id
    }

    pub fn into_spec(self, id: String) -> ServerSpec {
        let endpoint = Endpoint::Http { url: self.url, headers: self.headers, oauth: OAuthSpec::default() };
        ServerSpec { id, name: self.name, file: None, trusted: false, disabled: false, endpoint }
    }
}

fn check_header(name: &str, value: &str) -> Result<(String, String), String> {
    let shown = clip(name, LONGEST_NAME);
    // What is no name may be a whole header, with its secret.
    let parsed: HeaderName = name.parse().map_err(|_| "A header's name can have no spaces or colons.")?;
    if RESERVED_HEADERS.contains(&parsed.as_str()) {
        return Err(format!("Sidelight sets the header {shown} itself."));
    }
    if value.len() > LONGEST_VALUE || !value.is_ascii() || value.parse::<HeaderValue>().is_err() {
        return Err(format!("The header {shown} must be one line of at most {LONGEST_VALUE} ASCII characters."));
    }
    Ok((name.to_owned(), value.to_owned()))
}
