//! The one transaction through which threads change.

use std::collections::HashMap;

use serde_json::{Value, to_string as json};

use crate::{
    Result, Store, Write, audit::insert_audited, blobs, hash, journal, now, search::index_entry, threads::search_form,
    values::to_word,
};

#[derive(Debug)]
pub struct ThreadWrites {
    pub thread_id: String,
    pub epoch: i64,
    pub writes: Vec<Write>,
}

pub struct Commit<'a> {
    /// Names this commit's journal row. It must be new to this process.
    pub number: i64,
    pub threads: &'a [ThreadWrites],
    /// Journal rows whose fragments have all been folded.
    pub trim: &'a [i64],
}

/// Runs one statement in a transaction.
macro_rules! run {
    ($transaction:ident, $sql:expr $(, $value:expr)* $(,)?) => {{
        sqlx::query($sql)$(.bind($value))*.execute(&mut *$transaction).await?;
    }};
}

/// Applies one write. This is a macro so that it compiles for both kinds of transaction.
macro_rules! apply {
    ($tx:ident, $id:ident, $write:ident, $fragments:ident) => {
        match $write {
            Write::Fragment(event) => journal::push_line(&mut $fragments, $id, event),
            Write::Event(event) => run!($tx, INSERT_EVENT, $id, event.seq, &*event.json, None::<&str>),
            Write::Checkpoint { after, event, thread } => {
                run!($tx, "DELETE FROM events WHERE thread_id = $1 AND seq > $2 AND seq < $3", $id, after, event.seq);
                run!($tx, INSERT_EVENT, $id, event.seq, &*event.json, Some(thread));
            }
            Write::Message { seq, message } => {
                let (words, at) = index_entry(message);
                run!($tx, INSERT_MESSAGE, $id, seq, &message.id, words, json(message)?, at)
            }
            Write::Amended(message) => run!(
                $tx,
                "UPDATE messages SET body = $3, search_text = $4 WHERE thread_id = $1 AND id = $2",
                $id,
                &message.id,
                json(message)?,
                index_entry(message).0,
            ),
            Write::Rewind { from, at } => {
                for sql in REWIND {
                    run!($tx, sql, $id, from, at);
                }
            }
            Write::Block { key, message_id } => run!(
                $tx,
                "INSERT INTO blocks (thread_id, key, message_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                $id,
                key,
                message_id,
            ),
            Write::Memory { agent, body } => run!(
                $tx,
                "INSERT INTO agent_memory (thread_id, agent, body) VALUES ($1, $2, $3)
                 ON CONFLICT (thread_id, agent) DO UPDATE SET body = $3",
                $id,
                agent,
                body.to_string(),
            ),
            Write::Summary { summary, busy } => run!(
                $tx,
                "UPDATE threads SET title = $2, agent = $3, status = $4, busy = $5, updated_at = $6, search_title = $7,
                     pinned = $8, archived = $9
                 WHERE id = $1",
                $id,
                &summary.title,
                &summary.agent,
                to_word(summary.status)?,
                busy,
                summary.updated_at,
                search_form(&summary.title),
                summary.pinned == Some(true),
                summary.archived == Some(true),
            ),
            Write::ClientId { client_id, message_id } => run!(
                $tx,
                "INSERT INTO client_ids (thread_id, hash, message_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                $id,
                hash(client_id),
                message_id,
            ),
            Write::Step { message_id, part_count, note } => run!(
                $tx,
                "INSERT INTO steps (thread_id, message_id, part_count, note) VALUES ($1, $2, $3, $4)
                 ON CONFLICT DO NOTHING",
                $id,
                message_id,
                *part_count as i64,
                note.as_ref().map(Value::to_string),
            ),
            Write::Queued(message) => run!(
                $tx,
                "INSERT INTO queued_parts (thread_id, message_id, body) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                $id,
                &message.id,
                json(&message.parts)?,
            ),
            Write::Withdrawn { message_id } => {
                run!($tx, "DELETE FROM queued_parts WHERE thread_id = $1 AND message_id = $2", $id, message_id)
            }
            Write::Blob(bytes) => {
                let hash = hash(bytes);
                run!($tx, blobs::INSERT_BLOB, &hash, &bytes[..]);
                run!($tx, blobs::LINK_BLOB, $id, &hash);
            }
            Write::SharedBlob(hash) => run!($tx, blobs::LINK_BLOB, $id, hash),
            Write::Attached(file) => {
                for (sql, hash) in COPY_UPLOAD.into_iter().zip([&file.hash].into_iter().chain(&file.text_hash)) {
                    run!($tx, sql, &file.id, hash);
                    run!($tx, blobs::LINK_BLOB, $id, hash);
                }
                run!($tx, "DELETE FROM uploads WHERE id = $1", &file.id);
            }
            Write::View(copy) => run!(
                $tx,
                "INSERT INTO views (id, thread_id, body, html_hash, manifest, state) VALUES ($1, $2, $3, $4, $5, $6)
                 ON CONFLICT DO NOTHING",
                &copy.view.id,
                $id,
                json(&copy.view)?,
                &copy.html_hash,
                copy.manifest.as_ref().map(json).transpose()?,
                copy.state.as_ref().map(json).transpose()?,
            ),
            Write::AskOpened(ask) => run!(
                $tx,
                "INSERT INTO asks (id, thread_id, body) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                &ask.id,
                $id,
                json(ask)?,
            ),
            Write::AskClosed { ask_id, outcome, answer, at } => run!(
                $tx,
                "UPDATE asks SET outcome = $2, answered_by = $3, answer = $4, closed_at = $5 WHERE id = $1",
                ask_id,
                to_word(outcome)?,
                answer.as_ref().map(|(by, _)| by),
                answer.as_ref().map(|(_, answer)| answer.to_string()),
                at,
            ),
            Write::Call(call) => run!(
                $tx,
                "INSERT INTO calls (id, thread_id, decided_at, state, body) VALUES ($1, $2, $3, $4, $5)
                 ON CONFLICT DO NOTHING",
                &call.id,
                $id,
                call.decided_at,
                to_word(call.state)?,
                json(call)?,
            ),
            Write::CallEnded { call_id, state } => {
                run!($tx, "UPDATE calls SET state = $2 WHERE id = $1", call_id, to_word(state)?);
                run!($tx, "UPDATE audit SET outcome = $2 WHERE id = $1", call_id, to_word(state)?);
            }
            Write::Audit(entry) => insert_audited!(entry, &mut *$tx),
            Write::Turn { message_id, agent, usage } => run!(
                $tx,
                "INSERT INTO turns (id, at, person, agent, input_tokens, output_tokens)
                 SELECT $2, $3, owner, $4, $5, $6 FROM threads WHERE id = $1 ON CONFLICT DO NOTHING",
                $id,
                message_id,
                now(),
                agent,
                tokens(usage.input_tokens),
                tokens(usage.output_tokens),
            ),
            Write::Delete => {
                $fragments = journal::without_thread(&$fragments, $id);
                let sharing = "SELECT holder, number, body FROM journal WHERE body LIKE '%' || $1 || '%'";
                let rows: Vec<(String, i64, String)> = sqlx::query_as(sharing).bind($id).fetch_all(&mut *$tx).await?;
                for (holder, number, body) in rows {
                    let rest = journal::without_thread(&body, $id);
                    run!($tx, "UPDATE journal SET body = $3 WHERE holder = $1 AND number = $2", holder, number, rest);
                }
                let unlink = "DELETE FROM thread_blobs WHERE thread_id = $1 RETURNING hash";
                let hashes: Vec<String> = sqlx::query_scalar(unlink).bind($id).fetch_all(&mut *$tx).await?;
                for hash in hashes {
                    run!($tx, DELETE_UNUSED_BLOB, hash);
                }
                run!($tx, "DELETE FROM threads WHERE id = $1", $id);
            }
        }
    };
}

