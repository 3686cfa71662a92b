//! The thread table: making, claiming and listing threads.

use sidelight_protocol::{ThreadStatus, ThreadSummary, Timestamp};

use crate::{
    Result, Store, StoreError,
    values::{from_word, like_pattern, to_word, without_nul},
};

/// The right to write to a thread, until someone claims it again.
pub struct Claim {
    pub summary: ThreadSummary,
    pub epoch: i64,
}

/// The last thread of the page before.
pub struct ThreadCursor {
    pub updated_at: Timestamp,
    pub id: String,
}

type SummaryRow = (String, String, Option<String>, Option<String>, String, Timestamp, Timestamp, i64);

fn claim((id, title, agent, app_id, status, created_at, updated_at, epoch): SummaryRow) -> Result<Claim> {
    Ok(Claim {
        summary: ThreadSummary { id, title, agent, app_id, status: from_word(status)?, created_at, updated_at },
        epoch,
    })
}

impl Store {
    pub async fn create_thread(&self, owner: &str, summary: ThreadSummary) -> Result<Claim> {
        let sql =
            "INSERT INTO threads (id, owner, title, agent, status, busy, created_at, updated_at, lease_holder, epoch,
                                        search_title, app_id)
                   VALUES ($1, $2, $3, $4, $5, FALSE, $6, $7, $8, 1, $9, $10)";
        on!(&self.write, |pool| {
            let mut transaction = pool.begin_with(self.begin()).await?;
            if !is_home!(self, owner, &mut *transaction) {
                return Err(StoreError::NotHome);
            }
            sqlx::query(sql)
                .bind(&summary.id)
                .bind(owner)
                .bind(&summary.title)
                .bind(&summary.agent)
                .bind(to_word(summary.status)?)
                .bind(summary.created_at)
                .bind(summary.updated_at)
                .bind(&*self.instance())
                .bind(search_form(&summary.title))
                .bind(&summary.app_id)
                .execute(&mut *transaction)
                .await?;
            transaction.commit().await?;
        });
        Ok(Claim { summary, epoch: 1 })
    }

    /// Shuts out the last holder. Afterwards the log has all of the thread's events, with none only in the journal.
    pub async fn claim_thread(&self, owner: &str, id: &str) -> Result<Option<Claim>> {
        let sql = "UPDATE threads SET epoch = epoch + 1, lease_holder = $3 WHERE id = $1 AND owner = $2
                   RETURNING id, title, agent, app_id, status, created_at, updated_at, epoch";
        let row: Option<SummaryRow> = on!(&self.write, |pool| {
            let mut transaction = pool.begin_with(self.begin()).await?;
            if !is_home!(self, owner, &mut *transaction) {
                return Err(StoreError::NotHome);
            }
            let query = sqlx::query_as(sql).bind(without_nul(id)).bind(owner).bind(self.instance().to_string());
            let row = query.fetch_all(&mut *transaction).await?.pop();
            transaction.commit().await?;
            row
        });
        let Some(claim) = row.map(claim).transpose()? else { return Ok(None) };
        if claim.summary.status != ThreadStatus::Idle {
            self.adopt_fragments(&claim.summary.id, "%").await?;
        }
        Ok(Some(claim))
    }

    /// Latest first. `search` must occur in the title or in a message, in any case.
    pub async fn list_threads(
        &self,
        owner: &str,
        search: &str,
        app_id: Option<&str>,
        after: Option<&ThreadCursor>,
        limit: usize,
    ) -> Result<Vec<ThreadSummary>> {
        let sql = r"SELECT id, title, agent, app_id, status, created_at, updated_at, epoch FROM threads
                    WHERE owner = $1 AND (updated_at, id) < ($2, $3) AND ($6 = '' OR app_id = $6)
                      AND ($4 = '%%' OR search_title LIKE $4 ESCAPE '\' OR EXISTS (
                          SELECT 1 FROM messages WHERE thread_id = threads.id AND search_text LIKE $4 ESCAPE '\'))
                    ORDER BY updated_at DESC, id DESC LIMIT $5";
        let rows: Vec<SummaryRow> = on!(&self.read, |pool| {
            sqlx::query_as(sql)
                .bind(owner)
                .bind(after.map_or(Timestamp::MAX, |cursor| cursor.updated_at))
                .bind(after.map(|cursor| without_nul(&cursor.id)).unwrap_or_default())
                .bind(like_pattern(&search_form(search)))
                .bind(limit as i64)
                .bind(without_nul(app_id.unwrap_or_default()))
                .fetch_all(pool)
                .await?
        });
        rows.into_iter().map(|row| Ok(claim(row)?.summary)).collect()
    }

    /// The ids of those that have an open turn or a queued message.
    pub async fn busy_threads(&self, owner: &str) -> Result<Vec<String>> {
        let sql = "SELECT id FROM threads WHERE busy AND owner = $1";
        on!(&self.read, |pool| Ok(sqlx::query_scalar(sql).bind(owner).fetch_all(pool).await?))
    }

    pub async fn thread_of_ask(&self, owner: &str, ask_id: &str) -> Result<Option<String>> {
        let sql = "SELECT thread_id FROM asks JOIN threads ON threads.id = thread_id WHERE asks.id = $1 AND owner = $2";
        on!(&self.read, |pool| {
            Ok(sqlx::query_scalar(sql).bind(without_nul(ask_id)).bind(owner).fetch_optional(pool).await?)
        })
    }
}

/// Case is folded here because the two databases fold it differently.
pub(crate) fn search_form(text: &str) -> String {
    without_nul(text).to_lowercase()
}
