//! Who may come in.

use sidelight_protocol::{PersonOrigin, PersonRole, Profile, Timestamp};

use crate::{Result, Store, new_id, now, to_credits, to_millionths, values::without_nul};

/// The person who runs the server.
pub const OWNER: &str = "owner";

pub(crate) type PersonRow =
    (String, Option<String>, String, String, bool, String, bool, Option<i64>, Option<Timestamp>);

/// The start of a query that gives [`PersonRow`]s.
macro_rules! select_people {
    ($rest:literal) => {
        concat!(
            "SELECT people.id, subject, people.name, email, is_admin, group_names, disabled, budget, signed_in_at FROM people ",
            $rest
        )
    };
}
pub(crate) use select_people;

pub(crate) fn person(row: PersonRow) -> Result<Profile> {
    let (id, subject, name, email, is_admin, groups, disabled, budget, signed_in_at) = row;
    let origin = match subject {
        _ if id == OWNER => PersonOrigin::Owner,
        Some(_) => PersonOrigin::Provider,
        None => PersonOrigin::Invitation,
    };
    let (role, groups) =
        (if is_admin { PersonRole::Admin } else { PersonRole::Member }, serde_json::from_str(&groups)?);
    Ok(Profile { id, name, email, role, groups, origin, disabled, budget: budget.map(to_credits), signed_in_at })
}

/// The fields of a person that are to change.
#[derive(Default)]
pub struct PersonChange<'a> {
    pub name: Option<&'a str>,
    pub email: Option<&'a str>,
    pub role: Option<PersonRole>,
    pub groups: Option<&'a [String]>,
    pub disabled: Option<bool>,
    pub budget: Option<Option<f64>>,
    /// They lose what a disabled person does, but can sign in again.
    pub signs_out: bool,
}

/// What a disabled person loses.
const CREDENTIALS: [&str; 7] = [
    "DELETE FROM sessions WHERE owner = $1",
    "DELETE FROM invitations WHERE owner = $1",
    "DELETE FROM api_tokens WHERE owner = $1",
    "DELETE FROM mcp_tokens WHERE owner = $1",
    "DELETE FROM pairings WHERE owner = $1",
    "DELETE FROM devices WHERE owner = $1",
    "DELETE FROM push_subscriptions WHERE owner = $1",
];

impl Store {
    pub async fn put_owner(&self, name: &str, email: &str) -> Result<()> {
        let sql = "INSERT INTO people (id, name, email, is_admin, group_names, disabled) VALUES ($1, $2, $3, TRUE, '[]', FALSE)
                   ON CONFLICT (id) DO UPDATE SET name = $2, email = $3";
        on!(&self.write, |pool| {
            sqlx::query(sql).bind(OWNER).bind(without_nul(name)).bind(without_nul(email)).execute(pool).await?;
        });
        Ok(())
    }

    /// Gives the id of whoever has this `subject` at the identity provider, or of a new member with nothing filled in.
    pub async fn find_or_add_person(&self, subject: Option<&str>) -> Result<String> {
        let sql = "INSERT INTO people (id, subject, name, email, is_admin, group_names, disabled)
                   VALUES ($1, $2, '', '', FALSE, '[]', FALSE) ON CONFLICT (subject) DO UPDATE SET subject = $2 RETURNING id";
        // SQLite commits a RETURNING statement only once all its rows are read.
        let mut ids: Vec<String> = on!(&self.write, |pool| {
            sqlx::query_scalar(sql).bind(new_id("usr")).bind(subject.map(without_nul)).fetch_all(pool).await?
        });
        Ok(ids.pop().ok_or(sqlx::Error::RowNotFound)?)
    }

    pub async fn change_person(&self, id: &str, change: &PersonChange<'_>) -> Result<Option<Profile>> {
        let sql = "UPDATE people SET name = COALESCE($2, name), email = COALESCE($3, email), is_admin = COALESCE($4, is_admin),
                       group_names = COALESCE($5, group_names), disabled = COALESCE($6, disabled),
                       budget = CASE WHEN $7 THEN $8 ELSE budget END
                   WHERE id = $1";
        let (id, groups) = (without_nul(id), change.groups.map(serde_json::to_string).transpose()?);
        on!(&self.write, |pool| {
            let mut transaction = pool.begin_with(self.begin()).await?;
            let query =
                sqlx::query(sql).bind(&id).bind(change.name.map(without_nul)).bind(change.email.map(without_nul));
            let query =
                query.bind(change.role.map(|role| role == PersonRole::Admin)).bind(groups).bind(change.disabled);
            let query = query.bind(change.budget.is_some()).bind(change.budget.flatten().map(to_millionths));
            query.execute(&mut *transaction).await?;
            for sql in CREDENTIALS.into_iter().filter(|_| change.signs_out || change.disabled == Some(true)) {
                sqlx::query(sql).bind(&id).execute(&mut *transaction).await?;
            }
            transaction.commit().await?;
        });
        self.person(&id).await
    }

    pub async fn note_sign_in(&self, id: &str) -> Result<()> {
        on!(&self.write, |pool| {
            sqlx::query("UPDATE people SET signed_in_at = $2 WHERE id = $1").bind(id).bind(now()).execute(pool).await?;
        });
        Ok(())
    }

    pub async fn person(&self, id: &str) -> Result<Option<Profile>> {
        let sql = select_people!("WHERE id = $1");
        on!(&self.read, |pool| sqlx::query_as(sql).bind(without_nul(id)).fetch_optional(pool).await?)
            .map(person)
            .transpose()
    }

    pub async fn person_with_subject(&self, subject: &str) -> Result<Option<Profile>> {
        let (sql, subject) = (select_people!("WHERE subject = $1"), without_nul(subject));
        on!(&self.read, |pool| sqlx::query_as(sql).bind(subject).fetch_optional(pool).await?).map(person).transpose()
    }

    /// The owner, and then by name.
    pub async fn people(&self) -> Result<Vec<Profile>> {
        let rows: Vec<PersonRow> = on!(&self.read, |pool| sqlx::query_as(select_people!("")).fetch_all(pool).await?);
        let mut people = rows.into_iter().map(person).collect::<Result<Vec<_>>>()?;
        people.sort_by_cached_key(|person| (person.id != OWNER, person.name.to_lowercase(), person.id.clone()));
        Ok(people)
    }
}
