//! The servers in another tool's file, read as that tool reads them.

mod entry;
mod env_file;
mod json;
mod layout;
mod references;

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
};

use sidelight_mcp::Endpoint;

use super::fields::Reading;
use crate::config::paths::Paths;

pub(super) struct Imported {
    /// In an order that does not depend on the file's.
    pub entries: Vec<Entry>,
    /// Each key that a later one of the same name hides, and its line.
    pub hidden: Vec<(String, usize)>,
}

pub(super) struct Entry {
    pub name: String,
    /// The project that it is filed under, in a file that has several.
    pub project: Option<PathBuf>,
    /// Tells a person which of two servers with one name this is.
    pub origin: String,
    pub server: Reading<Server>,
}

pub(super) struct Server {
    pub disabled: bool,
    pub endpoint: Endpoint,
}

pub(super) fn read(path: &Path, paths: Paths) -> Reading<Imported> {
    let (document, hidden) = json::parse(&read_text(path)?)?;
    let mut entries = Vec::new();
    for group in layout::groups(&document, path, paths)? {
        entries.extend(group.servers.iter().map(|&(name, settings)| Entry {
            name: name.clone(),
            project: group.project.clone().filter(|_| group.is_one_of_many),
            origin: group.origin(),
            server: entry::read(name, settings, &group, paths),
        }));
    }
    // Of names that want one id, the one that is spelled like it comes first.
    entries.sort_by_cached_key(|entry| {
        let id = super::ids::plain(&entry.name);
        (entry.project.clone(), id.clone(), id != entry.name, entry.name.clone())
    });
    Ok(Imported { entries, hidden })
}

fn read_text(path: &Path) -> Reading<String> {
    let text = std::fs::read_to_string(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => "there is no such file".to_owned(),
        ErrorKind::InvalidData => "it is not UTF-8 text; save it with that encoding".to_owned(),
        _ => format!("it cannot be read: {error}"),
    })?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}
