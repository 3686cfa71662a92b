//! Secrets, sealed with a key that is kept outside the database.

use chacha20poly1305::{
    KeyInit, XChaCha20Poly1305, XNonce,
    aead::{Aead, Payload},
};
use rand::RngExt;
use sha2::{Digest, Sha256};

use crate::{Location, Result, Store, StoreError, connect::Pool, now};

/// Stands for the server, as the owner of a secret.
pub const NO_OWNER: &str = "";

const NONCE_BYTES: usize = 24;

#[derive(Clone)]
pub struct SealingKey(XChaCha20Poly1305);

impl SealingKey {
    /// `secret` must be random: it is hashed, not stretched.
    pub fn new(secret: &str) -> Self {
        Self(XChaCha20Poly1305::new(&Sha256::digest(secret)))
    }

    /// `place` is bound in, so that a sealed value is useless in another row.
    pub fn seal(&self, place: &str, msg: &[u8]) -> Result<Vec<u8>> {
        let nonce: [u8; NONCE_BYTES] = rand::rng().random();
        let payload = Payload { msg, aad: place.as_bytes() };
        let sealed = self.0.encrypt(&XNonce::from(nonce), payload).map_err(|_| StoreError::Unsealable)?;
        Ok([&nonce[..], &sealed].concat())
    }

    pub fn unseal(&self, place: &str, sealed: &[u8]) -> Option<Vec<u8>> {
        let (nonce, msg) = sealed.split_first_chunk::<NONCE_BYTES>()?;
        self.0.decrypt(&XNonce::from(*nonce), Payload { msg, aad: place.as_bytes() }).ok()
    }
}

fn place(owner: &str, kind: &str, name: &str) -> String {
    format!("{owner}\0{kind}\0{name}")
}

impl Pool {
    async fn opens_with(&self, key: &SealingKey) -> Result<bool> {
        let sql = "SELECT owner, kind, name, sealed FROM secrets ORDER BY created_at DESC LIMIT 1";
        let newest: Option<(String, String, String, Vec<u8>)> =
            on!(self, |pool| sqlx::query_as(sql).fetch_optional(pool).await?);
        Ok(newest.is_none_or(|(owner, kind, name, sealed)| key.unseal(&place(&owner, &kind, &name), &sealed).is_some()))
    }
}

impl Location {
    /// As [`Store::opens_with`], without opening the store.
    pub async fn opens_with(&self, key: &SealingKey) -> Result<bool> {
        self.connect(1).await?.opens_with(key).await
    }
}

impl Store {
    /// False if its newest secret was sealed with another key.
    pub async fn opens_with(&self, key: &SealingKey) -> Result<bool> {
        self.read.opens_with(key).await
    }

    pub async fn put_secret(&self, key: &SealingKey, owner: &str, kind: &str, name: &str, text: &str) -> Result<()> {
        let sql = "INSERT INTO secrets (owner, kind, name, created_at, sealed) VALUES ($1, $2, $3, $4, $5)
                   ON CONFLICT (owner, kind, name) DO UPDATE SET sealed = $5";
        let sealed = key.seal(&place(owner, kind, name), text.as_bytes())?;
        on!(&self.write, |pool| {
            sqlx::query(sql).bind(owner).bind(kind).bind(name).bind(now()).bind(sealed).execute(pool).await?;
        });
        Ok(())
    }

    /// The server's own secret of this name. Of instances that bring a `new` one at the same time, all get the first's.
    pub async fn shared_secret(&self, key: &SealingKey, kind: &str, name: &str, new: &str) -> Result<String> {
        let sql = "INSERT INTO secrets (owner, kind, name, created_at, sealed) VALUES ($1, $2, $3, $4, $5)
                   ON CONFLICT DO NOTHING";
        let sealed = key.seal(&place(NO_OWNER, kind, name), new.as_bytes())?;
        on!(&self.write, |pool| {
            sqlx::query(sql).bind(NO_OWNER).bind(kind).bind(name).bind(now()).bind(sealed).execute(pool).await?;
        });
        match self.secrets(key, NO_OWNER, kind).await?.into_iter().find(|(its_name, _)| its_name == name) {
            Some((_, Ok(text))) => Ok(text),
            // The key that sealed it is lost.
            _ => self.put_secret(key, NO_OWNER, kind, name, new).await.map(|()| new.to_owned()),
        }
    }

    /// Names and texts, oldest first. A secret that another key sealed costs only itself.
    pub async fn secrets(&self, key: &SealingKey, owner: &str, kind: &str) -> Result<Vec<(String, Result<String>)>> {
        let sql = "SELECT name, sealed FROM secrets WHERE owner = $1 AND kind = $2 ORDER BY created_at, name";
        let rows: Vec<(String, Vec<u8>)> =
            on!(&self.read, |pool| sqlx::query_as(sql).bind(owner).bind(kind).fetch_all(pool).await?);
        let unseal = |(name, sealed): (String, Vec<u8>)| {
            let text = key.unseal(&place(owner, kind, &name), &sealed).and_then(|text| String::from_utf8(text).ok());
            (name, text.ok_or(StoreError::Unsealable))
        };
        Ok(rows.into_iter().map(unseal).collect())
    }

    pub async fn delete_secret(&self, owner: &str, kind: &str, name: &str) -> Result<()> {
        let sql = "DELETE FROM secrets WHERE owner = $1 AND kind = $2 AND name = $3";
        on!(&self.write, |pool| {
            sqlx::query(sql).bind(owner).bind(kind).bind(name).execute(pool).await?;
        });
        Ok(())
    }
}
