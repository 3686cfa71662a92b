//! A person's settings and remembered approvals.

use sidelight_protocol::{Allowance, Settings, Timestamp};

use crate::{Result, Store, now, values::without_nul};

impl Store {
    pub async fn settings(&self, owner: &str) -> Result<Settings> {
        let sql = "SELECT body FROM settings WHERE owner = $1";
        let body: Option<String> =
            on!(&self.read, |pool| sqlx::query_scalar(sql).bind(owner).fetch_optional(pool).await?);
        Ok(body.as_deref().map(serde_json::from_str).transpose()?.unwrap_or_default())
    }

    pub async fn put_settings(&self, owner: &str, settings: &Settings) -> Result<()> {
        let sql = "INSERT INTO settings (owner, body) VALUES ($1, $2) ON CONFLICT (owner) DO UPDATE SET body = $2";
        let body = serde_json::to_string(settings)?;
        on!(&self.write, |pool| {
            sqlx::query(sql).bind(owner).bind(body).execute(pool).await?;
        });
        Ok(())
    }

    pub async fn put_allowance(&self, owner: &str, tool: &str, definition_hash: &str) -> Result<()> {
        let sql = "INSERT INTO allowances (owner, tool, definition_hash, created_at) VALUES ($1, $2, $3, $4)
                   ON CONFLICT (owner, tool) DO UPDATE SET definition_hash = $3, created_at = $4";
        on!(&self.write, |pool| {
            sqlx::query(sql)
                .bind(owner)
                .bind(without_nul(tool))
                .bind(definition_hash)
                .bind(now())
                .execute(pool)
                .await?;
        });
        Ok(())
    }

    pub async fn is_allowed(&self, owner: &str, tool: &str, definition_hash: &str) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM allowances WHERE owner = $1 AND tool = $2 AND definition_hash = $3)";
        on!(&self.read, |pool| {
            Ok(sqlx::query_scalar(sql)
                .bind(owner)
                .bind(without_nul(tool))
                .bind(definition_hash)
                .fetch_one(pool)
                .await?)
        })
    }

    pub async fn allowances(&self, owner: &str) -> Result<Vec<Allowance>> {
        let sql = "SELECT tool, created_at FROM allowances WHERE owner = $1 ORDER BY created_at, tool";
        let rows: Vec<(String, Timestamp)> =
            on!(&self.read, |pool| sqlx::query_as(sql).bind(owner).fetch_all(pool).await?);
        Ok(rows.into_iter().map(|(tool, created_at)| Allowance { tool, created_at }).collect())
    }

    /// Takes back all that a person has granted a source, so that the next one with its id starts with nothing.
    pub async fn revoke_source(&self, owner: &str, source: &str) -> Result<()> {
        let mut settings = self.settings(owner).await?;
        settings.sending_sources.retain(|sending| sending != source);
        self.put_settings(owner, &settings).await?;
        let allowances = "DELETE FROM allowances WHERE owner = $1 AND substr(tool, 1, length($2) + 1) = $2 || '.'";
        let app_calls = "DELETE FROM switches WHERE kind = 'appCalls' AND name = $2
                         AND thread_id IN (SELECT id FROM threads WHERE owner = $1)";
        on!(&self.write, |pool| {
            for sql in [allowances, app_calls] {
                sqlx::query(sql).bind(owner).bind(source).execute(pool).await?;
            }
        });
        Ok(())
    }

    /// False if there was none.
    pub async fn delete_allowance(&self, owner: &str, tool: &str) -> Result<bool> {
        let sql = "DELETE FROM allowances WHERE owner = $1 AND tool = $2";
        on!(&self.write, |pool| {
            Ok(sqlx::query(sql).bind(owner).bind(without_nul(tool)).execute(pool).await?.rows_affected() > 0)
        })
    }
}
