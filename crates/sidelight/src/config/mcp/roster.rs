//! One list of servers from many files, in which each has an id of its own.

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
};

use sidelight_mcp::{McpConfig, ServerSpec};
use sidelight_protocol::SkippedEntry;

use super::{
    fields::Reading,
    ids,
    import::{Entry, Imported},
    sections::Section,
};
use crate::config::nearest;

pub(super) struct Roster<'a> {
    own_file: String,
    sections: &'a [Section<'a>],
    config: McpConfig,
    /// Those of skipped entries too, so that mending one moves no other's id.
    taken: BTreeSet<String>,
    /// The places in the list of the imported servers that want each id.
    namesakes: HashMap<String, Vec<usize>>,
}

impl<'a> Roster<'a> {
    pub fn new(own_file: &Path, sections: &'a [Section<'a>]) -> Self {
        let own_file = own_file.display().to_string();
        let server = |section: &Section| {
            let (id, file) = (section.node.key().to_owned(), Some(own_file.clone()));
            let endpoint = section.endpoint.clone()?;
            Some(ServerSpec { name: id.clone(), id, file, trusted: false, disabled: false, endpoint })
        };
        let config = McpConfig { servers: sections.iter().filter_map(server).collect(), ..McpConfig::default() };
        let taken = config.servers.iter().map(|server| server.id.clone()).collect();
        Self { own_file, sections, config, taken, namesakes: HashMap::new() }
    }

    /// `written` is the file's name as the configuration has it.
    pub fn import(&mut self, written: &str, path: &Path, imported: Reading<Imported>) {
        let file = path.display().to_string();
        let Imported { entries, hidden } = match imported {
            Ok(imported) => imported,
            Err(reason) => return self.skip(&file, None, reason),
        };
        for (key, line) in hidden {
            self.skip(
                &file,
                Some(key),
                format!("line {line}: this key is there again further down, and that one counts"),
            );
        }
        for entry in entries {
            let name = match &entry.project {
                Some(_) => format!("{} ({})", entry.name, entry.origin),
                None => entry.name.clone(),
            };
            if let Err(reason) = self.add(entry, written, &file) {
                self.skip(&file, Some(name), reason);
            }
        }
    }

    fn add(&mut self, entry: Entry, written: &str, file: &str) -> Reading<()> {
        let plain = ids::plain(&entry.name);
        let mut id = plain.clone();
        let origin = format!("{written}\n{}\n{}", entry.project.unwrap_or_default().display(), entry.name);
        while !self.is_defined_here(&id) && !self.taken.insert(id.clone()) {
            id = ids::marked(&id, &origin);
        }
        if self.is_defined_here(&id) {
            return Err(format!("[mcp.{id}] is used in its place"));
        }
        let server = entry.server?;
        let namesakes = self.namesakes.entry(plain.clone()).or_default();
        let mut earlier = namesakes.iter().map(|index| &self.config.servers[*index]);
        if let Some(twin) = earlier.find(|twin| twin.endpoint == server.endpoint && twin.disabled == server.disabled) {
            return Err(format!("it is the same as the server {}, which is used in its place", twin.id));
        }
        namesakes.push(self.config.servers.len());
        self.config.servers.push(ServerSpec {
            name: match entry.name.trim() {
                "" => id.clone(),
                name if id == plain => name.to_owned(),
                name => format!("{name} ({})", entry.origin),
            },
            id,
            file: Some(file.to_owned()),
            trusted: false,
            disabled: server.disabled,
            endpoint: server.endpoint,
        });
        Ok(())
    }

    fn is_defined_here(&self, id: &str) -> bool {
        self.sections.iter().any(|section| section.endpoint.is_some() && section.node.key() == id)
    }

    fn skip(&mut self, file: &str, name: Option<String>, reason: String) {
        self.config.skipped.push(SkippedEntry { file: file.to_owned(), name, reason });
    }

    pub fn finish(mut self) -> McpConfig {
        for section in self.sections {
            let id = section.node.key();
            if let Some(server) = self.config.servers.iter_mut().find(|server| server.id == id) {
                server.name = section.name.clone().unwrap_or(server.name.clone());
                server.trusted = section.trusted;
                server.disabled = section.disabled.unwrap_or(server.disabled);
            } else if !self.taken.contains(id) {
                // No error: removing a server in another tool must not keep Sidelight from starting.
                let hint = match nearest(id, &self.taken.iter().map(String::as_str).collect::<Vec<_>>()) {
                    "" => String::new(),
                    other => format!("; the nearest is {other}"),
                };
                let reason = format!("[mcp.{id}] has no command or url, and no imported server has that id{hint}");
                self.skip(&self.own_file.clone(), Some(id.to_owned()), reason);
            }
        }
        let sections = self.sections.iter().map(|section| section.node.key().to_owned());
        McpConfig { named_ids: sections.chain(self.taken).collect(), ..self.config }
    }
}
