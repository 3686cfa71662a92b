//! Who a credential belongs to, and the signing of values that come back from a browser.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use hmac::{Hmac, KeyInit, Mac};
use rand::RngExt;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sha2::Sha256;
use sidelight_protocol::{ApiToken, AuditAction, PersonRole, Profile, TokenScope};
use sidelight_store::{Audited, OWNER, Result, Store, hash, now};
use subtle::ConstantTimeEq;

pub(crate) const SESSION_LIFETIME: Duration = Duration::from_secs(90 * 24 * 60 * 60);

pub(crate) fn random_token() -> String {
    hex::encode(rand::rng().random::<[u8; 32]>())
}

/// Marks a session that is not the owner's.
const OTHERS_SESSION: &str = "p";
pub(crate) const API_TOKEN_PREFIX: &str = "sla_";

/// Someone who has shown a credential.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Person {
    pub id: String,
    pub profile: Profile,
    pub credential: Credential,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Credential {
    OwnerToken,
    /// The cookie's value.
    Session(String),
    ApiToken {
        secret: String,
        name: String,
        scopes: Vec<TokenScope>,
    },
}

impl Person {
    fn new(profile: Profile, credential: Credential) -> Self {
        Self { id: profile.id.clone(), profile, credential }
    }

    pub fn has_scope(&self, scope: TokenScope) -> bool {
        !matches!(&self.credential, Credential::ApiToken { scopes, .. } if !scopes.contains(&scope))
    }

    /// No API token is an admin, whoever made it.
    pub fn is_admin(&self) -> bool {
        self.profile.role == PersonRole::Admin && !self.is_token()
    }

    pub fn is_token(&self) -> bool {
        matches!(self.credential, Credential::ApiToken { .. })
    }

    /// As the audit log has it.
    pub fn surface(&self) -> String {
        match &self.credential {
            Credential::OwnerToken => "owner token".into(),
            Credential::Session(_) => "browser".into(),
            Credential::ApiToken { name, .. } => format!("token:{name}"),
        }
    }

    pub fn did(&self, action: AuditAction, subject: &str) -> Audited {
        Audited::new(&self.id, action, subject, &self.surface())
    }
}

pub(crate) fn is_same_secret(given: &str, known: &str) -> bool {
    hash(given).as_bytes().ct_eq(hash(known).as_bytes()).into()
}

pub(crate) struct Auth {
    store: Store,
    /// As it was at the start.
    owner: Profile,
    owner_token: String,
    /// For `sidelight run` on this machine.
    local_token: String,
}

impl Auth {
    pub fn new(store: Store, owner: Profile, owner_token: String, local_token: String) -> Self {
        Self { store, owner, owner_token, local_token }
    }

    pub fn is_owner_token(&self, token: &str) -> bool {
        [&self.owner_token, &self.local_token].into_iter().any(|known| is_same_secret(token.trim(), known))
    }

    pub async fn person_with_token(&self, token: &str) -> Result<Option<Person>> {
        if self.is_owner_token(token) {
            return Ok(Some(Person::new(self.owner.clone(), Credential::OwnerToken)));
        }
        let Some(secret) = Some(token.trim()).filter(|token| token.starts_with(API_TOKEN_PREFIX)) else {
            return Ok(None);
        };
        Ok(self.store.person_with_api_token(secret).await?.map(|(profile, ApiToken { name, scopes, .. })| {
            Person::new(profile, Credential::ApiToken { secret: secret.to_owned(), name, scopes })
        }))
    }

    /// Returns the cookie's value.
    pub async fn start_session(&self, person: &str, lifetime: Duration) -> Result<String> {
        let session = format!("{}{}", if person == OWNER { "" } else { OTHERS_SESSION }, random_token());
        self.store.put_session(&self.stored_name(&session), person, now() + lifetime.as_millis() as i64).await?;
        self.store.note_sign_in(person).await.map(|()| session)
    }

    pub async fn person_with_session(&self, session: &str) -> Result<Option<Person>> {
        let profile = self.store.person_with_session(&self.stored_name(session)).await?;
        Ok(profile.map(|profile| Person::new(profile, Credential::Session(session.to_owned()))))
    }

    pub async fn end_session(&self, session: &str) -> Result<()> {
        self.store.delete_session(&self.stored_name(session)).await
    }

    /// For connections that outlive their request. A store that is away signs nobody out.
    pub async fn is_signed_in(&self, person: &Person) -> bool {
        !matches!(self.as_of_now(person).await, Ok(None))
    }

    pub async fn as_of_now(&self, person: &Person) -> Result<Option<Person>> {
        match &person.credential {
            Credential::OwnerToken => Ok(Some(person.clone())),
            Credential::Session(session) => self.person_with_session(session).await,
            Credential::ApiToken { secret, .. } => self.person_with_token(secret).await,
        }
    }

    /// The name that a person's push subscriptions are kept under. A new token thereby also silences a lost phone.
    pub fn subscriber(&self, person: &str) -> String {
        if person == OWNER { format!("{OWNER}:{}", &self.stored_name("notices")[..8]) } else { person.to_owned() }
    }

    /// A new token thereby signs the owner's browsers out.
    fn stored_name(&self, session: &str) -> String {
        hash(format!("{session}\0{}", if session.starts_with(OTHERS_SESSION) { "" } else { &self.owner_token }))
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
