//! Steps for a browser, from before they are delivered until they end.

use sidelight_protocol::{BrowserTask, Timestamp};

use crate::{Result, Store, now};

impl Store {
    /// Also forgets tasks past their deadline, as a stopped turn or a crash leaves them.
    pub async fn put_browser_task(
        &self,
        task: &BrowserTask,
        call_id: &str,
        device_id: &str,
        wake_by: Timestamp,
    ) -> Result<()> {
        let insert = "INSERT INTO browser_tasks (id, thread_id, call_id, device_id, step, delivered, deadline)
                      VALUES ($1, $2, $3, $4, $5, FALSE, $6) ON CONFLICT DO NOTHING";
        let step = serde_json::to_string(&task.step)?;
        on!(&self.write, |pool| {
            sqlx::query("DELETE FROM browser_tasks WHERE deadline < $1").bind(now()).execute(pool).await?;
            let query = sqlx::query(insert).bind(&task.id).bind(&task.thread_id).bind(call_id).bind(device_id);
            query.bind(step).bind(wake_by).execute(pool).await?;
        });
        Ok(())
    }

    /// True at most once for a task, and only in time. Whoever gets that may deliver it.
    pub async fn claim_browser_task(&self, id: &str, done_by: Timestamp) -> Result<bool> {
        let sql = "UPDATE browser_tasks SET delivered = TRUE, deadline = $3
                   WHERE id = $1 AND NOT delivered AND deadline >= $2";
        on!(&self.write, |pool| {
            Ok(sqlx::query(sql).bind(id).bind(now()).bind(done_by).execute(pool).await?.rows_affected() > 0)
        })
    }

    pub async fn delete_browser_task(&self, id: &str) -> Result<()> {
        on!(&self.write, |pool| {
            sqlx::query("DELETE FROM browser_tasks WHERE id = $1").bind(id).execute(pool).await?;
        });
        Ok(())
    }
}
