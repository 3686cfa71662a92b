//! The kinds of agent, and the agents made from them.

use std::sync::Arc;

use parking_lot::RwLock;
use sidelight_protocol::{AgentInfo, AgentList, AgentOrigin, JsonObject};
use sidelight_threads::{Agent, Agents};

use crate::builtin::BuiltinFactory;
use crate::vendor::Vendor;

/// Makes the agents of one kind.
pub trait AgentFactory: Send + Sync {
    fn kind(&self) -> &str;

    /// The configuration keys that it accepts besides `kind`. The host reports any other.
    fn keys(&self) -> &[&str];

    /// Runs at start-up, so it checks the settings and starts nothing.
    fn build(&self, id: &str, settings: &JsonObject, origin: AgentOrigin) -> Result<Arc<dyn Agent>, SettingError>;
}

/// The message is a whole sentence that names the key. It never holds a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SettingError {
    pub key: Option<String>,
    pub message: String,
}

impl SettingError {
    /// `fault` continues a sentence that begins with the key, such as "must be a number".
    pub fn at(key: &str, fault: impl std::fmt::Display) -> Self {
        Self { key: Some(key.to_owned()), message: format!("`{key}` {fault}.") }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RegistryError {
    #[error("The agent kind `{0}` is already registered.")]
    DuplicateKind(String),
    #[error("There is no agent kind `{kind}`. The kinds are {}.", known.join(", "))]
    UnknownKind { kind: String, known: Vec<String> },
    #[error("There is already an agent called `{0}`.")]
    DuplicateId(String),
    #[error("There is no agent called `{0}`.")]
    UnknownId(String),
    #[error(transparent)]
    Setting(#[from] SettingError),
}

#[derive(Default)]
pub struct Registry {
    factories: Vec<Arc<dyn AgentFactory>>,
    roster: RwLock<Roster>,
}

#[derive(Default)]
struct Roster {
    /// In the order added.
    agents: Vec<(AgentInfo, Arc<dyn Agent>)>,
    chosen_default: Option<String>,
}

impl Roster {
    fn find(&self, id: &str) -> Option<&Arc<dyn Agent>> {
        self.agents.iter().find(|(info, _)| info.id == id).map(|(_, agent)| agent)
    }

    fn default_id(&self) -> Option<String> {
        self.chosen_default.clone().or_else(|| self.agents.first().map(|(info, _)| info.id.clone()))
    }
}

impl Registry {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with_builtin_kinds() -> Self {
        let factories = Vendor::ALL.map(|vendor| Arc::new(BuiltinFactory(vendor)) as Arc<dyn AgentFactory>);
        Self { factories: factories.into(), ..Self::default() }
    }

    pub fn register(&mut self, factory: impl AgentFactory + 'static) -> Result<(), RegistryError> {
        self.register_shared(Arc::new(factory))
    }

    pub fn register_shared(&mut self, factory: Arc<dyn AgentFactory>) -> Result<(), RegistryError> {
        if self.factory(factory.kind()).is_some() {
            return Err(RegistryError::DuplicateKind(factory.kind().to_owned()));
        }
        self.factories.push(factory);
        Ok(())
    }

    pub fn factory(&self, kind: &str) -> Option<&dyn AgentFactory> {
        self.factories.iter().map(Arc::as_ref).find(|factory| factory.kind() == kind)
    }

    pub fn kinds(&self) -> Vec<&str> {
        self.factories.iter().map(|factory| factory.kind()).collect()
    }

    pub fn add(
        &self,
        id: &str,
        kind: &str,
        settings: &JsonObject,
        origin: AgentOrigin,
    ) -> Result<AgentInfo, RegistryError> {
        let factory = self.factory(kind).ok_or_else(|| RegistryError::UnknownKind {
            kind: kind.to_owned(),
            known: self.kinds().into_iter().map(str::to_owned).collect(),
        })?;
        let agent = factory.build(id, settings, origin)?;
        let folders: Vec<String> = agent.folders().iter().map(|folder| folder.to_string_lossy().into_owned()).collect();
        let folders = Some(folders).filter(|folders| !folders.is_empty());
        let info =
            AgentInfo { id: id.into(), name: agent.name(), kind: kind.into(), model: agent.model(), origin, folders };
        let mut roster = self.roster.write();
        if roster.find(id).is_some() {
            return Err(RegistryError::DuplicateId(id.to_owned()));
        }
        roster.agents.push((info.clone(), agent));
        Ok(info)
    }

    /// Turns that are running keep their agent until they end.
    pub fn remove(&self, id: &str) -> Option<AgentInfo> {
        let mut roster = self.roster.write();
        let index = roster.agents.iter().position(|(info, _)| info.id == id)?;
        roster.chosen_default.take_if(|chosen| chosen == id);
        Some(roster.agents.remove(index).0)
    }

    pub fn set_default(&self, id: &str) -> Result<(), RegistryError> {
        let mut roster = self.roster.write();
        roster.find(id).ok_or_else(|| RegistryError::UnknownId(id.to_owned()))?;
        roster.chosen_default = Some(id.to_owned());
        Ok(())
    }

    /// Returns once every agent's processes have ended. Their threads must have closed.
    pub async fn stopped(&self) {
        let agents: Vec<_> = self.roster.read().agents.iter().map(|(_, agent)| agent.clone()).collect();
        futures::future::join_all(agents.iter().map(|agent| agent.stopped())).await;
    }

    /// The default is the one that was set, or else the first added.
    pub fn list(&self) -> AgentList {
        let roster = self.roster.read();
        let agents = roster.agents.iter().map(|(info, _)| info.clone()).collect();
        AgentList { agents, default_agent: roster.default_id() }
    }
}

impl Agents for Registry {
    fn get(&self, id: &str) -> Option<Arc<dyn Agent>> {
        self.roster.read().find(id).cloned()
    }

    fn default_id(&self) -> Option<String> {
        self.roster.read().default_id()
    }

    fn ids(&self) -> Vec<String> {
        self.roster.read().agents.iter().map(|(info, _)| info.id.clone()).collect()
    }
}
