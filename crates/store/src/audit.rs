//! The audit log. It outlasts the threads that it tells of.

use sidelight_protocol::{AuditAction, AuditEntry, JsonObject, Timestamp};

use crate::{
    Result, Store, now, ordered_id,
    values::{from_word, like_pattern, to_word, without_nul},
};

const ROWS_FORGOTTEN_AT_ONCE: i64 = 1000;

/// An entry, as it is written.
#[derive(Clone, Debug)]
pub struct Audited {
    pub id: String,
    pub at: Timestamp,
    /// Orders the entries of one millisecond.
    pub place: String,
    pub person: String,
    pub action: AuditAction,
    pub subject: String,
    pub agent: Option<String>,
    pub surface: String,
    pub thread_id: Option<String>,
    pub outcome: String,
    pub details: JsonObject,
}

impl Audited {
    pub fn new(person: &str, action: AuditAction, subject: &str, surface: &str) -> Self {
        Self {
            id: ordered_id("aud"),
            at: now(),
            place: ordered_id(""),
            person: person.to_owned(),
            action,
            subject: subject.to_owned(),
            agent: None,
            surface: surface.to_owned(),
            thread_id: None,
            outcome: "done".into(),
            details: JsonObject::new(),
        }
    }

    /// Takes the fields of an object that are not null.
    pub fn with(mut self, details: serde_json::Value) -> Self {
        if let serde_json::Value::Object(details) = details {
            self.details.extend(details.into_iter().filter(|(_, value)| !value.is_null()));
        }
        self
    }

    pub fn in_thread(self, id: &str) -> Self {
        Self { thread_id: Some(id.to_owned()), ..self }
    }

    pub fn ending(self, outcome: impl serde::Serialize) -> Self {
        Self { outcome: to_word(outcome).unwrap_or_default(), ..self }
    }
}

/// The time and place of an entry.
pub type AuditCursor = (Timestamp, String);

/// Empty texts match everything.
#[derive(Clone, Default)]
pub struct AuditFilter {
    pub person: String,
    pub action: Option<AuditAction>,
    pub agent: String,
    pub thread_id: String,
    /// In the subject, the surface or the details.
    pub text: String,
    pub from: Timestamp,
    pub before: Option<AuditCursor>,
}

/// A tool that an agent runs itself is written again as more of it becomes known.
macro_rules! insert_audited {
    ($entry:expr, $executor:expr) => {{
        let (entry, text): (&$crate::Audited, _) = ($entry, $crate::values::without_nul);
        sqlx::query(
            "INSERT INTO audit (id, at, person, action, subject, agent, surface, thread_id, outcome, details, place)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
             ON CONFLICT (id) DO UPDATE SET subject = $5, outcome = $9, details = $10",
        )
        .bind(&entry.id)
        .bind(entry.at)
        .bind(&entry.person)
        .bind($crate::values::to_word(entry.action)?)
        .bind(text(&entry.subject))
        .bind(&entry.agent)
        .bind(text(&entry.surface))
        .bind(&entry.thread_id)
        .bind(&entry.outcome)
        .bind(serde_json::to_string(&entry.details)?)
        .bind(&entry.place)
        .execute($executor)
        .await?;
    }};
}
pub(crate) use insert_audited;

type Row =
    (String, Timestamp, String, String, String, String, Option<String>, String, Option<String>, String, String, String);

impl Store {
    pub async fn audit(&self, entry: &Audited) -> Result<()> {
        on!(&self.write, |pool| insert_audited!(entry, pool));
        Ok(())
    }

    /// Latest first, and the `before` of the next page if there is one.
    pub async fn audit_page(
        &self,
        filter: &AuditFilter,
        limit: usize,
    ) -> Result<(Vec<AuditEntry>, Option<AuditCursor>)> {
        macro_rules! query {
            ($person:literal) => {
                concat!(
                    "SELECT audit.id, at, person, COALESCE(name, ''), action, audit.subject, agent, surface, thread_id, outcome, details, place
                     FROM audit LEFT JOIN people ON people.id = person WHERE ",
                    $person,
                    r" AND ($2 = '' OR action = $2) AND ($3 = '' OR agent = $3) AND ($4 = '' OR thread_id = $4)
                       AND ($5 = '%%' OR lower(audit.subject || ' ' || surface || ' ' || details) LIKE lower($5) ESCAPE '\')
                       AND at >= $6 AND (at, place) < ($7, $8)
                     ORDER BY at DESC, place DESC LIMIT $9"
                )
            };
        }
        // Two statements, so that each gets its own index.
        let sql = if filter.person.is_empty() { query!("$1 = ''") } else { query!("person = $1") };
        let (before, place) = filter.before.clone().unwrap_or((Timestamp::MAX, String::new()));
        let action = filter.action.map(to_word).transpose()?.unwrap_or_default();
        let texts = [&filter.person, &action, &filter.agent, &filter.thread_id, &like_pattern(&filter.text)];
        let mut rows: Vec<Row> = on!(&self.read, |pool| {
            let query = texts.into_iter().fold(sqlx::query_as(sql), |query, text| query.bind(without_nul(text)));
            query
                .bind(filter.from)
                .bind(before)
                .bind(without_nul(&place))
                .bind(limit as i64 + 1)
                .fetch_all(pool)
                .await?
        });
        let has_more = rows.len() > limit;
        rows.truncate(limit);
        let next = rows.last().filter(|_| has_more).map(|(_, at, .., place)| (*at, place.clone()));
        let entry =
            |(id, at, person, person_name, action, subject, agent, surface, thread_id, outcome, details, _): Row| {
                let (action, details) = (from_word(action)?, serde_json::from_str(&details)?);
                Ok(AuditEntry {
                    id,
                    at,
                    person,
                    person_name,
                    action,
                    subject,
                    agent,
                    surface,
                    thread_id,
                    outcome,
                    details,
                })
            };
        Ok((rows.into_iter().map(entry).collect::<Result<_>>()?, next))
    }

    /// In small steps, so that threads can write in between.
    pub async fn forget_audit_before(&self, time: Timestamp) -> Result<()> {
        let sql = "DELETE FROM audit WHERE id IN (SELECT id FROM audit WHERE at < $1 LIMIT $2)";
        while on!(&self.write, |pool| {
            sqlx::query(sql).bind(time).bind(ROWS_FORGOTTEN_AT_ONCE).execute(pool).await?.rows_affected() > 0
        }) {}
        Ok(())
    }
}
