//! The tools of a thread's mini app, kept so that the thread's list stays the same while no tab shows the app.

use serde_json::Value;

use crate::{Result, Store};

impl Store {
    pub async fn put_app_tools(&self, thread_id: &str, surface_id: &str, tools: &[Value]) -> Result<()> {
        let sql = "INSERT INTO app_tools (thread_id, surface_id, tools) SELECT id, $2, $3 FROM threads WHERE id = $1
                   ON CONFLICT (thread_id) DO UPDATE SET surface_id = $2, tools = $3";
        let tools = serde_json::to_string(tools)?;
        on!(&self.write, |pool| {
            sqlx::query(sql).bind(thread_id).bind(surface_id).bind(&tools).execute(pool).await?;
        });
        Ok(())
    }

    /// With the id of the surface that offered them.
    pub async fn app_tools(&self, thread_id: &str) -> Result<Option<(String, Vec<Value>)>> {
        let sql = "SELECT surface_id, tools FROM app_tools WHERE thread_id = $1";
        let row: Option<(String, String)> =
            on!(&self.read, |pool| sqlx::query_as(sql).bind(thread_id).fetch_optional(pool).await?);
        row.map(|(surface_id, tools)| Ok((surface_id, serde_json::from_str(&tools)?))).transpose()
    }
}
