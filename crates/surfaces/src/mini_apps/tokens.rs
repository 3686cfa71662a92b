//! The tokens that tell an app who is using it, and the keys that sign them.
//!
//! Each key signs for one week. It is published for the week before, so that a verifier's cache has it in time, and
//! for the week after.

use std::collections::BTreeMap;

use aws_lc_rs::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair};
use base64::{Engine, prelude::BASE64_STANDARD};
use jsonwebtoken::{
    Algorithm, EncodingKey, Header,
    jwk::{Jwk, JwkSet, PublicKeyUse, ThumbprintHash},
};
use serde_json::json;
use sidelight_protocol::{AppToken, Timestamp};
use sidelight_store::{NO_OWNER, SealingKey, Store, StoreError, new_id};
use tokio::sync::{Mutex, MutexGuard};

use super::AppEntry;

const WEEK: Timestamp = 7 * 24 * 60 * 60 * 1000;
const KIND: &str = "app-signing-key";

#[derive(Clone, Debug)]
pub struct Identity {
    pub id: String,
    pub name: String,
    pub email: String,
}

#[derive(Debug, thiserror::Error)]
pub enum TokenError {
    #[error("This app gets no tokens: its entry has auth = false.")]
    NotAllowed,
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("cannot sign a token: {0}")]
    Signing(String),
}

type Result<T> = std::result::Result<T, TokenError>;

fn failed(error: impl std::fmt::Display) -> TokenError {
    TokenError::Signing(error.to_string())
}

pub struct AppTokens {
    store: Store,
    sealing: SealingKey,
    issuer: String,
    seconds: i64,
    /// By week.
    keys: Mutex<BTreeMap<i64, Key>>,
}

struct Key {
    private: EncodingKey,
    public: Jwk,
}

impl AppTokens {
    pub fn new(store: Store, sealing: SealingKey, issuer: String, seconds: u64) -> Self {
        Self { store, sealing, issuer, seconds: seconds as i64, keys: Mutex::default() }
    }

    pub async fn mint(&self, app: &AppEntry, person: &Identity, now: Timestamp) -> Result<AppToken> {
        let (issued, expires) = (now / 1000, now / 1000 + self.seconds);
        let claims = json!({
            "iss": self.issuer,
            "aud": app.audience.as_ref().ok_or(TokenError::NotAllowed)?,
            "sub": person.id,
            "email": person.email,
            "name": person.name,
            "iat": issued,
            "exp": expires,
            "jti": new_id("jwt"),
        });
        let token = match &app.secret {
            Some(secret) => {
                let key = EncodingKey::from_secret(secret.as_bytes()).map_err(failed)?;
                jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &key)
            }
            None => {
                let keys = self.keys_at(now).await?;
                let key = &keys[&(now / WEEK)];
                let mut header = Header::new(Algorithm::ES256);
                header.kid.clone_from(&key.public.common.key_id);
                jsonwebtoken::encode(&header, &claims, &key.private)
            }
        };
        let expires_at = jiff::Timestamp::from_second(expires).map_err(failed)?.to_string();
        Ok(AppToken { token: token.map_err(failed)?, expires_at })
    }

    pub async fn public_keys(&self, now: Timestamp) -> Result<JwkSet> {
        Ok(JwkSet { keys: self.keys_at(now).await?.values().map(|key| key.public.clone()).collect() })
    }

    /// This week's and the next one's, and the last one's if it had any.
    async fn keys_at(&self, now: Timestamp) -> Result<MutexGuard<'_, BTreeMap<i64, Key>>> {
        let (week, mut keys) = (now / WEEK, self.keys.lock().await);
        if keys.contains_key(&week) && keys.contains_key(&(week + 1)) {
            return Ok(keys);
        }
        let mut current = BTreeMap::new();
        for (name, text) in self.store.secrets(&self.sealing, NO_OWNER, KIND).await? {
            match (name.parse::<i64>(), text) {
                (Ok(its_week), Ok(text)) if its_week >= week - 1 => drop(current.insert(its_week, Key::read(&text)?)),
                _ => self.store.delete_secret(NO_OWNER, KIND, &name).await?,
            }
        }
        for week in [week, week + 1] {
            if let std::collections::btree_map::Entry::Vacant(place) = current.entry(week) {
                let pair = EcdsaKeyPair::generate(&ECDSA_P256_SHA256_FIXED_SIGNING).map_err(failed)?;
                let text = BASE64_STANDARD.encode(pair.to_pkcs8v1().map_err(failed)?);
                place.insert(Key::read(
                    &self.store.shared_secret(&self.sealing, KIND, &week.to_string(), &text).await?,
                )?);
            }
        }
        *keys = current;
        Ok(keys)
    }
}

impl Key {
    fn read(text: &str) -> Result<Self> {
        let private = EncodingKey::from_ec_der(&BASE64_STANDARD.decode(text).map_err(failed)?);
        let mut public = Jwk::from_encoding_key(&private, Algorithm::ES256).map_err(failed)?;
        public.common.key_id = Some(public.thumbprint(ThumbprintHash::SHA256).map_err(failed)?);
        public.common.public_key_use = Some(PublicKeyUse::Signature);
        Ok(Self { private, public })
    }
}

#[cfg(test)]
mod tests {
    use sidelight_store::Location;

    use super::*;

    #[tokio::test]
    async fn a_key_is_published_a_week_before_it_signs_and_a_week_after_also_across_restarts() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&Location::Sqlite(folder.path().join("db"))).await.unwrap();
        let start = || AppTokens::new(store.clone(), SealingKey::new("k"), "https://chat.example".into(), 300);
        let app = AppEntry { audience: Some("a".into()), ..AppEntry::sample() };
        let person = Identity { id: "p".into(), name: "P".into(), email: "p@example.com".into() };
        let (running, mut signers, mut published) = (start(), Vec::new(), Vec::new());
        for week in 3000..3005 {
            let token = running.mint(&app, &person, week * WEEK).await.unwrap().token;
            signers.push(jsonwebtoken::decode_header(&token).unwrap().kid.clone().unwrap());
            let keys = start().public_keys(week * WEEK + 1).await.unwrap().keys;
            published.push(keys.into_iter().map(|key| key.common.key_id.unwrap()).collect::<Vec<_>>());
        }
        assert_eq!(published[..4], [&signers[..2], &signers[..3], &signers[1..4], &signers[2..]]);
        assert_ne!(signers[0], signers[1]);
    }
}
