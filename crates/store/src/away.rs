//! What waits for a person, and the browsers that tell them of it.

use sidelight_protocol::{Ask, PushSubscriptionInfo, PushTarget, ThreadSummary, Timestamp};
use sqlx::Row;

use crate::{
    Result, Store, now,
    threads::{summary_columns, summary_of},
    values::without_nul,
};

impl Store {
    /// The oldest first.
    pub async fn open_asks(&self, owner: &str) -> Result<Vec<(ThreadSummary, Ask)>> {
        let sql = concat!(
            "SELECT ",
            summary_columns!(),
            ", body FROM asks JOIN threads ON threads.id = thread_id WHERE outcome IS NULL AND busy AND owner = $1"
        );
        let mut asks = on!(&self.read, |pool| {
            let read = |row| Ok((summary_of!(row)?, serde_json::from_str::<Ask>(Row::try_get(row, "body")?)?));
            sqlx::query(sql).bind(owner).fetch_all(pool).await?.iter().map(read).collect::<Result<Vec<_>>>()?
        });
        asks.retain(|(_, ask)| ask.expires_at > now());
        asks.sort_by_cached_key(|(_, ask)| (ask.created_at, ask.id.clone()));
        Ok(asks)
    }

    /// A browser tells only the person who subscribed with it last.
    pub async fn put_push_subscription(
        &self,
        owner: &str,
        info: &PushSubscriptionInfo,
        target: &PushTarget,
    ) -> Result<()> {
        let sql = "INSERT INTO push_subscriptions (id, owner, name, created_at, target) VALUES ($1, $2, $3, $4, $5)
                   ON CONFLICT (id) DO UPDATE SET owner = $2, name = $3, target = $5";
        on!(&self.write, |pool| {
            let query = sqlx::query(sql).bind(&info.id).bind(owner).bind(&info.name).bind(info.created_at);
            query.bind(serde_json::to_string(target)?).execute(pool).await?;
        });
        Ok(())
    }

    /// Oldest first.
    pub async fn push_subscriptions(&self, owner: &str) -> Result<Vec<(PushSubscriptionInfo, PushTarget)>> {
        let sql =
            "SELECT id, name, created_at, target FROM push_subscriptions WHERE owner = $1 ORDER BY created_at, id";
        let rows: Vec<(String, String, Timestamp, String)> =
            on!(&self.read, |pool| sqlx::query_as(sql).bind(owner).fetch_all(pool).await?);
        let read = |(id, name, created_at, target): (_, _, _, String)| {
            Ok((PushSubscriptionInfo { id, name, created_at }, serde_json::from_str(&target)?))
        };
        rows.into_iter().map(read).collect()
    }

    /// False if there was none.
    pub async fn delete_push_subscription(&self, owner: &str, id: &str) -> Result<bool> {
        let (sql, id) = ("DELETE FROM push_subscriptions WHERE owner = $1 AND id = $2", without_nul(id));
        on!(&self.write, |pool| Ok(sqlx::query(sql).bind(owner).bind(id).execute(pool).await?.rows_affected() > 0))
    }
}
