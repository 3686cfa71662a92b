//! Reading one thread: its events, messages, steps and calls.
//!
//! SQLite compiles a query anew for each value of a bare `LIMIT $n`, so these write `$n + 0`.

use std::sync::Arc;

use serde_json::Value;
use sidelight_protocol::{CallRecord, Message, Part, Seq};

use crate::{
    Result, Store, hash,
    values::{from_word, without_nul},
};

/// An event, serialised once for the store and for every client.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredEvent {
    pub seq: Seq,
    pub json: Arc<str>,
}

#[derive(Debug)]
pub struct LogRow {
    pub event: StoredEvent,
    /// The thread as of this event, without messages, if the events before it were folded.
    pub checkpoint: Option<String>,
}

#[derive(Debug, PartialEq)]
pub struct StepRow {
    pub message_id: String,
    pub part_count: usize,
    pub note: Option<Value>,
}

#[derive(Clone, Copy)]
pub struct MessagePlace {
    /// The event that completed it.
    pub seq: Seq,
    /// The event at which an edit or a retry took it out.
    pub replaced_at: Option<Seq>,
}

type EventRow = (Seq, String, Option<String>);

fn log_row((seq, json, checkpoint): EventRow) -> LogRow {
    LogRow { event: StoredEvent { seq, json: json.into() }, checkpoint }
}

impl Store {
    pub async fn events_after(&self, thread_id: &str, after: Seq, limit: usize) -> Result<Vec<LogRow>> {
        let sql =
            "SELECT seq, body, checkpoint FROM events WHERE thread_id = $1 AND seq > $2 ORDER BY seq LIMIT $3 + 0";
        let rows: Vec<EventRow> = on!(&self.read, |pool| {
            sqlx::query_as(sql).bind(thread_id).bind(after).bind(limit as i64).fetch_all(pool).await?
        });
        Ok(rows.into_iter().map(log_row).collect())
    }

