//! Secrets, sealed with a key that is kept outside the database.

use chacha20poly1305::{
    KeyInit, XChaCha20Poly1305, XNonce,
    aead::{Aead, Payload},
};
use rand::RngExt;
use sha2::{Digest, Sha256};

use crate::{Result, Store, StoreError, now};

const NONCE_BYTES: usize = 24;

pub struct SealingKey(XChaCha20Poly1305);

impl SealingKey {
    /// `secret` must be random: it is hashed, not stretched.
    pub fn new(secret: &str) -> Self {
        Self(XChaCha20Poly1305::new(&Sha256::digest(secret)))
    }

    /// `place` is bound in, so that a sealed value is useless in another row.
    fn seal(&self, place: &str, text: &str) -> Result<Vec<u8>> {
        let nonce: [u8; NONCE_BYTES] = rand::rng().random();
        let payload = Payload { msg: text.as_bytes(), aad: place.as_bytes() };
        let sealed = self.0.encrypt(&XNonce::from(nonce), payload).map_err(|_| StoreError::Unsealable)?;
        Ok([&nonce[..], &sealed].concat())
    }

    fn unseal(&self, place: &str, sealed: &[u8]) -> Option<String> {
        let (nonce, msg) = sealed.split_first_chunk::<NONCE_BYTES>()?;
        let text = self.0.decrypt(&XNonce::from(*nonce), Payload { msg, aad: place.as_bytes() }).ok()?;
        String::from_utf8(text).ok()
    }
}

fn place(owner: &str, kind: &str, name: &str) -> String {
    format!("{owner}\0{kind}\0{name}")
}

impl Store {
    pub async fn put_secret(&self, key: &SealingKey, owner: &str, kind: &str, name: &str, text: &str) -> Result<()> {
        let sql = "INSERT INTO secrets (owner, kind, name, created_at, sealed) VALUES ($1, $2, $3, $4, $5)
                   ON CONFLICT (owner, kind, name) DO UPDATE SET sealed = $5";
        let sealed = key.seal(&place(owner, kind, name), text)?;
        on!(&self.write, |pool| {
            sqlx::query(sql).bind(owner).bind(kind).bind(name).bind(now()).bind(sealed).execute(pool).await?;
        });
        Ok(())
    }

    /// Names and texts, oldest first. A secret that another key sealed costs only itself.
    pub async fn secrets(&self, key: &SealingKey, owner: &str, kind: &str) -> Result<Vec<(String, Result<String>)>> {
        let sql = "SELECT name, sealed FROM secrets WHERE owner = $1 AND kind = $2 ORDER BY created_at, name";
        let rows: Vec<(String, Vec<u8>)> =
            on!(&self.read, |pool| sqlx::query_as(sql).bind(owner).bind(kind).fetch_all(pool).await?);
        let unseal = |(name, sealed): (String, Vec<u8>)| {
            let text = key.unseal(&place(owner, kind, &name), &sealed).ok_or(StoreError::Unsealable);
            (name, text)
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
