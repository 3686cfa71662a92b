//! Which groups get which agents, servers and apps.

use sidelight_protocol::Profile;
use sidelight_store::{Account, Amount, OWNER};
use sidelight_threads::Resource;

/// The group that all people are in.
const EVERYONE: &str = "everyone";

/// A key that is absent says nothing.
#[derive(Debug, Default)]
pub(crate) struct Group {
    pub name: String,
    pub agents: Option<Vec<String>>,
    pub servers: Option<Vec<String>>,
    pub apps: Option<Vec<String>>,
    pub browser: Option<bool>,
    pub own_servers: Option<bool>,
    pub private_networks: bool,
    pub shared_budget: Option<Amount>,
    pub personal_budget: Option<Amount>,
}

#[derive(Debug, Default)]
pub(crate) struct Groups(pub Vec<Group>);

impl Group {
    pub fn account(&self) -> Account {
        Account { group: Some(self.name.clone()), limit: self.shared_budget }
    }

    fn grants(&self, what: Resource) -> Option<bool> {
        let lists =
            |list: &Option<Vec<String>>, id| Some(list.as_ref()?.iter().any(|listed| listed == id || listed == "*"));
        match what {
            Resource::Agent(id) => lists(&self.agents, id),
            Resource::Server(id) => lists(&self.servers, id),
            Resource::App(id) => lists(&self.apps, id),
            Resource::Browser => self.browser,
            Resource::OwnServers => self.own_servers,
            Resource::PrivateNetworks => Some(self.private_networks),
            _ => Some(false),
        }
    }
}

impl Groups {
    pub fn of(&self, profile: &Profile) -> impl Iterator<Item = &Group> {
        self.0.iter().filter(|group| group.name == EVERYONE || profile.groups.contains(&group.name))
    }

    /// A kind of thing is everyone's until some group has its key. From then on, people get what their groups grant.
    pub fn permit(&self, profile: &Profile, what: Resource) -> bool {
        let is_open = what != Resource::PrivateNetworks && self.0.iter().all(|group| group.grants(what).is_none());
        !profile.disabled
            && (profile.id == OWNER || is_open || self.of(profile).any(|group| group.grants(what) == Some(true)))
    }

    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(|group| group.name.clone()).filter(|name| name != EVERYONE).collect()
    }
}
