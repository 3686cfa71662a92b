//! What a person has switched on or off in a thread.

use sidelight_protocol::Switches;

use crate::{Result, Store, values::without_nul};

impl Store {
    pub async fn switches(&self, thread_id: &str) -> Result<Switches> {
        let sql = "SELECT kind, name, is_on FROM switches WHERE thread_id = $1";
        let rows: Vec<(String, String, bool)> =
            on!(&self.read, |pool| sqlx::query_as(sql).bind(thread_id).fetch_all(pool).await?);
        let of_kind = |wanted: &str| {
            let rows = rows.iter().filter(|(kind, ..)| kind == wanted);
            rows.map(|(_, name, is_on)| (name.clone(), Some(*is_on))).collect()
        };
        Ok(Switches { sources: of_kind("sources"), tools: of_kind("tools"), app_calls: of_kind("appCalls") })
    }

    /// Leaves the switches that `changes` does not name.
    pub async fn change_switches(&self, thread_id: &str, changes: &Switches) -> Result<()> {
        let set = "INSERT INTO switches (thread_id, kind, name, is_on) VALUES ($1, $2, $3, $4)
                   ON CONFLICT (thread_id, kind, name) DO UPDATE SET is_on = $4";
        let unset = "DELETE FROM switches WHERE thread_id = $1 AND kind = $2 AND name = $3";
        let kinds = [("sources", &changes.sources), ("tools", &changes.tools), ("appCalls", &changes.app_calls)];
        on!(&self.write, |pool| {
            let mut transaction = pool.begin_with(self.begin()).await?;
            for (kind, switches) in kinds {
                for (name, is_on) in switches {
                    let query = |sql: &'static str| sqlx::query(sql).bind(thread_id).bind(kind).bind(without_nul(name));
                    let query = is_on.map_or_else(|| query(unset), |is_on| query(set).bind(is_on));
                    query.execute(&mut *transaction).await?;
                }
            }
            transaction.commit().await?;
        });
        Ok(())
    }
}