    /// The last checkpoint, if there is one, and every event after it.
    pub async fn events_since_checkpoint(&self, thread_id: &str) -> Result<Vec<LogRow>> {
        let sql = "SELECT seq, body, checkpoint FROM events WHERE thread_id = $1 AND seq >= COALESCE(
                       (SELECT seq FROM events WHERE thread_id = $1 AND checkpoint IS NOT NULL ORDER BY seq DESC LIMIT 1), 0)
                   ORDER BY seq";
        let rows: Vec<EventRow> = on!(&self.read, |pool| sqlx::query_as(sql).bind(thread_id).fetch_all(pool).await?);
        Ok(rows.into_iter().map(log_row).collect())
    }

    /// The last `limit` messages that were complete by the event `through` and in the thread `as_of` another. Oldest first.
    pub async fn messages_through(
        &self,
        thread_id: &str,
        through: Seq,
        as_of: Seq,
        limit: usize,
    ) -> Result<Vec<Message>> {
        let sql =
            "SELECT body FROM messages WHERE thread_id = $1 AND seq <= $2 AND (replaced_at IS NULL OR replaced_at > $3)
                   ORDER BY seq DESC LIMIT $4 + 0";
        self.messages_by(sql, thread_id, [through, as_of], limit).await.map(|latest| latest.into_iter().rev().collect())
    }

    /// The message at `place`, and those that follow it in its version of the thread.
    pub async fn messages_from(&self, thread_id: &str, place: MessagePlace, limit: usize) -> Result<Vec<Message>> {
        let sql = "SELECT body FROM messages WHERE thread_id = $1 AND seq >= $2 AND COALESCE(replaced_at, 0) = $3
                   ORDER BY seq LIMIT $4 + 0";
        self.messages_by(sql, thread_id, [place.seq, place.replaced_at.unwrap_or(0)], limit).await
    }

    async fn messages_by(
        &self,
        sql: &'static str,
        thread_id: &str,
        seqs: [Seq; 2],
        limit: usize,
    ) -> Result<Vec<Message>> {
        let limit = i64::try_from(limit).unwrap_or(i64::MAX);
        let bodies: Vec<String> = on!(&self.read, |pool| {
            sqlx::query_scalar(sql).bind(thread_id).bind(seqs[0]).bind(seqs[1]).bind(limit).fetch_all(pool).await?
        });
        bodies.iter().map(|body| Ok(serde_json::from_str(body)?)).collect()
    }

    /// Only one that has ended, and has not been replaced.
    pub async fn message(&self, thread_id: &str, message_id: &str) -> Result<Option<Message>> {
        let sql = "SELECT body FROM messages WHERE thread_id = $1 AND id = $2 AND replaced_at IS NULL";
        Ok(self.text_by(sql, thread_id, message_id).await?.as_deref().map(serde_json::from_str).transpose()?)
    }

    pub async fn message_of_block(&self, thread_id: &str, key: &str) -> Result<Option<String>> {
        self.text_by("SELECT message_id FROM blocks WHERE thread_id = $1 AND key = $2", thread_id, key).await
    }

    pub async fn agent_memory(&self, thread_id: &str, agent: &str) -> Result<Option<Value>> {
        let sql = "SELECT body FROM agent_memory WHERE thread_id = $1 AND agent = $2";
        Ok(self.text_by(sql, thread_id, agent).await?.as_deref().map(serde_json::from_str).transpose()?)
    }

    async fn text_by(&self, sql: &'static str, thread_id: &str, key: &str) -> Result<Option<String>> {
        on!(&self.read, |pool| {
            Ok(sqlx::query_scalar(sql).bind(thread_id).bind(without_nul(key)).fetch_optional(pool).await?)
        })
    }

    pub async fn message_place(&self, thread_id: &str, message_id: &str) -> Result<Option<MessagePlace>> {
        let sql = "SELECT seq, replaced_at FROM messages WHERE thread_id = $1 AND id = $2";
        let row = on!(&self.read, |pool| {
            sqlx::query_as(sql).bind(thread_id).bind(without_nul(message_id)).fetch_optional(pool).await?
        });
        Ok(row.map(|(seq, replaced_at)| MessagePlace { seq, replaced_at }))
    }

    /// None are left of a message that was withdrawn.
    pub async fn queued_parts(&self, thread_id: &str, message_id: &str) -> Result<Vec<Part>> {
        let sql = "SELECT body FROM queued_parts WHERE thread_id = $1 AND message_id = $2";
        let body = self.text_by(sql, thread_id, message_id).await?;
        Ok(body.as_deref().map(serde_json::from_str).transpose()?.unwrap_or_default())
    }

    pub async fn message_for_client_id(&self, thread_id: &str, client_id: &str) -> Result<Option<String>> {
        let sql = "SELECT message_id FROM client_ids WHERE thread_id = $1 AND hash = $2";
        self.text_by(sql, thread_id, &hash(client_id)).await
    }

    pub async fn steps(&self, thread_id: &str, message_ids: &[&str]) -> Result<Vec<StepRow>> {
        let sql = self.dialect(
            "SELECT message_id, part_count, note FROM steps WHERE thread_id = $1
             AND message_id IN (SELECT value FROM json_each($2)) ORDER BY message_id, part_count",
            "SELECT message_id, part_count, note FROM steps WHERE thread_id = $1
             AND message_id IN (SELECT json_array_elements_text($2::json)) ORDER BY message_id, part_count",
        );
        let ids = serde_json::to_string(message_ids)?;
        let rows: Vec<(String, i64, Option<String>)> =
            on!(&self.read, |pool| sqlx::query_as(sql).bind(thread_id).bind(ids).fetch_all(pool).await?);
        let step = |(message_id, part_count, note): (String, i64, Option<String>)| {
            // A note is an extra. One that nests too deeply to read back must not make the thread unusable.
            let note = note.and_then(|note| serde_json::from_str(&note).ok());
            StepRow { message_id, part_count: part_count as usize, note }
        };
        Ok(rows.into_iter().map(step).collect())
    }

    /// All of the thread's calls, or `only` one.
    pub async fn calls(&self, thread_id: &str, only: Option<&str>) -> Result<Vec<CallRecord>> {
        let sql = match only {
            Some(_) => "SELECT body, state FROM calls WHERE thread_id = $1 AND id = $2",
            None => "SELECT body, state FROM calls WHERE thread_id = $1 AND id <> $2 ORDER BY decided_at, id",
        };
        let id = without_nul(only.unwrap_or_default());
        let rows: Vec<(String, String)> =
            on!(&self.read, |pool| sqlx::query_as(sql).bind(thread_id).bind(id).fetch_all(pool).await?);
        let record = |(body, state): (String, String)| {
            Ok(CallRecord { state: from_word(state)?, ..serde_json::from_str(&body)? })
        };
        rows.into_iter().map(record).collect()
    }
}
