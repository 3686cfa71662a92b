//! The ledger of credits. Each step here is one transaction, and can be repeated without effect.

use sidelight_protocol::{CostItem, CostKind, Timestamp};

use crate::{
    Result, Store, StoreError, now,
    values::{from_word, to_word},
};

/// Millionths of a credit.
pub type Amount = i64;

pub fn to_credits(amount: Amount) -> f64 {
    amount as f64 / 1e6
}

pub fn to_millionths(credits: f64) -> Amount {
    (credits * 1e6).round() as Amount
}

#[derive(Clone, Debug, PartialEq)]
pub struct Account {
    /// Absent for the person's own.
    pub group: Option<String>,
    pub limit: Option<Amount>,
}

#[derive(Clone, Debug)]
pub struct Charge {
    pub id: String,
    pub person: String,
    pub thread_id: String,
    pub kind: CostKind,
    pub name: String,
    pub amount: Amount,
    /// When the period began.
    pub period: Timestamp,
    pub accounts: Vec<Account>,
}

/// Why nothing was charged.
#[derive(Clone, Debug, PartialEq)]
pub struct Shortfall {
    pub account: Account,
    pub spent: Amount,
}

impl Account {
    fn key(&self, person: &str) -> String {
        self.group.as_ref().map_or_else(|| format!("person:{person}"), |group| format!("group:{group}"))
    }
}

const SPEND: &str = "INSERT INTO spending (account, period, amount) VALUES ($1, $2, $3)
                     ON CONFLICT (account, period) DO UPDATE SET amount = spending.amount + $3 RETURNING amount";
const RELEASE: &str = "DELETE FROM holds WHERE id = $1";

impl Store {
    /// Takes the amount from every account or from none. It is refunded after a crash, until it is confirmed or settled.
    /// A charge of nothing still needs something left in each account.
    pub async fn charge(&self, charge: &Charge) -> Result<std::result::Result<(), Shortfall>> {
        let insert = "INSERT INTO ledger (id, step, at, person, thread_id, kind, name, amount, period, accounts)
                      VALUES ($1, 1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING";
        let Charge { id, person, thread_id, name, amount, period, .. } = charge;
        // In one order, so that two charges never wait for each other.
        let mut accounts: Vec<_> = charge.accounts.iter().map(|account| (account.key(person), account)).collect();
        accounts.sort_by(|a, b| a.0.cmp(&b.0));
        let keys = serde_json::to_string(&accounts.iter().map(|(key, _)| key).collect::<Vec<_>>())?;
        on!(&self.write, |pool| {
            let mut transaction = pool.begin_with(self.begin()).await?;
            if !is_home!(self, person, &mut *transaction) {
                return Err(StoreError::NotHome);
            }
            let query =
                sqlx::query(insert).bind(id).bind(now()).bind(person).bind(thread_id).bind(to_word(charge.kind)?);
            if query.bind(name).bind(amount).bind(period).bind(keys).execute(&mut *transaction).await?.rows_affected()
                == 0
            {
                return Ok(Ok(()));
            }
            for (key, account) in accounts {
                let query = sqlx::query_scalar(SPEND).bind(key).bind(period).bind(amount);
                let total: Amount = query.fetch_one(&mut *transaction).await?;
                let spent = total - amount;
                if account.limit.is_some_and(|limit| total > limit || spent >= limit) {
                    transaction.rollback().await?;
                    return Ok(Err(Shortfall { account: account.clone(), spent }));
                }
            }
            let hold = sqlx::query("INSERT INTO holds (id, person) VALUES ($1, $2)").bind(id).bind(person);
            hold.execute(&mut *transaction).await?;
            transaction.commit().await?;
        });
        Ok(Ok(()))
    }

    /// From now on a crash does not refund it.
    pub async fn confirm_charge(&self, id: &str) -> Result<()> {
        on!(&self.write, |pool| sqlx::query(RELEASE).bind(id).execute(pool).await.map(drop))?;
        Ok(())
    }

    /// Corrects a charge to what the work came to; a refund is to nothing. Only the first correction counts.
    pub async fn settle_charge(&self, id: &str, amount: Amount) -> Result<()> {
        let correct = "INSERT INTO ledger (id, step, at, person, thread_id, kind, name, amount, period, accounts)
                       SELECT id, 2, at, person, thread_id, kind, name, $2 - amount, period, accounts
                       FROM ledger WHERE id = $1 AND step = 1
                       ON CONFLICT DO NOTHING RETURNING amount, period, accounts";
        on!(&self.write, |pool| {
            let mut transaction = pool.begin_with(self.begin()).await?;
            let corrected: Option<(Amount, Timestamp, String)> =
                sqlx::query_as(correct).bind(id).bind(amount).fetch_optional(&mut *transaction).await?;
            if let Some((change, period, keys)) = corrected {
                for key in serde_json::from_str::<Vec<String>>(&keys)? {
                    sqlx::query(SPEND).bind(key).bind(period).bind(change).execute(&mut *transaction).await?;
                }
                sqlx::query(RELEASE).bind(id).execute(&mut *transaction).await?;
            }
            Ok(transaction.commit().await?)
        })
    }

    /// For a person whose work has just come to this instance: what is still on hold was for work that is lost.
    pub async fn refund_holds(&self, person: &str) -> Result<()> {
        let sql = "SELECT id FROM holds WHERE person = $1";
        let ids: Vec<String> = on!(&self.read, |pool| sqlx::query_scalar(sql).bind(person).fetch_all(pool).await?);
        for id in ids {
            self.settle_charge(&id, 0).await?;
        }
        Ok(())
    }

    pub async fn spent(&self, person: &str, account: &Account, period: Timestamp) -> Result<Amount> {
        let (sql, key) = ("SELECT amount FROM spending WHERE account = $1 AND period = $2", account.key(person));
        on!(&self.read, |pool| Ok(sqlx::query_scalar(sql)
            .bind(key)
            .bind(period)
            .fetch_optional(pool)
            .await?
            .unwrap_or(0)))
    }

    /// The dearest first.
    pub async fn thread_cost(&self, person: &str, thread_id: &str) -> Result<Vec<CostItem>> {
        let sql = "SELECT kind, name, CAST(sum(amount) AS BIGINT) FROM ledger WHERE thread_id = $1 AND person = $2
                   GROUP BY kind, name HAVING sum(amount) <> 0 ORDER BY 3 DESC, name";
        let rows: Vec<(String, String, Amount)> =
            on!(&self.read, |pool| sqlx::query_as(sql).bind(thread_id).bind(person).fetch_all(pool).await?);
        let item = |(kind, name, amount)| Ok(CostItem { kind: from_word(kind)?, name, credits: to_credits(amount) });
        rows.into_iter().map(item).collect()
    }
}
