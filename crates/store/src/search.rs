//! Searching a person's threads by the words in them.

use sidelight_protocol::{Message, SearchHit, Timestamp};
use sqlx::{PgPool, Row};

use crate::{
    Result, Store,
    connect::Pool,
    threads::{summary_columns, summary_of},
    words::{Terms, indexed},
};

const TITLE_HITS: usize = 10;
const INDEXED_AT_ONCE: i64 = 500;
/// SQLite's index keeps a message's time in the upper bits of a number.
const LATEST_TIME: Timestamp = 1 << 42;

/// The values of `search_text` and `at`.
pub(crate) fn index_entry(message: &Message) -> (String, Timestamp) {
    (indexed(&message.searchable_text()), message.created_at.clamp(0, LATEST_TIME))
}

impl Store {
    /// The latest first.
    pub async fn title_hits(&self, owner: &str, query: &str) -> Result<Vec<SearchHit>> {
        let terms = Terms::of(query);
        let titles = "SELECT id, title FROM threads WHERE owner = $1 AND title <> '' ORDER BY updated_at DESC";
        let titles: Vec<(String, String)> =
            on!(&self.read, |pool| sqlx::query_as(titles).bind(owner).fetch_all(pool).await?);
        let mut hits = Vec::new();
        let found = titles.into_iter().filter(|(_, title)| !terms.is_empty() && terms.are_all_in(title));
        for (id, title) in found.take(TITLE_HITS).collect::<Vec<_>>() {
            let Some(thread) = self.thread_summary(owner, &id).await? else { continue };
            let (snippet, at) = (terms.snippet(&title), thread.updated_at);
            hits.push(SearchHit { thread, message_id: None, role: None, at, snippet });
        }
        Ok(hits)
    }

    /// The latest first, without the first `skip`.
    pub async fn message_hits(&self, owner: &str, query: &str, skip: usize, limit: usize) -> Result<Vec<SearchHit>> {
        let terms = Terms::of(query);
        let mut ids = match &self.read {
            _ if terms.is_empty() => return Ok(Vec::new()),
            Pool::Postgres(pool) => ids_in_postgres(pool, owner, &terms, skip + limit).await?,
            Pool::Sqlite(pool) => {
                let sql = "SELECT id FROM message_keys WHERE key IN (
                               SELECT rowid FROM message_words WHERE message_words MATCH $1 ORDER BY rowid DESC LIMIT $2)
                           ORDER BY key DESC";
                let wanted =
                    terms.iter().map(|(term, is_start)| format!(" \"{term}\"{}", if is_start { "*" } else { "" }));
                let wanted = format!("\"§{}\"{}", owner.replace('_', ""), wanted.collect::<String>());
                let sql = sqlx::query_scalar(sql).bind(wanted).bind((skip + limit) as i64);
                sql.fetch_all(pool).await?
            }
        };
        ids.drain(..skip.min(ids.len()));
        // Joined to an empty text, the owner is only checked, and no reason to begin with all of their threads.
        macro_rules! read {
            ($ids:literal) => {
                concat!(
                    "SELECT ",
                    summary_columns!(),
                    ", body FROM messages JOIN threads ON threads.id = thread_id
                     WHERE threads.owner || '' = $2 AND messages.id IN ",
                    $ids
                )
            };
        }
        let sql = self
            .dialect(read!("(SELECT value FROM json_each($1))"), read!("(SELECT json_array_elements_text($1::json))"));
        let rows = on!(&self.read, |pool| {
            let rows = sqlx::query(sql).bind(serde_json::to_string(&ids)?).bind(owner).fetch_all(pool).await?;
            let read = |row| Ok((summary_of!(row)?, serde_json::from_str::<Message>(Row::try_get(row, "body")?)?));
            rows.iter().map(read).collect::<Result<Vec<_>>>()?
        });
        let hits = rows.into_iter().map(|(thread, message)| {
            let snippet = terms.snippet(&message.searchable_text());
            SearchHit {
                thread,
                role: Some(message.role),
                at: message.created_at,
                message_id: Some(message.id),
                snippet,
            }
        });
        let mut hits: Vec<SearchHit> = hits.collect();
        hits.sort_by_key(|hit| ids.iter().position(|id| Some(id) == hit.message_id.as_ref()));
        Ok(hits)
    }

    /// For messages that were stored before there was an index.
    pub(crate) async fn index_old_messages(&self) -> Result<()> {
        let read = "SELECT id, body FROM messages WHERE at IS NULL ORDER BY id LIMIT $1";
        let write = "UPDATE messages SET search_text = $2, at = $3 WHERE id = $1";
        on!(&self.write, |pool| loop {
            let rows: Vec<(String, String)> = sqlx::query_as(read).bind(INDEXED_AT_ONCE).fetch_all(pool).await?;
            if rows.is_empty() {
                return Ok(());
            }
            let mut transaction = pool.begin_with(self.begin()).await?;
            for (id, body) in rows {
                // One that cannot be read must not keep the store shut.
                let (words, at) = serde_json::from_str(&body).as_ref().map(index_entry).unwrap_or_default();
                sqlx::query(write).bind(id).bind(words).bind(at).execute(&mut *transaction).await?;
            }
            transaction.commit().await?;
        })
    }

    /// SQLite only marks the words of deleted messages. This drops them, in steps between which threads can write.
    pub async fn tidy_index(&self) -> Result<()> {
        let Pool::Sqlite(pool) = &self.write else { return Ok(()) };
        let merge = "INSERT INTO message_words (message_words, rank) VALUES ('merge', $1)";
        // A negative number of pages begins a merge of everything.
        for pages in std::iter::once(-100).chain(std::iter::repeat(100)) {
            let mut connection = pool.acquire().await?;
            let changes = || sqlx::query_scalar::<_, i64>("SELECT total_changes()");
            let before = changes().fetch_one(&mut *connection).await?;
            sqlx::query(merge).bind(pages).execute(&mut *connection).await?;
            if changes().fetch_one(&mut *connection).await? - before < 2 {
                break;
            }
        }
        Ok(())
    }
}

