//! The id of a server's source. Rules in `[policy]`, trust and stored sign-ins all follow it.

use sha2::{Digest, Sha256};

const BUILT_IN: &str = "sidelight";

/// The name itself, if that is a legal id.
pub(super) fn plain(name: &str) -> String {
    let is_legal = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let words: Vec<&str> = name.split(|c| !is_legal(c)).filter(|word| !word.is_empty()).collect();
    let id = if words == [name] { name.to_owned() } else { words.join("-").to_ascii_lowercase() };
    match id.to_ascii_lowercase().as_str() {
        "" => marked("server", name),
        BUILT_IN => format!("{BUILT_IN}-mcp"),
        _ => id,
    }
}

pub(super) fn marked(id: &str, origin: &str) -> String {
    format!("{id}-{}", hex::encode(&Sha256::digest(origin)[..2]))
}
