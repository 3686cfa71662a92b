//! What it takes to serve more than one person: who they are, what they may use, and how much.

mod groups;
mod pace;
mod pricing;
mod provider;

use std::collections::HashMap;

use parking_lot::RwLock;
use sidelight_protocol::Profile;
use sidelight_store::{Account, Amount, now, to_millionths};
use sidelight_threads::{Budgets, Resource, Rules, TokenPrices};

pub(crate) use self::{
    groups::{Group, Groups},
    pace::{Pace, Paces, TooFast},
    pricing::{MOST_CREDITS, Period, Pricing},
    provider::{Attempt, Claims, Provider, ProviderSettings, is_safe_for_secrets},
};

pub(crate) struct HouseRules {
    pub groups: Groups,
    /// Absent while credits are off.
    pub pricing: Option<Pricing>,
    /// The people whose home this instance is. Anyone else is allowed nothing here.
    present: RwLock<HashMap<String, Profile>>,
}

impl HouseRules {
    pub fn new(groups: Groups, pricing: Option<Pricing>) -> Self {
        Self { groups, pricing, present: RwLock::default() }
    }

    /// Returns what was known of them before.
    pub fn admit(&self, profile: Profile) -> Option<Profile> {
        self.present.write().insert(profile.id.clone(), profile)
    }

    pub fn forget(&self, person: &str) {
        self.present.write().remove(person);
    }

    pub fn budgets_of(&self, profile: &Profile) -> Budgets {
        let Some(pricing) = &self.pricing else { return Budgets::default() };
        let from_groups = self.groups.of(profile).filter_map(|group| group.personal_budget).max();
        let own =
            Account { group: None, limit: profile.budget.map(to_millionths).or(from_groups).or(pricing.per_person) };
        let accounts = [own].into_iter().chain(self.groups.of(profile).map(Group::account)).collect();
        Budgets { accounts, ..pricing.period.around(now()) }
    }
}

impl Rules for HouseRules {
    fn permits(&self, person: &str, what: Resource) -> bool {
        self.present.read().get(person).is_some_and(|profile| self.groups.permit(profile, what))
    }

    fn token_prices(&self, agent: &str, model: Option<&str>) -> Option<TokenPrices> {
        self.pricing.as_ref()?.token_prices(agent, model)
    }

    fn call_price(&self, tool: &str) -> Option<Amount> {
        self.pricing.as_ref()?.call_price(tool)
    }

    fn voice_price(&self) -> Option<Amount> {
        self.pricing.as_ref()?.voice_per_minute
    }

    fn budgets(&self, person: &str) -> Budgets {
        let nothing = || Budgets { accounts: vec![Account { group: None, limit: Some(0) }], ..Budgets::default() };
        self.present.read().get(person).map_or_else(nothing, |profile| self.budgets_of(profile))
    }
}
