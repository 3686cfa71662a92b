//! What instances send one another: rows, with a notification that only wakes the reader.

use std::{collections::HashMap, time::Duration};

use sqlx::{
    ConnectOptions, PgConnection,
    postgres::{PgListener, PgPoolOptions},
};

use crate::{Instance, Result, Store, instances::instances};

pub struct Letter {
    /// The recipient of one that is sent, and the sender of one that is read.
    pub peer: String,
    pub number: i64,
    pub sealed: Vec<u8>,
}

/// An instance's own connection for reading its mail. After an error, open another.
pub struct Mailbox(PgListener);

/// An instance's own connection for saying that it lives, which no load on the pools delays. After an error, open another.
pub struct Pulse(PgConnection);

impl Store {
    /// Letters to an instance that is gone are dropped.
    pub async fn send_mail(&self, sender: &str, letters: &[Letter]) -> Result<()> {
        let sql = "WITH sent AS (
                       INSERT INTO mail (recipient, sender, number, sealed)
                       SELECT id, $1, number, sealed FROM unnest($2::text[], $3::bigint[], $4::bytea[]) AS letter (id, number, sealed)
                       JOIN instances USING (id) FOR KEY SHARE OF instances
                       ON CONFLICT DO NOTHING RETURNING recipient)
                   SELECT pg_notify(split_part(recipient, '.', 1), '') FROM sent";
        let peers: Vec<&str> = letters.iter().map(|letter| &*letter.peer).collect();
        let numbers: Vec<i64> = letters.iter().map(|letter| letter.number).collect();
        let bodies: Vec<&[u8]> = letters.iter().map(|letter| &*letter.sealed).collect();
        sqlx::query(sql).bind(sender).bind(peers).bind(numbers).bind(bodies).execute(self.postgres()?).await?;
        Ok(())
    }

    pub async fn open_mailbox(&self) -> Result<Mailbox> {
        let options = PgPoolOptions::new().max_connections(1).acquire_timeout(Duration::from_secs(1));
        let pool = options.connect_lazy_with((*self.postgres()?.connect_options()).clone());
        let mut listener = PgListener::connect_with(&pool).await?;
        listener.eager_reconnect(false);
        listener.listen(&self.process).await?;
        // All that this connection writes is the removal of letters, and one that comes back is known by its number.
        sqlx::query("SET synchronous_commit = off").execute(&mut listener).await?;
        Ok(Mailbox(listener))
    }

    pub async fn open_pulse(&self) -> Result<Pulse> {
        Ok(Pulse(self.postgres()?.connect_options().connect().await?))
    }
}

impl Mailbox {
    /// Removes what was `read`, which is the last number from each sender, and gives what has come since, in order.
    pub async fn collect(&mut self, recipient: &str, read: &HashMap<String, i64>) -> Result<Vec<Letter>> {
        let sql = "WITH removed AS (DELETE FROM mail WHERE recipient = $1 AND number <= ($2::json ->> sender)::bigint)
                   SELECT sender, number, sealed FROM mail
                   WHERE recipient = $1 AND number > COALESCE(($2::json ->> sender)::bigint, 0) ORDER BY sender, number";
        while self.0.next_buffered().is_some() {}
        let query = sqlx::query_as(sql).bind(recipient).bind(serde_json::to_string(read)?);
        let rows: Vec<(String, i64, Vec<u8>)> = query.fetch_all(&mut self.0).await?;
        Ok(rows.into_iter().map(|(peer, number, sealed)| Letter { peer, number, sealed }).collect())
    }

    /// Returns when there may be mail.
    pub async fn wait(&mut self) -> Result<()> {
        Ok(self.0.try_recv().await?.map(drop).ok_or(std::io::Error::from(std::io::ErrorKind::ConnectionReset))?)
    }
}

impl Pulse {
    /// Gives every instance, as [`Store::instances`] does. One that is not among them has been removed.
    pub async fn beat(&mut self, id: &str, is_draining: bool, lease: Duration) -> Result<Vec<Instance>> {
        let sql = "UPDATE instances SET beat_at = now(), draining = $2 WHERE id = $1";
        sqlx::query(sql).bind(id).bind(is_draining).execute(&mut self.0).await?;
        instances(&mut self.0, lease).await
    }
}
