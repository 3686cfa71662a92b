//! Large bodies, stored once by hash and reachable only through a thread that has them; and the views among them.

use sidelight_protocol::{Handle, ViewRef};

use crate::{Result, Store, hash, values::without_nul};

/// The update changes nothing, but locks the row against the deletion of another thread that has it.
pub(crate) const INSERT_BLOB: &str =
    "INSERT INTO blobs (hash, body) VALUES ($1, $2) ON CONFLICT (hash) DO UPDATE SET hash = $1";
pub(crate) const LINK_BLOB: &str = "INSERT INTO thread_blobs (thread_id, hash) VALUES ($1, $2) ON CONFLICT DO NOTHING";

#[derive(Debug, PartialEq)]
pub struct StoredView {
    pub view: ViewRef,
    /// Absent for a URL view.
    pub html: Option<String>,
}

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
        let sql = "SELECT body FROM blobs JOIN thread_blobs USING (hash) JOIN threads ON threads.id = thread_id
                   WHERE hash = $1 AND thread_id = $2 AND owner = $3";
        let body: Option<Vec<u8>> = on!(&self.read, |pool| {
            let query = sqlx::query_scalar(sql).bind(without_nul(hash)).bind(without_nul(thread_id)).bind(owner);
            query.fetch_optional(pool).await?
        });
        Ok(body.map(|body| String::from_utf8_lossy(&body).into_owned()))
    }

    /// There is no way to change a view afterwards.
    pub async fn put_view(&self, thread_id: &str, view: &ViewRef, html: Option<&Handle>) -> Result<()> {
        let sql = "INSERT INTO views (id, thread_id, body, html_hash) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        let body = serde_json::to_string(view)?;
        let hash = html.map(|handle| &handle.hash);
        on!(&self.write, |pool| {
            sqlx::query(sql).bind(&view.id).bind(thread_id).bind(body).bind(hash).execute(pool).await?;
        });
        Ok(())
    }

    pub async fn view(&self, owner: &str, thread_id: &str, view_id: &str) -> Result<Option<StoredView>> {
        let sql = "SELECT views.body, blobs.body FROM views JOIN threads ON threads.id = thread_id
                   LEFT JOIN blobs ON hash = html_hash WHERE views.id = $1 AND thread_id = $2 AND owner = $3";
        let row: Option<(String, Option<Vec<u8>>)> = on!(&self.read, |pool| {
            let query = sqlx::query_as(sql).bind(without_nul(view_id)).bind(without_nul(thread_id)).bind(owner);
            query.fetch_optional(pool).await?
        });
        let Some((view, html)) = row else { return Ok(None) };
        let html = html.map(|html| String::from_utf8_lossy(&html).into_owned());
        Ok(Some(StoredView { view: serde_json::from_str(&view)?, html }))
    }

    pub async fn views(&self, thread_id: &str) -> Result<Vec<ViewRef>> {
        let sql = "SELECT body FROM views WHERE thread_id = $1 ORDER BY id";
        let bodies: Vec<String> =
            on!(&self.read, |pool| sqlx::query_scalar(sql).bind(thread_id).fetch_all(pool).await?);
        bodies.iter().map(|body| Ok(serde_json::from_str(body)?)).collect()
    }
}
