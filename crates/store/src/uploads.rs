//! Files that a person has attached and not yet sent.

use sidelight_protocol::{Attachment, Timestamp};

use crate::{Result, Store, now, values::without_nul};

impl Store {
    pub async fn put_upload(&self, owner: &str, file: &Attachment, content: &[u8], text: Option<&str>) -> Result<()> {
        let sql = "INSERT INTO uploads (id, owner, created_at, body, text, content) VALUES ($1, $2, $3, $4, $5, $6)";
        on!(&self.write, |pool| {
            let query = sqlx::query(sql).bind(&file.id).bind(owner).bind(now()).bind(serde_json::to_string(file)?);
            query.bind(text.map(str::as_bytes)).bind(content).execute(pool).await?;
        });
        Ok(())
    }

    /// Oldest first.
    pub async fn uploads(&self, owner: &str) -> Result<Vec<Attachment>> {
        let sql = "SELECT body FROM uploads WHERE owner = $1 ORDER BY created_at, id";
        let bodies: Vec<String> = on!(&self.read, |pool| sqlx::query_scalar(sql).bind(owner).fetch_all(pool).await?);
        bodies.iter().map(|body| Ok(serde_json::from_str(body)?)).collect()
    }

    pub async fn upload_content(&self, owner: &str, id: &str) -> Result<Option<Vec<u8>>> {
        let (sql, id) = ("SELECT content FROM uploads WHERE owner = $1 AND id = $2", without_nul(id));
        on!(&self.read, |pool| Ok(sqlx::query_scalar(sql).bind(owner).bind(id).fetch_optional(pool).await?))
    }

    /// False if there was none.
    pub async fn delete_upload(&self, owner: &str, id: &str) -> Result<bool> {
        let (sql, id) = ("DELETE FROM uploads WHERE owner = $1 AND id = $2", without_nul(id));
        on!(&self.write, |pool| Ok(sqlx::query(sql).bind(owner).bind(id).execute(pool).await?.rows_affected() > 0))
    }

    pub async fn forget_uploads_before(&self, time: Timestamp) -> Result<()> {
        let sql = "DELETE FROM uploads WHERE created_at < $1";
        on!(&self.write, |pool| Ok(sqlx::query(sql).bind(time).execute(pool).await.map(drop)?))
    }
}
