//! Everybody's connections: one for each server and person.

use std::{collections::HashMap, sync::Arc};

use async_trait::async_trait;
use futures::future::join_all;
use sidelight_gateway::{BUILT_IN_SOURCE, Need, SourceChanges, SourceSet, ToolSource};
use sidelight_outbound::Reach;
use sidelight_protocol::{ConnectionList, Limits, McpConnection, NewConnection, SkippedEntry, SourceChange};
use sidelight_store::{OWNER, SealingKey, Store, StoreError};
use sidelight_threads::{Resource, Rules, Scope};
use tokio::sync::{MappedMutexGuard, Mutex, MutexGuard};

use crate::{
    McpConfig,
    added::Added,
    connection::Connection,
    failure::Failure,
    oauth::{OAuth, SignInReturn},
    source::Source,
};

const ADDED_KIND: &str = "mcp-server";
const MOST_ADDED: usize = 100;

/// What connections need of the server that they run in.
pub struct Host {
    pub store: Store,
    pub key: SealingKey,
    /// Programs get only the harmless part of it.
    pub environment: HashMap<String, String>,
    pub limits: Limits,
    pub rules: Arc<dyn Rules>,
    pub changes: SourceChanges,
    /// Where a browser returns from a sign-in.
    pub callback_url: String,
    /// The ids of other sources.
    pub taken_ids: Vec<String>,
}

