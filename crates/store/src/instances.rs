//! The instances on one PostgreSQL database, and whose home each of them is. With SQLite one server is everybody's.

use std::time::Duration;

use sqlx::PgPool;

use crate::{Location, Result, Store, StoreError, connect::Pool, new_id};

#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    pub id: String,
    pub keys: String,
    pub is_draining: bool,
    pub is_dead: bool,
}

/// Whether this instance is the person's home. In a transaction, that stays true until its end.
macro_rules! is_home {
    ($store:expr, $person:expr, $executor:expr) => {
        !$store.is_shared() || {
            let sql = "SELECT 1 FROM homes WHERE person = $1 AND instance = $2 FOR SHARE";
            sqlx::query(sql).bind($person).bind(&*$store.instance()).fetch_optional($executor).await?.is_some()
        }
    };
}

impl Store {
    /// Whether other instances can use it at the same time.
    pub fn is_shared(&self) -> bool {
        matches!(self.write, Pool::Postgres(_))
    }

    /// Enters this process under a name that it has not had before, as nobody's home.
    pub async fn join(&self, keys: &str) -> Result<()> {
        let (id, pool) = (new_id("ins"), self.postgres()?);
        let sql = "INSERT INTO instances (id, keys, draining, beat_at) VALUES ($1, $2, FALSE, now())";
        sqlx::query(sql).bind(format!("{}.{id}", self.process)).bind(keys).execute(pool).await?;
        *self.instance.write() = format!("{}.{id}", self.process).into();
        Ok(())
    }

    /// One is dead if it has been silent for `lease`, or for a quarter of that with no connection left. The time
    /// before PostgreSQL started does not count.
    pub async fn instances(&self, lease: Duration) -> Result<Vec<Instance>> {
        instances(self.postgres()?, lease).await
    }

    /// Shuts an instance out of every thread that it held, keeps what it had shown, and frees its people.
    pub async fn remove_instance(&self, id: &str) -> Result<()> {
        let pool = self.postgres()?;
        if !id.starts_with(&*self.process) {
            // One that has stalled may have left a transaction open, with locks.
            let end = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                       WHERE application_name = split_part($1, '.', 1) AND usename = current_user";
            sqlx::query(end).bind(id).execute(pool).await?;
        }
        let mut transaction = pool.begin().await?;
        let fence = "UPDATE threads SET epoch = epoch + 1, lease_holder = NULL WHERE lease_holder = $1";
        for sql in ["DELETE FROM instances WHERE id = $1", fence] {
            sqlx::query(sql).bind(id).execute(&mut *transaction).await?;
        }
        transaction.commit().await?;
        self.drain_journal().await
    }

    pub async fn home_of(&self, person: &str) -> Result<Option<String>> {
        let sql = "SELECT instance FROM homes WHERE person = $1";
        Ok(sqlx::query_scalar(sql).bind(person).fetch_optional(self.postgres()?).await?)
    }

    pub async fn is_home(&self, person: &str) -> Result<bool> {
        on!(&self.write, |pool| Ok(is_home!(self, person, pool)))
    }

    /// False if another instance is their home, or this one has been removed.
    pub async fn take_home(&self, person: &str) -> Result<bool> {
        let Ok(pool) = self.postgres() else { return Ok(true) };
        let sql = "INSERT INTO homes (person, instance) SELECT $1, id FROM instances WHERE id = $2 FOR KEY SHARE
                   ON CONFLICT DO NOTHING";
        sqlx::query(sql).bind(person).bind(&*self.instance()).execute(pool).await?;
        self.is_home(person).await
    }

    pub async fn leave_home(&self, person: &str) -> Result<()> {
        let Ok(pool) = self.postgres() else { return Ok(()) };
        let fence = "UPDATE threads SET epoch = epoch + 1, lease_holder = NULL WHERE owner = $1 AND lease_holder = $2";
        let mut transaction = pool.begin().await?;
        for sql in ["DELETE FROM homes WHERE person = $1 AND instance = $2", fence] {
            sqlx::query(sql).bind(person).bind(&*self.instance()).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Those with an open turn, a queued message or a charge on hold, and no home.
    pub async fn stranded_people(&self) -> Result<Vec<String>> {
        let sql = self.dialect(
            "SELECT owner FROM threads WHERE busy UNION SELECT person FROM holds",
            "SELECT owner FROM threads WHERE busy UNION SELECT person FROM holds EXCEPT SELECT person FROM homes",
        );
        on!(&self.read, |pool| Ok(sqlx::query_scalar(sql).fetch_all(pool).await?))
    }

    pub(crate) fn postgres(&self) -> Result<&PgPool> {
        match &self.write {
            Pool::Postgres(pool) => Ok(pool),
            Pool::Sqlite(_) => Err(StoreError::NotShared),
        }
    }
}

impl Location {
    /// As [`Store::instances`], without opening the store.
    pub async fn instances(&self, lease: Duration) -> Result<Vec<Instance>> {
        let Pool::Postgres(pool) = self.connect(1).await? else { return Ok(Vec::new()) };
        instances(&pool, lease).await
    }
}

pub(crate) async fn instances(executor: impl sqlx::PgExecutor<'_>, lease: Duration) -> Result<Vec<Instance>> {
    let sql =
        "SELECT id, keys, draining, now() - greatest(beat_at, pg_postmaster_start_time()) > make_interval(secs => $1)
                   / CASE WHEN EXISTS (SELECT FROM pg_stat_activity WHERE application_name = split_part(id, '.', 1))
                     THEN 1 ELSE 4 END
               FROM instances ORDER BY id";
    let rows: Vec<(String, String, bool, bool)> =
        sqlx::query_as(sql).bind(lease.as_secs_f64()).fetch_all(executor).await?;
    Ok(rows.into_iter().map(|(id, keys, is_draining, is_dead)| Instance { id, keys, is_draining, is_dead }).collect())
}
