//! Prices, and the periods for which budgets last.

use globset::GlobMatcher;
use jiff::{ToSpan, civil::Date, tz::Offset};
use serde::Deserialize;
use sidelight_protocol::Timestamp;
use sidelight_store::Amount;
use sidelight_threads::{Budgets, TokenPrices};

pub(crate) const MOST_CREDITS: f64 = 1e9;

#[derive(Debug)]
pub(crate) struct Pricing {
    pub per_person: Option<Amount>,
    pub voice_per_minute: Option<Amount>,
    pub period: Period,
    /// By an agent's id, or a model's name.
    pub models: Vec<(String, TokenPrices)>,
    /// The first that matches counts.
    pub tools: Vec<(GlobMatcher, Amount)>,
}

/// In UTC. A week begins on Monday.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Period {
    Day,
    Week,
    Month,
}

impl Pricing {
    pub fn token_prices(&self, agent: &str, model: Option<&str>) -> Option<TokenPrices> {
        let named = |wanted: &str| self.models.iter().find(|(name, _)| name == wanted).map(|(_, prices)| *prices);
        [agent].into_iter().chain(model).chain(["*"]).find_map(named)
    }

    pub fn call_price(&self, tool: &str) -> Option<Amount> {
        self.tools.iter().find(|(glob, _)| glob.is_match(tool)).map(|(_, price)| *price)
    }
}

impl Period {
    /// With no accounts.
    pub fn around(self, time: Timestamp) -> Budgets {
        let today = Offset::UTC.to_datetime(jiff::Timestamp::from_millisecond(time).unwrap_or_default()).date();
        let (first, length) = match self {
            Self::Day => (today, 1.day()),
            Self::Week => (today.saturating_sub(today.weekday().to_monday_zero_offset().days()), 1.week()),
            Self::Month => (today.first_of_month(), 1.month()),
        };
        let next = first.saturating_add(length);
        let start = |day: Date| Offset::UTC.to_timestamp(day.into()).unwrap_or_default().as_millisecond();
        let renews_on = next.strftime("%-d %B (UTC)").to_string();
        Budgets { accounts: Vec::new(), period: start(first), renews_at: start(next), renews_on }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_follow_the_calendar() {
        let at = |text: &str| text.parse::<jiff::Timestamp>().unwrap().as_millisecond();
        for (period, first, next, words) in [
            (Period::Day, "2028-02-29", "2028-03-01", "1 March (UTC)"),
            (Period::Week, "2028-02-28", "2028-03-06", "6 March (UTC)"),
            (Period::Month, "2028-02-01", "2028-03-01", "1 March (UTC)"),
        ] {
            let budgets = period.around(at("2028-02-29T23:59:59.999Z"));
            assert_eq!([budgets.period, budgets.renews_at], [first, next].map(|day| at(&format!("{day}T00:00Z"))));
            assert_eq!(budgets.renews_on, words);
        }
    }
}
