//! Large bodies, stored once by hash and reachable only through a thread that has them.

use sidelight_protocol::Handle;

use crate::{Result, Store, hash, values::without_nul};

/// The update changes nothing, but locks the row against the deletion of another thread that has it.
pub(crate) const INSERT_BLOB: &str =
    "INSERT INTO blobs (hash, body) VALUES ($1, $2) ON CONFLICT (hash) DO UPDATE SET hash = $1";
pub(crate) const LINK_BLOB: &str =
    "INSERT INTO thread_blobs (thread_id, hash) SELECT $1, hash FROM blobs WHERE hash = $2 ON CONFLICT DO NOTHING";

impl Store {
    pub async fn put_blob(&self, thread_id: &str, text: &str) -> Result<Handle> {
        let hash = hash(text);
        on!(&self.write, |pool| {
            let mut transaction = pool.begin_with(self.begin()).await?;
            sqlx::query(INSERT_BLOB).bind(&hash).bind(text.as_bytes()).execute(&mut *transaction).await?;
            sqlx::query(LINK_BLOB).bind(thread_id).bind(&hash).execute(&mut *transaction).await?;
            transaction.commit().await?;
        });
        Ok(Handle { hash, bytes: text.len(), json: None })
    }

    pub async fn blob(&self, owner: &str, thread_id: &str, hash: &str) -> Result<Option<String>> {
        Ok(self.blob_bytes(owner, thread_id, hash).await?.map(|body| String::from_utf8_lossy(&body).into_owned()))
    }

    pub async fn blob_bytes(&self, owner: &str, thread_id: &str, hash: &str) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT body FROM blobs JOIN thread_blobs USING (hash) JOIN threads ON threads.id = thread_id
                   WHERE hash = $1 AND thread_id = $2 AND owner = $3";
        on!(&self.read, |pool| {
            let query = sqlx::query_scalar(sql).bind(without_nul(hash)).bind(without_nul(thread_id)).bind(owner);
            Ok(query.fetch_optional(pool).await?)
        })
    }
}
