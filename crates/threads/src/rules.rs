//! What the operator allows each person, and what it costs them.

use sidelight_protocol::{Timestamp, Usage};
use sidelight_store::{Account, Amount};

/// The defaults allow everything, for nothing. Each method must answer at once.
pub trait Rules: Send + Sync {
    fn permits(&self, _person: &str, _what: Resource) -> bool {
        true
    }

    fn token_prices(&self, _agent: &str, _model: Option<&str>) -> Option<TokenPrices> {
        None
    }

    /// `tool` is a real name.
    fn call_price(&self, _tool: &str) -> Option<Amount> {
        None
    }

    /// For a minute. `None` if it is free.
    fn voice_price(&self) -> Option<Amount> {
        None
    }

    fn budgets(&self, _person: &str) -> Budgets {
        Budgets::default()
    }
}

pub struct NoRules;

impl Rules for NoRules {}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Resource<'a> {
    Agent(&'a str),
    /// An MCP server from the operator's files, or a source of tools that a program has added.
    Server(&'a str),
    App(&'a str),
    Browser,
    /// Remote MCP servers that the person adds.
    OwnServers,
    /// Addresses on the server's own machine and networks, in URLs that the person gives.
    PrivateNetworks,
}

/// For a million tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TokenPrices {
    pub input: Amount,
    pub output: Amount,
    pub cache_read: Amount,
    pub cache_write: Amount,
}

/// The accounts that a person's charges count towards now.
#[derive(Clone, Debug, Default)]
pub struct Budgets {
    pub accounts: Vec<Account>,
    pub period: Timestamp,
    pub renews_at: Timestamp,
    /// That day, in words.
    pub renews_on: String,
}

/// Far above any real request, and far below an overflow of the ledger's sums.
const DEAREST: Amount = 1_000_000_000_000_000;

impl TokenPrices {
    /// Rounded up.
    pub fn of(&self, usage: Usage) -> Amount {
        let uncached =
            usage.input_tokens.saturating_sub(usage.cache_read_tokens).saturating_sub(usage.cache_write_tokens);
        let counted = [
            (uncached, self.input),
            (usage.output_tokens, self.output),
            (usage.cache_read_tokens, self.cache_read),
            (usage.cache_write_tokens, self.cache_write),
        ];
        let total: u128 =
            counted.iter().map(|(tokens, price)| u128::from(*tokens) * u128::from(price.unsigned_abs())).sum();
        Amount::try_from(total.div_ceil(1_000_000)).map_or(DEAREST, |amount| amount.min(DEAREST))
    }
}
