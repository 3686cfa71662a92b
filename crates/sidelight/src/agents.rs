//! The agents that do not come from the configuration file: those that are found, and those added on the set-up page.

use std::sync::Arc;

use anyhow::{anyhow, bail};
use serde::{Deserialize, Serialize};
use sidelight_agents::{Found, Registry, find_coding_agents};
use sidelight_protocol::{AgentInfo, AgentOrigin, JsonObject};
use sidelight_store::{SealingKey, Store, new_id};
use sidelight_threads::{Agents, OWNER};
use tokio::sync::Mutex;

use crate::{
    Environment,
    config::{Finding, nearest},
};

const SECRET_KIND: &str = "agent";
const RANDOM_ID_CHARS: usize = 6;

#[derive(Serialize, Deserialize)]
struct Added {
    kind: String,
    settings: JsonObject,
}

pub(crate) struct AgentBook {
    pub registry: Arc<Registry>,
    store: Store,
    key: SealingKey,
    changing: Mutex<()>,
}

impl AgentBook {
    /// `registry` holds the configuration file's agents.
    pub async fn load(
        registry: Registry,
        store: Store,
        key: SealingKey,
        default: Option<&str>,
        finding: &Finding,
        environment: &Environment,
    ) -> anyhow::Result<Self> {
        let add_found = |found: Found| {
            if let Err(error) = registry.add(&found.id, &found.kind, &found.settings, AgentOrigin::Found) {
                tracing::warn!(%error, agent = found.id, "skipping an agent that was found");
            }
        };
        if finding.is_on && registry.list().agents.is_empty() {
            sidelight_agents::discover(environment).await.into_iter().for_each(add_found);
        }
        add_stored(&registry, store.secrets(&key, OWNER, SECRET_KIND).await?, true);
        // Last, so that one which can run commands is the default only where there is no other.
        for mut found in find_coding_agents(environment, &finding.taken) {
            if finding.is_on && registry.get(&found.id).is_none() {
                found.settings.insert("folders".into(), serde_json::json!(finding.folders));
                add_found(found);
            }
        }
        if let Some(default) = default
            && registry.set_default(default).is_err()
        {
            let agents = registry.list().agents;
            let ids: Vec<&str> = agents.iter().map(|agent| agent.id.as_str()).collect();
            match nearest(default, &ids) {
                "" => bail!("default_agent is \"{default}\", but there is no [agents.{default}] section"),
                id => bail!("default_agent is \"{default}\", but there is no such agent; the nearest is \"{id}\""),
            }
        }
        Ok(Self { registry: Arc::new(registry), store, key, changing: Mutex::default() })
    }

    /// The id is never used again, so that no old thread finds itself at another vendor.
    pub async fn add(&self, kind: String, settings: JsonObject) -> anyhow::Result<AgentInfo> {
        let mut id = new_id(&kind);
        id.truncate(kind.len() + 1 + RANDOM_ID_CHARS);
        let (added, _changing) = (Added { kind, settings }, self.changing.lock().await);
        self.store.put_secret(&self.key, OWNER, SECRET_KIND, &id, &serde_json::to_string(&added)?).await?;
        self.registry.add(&id, &added.kind, &added.settings, AgentOrigin::Added).map_err(|error| anyhow!(error))
    }

    pub async fn remove(&self, id: &str) -> sidelight_store::Result<()> {
        let _changing = self.changing.lock().await;
        self.store.delete_secret(OWNER, SECRET_KIND, id).await?;
        self.registry.remove(id);
        Ok(())
    }

    /// Catches up with what other instances have added and removed. Returns whether there was anything.
    pub async fn reload(&self) -> sidelight_store::Result<bool> {
        let _changing = self.changing.lock().await;
        let (before, mut stored) =
            (self.registry.list().agents, self.store.secrets(&self.key, OWNER, SECRET_KIND).await?);
        let is_gone =
            |agent: &&AgentInfo| agent.origin == AgentOrigin::Added && stored.iter().all(|(id, _)| *id != agent.id);
        before.iter().filter(is_gone).for_each(|agent| drop(self.registry.remove(&agent.id)));
        stored.retain(|(id, _)| self.registry.get(id).is_none());
        add_stored(&self.registry, stored, false);
        Ok(self.registry.list().agents != before)
    }
}

fn add_stored(registry: &Registry, stored: Vec<(String, sidelight_store::Result<String>)>, warns: bool) {
    for (id, text) in stored {
        let add = || -> anyhow::Result<AgentInfo> {
            let Added { kind, settings } = serde_json::from_str(&text?)?;
            Ok(registry.add(&id, &kind, &settings, AgentOrigin::Added)?)
        };
        if let (Err(error), true) = (add(), warns) {
            tracing::warn!(%error, agent = id, "skipping an agent from the set-up page; add it again");
        }
    }
}
