//! The apps that the operator has configured. They can change at any time.

use std::sync::Arc;

use parking_lot::RwLock;
use sidelight_protocol::{AppIcon, MiniApp, MiniAppProblem};
use sidelight_threads::{Resource, Rules};
use url::Url;

#[derive(Clone, PartialEq)]
pub struct AppEntry {
    pub id: String,
    pub name: String,
    pub description: String,
    pub icon: AppIcon,
    /// Absent for the sample, whose address follows from the chat's.
    pub url: Option<Url>,
    pub origin: String,
    pub trusted: bool,
    /// The `aud` of its tokens. Absent if it gets none.
    pub audience: Option<String>,
    pub secret: Option<String>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Roster {
    pub apps: Vec<Arc<AppEntry>>,
    pub problems: Vec<MiniAppProblem>,
}

#[derive(Clone)]
pub struct AppRegistry {
    roster: Arc<RwLock<Arc<Roster>>>,
    rules: Arc<dyn Rules>,
}

impl AppEntry {
    pub const SAMPLE_ID: &str = "sample";

    pub fn sample() -> Self {
        Self {
            id: Self::SAMPLE_ID.into(),
            name: "Quarterly plan".into(),
            description: "A sample financial plan, with assumptions that can be changed.".into(),
            icon: AppIcon::LineChart,
            url: None,
            origin: String::new(),
            trusted: true,
            audience: None,
            secret: None,
        }
    }

    /// All that a client may know of it.
    pub fn listing(&self) -> MiniApp {
        MiniApp {
            id: self.id.clone(),
            name: self.name.clone(),
            description: self.description.clone(),
            icon: self.icon,
            url: self.url.as_ref().map(Url::to_string).unwrap_or_default(),
            origin: self.origin.clone(),
            auth: self.audience.is_some(),
            sample: self.url.is_none(),
            unavailable: None,
        }
    }
}

/// Without the secrets.
impl std::fmt::Debug for Roster {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_list().entries(self.apps.iter().map(|app| app.listing())).entries(&self.problems).finish()
    }
}

impl AppRegistry {
    pub fn new(rules: Arc<dyn Rules>) -> Self {
        Self { roster: Arc::default(), rules }
    }

    pub fn roster(&self) -> Arc<Roster> {
        self.roster.read().clone()
    }

    /// To a person whose groups do not have it, there is no such app.
    pub fn get(&self, person: &str, id: &str) -> Option<Arc<AppEntry>> {
        self.roster
            .read()
            .apps
            .iter()
            .find(|app| app.id == id && self.rules.permits(person, Resource::App(id)))
            .cloned()
    }

    /// Returns whether anything changed.
    pub fn replace(&self, roster: Roster) -> bool {
        let roster = Arc::new(roster);
        std::mem::replace(&mut *self.roster.write(), roster.clone()) != roster
    }
}
