//! Who used what, from the turns, the audit log and the ledger.

use sidelight_protocol::{CostKind, Timestamp};

use crate::{Amount, Result, Store, values::from_word};

/// One person's use of one agent or tool, as one of the three tables knows it.
pub struct UsageLine {
    pub person: String,
    pub kind: CostKind,
    pub name: String,
    /// Turns of an agent, or calls of a tool.
    pub count: i64,
    pub input_tokens: i64,
    pub output_tokens: i64,
    pub amount: Amount,
}

impl Store {
    pub async fn usage(&self, from: Timestamp, to: Timestamp) -> Result<Vec<UsageLine>> {
        // A browser task's steps have entries of their own, whose ids have a dot.
        let sql = "SELECT person, 'model', agent, count(*), CAST(sum(input_tokens) AS BIGINT),
                          CAST(sum(output_tokens) AS BIGINT), 0
                   FROM turns WHERE at >= $1 AND at < $2 GROUP BY person, agent
                   UNION ALL SELECT person, 'tool', subject, count(*), 0, 0, 0
                   FROM audit WHERE at >= $1 AND at < $2 AND action = 'call' AND id NOT LIKE '%.%'
                       AND outcome NOT IN ('denied', 'cancelled') GROUP BY person, subject
                   UNION ALL SELECT person, kind, name, 0, 0, 0, CAST(sum(amount) AS BIGINT)
                   FROM ledger WHERE at >= $1 AND at < $2 GROUP BY person, kind, name";
        let rows: Vec<(String, String, String, i64, i64, i64, Amount)> =
            on!(&self.read, |pool| sqlx::query_as(sql).bind(from).bind(to).fetch_all(pool).await?);
        let line = |(person, kind, name, count, input_tokens, output_tokens, amount)| {
            Ok(UsageLine { person, kind: from_word(kind)?, name, count, input_tokens, output_tokens, amount })
        };
        rows.into_iter().map(line).collect()
    }
}
