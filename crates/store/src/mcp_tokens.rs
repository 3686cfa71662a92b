//! The tokens of outside MCP clients. Only their hashes are kept.

use sidelight_protocol::{McpToken, Timestamp};

use crate::{Result, Store, hash, values::without_nul};

type TokenRow = (String, String, String, Option<String>, Timestamp);

fn owned_token((owner, id, name, thread_id, created_at): TokenRow) -> (String, McpToken) {
    (owner, McpToken { id, name, thread_id, created_at })
}

impl Store {
    pub async fn put_mcp_token(&self, owner: &str, token: &McpToken, secret: &str) -> Result<()> {
        let sql =
            "INSERT INTO mcp_tokens (id, owner, name, hash, thread_id, created_at) VALUES ($1, $2, $3, $4, $5, $6)";
        on!(&self.write, |pool| {
            let query = sqlx::query(sql).bind(&token.id).bind(owner).bind(without_nul(&token.name)).bind(hash(secret));
            query.bind(&token.thread_id).bind(token.created_at).execute(pool).await?;
        });
        Ok(())
    }

    pub async fn mcp_tokens(&self, owner: &str) -> Result<Vec<McpToken>> {
        let sql =
            "SELECT owner, id, name, thread_id, created_at FROM mcp_tokens WHERE owner = $1 ORDER BY created_at, id";
        let rows: Vec<TokenRow> = on!(&self.read, |pool| sqlx::query_as(sql).bind(owner).fetch_all(pool).await?);
        Ok(rows.into_iter().map(|row| owned_token(row).1).collect())
    }

    /// With its owner.
    pub async fn mcp_token_with(&self, secret: &str) -> Result<Option<(String, McpToken)>> {
        let sql = "SELECT owner, id, name, thread_id, created_at FROM mcp_tokens
                   WHERE hash = $1 AND owner NOT IN (SELECT id FROM people WHERE disabled)";
        let row: Option<TokenRow> =
            on!(&self.read, |pool| sqlx::query_as(sql).bind(hash(secret)).fetch_optional(pool).await?);
        Ok(row.map(owned_token))
    }

    pub async fn set_mcp_token_thread(&self, id: &str, thread_id: &str) -> Result<()> {
        let sql = "UPDATE mcp_tokens SET thread_id = $2 WHERE id = $1";
        on!(&self.write, |pool| {
            sqlx::query(sql).bind(id).bind(thread_id).execute(pool).await?;
        });
        Ok(())
    }

    /// Gives its name, if there was one.
    pub async fn delete_mcp_token(&self, owner: &str, id: &str) -> Result<Option<String>> {
        let sql = "DELETE FROM mcp_tokens WHERE owner = $1 AND id = $2 RETURNING name";
        on!(&self.write, |pool| {
            Ok(sqlx::query_scalar(sql).bind(owner).bind(without_nul(id)).fetch_all(pool).await?.pop())
        })
    }
}
