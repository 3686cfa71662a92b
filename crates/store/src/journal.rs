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

    /// Copies unfolded fragments into the log, for the next holder. Both arguments are patterns for LIKE.
    pub(crate) async fn adopt_fragments(&self, threads: &str, holders: &str) -> Result<()> {
        let folded =
            "SELECT id, COALESCE((SELECT max(seq) FROM events WHERE thread_id = id AND checkpoint IS NOT NULL), 0)
                      FROM threads WHERE busy AND id LIKE $1";
        let rows = "SELECT body FROM journal WHERE body LIKE '%' || $1 || '%' AND holder LIKE $2";
        let insert = "INSERT INTO events (thread_id, seq, body) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        on!(&self.write, |pool| {
            let mut transaction = pool.begin_with(self.begin()).await?;
            let folded: Vec<(String, Seq)> = sqlx::query_as(folded).bind(threads).fetch_all(&mut *transaction).await?;
            let folded: HashMap<String, Seq> = folded.into_iter().collect();
            let bodies: Vec<String> =
                sqlx::query_scalar(rows).bind(threads).bind(holders).fetch_all(&mut *transaction).await?;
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