impl Host {
    /// How far the addresses that a person gives may lead.
    pub(crate) fn reach_of(&self, person: &str) -> Reach {
        if self.rules.permits(person, Resource::PrivateNetworks) { Reach::OwnNetworks } else { Reach::Public }
    }
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PoolError {
    #[error("There is no such connection.")]
    NotFound,
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    SignIn(String),
    #[error("This sign-in is finished, has expired, or was begun by someone else. Begin it again.")]
    NoSuchSignIn,
    #[error(transparent)]
    Store(#[from] StoreError),
}

type Result<T> = std::result::Result<T, PoolError>;

pub struct Pool {
    config: McpConfig,
    host: Arc<Host>,
    /// `None` once the pool has stopped.
    people: Mutex<Option<HashMap<String, Person>>>,
    /// The ids of mini apps.
    reserved_ids: parking_lot::Mutex<Vec<String>>,
}

#[derive(Default)]
struct Person {
    connections: Vec<Arc<Connection>>,
    /// Servers that they added, and that cannot be used.
    skipped: Vec<SkippedEntry>,
}

impl Pool {
    pub fn new(mut config: McpConfig, host: Host) -> Self {
        let clashing = config.servers.extract_if(.., |spec| host.taken_ids.contains(&spec.id));
        config.skipped.extend(clashing.map(|spec| SkippedEntry {
            file: spec.file.unwrap_or_default(),
            name: Some(spec.name),
            reason: "another source of tools has its id".into(),
        }));
        Self {
            config,
            host: Arc::new(host),
            people: Mutex::new(Some(HashMap::new())),
            reserved_ids: Default::default(),
        }
    }

    /// Starts a person's servers in the background, ahead of their first need.
    pub async fn start_for(&self, owner: &str) -> Result<()> {
        self.person(owner).await.map(drop)
    }

    /// Keeps servers that people add off these ids, in place of those reserved before. Returns the ones that the
    /// operator's files have taken.
    pub async fn reserve_ids(&self, mut wanted: Vec<String>) -> Vec<String> {
        let mut people = self.people.lock().await;
        let taken = wanted.extract_if(.., |id| self.is_taken(&Person::default(), id)).collect();
        let clashes = |_: &String, person: &mut Person| wanted.iter().any(|id| self.is_taken(person, id));
        // Their next need loads them again, and that moves the server aside.
        let clashing: Vec<_> = people.iter_mut().flat_map(|people| people.extract_if(clashes)).collect();
        *self.reserved_ids.lock() = wanted;
        drop(people);
        join_all(clashing.iter().flat_map(|(_, person)| &person.connections).map(|connection| connection.stop())).await;
        taken
    }

    pub async fn list(&self, owner: &str) -> Result<ConnectionList> {
        let person = self.person(owner).await?;
        // They name the operator's files.
        let skipped = if owner == OWNER { &self.config.skipped[..] } else { &[] };
        Ok(ConnectionList {
            connections: person.connections.iter().map(|connection| connection.report()).collect(),
            skipped: [skipped, &person.skipped].concat(),
        })
    }

    pub async fn add(&self, owner: &str, new: NewConnection) -> Result<McpConnection> {
        let added = Added::check(new, self.host.reach_of(owner)).map_err(PoolError::Invalid)?;
        let mut person = self.person(owner).await?;
        if person.connections.iter().filter(|connection| connection.spec.file.is_none()).count() >= MOST_ADDED {
            return Err(PoolError::Invalid(format!("A person can add at most {MOST_ADDED} servers.")));
        }
        let id = added.id(|id| !self.is_free(&person, id));
        self.store(owner, &id, &added).await?;
        let connection = Connection::start(owner, added.into_spec(id), self.host.clone());
        person.connections.push(connection.clone());
        connection.announce(SourceChange::State);
        Ok(connection.report())
    }

    pub async fn remove(&self, owner: &str, id: &str) -> Result<()> {
        let connection = self.find(owner, id).await?;
        if let Some(file) = connection.report().file {
            return Err(PoolError::Invalid(format!("This server comes from {file}. Remove it there.")));
        }
        self.unstore(owner, id).await?;
        self.person(owner).await?.connections.retain(|kept| !Arc::ptr_eq(kept, &connection));
        connection.announce(SourceChange::State);
        connection.stop().await;
        if let Some(oauth) = &connection.oauth {
            oauth.forget().await?;
        }
        Ok(())
    }

    pub async fn restart(&self, owner: &str, id: &str) -> Result<McpConnection> {
        let connection = self.enabled(owner, id).await?;
        connection.restart();
        Ok(connection.report())
    }

    /// Returns the page to open.
    pub async fn begin_sign_in(&self, owner: &str, id: &str) -> Result<String> {
        let connection = self.enabled(owner, id).await?;
        oauth_of(&connection)?.begin().await.map_err(|failure| sign_in_error(&connection, &failure))
    }

    /// Returns the server's name.
    pub async fn finish_sign_in(&self, owner: &str, returned: SignInReturn) -> Result<String> {
        let found = self.connections(owner).await.into_iter().find_map(|connection| {
            let attempt = connection.oauth.as_ref()?.take_attempt(&returned.state)?;
            Some((connection, attempt))
        });
        let (connection, attempt) = found.ok_or(PoolError::NoSuchSignIn)?;
        // A code can be used once, so closing the page must not cut this short.
        let finishing = tokio::spawn(async move {
            let finished = oauth_of(&connection)?.finish(attempt, returned, || connection.signed_in()).await;
            finished.map(|()| connection.spec.name.clone()).map_err(|failure| sign_in_error(&connection, &failure))
        });
        finishing.await.map_err(|_| PoolError::NoSuchSignIn)?
    }

    pub async fn sign_out(&self, owner: &str, id: &str) -> Result<McpConnection> {
        let connection = self.find(owner, id).await?;
        oauth_of(&connection)?.forget().await?;
        connection.signed_out();
        Ok(connection.report())
    }

    /// Stops a person's servers. Their next need starts them anew, from the store.
    pub async fn dismiss(&self, owner: &str) {
        let person = self.people.lock().await.as_mut().and_then(|people| people.remove(owner));
        join_all(person.iter().flat_map(|person| &person.connections).map(|connection| connection.stop())).await;
    }

    /// Returns once every program has ended.
    pub async fn stop(&self) {
        let people = self.people.lock().await.take().unwrap_or_default();
        join_all(people.values().flat_map(|person| &person.connections).map(|connection| connection.stop())).await;
    }

    async fn person(&self, owner: &str) -> Result<MappedMutexGuard<'_, Person>> {
        let mut guard = self.people.lock().await;
        if let Some(people) = guard.as_mut().filter(|people| !people.contains_key(owner)) {
            people.insert(owner.to_owned(), self.load(owner).await?);
        }
        MutexGuard::try_map(guard, |people| people.as_mut()?.get_mut(owner))
            .map_err(|_| PoolError::Invalid("Sidelight is stopping.".into()))
    }

    async fn load(&self, owner: &str) -> Result<Person> {
        let permits = |what: Resource| self.host.rules.permits(owner, what);
        let mut stored = self.host.store.secrets(&self.host.key, owner, ADDED_KIND).await?;
        stored.retain(|_| permits(Resource::OwnServers));
        let configured = self.config.servers.iter().filter(|spec| permits(Resource::Server(&spec.id)));
        let start = |spec| Connection::start(owner, spec, self.host.clone());
        let mut person = Person { connections: configured.cloned().map(start).collect(), skipped: vec![] };
        let stored_ids: Vec<String> = stored.iter().map(|(id, _)| id.clone()).collect();
        for (mut id, text) in stored {
            let Some(added) = text.ok().and_then(|text| serde_json::from_str::<Added>(&text).ok()) else {
                let reason = "it was sealed with another key; add it again".into();
                person.skipped.push(SkippedEntry { file: "Added servers".into(), name: Some(id), reason });
                continue;
            };
            // A file has taken its id since. It moves aside, and neither keeps what was granted to that id.
            if !self.is_free(&person, &id) {
                let free = added.id(|id| !self.is_free(&person, id) || stored_ids.iter().any(|stored| stored == id));
                self.store(owner, &free, &added).await?;
                self.unstore(owner, &std::mem::replace(&mut id, free)).await?;
            }
            person.connections.push(start(added.into_spec(id)));
        }
        Ok(person)
    }

    /// An earlier server may have had the id, and what it was granted is not for this one.
    async fn store(&self, owner: &str, id: &str, added: &Added) -> Result<()> {
        let text = serde_json::to_string(added).map_err(StoreError::from)?;
        self.host.store.revoke_source(owner, id).await?;
        Ok(self.host.store.put_secret(&self.host.key, owner, ADDED_KIND, id, &text).await?)
    }

    async fn unstore(&self, owner: &str, id: &str) -> Result<()> {
        self.host.store.revoke_source(owner, id).await?;
        self.host.store.delete_secret(owner, ADDED_KIND, id).await?;
        Ok(())
    }

    fn is_free(&self, person: &Person, id: &str) -> bool {
        !self.is_taken(person, id) && !self.reserved_ids.lock().iter().any(|app| app.eq_ignore_ascii_case(id))
    }

    fn is_taken(&self, person: &Person, id: &str) -> bool {
        let others =
            self.host.taken_ids.iter().chain(&self.config.named_ids).map(String::as_str).chain([BUILT_IN_SOURCE]);
        let others = others.chain(self.config.servers.iter().map(|spec| spec.id.as_str()));
        let mut ids = person.connections.iter().map(|connection| connection.spec.id.as_str()).chain(others);
        ids.any(|taken| taken.eq_ignore_ascii_case(id))
    }

    async fn connections(&self, owner: &str) -> Vec<Arc<Connection>> {
        self.person(owner).await.map(|person| person.connections.clone()).unwrap_or_default()
    }

    async fn find(&self, owner: &str, id: &str) -> Result<Arc<Connection>> {
        let person = self.person(owner).await?;
        person.connections.iter().find(|connection| connection.spec.id == id).cloned().ok_or(PoolError::NotFound)
    }

    async fn enabled(&self, owner: &str, id: &str) -> Result<Arc<Connection>> {
        let connection = self.find(owner, id).await?;
        if connection.spec.disabled {
            return Err(PoolError::Invalid("This server is turned off in the file that names it.".into()));
        }
        Ok(connection)
    }
}

#[async_trait]
impl SourceSet for Pool {
    async fn sources(&self, scope: &Scope) -> Vec<Arc<dyn ToolSource>> {
        let connections = self.connections(&scope.owner).await;
        let enabled = connections.iter().filter(|connection| !connection.spec.disabled);
        enabled.map(|connection| Arc::new(Source::of(connection)) as _).collect()
    }

    async fn settle(&self, scope: &Scope, _need: Need) {
        join_all(self.connections(&scope.owner).await.iter().map(|connection| connection.settle())).await;
    }
}

fn oauth_of(connection: &Connection) -> Result<&Arc<OAuth>> {
    let why = "This server has no sign-in: it is a program, or it has an Authorization header.";
    connection.oauth.as_ref().ok_or(PoolError::Invalid(why.into()))
}

fn sign_in_error(connection: &Connection, failure: &Failure) -> PoolError {
    PoolError::SignIn(failure.sentence(&connection.mask))
}
