//! The two secrets that are kept outside the database.

use anyhow::{Result, bail};
use sidelight_store::hash;

use crate::{Environment, data_dir::DataDir};

pub(crate) const TOKEN_FILE: &str = "token";
pub(crate) const KEY_FILE: &str = "secret.key";
pub(crate) const KEY_VARIABLE: &str = "SIDELIGHT_SECRET_KEY";
const SHORTEST_KEY: usize = 32;

pub(crate) struct Keys {
    pub owner_token: String,
    /// Seals secrets and mail, and signs frame URLs.
    pub secret: String,
}

impl Keys {
    /// One that the environment does not give is in the data folder, and is made on first use.
    pub fn load(environment: &Environment, data_dir: &DataDir) -> Result<Self> {
        let owner_token = match environment.get("SIDELIGHT_TOKEN").map(|token| token.trim()) {
            Some("") => bail!("SIDELIGHT_TOKEN is empty; give it a value or unset it"),
            Some(token) => token.to_owned(),
            None => data_dir.secret(TOKEN_FILE)?,
        };
        let secret = match environment.get(KEY_VARIABLE).map(|key| key.trim()) {
            Some(key) if key.len() < SHORTEST_KEY => {
                bail!(
                    "{KEY_VARIABLE} needs at least {SHORTEST_KEY} random characters; `openssl rand -hex 32` makes some"
                )
            }
            Some(key) => key.to_owned(),
            None => data_dir.secret(KEY_FILE)?,
        };
        Ok(Self { owner_token, secret })
    }

    /// Two words, by which instances compare their keys and their tokens. Without the key, they tell nothing.
    pub fn fingerprint(&self) -> String {
        let Self { owner_token, secret } = self;
        format!("{} {}", &hash(format!("key\0{secret}"))[..16], &hash(format!("token\0{secret}\0{owner_token}"))[..16])
    }

    pub fn has_same_secret(&self, fingerprint: &str) -> bool {
        fingerprint.split(' ').next() == self.fingerprint().split(' ').next()
    }
}

pub(crate) const OTHER_KEY: &str = "another instance on this database has a different secret key; give every instance the \
    same SIDELIGHT_SECRET_KEY, which for a store that has been used is the text of its secret.key";
pub(crate) const OTHER_TOKEN: &str =
    "another instance has a different owner token, so the owner is signed in to only one of them; set SIDELIGHT_TOKEN";
pub(crate) const WRONG_KEY: &str = "the store's secrets were sealed with another key, so stored API keys and sign-ins do not \
    open; set SIDELIGHT_SECRET_KEY to the key that it had, or to the text of its secret.key";
