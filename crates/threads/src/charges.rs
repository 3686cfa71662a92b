//! Paying for work before it begins, and getting back what was not used.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use sidelight_protocol::{CostKind, Problem, Usage};
use sidelight_store::{Amount, Charge, Shortfall, Store, new_id, patiently, to_credits};

use crate::{Budgets, Call, LiveThread, Result, ThreadError, TokenPrices, Turn, detached, threads::Services};

/// For a model that does not say how many tokens it wrote.
const CHARS_PER_TOKEN: u64 = 4;

/// Credits that have been taken. They go back, here or after a crash, unless it is confirmed or settled.
pub struct Hold {
    store: Store,
    id: String,
    is_kept: AtomicBool,
}

impl Hold {
    /// The work is about to begin.
    pub async fn confirm(&self) -> Result<()> {
        patiently(|| self.store.confirm_charge(&self.id)).await?;
        self.is_kept.store(true, SeqCst);
        Ok(())
    }

    pub fn is_confirmed(&self) -> bool {
        self.is_kept.load(SeqCst)
    }

    /// Also after [`Self::confirm`], for work that turns out never to have begun.
    pub async fn refund(&self) {
        self.settle(0).await;
    }

    pub(crate) async fn settle(&self, amount: Amount) {
        self.is_kept.store(true, SeqCst);
        let _ = self.correct(amount).await;
    }

    /// It goes on if the caller is stopped.
    fn correct(&self, amount: Amount) -> tokio::task::JoinHandle<()> {
        let (store, id) = (self.store.clone(), self.id.clone());
        tokio::spawn(async move {
            if let Err(error) = patiently(|| store.settle_charge(&id, amount)).await {
                tracing::error!(%error, charge = id, "cannot settle a charge");
            }
        })
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        if !*self.is_kept.get_mut() {
            self.correct(0);
        }
    }
}

impl LiveThread {
    pub(crate) async fn charge(&self, kind: CostKind, name: &str, amount: Amount) -> Result<Hold> {
        let budgets = self.services.rules.budgets(&self.owner);
        self.services.charge((&self.owner, &self.id), budgets, kind, name, amount).await
    }
}

impl Services {
    pub async fn charge(
        &self,
        (person, thread_id): (&str, &str),
        budgets: Budgets,
        kind: CostKind,
        name: &str,
        amount: Amount,
    ) -> Result<Hold> {
        let charge = Charge {
            id: new_id("chg"),
            person: person.to_owned(),
            thread_id: thread_id.to_owned(),
            kind,
            name: name.to_owned(),
            amount,
            period: budgets.period,
            accounts: budgets.accounts.clone(),
        };
        let store = self.store.clone();
        // If the caller is stopped meanwhile, the hold is dropped as soon as it is made.
        detached(async move {
            let charged = patiently(|| store.charge(&charge)).await?;
            charged.map_err(|shortfall| ThreadError::OutOfCredits(explain(&shortfall, amount, &budgets)))?;
            Ok(Hold { store, id: charge.id, is_kept: AtomicBool::new(false) })
        })
        .await
    }
}

fn explain(Shortfall { account, spent }: &Shortfall, needed: Amount, budgets: &Budgets) -> String {
    let (limit, left) = account.limit.map_or((0, 0), |limit| (limit, limit - spent));
    let [limit, shown_left, needed] = [limit, left, needed].map(|amount| match to_credits(amount) {
        credits if credits >= 1.0 => (credits * 100.0).round() / 100.0,
        credits => credits,
    });
    let (whose, help) = match &account.group {
        Some(group) => (format!("the group {group}'s"), "Whoever runs this server can raise it"),
        None => ("your".to_owned(), "An admin can raise it"),
    };
    let state = match left {
        ..=0 => format!("Out of credits: {whose} budget of {limit} is used up."),
        _ => format!("Not enough credits: this can cost up to {needed}, and {shown_left} of {whose} {limit} are left."),
    };
    format!("{state} The budget renews on {}. {help}.", budgets.renews_on)
}

impl Call {
    /// Takes the price of one call of `tool`, if it has one.
    pub async fn charge(&self, tool: &str) -> Result<Option<Hold>> {
        match self.thread().services.rules.call_price(tool).filter(|price| *price > 0) {
            Some(price) => self.thread().charge(CostKind::Tool, tool, price).await.map(Some),
            None => Ok(None),
        }
    }
}

/// A request to a model that has not been settled.
pub(crate) struct Reservation {
    hold: Hold,
    prices: TokenPrices,
    input_tokens: u64,
}

impl Turn {
    /// Sets aside what the next request to the model can cost at most, where tokens have a price. An error says that
    /// the person cannot afford it. See [`crate::Agent::reserves`].
    pub async fn reserve(&self, most: Usage) -> std::result::Result<(), Problem> {
        self.settle().await;
        let Some((id, prices)) = self.prices() else { return Ok(()) };
        let hold = self.unwatched(self.thread().charge(CostKind::Model, id, prices.of(most))).await?;
        *self.reservation() = Some(Reservation { hold, prices, input_tokens: most.input_tokens });
        Ok(())
    }

    /// Charges the usage that was added since [`Self::reserve`], and gives back the rest. With none, as after Stop,
    /// the charge is estimated from what was written. The host calls it when the turn ends.
    pub async fn settle(&self) {
        let Some(Reservation { hold, prices, input_tokens }) = self.reservation().take() else { return };
        let usage = match self.take_unbilled() {
            (usage, chars) if usage == Usage::default() && (chars > 0 || self.was_stopped()) => {
                Usage::new(input_tokens, chars.div_ceil(CHARS_PER_TOKEN))
            }
            (usage, _) => usage,
        };
        self.last_charge().store(prices.of(usage), SeqCst);
        self.unwatched(hold.settle(prices.of(usage))).await;
    }

    /// For an agent that learns its usage only after Stop. What the estimate missed is charged, past any budget.
    pub async fn add_late_usage(&self, usage: Usage) {
        self.ended().await;
        let (Some((id, prices)), thread) = (self.prices(), self.thread()) else { return };
        let missed = prices.of(usage) - self.last_charge().load(SeqCst);
        let mut budgets = thread.services.rules.budgets(&thread.owner);
        budgets.accounts.iter_mut().for_each(|account| account.limit = None);
        if missed > 0
            && let Ok(hold) =
                thread.services.charge((&thread.owner, &thread.id), budgets, CostKind::Model, id, missed).await
        {
            hold.settle(missed).await;
        }
    }

    /// The agent's id and prices, unless it is free.
    fn prices(&self) -> Option<(&str, TokenPrices)> {
        let (services, id) = (&self.thread().services, self.agent_id()?);
        let prices = match (self.model(), services.agents.get(id)?.model()) {
            // A price by the agent's id is that of its usual model, so a chosen one's own comes first.
            (Some(chosen), usual) if Some(&chosen) != usual.as_ref() => {
                services.rules.token_prices(&chosen, Some(id))?
            }
            (model, _) => services.rules.token_prices(id, model.as_deref())?,
        };
        (prices != TokenPrices::default()).then_some((id, prices))
    }
}