/// An agent reports these, and no report may make a sum overflow.
fn tokens(count: u64) -> i64 {
    count.min(u32::MAX.into()) as i64
}

const INSERT_EVENT: &str =
    "INSERT INTO events (thread_id, seq, body, checkpoint) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
const INSERT_MESSAGE: &str = "INSERT INTO messages (thread_id, seq, id, search_text, body, at, owner)
                              SELECT $1, $2, $3, $4, $5, $6, owner FROM threads WHERE id = $1 ON CONFLICT DO NOTHING";
/// A block whose message has left is shown anew, rather than changed where nobody sees it, and an app there says no more.
const REWIND: [&str; 3] = [
    "UPDATE messages SET replaced_at = $3 WHERE thread_id = $1 AND seq >= $2 AND seq < $3 AND replaced_at IS NULL",
    "DELETE FROM blocks WHERE thread_id = $1 AND message_id IN (
         SELECT id FROM messages WHERE thread_id = $1 AND seq >= $2 AND seq < $3)",
    "UPDATE views SET context = NULL WHERE thread_id = $1 AND context IS NOT NULL AND EXISTS (
         SELECT 1 FROM messages WHERE thread_id = $1 AND seq >= $2 AND seq < $3 AND body LIKE '%' || views.id || '%')",
];
const COPY_UPLOAD: [&str; 2] = [
    "INSERT INTO blobs (hash, body) SELECT $2, content FROM uploads WHERE id = $1 ON CONFLICT (hash) DO UPDATE SET hash = $2",
    "INSERT INTO blobs (hash, body) SELECT $2, text FROM uploads WHERE id = $1 ON CONFLICT (hash) DO UPDATE SET hash = $2",
];
const DELETE_UNUSED_BLOB: &str =
    "DELETE FROM blobs WHERE hash = $1 AND NOT EXISTS (SELECT 1 FROM thread_blobs WHERE hash = $1)";

