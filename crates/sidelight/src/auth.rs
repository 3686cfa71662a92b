//! Who a credential belongs to, and the signing of frame URLs.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use hmac::{Hmac, KeyInit, Mac};
use rand::RngExt;
use serde::{Serialize, de::DeserializeOwned};
use sha2::Sha256;
use sidelight_store::{Result, Store, hash, now};
use sidelight_threads::OWNER;
use subtle::ConstantTimeEq;

pub(crate) const SESSION_LIFETIME: Duration = Duration::from_secs(90 * 24 * 60 * 60);

pub(crate) fn random_token() -> String {
    hex::encode(rand::rng().random::<[u8; 32]>())
}

pub(crate) struct Auth {
    store: Store,
    owner_token: String,
    /// For `sidelight run` on this machine.
    local_token: String,
}

impl Auth {
    pub fn new(store: Store, owner_token: String, local_token: String) -> Self {
        Self { store, owner_token, local_token }
    }

    pub fn person_with_token(&self, token: &str) -> Option<&'static str> {
        let given = hash(token.trim());
        let is = |known: &String| bool::from(hash(known).as_bytes().ct_eq(given.as_bytes()));
        [&self.owner_token, &self.local_token].into_iter().any(is).then_some(OWNER)
    }

    /// Returns the cookie's value.
    pub async fn start_session(&self, person: &str) -> Result<String> {
        let session = random_token();
        self.store
            .put_session(&self.stored_name(&session), person, now() + SESSION_LIFETIME.as_millis() as i64)
            .await?;
        Ok(session)
    }

    pub async fn person_with_session(&self, session: &str) -> Result<Option<String>> {
        self.store.session_owner(&self.stored_name(session)).await
    }

    pub async fn end_session(&self, session: &str) -> Result<()> {
        self.store.delete_session(&self.stored_name(session)).await
    }

    /// A new token thereby signs every browser out.
    fn stored_name(&self, session: &str) -> String {
        hash(format!("{session}\0{}", self.owner_token))
    }
}

/// Makes values that carry their own proof.
pub(crate) struct Signer(Hmac<Sha256>);

impl Signer {
    pub fn new(secret: &str, purpose: &str) -> Self {
        Self(
            Hmac::new_from_slice(hash(format!("{purpose}\0{secret}")).as_bytes())
                .expect("HMAC takes a key of any length"),
        )
    }

    pub fn sign(&self, claims: &impl Serialize) -> serde_json::Result<String> {
        let body = BASE64.encode(serde_json::to_vec(claims)?);
        let proof = self.0.clone().chain_update(&body).finalize().into_bytes();
        Ok(format!("{body}.{}", BASE64.encode(proof)))
    }

    pub fn verify<T: DeserializeOwned>(&self, signed: &str) -> Option<T> {
        let (body, proof) = signed.split_once('.')?;
        self.0.clone().chain_update(body).verify_slice(&BASE64.decode(proof).ok()?).ok()?;
        serde_json::from_slice(&BASE64.decode(body).ok()?).ok()
    }
}
