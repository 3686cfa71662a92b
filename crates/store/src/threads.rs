//! The thread table: making, claiming and listing threads.

use sidelight_protocol::{ThreadStatus, ThreadSummary, Timestamp};
use sqlx::Row;

use crate::{
    Result, Store, StoreError,
    values::{from_word, like_pattern, to_word, without_nul},
    words::Terms,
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

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shelf {
    /// All but the archived, which only a search finds.
    #[default]
    Usual,
    Pinned,
    Archived,
}

/// Empty texts match everything.
#[derive(Default)]
pub struct ThreadFilter<'a> {
    /// In the title or in a message, in any case.
    pub text: &'a str,
    pub app_id: &'a str,
    pub shelf: Shelf,
    pub after: Option<&'a ThreadCursor>,
}

/// The first columns of a row for [`summary_of`].
macro_rules! summary_columns {
    () => {
        "threads.id, title, agent, app_id, status, created_at, updated_at, pinned, archived"
    };
}

macro_rules! summary_of {
    ($row:expr) => {
        $crate::threads::summary(sqlx::FromRow::from_row($row)?)
    };
}
pub(crate) use {summary_columns, summary_of};

type SummaryRow = (String, String, Option<String>, Option<String>, String, Timestamp, Timestamp, bool, bool);

pub(crate) fn summary(row: SummaryRow) -> Result<ThreadSummary> {
    let (id, title, agent, app_id, status, created_at, updated_at, pinned, archived) = row;
    let (status, pinned, archived) = (from_word(status)?, pinned.then_some(true), archived.then_some(true));
    Ok(ThreadSummary { id, title, agent, app_id, status, created_at, updated_at, pinned, archived })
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
        let sql = concat!(
            "UPDATE threads SET epoch = epoch + 1, lease_holder = $3 WHERE id = $1 AND owner = $2 RETURNING ",
            summary_columns!(),
            ", epoch"
        );
        let claim = on!(&self.write, |pool| {
            let mut transaction = pool.begin_with(self.begin()).await?;
            if !is_home!(self, owner, &mut *transaction) {
                return Err(StoreError::NotHome);
            }
            let query = sqlx::query(sql).bind(without_nul(id)).bind(owner).bind(self.instance().to_string());
            let row = query.fetch_all(&mut *transaction).await?.pop();
            transaction.commit().await?;
            let Some(row) = row else { return Ok(None) };
            Claim { summary: summary_of!(&row)?, epoch: row.try_get("epoch")? }
        });
        if claim.summary.status != ThreadStatus::Idle {
            self.adopt_fragments(&claim.summary.id, "%").await?;
        }
        Ok(Some(claim))
    }

    pub async fn thread_summary(&self, owner: &str, id: &str) -> Result<Option<ThreadSummary>> {
        let sql = concat!("SELECT ", summary_columns!(), " FROM threads WHERE id = $1 AND owner = $2");
        let row =
            on!(&self.read, |pool| sqlx::query_as(sql).bind(without_nul(id)).bind(owner).fetch_optional(pool).await?);
        row.map(summary).transpose()
    }

    /// Latest first.
    pub async fn list_threads(
        &self,
        owner: &str,
        filter: &ThreadFilter<'_>,
        limit: usize,
    ) -> Result<Vec<ThreadSummary>> {
        let sql = concat!(
            "SELECT ",
            summary_columns!(),
            r" FROM threads WHERE owner = $1 AND (updated_at, id) < ($2, $3) AND ($6 = '' OR app_id = $6)
                 AND (pinned OR NOT $8) AND (archived = $9 OR (archived AND $4 <> '%%'))
                 AND ($4 = '%%' OR search_title LIKE $4 ESCAPE '\' OR ($7 <> '%%' AND EXISTS (
                     SELECT 1 FROM messages WHERE thread_id = threads.id AND search_text LIKE $7 AND replaced_at IS NULL)))
               ORDER BY updated_at DESC, id DESC LIMIT $5"
        );
        let ThreadFilter { text, app_id, shelf, after } = filter;
        let rows: Vec<SummaryRow> = on!(&self.read, |pool| {
            sqlx::query_as(sql)
                .bind(owner)
                .bind(after.map_or(Timestamp::MAX, |cursor| cursor.updated_at))
                .bind(after.map(|cursor| without_nul(&cursor.id)).unwrap_or_default())
                .bind(like_pattern(&search_form(text)))
                .bind(limit as i64)
                .bind(without_nul(app_id))
                .bind(like_pattern(&Terms::of(text).phrase()))
                .bind(*shelf == Shelf::Pinned)
                .bind(*shelf == Shelf::Archived)
                .fetch_all(pool)
                .await?
        });
        rows.into_iter().map(summary).collect()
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