impl Store {
    /// Stores the writes of each thread that is still at the given epoch, and returns the ids of the others.
    pub async fn commit(&self, commit: &Commit<'_>) -> Result<Vec<String>> {
        let fenced = if self.append_only(commit).await? { Vec::new() } else { self.transact(commit).await? };
        self.checkpoint_soon();
        Ok(fenced)
    }

    /// Nearly every commit has only fragments, and then one statement does it. False if the commit needs more.
    async fn append_only(&self, commit: &Commit<'_>) -> Result<bool> {
        let sql = self.dialect(
            "INSERT INTO journal (holder, number, body) SELECT $1, $2, $3 WHERE $5 = (
                 SELECT count(*) FROM json_each($4) AS held CROSS JOIN threads
                 WHERE threads.id = held.key AND epoch = held.value)
             ON CONFLICT DO NOTHING",
            "INSERT INTO journal (holder, number, body) SELECT $1, $2, $3 WHERE $5 = (
                 SELECT count(*) FROM (SELECT 1 FROM json_each_text($4::json) AS held JOIN threads
                 ON id = held.key AND epoch = held.value::bigint FOR SHARE OF threads) AS locked)
             ON CONFLICT DO NOTHING",
        );
        let (mut fragments, mut epochs) = (String::new(), HashMap::new());
        for ThreadWrites { thread_id, epoch, writes } in commit.threads {
            if *epochs.entry(thread_id).or_insert(epoch) != epoch {
                return Ok(false);
            }
            for write in writes {
                let Write::Fragment(event) = write else { return Ok(false) };
                journal::push_line(&mut fragments, thread_id, event);
            }
        }
        if fragments.is_empty() || !commit.trim.is_empty() {
            return Ok(false);
        }
        on!(&self.write, |pool| {
            let query = sqlx::query(sql).bind(&*self.instance()).bind(commit.number).bind(fragments);
            Ok(query.bind(json(&epochs)?).bind(epochs.len() as i64).execute(pool).await?.rows_affected() == 1)
        })
    }

    async fn transact(&self, commit: &Commit<'_>) -> Result<Vec<String>> {
        let epochs = self.dialect(
            "SELECT id, epoch FROM threads WHERE id IN (SELECT value FROM json_each($1))",
            "SELECT id, epoch FROM threads WHERE id IN (SELECT json_array_elements_text($1::json)) FOR SHARE",
        );
        let trim = self.dialect(
            "DELETE FROM journal WHERE holder = $1 AND number IN (SELECT value FROM json_each($2))",
            "DELETE FROM journal WHERE holder = $1 AND number IN (SELECT json_array_elements_text($2::json)::bigint)",
        );
        let append = "INSERT INTO journal (holder, number, body) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        let ids = json(&commit.threads.iter().map(|thread| &thread.thread_id).collect::<Vec<_>>())?;
        let mut fenced = Vec::new();
        let mut fragments = String::new();
        on!(&self.write, |pool| {
            let mut transaction = pool.begin_with(self.begin()).await?;
            let epochs: Vec<(String, i64)> = sqlx::query_as(epochs).bind(ids).fetch_all(&mut *transaction).await?;
            let epochs: HashMap<String, i64> = epochs.into_iter().collect();
            for ThreadWrites { thread_id, epoch, writes } in commit.threads {
                if epochs.get(thread_id) != Some(epoch) {
                    fenced.push(thread_id.clone());
                    continue;
                }
                for write in writes {
                    apply!(transaction, thread_id, write, fragments);
                }
            }
            if !fragments.is_empty() {
                run!(transaction, append, &*self.instance(), commit.number, fragments);
            }
            if !commit.trim.is_empty() {
                run!(transaction, trim, &*self.instance(), json(commit.trim)?);
            }
            transaction.commit().await?;
        });
        Ok(fenced)
    }
}
