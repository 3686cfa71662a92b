//! Sessions, invitations and API tokens. Only their hashes are kept.

use sidelight_protocol::{ApiToken, Profile, Timestamp};

use crate::{
    Result, Store, hash, now,
    people::{person, select_people},
    values::without_nul,
};

const USE_IS_NOTED_EVERY: Timestamp = 60 * 60 * 1000;

type TokenRow = (String, String, String, String, Timestamp, Timestamp, Option<Timestamp>);

fn owned_token((owner, id, name, scopes, created_at, expires_at, used_at): TokenRow) -> Result<(String, ApiToken)> {
    Ok((owner, ApiToken { id, name, scopes: serde_json::from_str(&scopes)?, created_at, expires_at, used_at }))
}

impl Store {
    /// Also forgets sessions that have expired.
    pub async fn put_session(&self, hash: &str, owner: &str, expires_at: Timestamp) -> Result<()> {
        let insert = "INSERT INTO sessions (hash, owner, expires_at) VALUES ($1, $2, $3)";
        on!(&self.write, |pool| {
            sqlx::query("DELETE FROM sessions WHERE expires_at <= $1").bind(now()).execute(pool).await?;
            sqlx::query(insert).bind(hash).bind(owner).bind(expires_at).execute(pool).await?;
        });
        Ok(())
    }

    pub async fn person_with_session(&self, hash: &str) -> Result<Option<Profile>> {
        let sql = select_people!("JOIN sessions ON owner = id WHERE hash = $1 AND expires_at > $2 AND NOT disabled");
        let row = on!(&self.read, |pool| sqlx::query_as(sql).bind(hash).bind(now()).fetch_optional(pool).await?);
        row.map(person).transpose()
    }

    pub async fn delete_session(&self, hash: &str) -> Result<()> {
        on!(&self.write, |pool| {
            sqlx::query("DELETE FROM sessions WHERE hash = $1").bind(hash).execute(pool).await?;
        });
        Ok(())
    }

    /// Takes the place of the person's earlier one.
    pub async fn put_invitation(&self, owner: &str, code: &str, expires_at: Timestamp) -> Result<()> {
        let sql = "INSERT INTO invitations (hash, owner, expires_at) VALUES ($1, $2, $3)
                   ON CONFLICT (owner) DO UPDATE SET hash = $1, expires_at = $3";
        on!(&self.write, |pool| {
            sqlx::query(sql).bind(hash(code)).bind(owner).bind(expires_at).execute(pool).await?;
        });
        Ok(())
    }

    /// Uses the code up, and gives its person's id.
    pub async fn take_invitation(&self, code: &str) -> Result<Option<String>> {
        let sql = "DELETE FROM invitations WHERE hash = $1 AND expires_at > $2 RETURNING owner";
        on!(&self.write, |pool| Ok(sqlx::query_scalar(sql).bind(hash(code)).bind(now()).fetch_all(pool).await?.pop()))
    }

    pub async fn put_api_token(&self, owner: &str, token: &ApiToken, secret: &str) -> Result<()> {
        let sql = "INSERT INTO api_tokens (id, owner, name, hash, scopes, created_at, expires_at)
                   VALUES ($1, $2, $3, $4, $5, $6, $7)";
        let scopes = serde_json::to_string(&token.scopes)?;
        on!(&self.write, |pool| {
            let query = sqlx::query(sql).bind(&token.id).bind(owner).bind(without_nul(&token.name)).bind(hash(secret));
            query.bind(scopes).bind(token.created_at).bind(token.expires_at).execute(pool).await?;
        });
        Ok(())
    }

    /// Expired ones too, so that a person can see why a script has stopped.
    pub async fn api_tokens(&self, owner: &str) -> Result<Vec<ApiToken>> {
        let sql = "SELECT owner, id, name, scopes, created_at, expires_at, used_at FROM api_tokens WHERE owner = $1
                   ORDER BY created_at, id";
        let rows: Vec<TokenRow> = on!(&self.read, |pool| sqlx::query_as(sql).bind(owner).fetch_all(pool).await?);
        rows.into_iter().map(|row| Ok(owned_token(row)?.1)).collect()
    }

    /// Also notes that it was used.
    pub async fn person_with_api_token(&self, secret: &str) -> Result<Option<(Profile, ApiToken)>> {
        let sql = "SELECT owner, id, name, scopes, created_at, expires_at, used_at FROM api_tokens
                   WHERE hash = $1 AND expires_at > $2";
        let row =
            on!(&self.read, |pool| sqlx::query_as(sql).bind(hash(secret)).bind(now()).fetch_optional(pool).await?);
        let Some((owner, token)) = row.map(owned_token).transpose()? else { return Ok(None) };
        if token.used_at.is_none_or(|at| now() - at > USE_IS_NOTED_EVERY) {
            let note = "UPDATE api_tokens SET used_at = $2 WHERE id = $1";
            on!(&self.write, |pool| sqlx::query(note).bind(&token.id).bind(now()).execute(pool).await.map(drop))?;
        }
        Ok(self.person(&owner).await?.filter(|person| !person.disabled).map(|person| (person, token)))
    }

    /// Gives its name, if there was one.
    pub async fn delete_api_token(&self, owner: &str, id: &str) -> Result<Option<String>> {
        let sql = "DELETE FROM api_tokens WHERE owner = $1 AND id = $2 RETURNING name";
        on!(&self.write, |pool| Ok(sqlx::query_scalar(sql)
            .bind(owner)
            .bind(without_nul(id))
            .fetch_all(pool)
            .await?
            .pop()))
    }
}
