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
    /// Gives each fragment that an earlier server never folded a row of its own, and removes that server's journal.
    pub(crate) async fn drain_journal(&self) -> Result<()> {
        let gone = self.dialect(
            "SELECT DISTINCT holder FROM journal",
            "SELECT holder FROM journal EXCEPT SELECT id FROM instances",
        );
        if !self.is_shared() {
            // An earlier server that is somehow still alive must not add to what is drained here.
            let fence = "UPDATE threads SET epoch = epoch + 1 WHERE busy";
            on!(&self.write, |pool| sqlx::query(fence).execute(pool).await.map(drop))?;
        }
        let holders: Vec<String> = on!(&self.write, |pool| sqlx::query_scalar(gone).fetch_all(pool).await?);
        for holder in holders {
            self.adopt_fragments("%", &holder).await?;
            let remove = "DELETE FROM journal WHERE holder = $1";
            on!(&self.write, |pool| sqlx::query(remove).bind(&holder).execute(pool).await.map(drop))?;
        }
        Ok(())
    }

    /// Copies unfolded fragments into the log, for the next holder. Each argument is an id, or `%` for all.
    pub(crate) async fn adopt_fragments(&self, threads: &str, holders: &str) -> Result<()> {
        let rows = "SELECT body FROM journal WHERE body LIKE '%' || $1 || '%' AND holder LIKE $2";
        let bodies: Vec<String> =
            on!(&self.write, |pool| sqlx::query_scalar(rows).bind(threads).bind(holders).fetch_all(pool).await?);
        let mut by_thread = HashMap::<&str, Vec<_>>::new();
        for (thread_id, seq, json) in bodies.iter().flat_map(|body| body.lines()).filter_map(parse_line) {
            by_thread.entry(thread_id).or_default().push((seq, json));
        }
        // The thread's next holder may be folding them at this moment, and none may be put back after that.
        let lock = self.dialect(
            "SELECT 1 FROM threads WHERE busy AND id = $1",
            "SELECT 1 FROM threads WHERE busy AND id = $1 FOR NO KEY UPDATE",
        );
        let folded = "SELECT COALESCE(max(seq), 0) FROM events WHERE thread_id = $1 AND checkpoint IS NOT NULL";
        let insert = "INSERT INTO events (thread_id, seq, body) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        for (thread_id, fragments) in by_thread.into_iter().filter(|(id, _)| [*id, "%"].contains(&threads)) {
            on!(&self.write, |pool| {
                let mut transaction = pool.begin_with(self.begin()).await?;
                if sqlx::query(lock).bind(thread_id).fetch_optional(&mut *transaction).await?.is_some() {
                    let folded: Seq = sqlx::query_scalar(folded).bind(thread_id).fetch_one(&mut *transaction).await?;
                    for (seq, json) in fragments.iter().filter(|(seq, _)| *seq > folded) {
                        sqlx::query(insert).bind(thread_id).bind(seq).bind(json).execute(&mut *transaction).await?;
                    }
                }
                transaction.commit().await?;
            });
        }
        Ok(())
    }

    /// The text of every journal row, for checks and diagnosis.
    pub async fn journal_rows(&self) -> Result<Vec<String>> {
        let sql = "SELECT body FROM journal ORDER BY holder, number";
        on!(&self.read, |pool| Ok(sqlx::query_scalar(sql).fetch_all(pool).await?))
    }
}
