//! Views, which never change, and what an MCP App among them keeps.

use sidelight_protocol::{AppManifest, Handle, JsonObject, ViewRef};

use crate::{Result, Store, now, values::without_nul};

#[derive(Debug, PartialEq)]
pub struct StoredView {
    pub view: ViewRef,
    /// Absent for a URL view.
    pub html: Option<String>,
    pub manifest: Option<AppManifest>,
}

/// A view without its HTML.
#[derive(Debug, PartialEq)]
pub struct ViewRecord {
    pub view: ViewRef,
    pub manifest: Option<AppManifest>,
}

/// A view as another thread, or a file, gets it.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ViewCopy {
    pub view: ViewRef,
    pub html_hash: Option<String>,
    pub manifest: Option<AppManifest>,
    pub state: Option<JsonObject>,
}

impl Store {
    pub async fn view_copies(&self, thread_id: &str) -> Result<Vec<ViewCopy>> {
        type Row = (String, Option<String>, Option<String>, Option<String>);
        let sql = "SELECT body, html_hash, manifest, state FROM views WHERE thread_id = $1 ORDER BY id";
        let rows: Vec<Row> = on!(&self.read, |pool| sqlx::query_as(sql).bind(thread_id).fetch_all(pool).await?);
        let copy = |(view, html_hash, manifest, state): Row| {
            let manifest = manifest.as_deref().map(serde_json::from_str).transpose()?;
            let state = state.as_deref().map(serde_json::from_str).transpose()?;
            Ok(ViewCopy { view: serde_json::from_str(&view)?, html_hash, manifest, state })
        };
        rows.into_iter().map(copy).collect()
    }

    pub async fn put_view(
        &self,
        thread_id: &str,
        view: &ViewRef,
        html: Option<&Handle>,
        manifest: Option<&AppManifest>,
    ) -> Result<()> {
        let sql = "INSERT INTO views (id, thread_id, body, html_hash, manifest) VALUES ($1, $2, $3, $4, $5)
                   ON CONFLICT DO NOTHING";
        let (body, manifest) = (serde_json::to_string(view)?, manifest.map(serde_json::to_string).transpose()?);
        let hash = html.map(|handle| &handle.hash);
        on!(&self.write, |pool| {
            sqlx::query(sql).bind(&view.id).bind(thread_id).bind(body).bind(hash).bind(manifest).execute(pool).await?;
        });
        Ok(())
    }

    pub async fn view(&self, owner: &str, thread_id: &str, view_id: &str) -> Result<Option<StoredView>> {
        let Some(ViewRecord { view, manifest }) = self.view_record(owner, thread_id, view_id).await? else {
            return Ok(None);
        };
        let sql = "SELECT blobs.body FROM views JOIN blobs ON hash = html_hash WHERE views.id = $1";
        let html: Option<Vec<u8>> =
            on!(&self.read, |pool| sqlx::query_scalar(sql).bind(&view.id).fetch_optional(pool).await?);
        Ok(Some(StoredView { view, html: html.map(|html| String::from_utf8_lossy(&html).into_owned()), manifest }))
    }

    pub async fn view_record(&self, owner: &str, thread_id: &str, view_id: &str) -> Result<Option<ViewRecord>> {
        let sql = "SELECT body, manifest FROM views JOIN threads ON threads.id = thread_id
                   WHERE views.id = $1 AND thread_id = $2 AND owner = $3";
        let row: Option<(String, Option<String>)> = on!(&self.read, |pool| {
            let query = sqlx::query_as(sql).bind(without_nul(view_id)).bind(without_nul(thread_id)).bind(owner);
            query.fetch_optional(pool).await?
        });
        let Some((view, manifest)) = row else { return Ok(None) };
        let manifest = manifest.as_deref().map(serde_json::from_str).transpose()?;
        Ok(Some(ViewRecord { view: serde_json::from_str(&view)?, manifest }))
    }

    pub async fn views(&self, thread_id: &str) -> Result<Vec<ViewRef>> {
        let sql = "SELECT body FROM views WHERE thread_id = $1 ORDER BY id";
        let bodies: Vec<String> =
            on!(&self.read, |pool| sqlx::query_scalar(sql).bind(thread_id).fetch_all(pool).await?);
        bodies.iter().map(|body| Ok(serde_json::from_str(body)?)).collect()
    }

    pub async fn view_state(&self, view_id: &str) -> Result<Option<JsonObject>> {
        self.view_json("SELECT state FROM views WHERE id = $1", view_id).await
    }

    pub async fn put_view_state(&self, view_id: &str, state: Option<&JsonObject>) -> Result<()> {
        let state = state.map(serde_json::to_string).transpose()?;
        on!(&self.write, |pool| {
            sqlx::query("UPDATE views SET state = $2 WHERE id = $1").bind(view_id).bind(state).execute(pool).await?;
        });
        Ok(())
    }

    pub async fn view_context(&self, view_id: &str) -> Result<Option<JsonObject>> {
        self.view_json("SELECT context FROM views WHERE id = $1", view_id).await
    }

    pub async fn put_view_context(&self, view_id: &str, context: Option<&JsonObject>) -> Result<()> {
        let sql = "UPDATE views SET context = $2, context_at = $3 WHERE id = $1";
        let context = context.map(serde_json::to_string).transpose()?;
        on!(&self.write, |pool| {
            sqlx::query(sql).bind(view_id).bind(context).bind(now()).execute(pool).await?;
        });
        Ok(())
    }

    /// Their ids, the one that spoke last first.
    pub async fn views_with_context(&self, thread_id: &str) -> Result<Vec<String>> {
        let sql = "SELECT id FROM views WHERE thread_id = $1 AND context IS NOT NULL ORDER BY context_at DESC, id";
        on!(&self.read, |pool| Ok(sqlx::query_scalar(sql).bind(thread_id).fetch_all(pool).await?))
    }

    async fn view_json(&self, sql: &'static str, view_id: &str) -> Result<Option<JsonObject>> {
        let json: Option<Option<String>> =
            on!(&self.read, |pool| sqlx::query_scalar(sql).bind(view_id).fetch_optional(pool).await?);
        Ok(json.flatten().as_deref().map(serde_json::from_str).transpose()?)
    }
}