/// The index knows no order, so it would fetch every message with a common word. Those are found among the latest.
async fn ids_in_postgres(pool: &PgPool, owner: &str, terms: &Terms, count: usize) -> Result<Vec<String>> {
    let latest = "SELECT id FROM (SELECT id, at, search_text FROM messages WHERE owner = $3 AND replaced_at IS NULL
                                  ORDER BY at DESC, id DESC LIMIT 1000) AS latest
                  WHERE ' ' || search_text || ' ' LIKE ALL (string_to_array($1, '|')) ORDER BY at DESC, id DESC LIMIT $2";
    let patterns = terms.iter().map(|(term, is_start)| format!("% {term}{}%", if is_start { "" } else { " " }));
    let patterns = patterns.collect::<Vec<_>>().join("|");
    let all = "WITH found AS MATERIALIZED (SELECT id, at FROM messages WHERE replaced_at IS NULL
                   AND array_to_tsvector(string_to_array(search_text, ' ') || ('@' || owner))
                       @@ ($1 || ' & ''@' || $3 || '''')::tsquery)
               SELECT id FROM found ORDER BY at DESC, id DESC LIMIT $2";
    let wanted = terms.iter().map(|(term, is_start)| format!("'{term}'{}", if is_start { ":*" } else { "" }));
    let wanted = wanted.collect::<Vec<_>>().join(" & ");
    // The planner takes splitting a row's words for cheap, and, until it has statistics, sorting a person's messages too.
    let begin = "BEGIN; SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off; SET LOCAL jit = off";
    let mut transaction = pool.begin_with(begin).await?;
    let mut ids = Vec::new();
    for (sql, wanted) in [(latest, patterns), (all, wanted)] {
        if ids.len() < count {
            let query = sqlx::query_scalar(sql).bind(wanted).bind(count as i64).bind(owner);
            ids = query.fetch_all(&mut *transaction).await?;
        }
    }
    transaction.commit().await?;
    Ok(ids)
}
