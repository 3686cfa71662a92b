//! Paired browsers. Only the hashes of codes and credentials are kept.

use sidelight_protocol::{DeviceSettings, Timestamp};

use crate::{Result, Store, hash, new_id, now, values::without_nul};

#[derive(Clone, Debug, PartialEq)]
pub struct StoredDevice {
    pub id: String,
    pub owner: String,
    pub settings: DeviceSettings,
    pub paired_at: Timestamp,
    pub last_seen_at: Timestamp,
}

type Row = (String, String, String, bool, Option<String>, Timestamp, Timestamp);

macro_rules! columns {
    () => {
        "id, owner, name, paused, push, paired_at, last_seen_at"
    };
}

fn device((id, owner, name, paused, push, paired_at, last_seen_at): Row) -> Result<StoredDevice> {
    let push = push.as_deref().map(serde_json::from_str).transpose()?;
    Ok(StoredDevice { id, owner, settings: DeviceSettings { name, paused, push }, paired_at, last_seen_at })
}

impl Store {
    /// Also forgets codes that have expired.
    pub async fn put_pairing(&self, owner: &str, secret: &str, expires_at: Timestamp) -> Result<()> {
        let insert = "INSERT INTO pairings (hash, owner, expires_at) VALUES ($1, $2, $3)";
        on!(&self.write, |pool| {
            sqlx::query("DELETE FROM pairings WHERE expires_at <= $1").bind(now()).execute(pool).await?;
            sqlx::query(insert).bind(hash(secret)).bind(owner).bind(expires_at).execute(pool).await?;
        });
        Ok(())
    }

    pub async fn pairing_owner(&self, secret: &str) -> Result<Option<String>> {
        let sql = "SELECT owner FROM pairings WHERE hash = $1 AND expires_at > $2";
        on!(&self.read, |pool| Ok(sqlx::query_scalar(sql).bind(hash(secret)).bind(now()).fetch_optional(pool).await?))
    }

    /// Uses the code up, and gives its owner.
    pub async fn take_pairing(&self, secret: &str) -> Result<Option<String>> {
        let sql = "DELETE FROM pairings WHERE hash = $1 AND expires_at > $2 RETURNING owner";
        on!(&self.write, |pool| Ok(sqlx::query_scalar(sql).bind(hash(secret)).bind(now()).fetch_optional(pool).await?))
    }

    /// An install that pairs again keeps its id, its pause and its first date, and loses its old credential.
    pub async fn pair_device(
        &self,
        owner: &str,
        install_id: &str,
        name: &str,
        credential: &str,
    ) -> Result<StoredDevice> {
        let sql = concat!(
            "INSERT INTO devices (id, owner, install_id, hash, name, paused, paired_at, last_seen_at)
             VALUES ($1, $2, $3, $4, $5, FALSE, $6, $6)
             ON CONFLICT (owner, install_id) DO UPDATE SET hash = $4, name = $5, push = NULL, last_seen_at = $6
             RETURNING ",
            columns!()
        );
        device(on!(&self.write, |pool| {
            let query = sqlx::query_as(sql).bind(new_id("dev")).bind(owner).bind(without_nul(install_id));
            query.bind(hash(credential)).bind(without_nul(name)).bind(now()).fetch_one(pool).await?
        }))
    }

    pub async fn device_with(&self, credential: &str) -> Result<Option<StoredDevice>> {
        let sql = concat!(
            "SELECT ",
            columns!(),
            " FROM devices WHERE hash = $1 AND owner NOT IN (SELECT id FROM people WHERE disabled)"
        );
        let row = on!(&self.read, |pool| sqlx::query_as(sql).bind(hash(credential)).fetch_optional(pool).await?);
        row.map(device).transpose()
    }

    /// The one seen last comes first.
    pub async fn devices(&self, owner: &str) -> Result<Vec<StoredDevice>> {
        let sql = concat!("SELECT ", columns!(), " FROM devices WHERE owner = $1 ORDER BY last_seen_at DESC, id");
        let rows: Vec<Row> = on!(&self.read, |pool| sqlx::query_as(sql).bind(owner).fetch_all(pool).await?);
        rows.into_iter().map(device).collect()
    }

    pub async fn put_device_settings(&self, id: &str, settings: &DeviceSettings) -> Result<()> {
        let sql = "UPDATE devices SET name = $2, paused = $3, push = $4, last_seen_at = $5 WHERE id = $1";
        let push = settings.push.as_ref().map(serde_json::to_string).transpose()?;
        on!(&self.write, |pool| {
            let query = sqlx::query(sql).bind(id).bind(without_nul(&settings.name)).bind(settings.paused);
            query.bind(push).bind(now()).execute(pool).await?;
        });
        Ok(())
    }

    pub async fn see_device(&self, id: &str) -> Result<()> {
        on!(&self.write, |pool| {
            sqlx::query("UPDATE devices SET last_seen_at = $2 WHERE id = $1")
                .bind(id)
                .bind(now())
                .execute(pool)
                .await?;
        });
        Ok(())
    }

    pub async fn forget_push(&self, id: &str) -> Result<()> {
        on!(&self.write, |pool| {
            sqlx::query("UPDATE devices SET push = NULL WHERE id = $1").bind(id).execute(pool).await?;
        });
        Ok(())
    }

    /// Gives its name, if there was one.
    pub async fn delete_device(&self, owner: &str, id: &str) -> Result<Option<String>> {
        let sql = "DELETE FROM devices WHERE owner = $1 AND id = $2 RETURNING name";
        on!(&self.write, |pool| Ok(sqlx::query_scalar(sql)
            .bind(owner)
            .bind(without_nul(id))
            .fetch_all(pool)
            .await?
            .pop()))
    }

    pub async fn picked_device(&self, thread_id: &str) -> Result<Option<String>> {
        let sql = "SELECT device_id FROM thread_devices WHERE thread_id = $1";
        on!(&self.read, |pool| Ok(sqlx::query_scalar(sql).bind(thread_id).fetch_optional(pool).await?))
    }

    pub async fn pick_device(&self, thread_id: &str, device_id: Option<&str>) -> Result<()> {
        let put = "INSERT INTO thread_devices (thread_id, device_id) VALUES ($1, $2)
                   ON CONFLICT (thread_id) DO UPDATE SET device_id = $2";
        on!(&self.write, |pool| {
            let query = match device_id {
                Some(id) => sqlx::query(put).bind(thread_id).bind(id),
                None => sqlx::query("DELETE FROM thread_devices WHERE thread_id = $1").bind(thread_id),
            };
            query.execute(pool).await?;
        });
        Ok(())
    }
}
