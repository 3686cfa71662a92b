//! The journal: fragments of messages that have not ended yet, one row per commit.

use std::{collections::HashMap, fmt::Write};

use sidelight_protocol::Seq;

use crate::{Result, Store, StoredEvent};

pub(crate) fn push_line(body: &mut String, thread_id: &str, event: &StoredEvent) {
    // JSON text holds no raw tab or newline, and writing to a String cannot fail.
    let _ = writeln!(body, "{thread_id}\t{}\t{}", event.seq, event.json);
}

fn parse_line(line: &str) -> Option<(&str, Seq, &str)> {
    let (thread_id, rest) = line.split_once('\t')?;
    let (seq, json) = rest.split_once('\t')?;
    Some((thread_id, seq.parse().ok()?, json))
}

pub(crate) fn without_thread(body: &str, thread_id: &str) -> String {
    let others = body.split_inclusive('\n').filter(|line| line.split('\t').next() != Some(thread_id));
    others.collect()
}

impl Store {
    /// Gives each fragment that was never folded a row of its own, and empties the journal.
    pub(crate) async fn drain_journal(&self) -> Result<()> {
        // An earlier server that is somehow still alive must not add to what is drained here.
        on!(&self.write, |pool| {
            sqlx::query("UPDATE threads SET epoch = epoch + 1 WHERE busy").execute(pool).await?;
        });
        self.adopt_fragments("%").await?;
        on!(&self.write, |pool| {
            sqlx::query("DELETE FROM journal").execute(pool).await?;
        });
        Ok(())
    }

    /// Copies into the log the unfolded fragments of the threads whose ids are LIKE `threads`, for their new holder.
    pub(crate) async fn adopt_fragments(&self, threads: &str) -> Result<()> {
        let folded =
            "SELECT id, COALESCE((SELECT max(seq) FROM events WHERE thread_id = id AND checkpoint IS NOT NULL), 0)
                      FROM threads WHERE busy AND id LIKE $1";
        let rows = "SELECT body FROM journal WHERE body LIKE '%' || $1 || '%'";
        let insert = "INSERT INTO events (thread_id, seq, body) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        on!(&self.write, |pool| {
            let mut transaction = pool.begin_with(self.begin()).await?;
            let folded: Vec<(String, Seq)> = sqlx::query_as(folded).bind(threads).fetch_all(&mut *transaction).await?;
            let folded: HashMap<String, Seq> = folded.into_iter().collect();
            let bodies: Vec<String> = sqlx::query_scalar(rows).bind(threads).fetch_all(&mut *transaction).await?;
            for (thread_id, seq, json) in bodies.iter().flat_map(|body| body.lines()).filter_map(parse_line) {
                if folded.get(thread_id).is_some_and(|folded| seq > *folded) {
                    sqlx::query(insert).bind(thread_id).bind(seq).bind(json).execute(&mut *transaction).await?;
                }
            }
            Ok(transaction.commit().await?)
        })
    }

    /// The text of every journal row, for checks and diagnosis.
    pub async fn journal_rows(&self) -> Result<Vec<String>> {
        let sql = "SELECT body FROM journal ORDER BY holder, number";
        on!(&self.read, |pool| Ok(sqlx::query_scalar(sql).fetch_all(pool).await?))
    }
}
