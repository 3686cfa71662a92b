//! What people use, and what it costs. Amounts are credits, exact to a millionth.

use crate::Timestamp;

wire! {
    pub struct Balance {
        /// The person's own first, and then those of their groups that have a limit.
        pub budgets: Vec<Budget>,
        /// When the next period begins.
        pub renews_at: Timestamp,
    }

    pub struct Budget {
        /// Absent for the person's own.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub group: Option<String>,
        /// In this period, with what is set aside for requests under way.
        pub spent: f64,
        /// Absent if there is none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub limit: Option<f64>,
    }

    pub struct ThreadCost {
        pub credits: f64,
        /// The dearest first.
        pub items: Vec<CostItem>,
    }

    pub struct CostItem {
        pub kind: CostKind,
        /// An agent's id, a tool's real name, `conversation` or `dictation`.
        pub name: String,
        pub credits: f64,
    }

    /// Each list has the largest first.
    pub struct UsageReport {
        pub from: Timestamp,
        pub to: Timestamp,
        pub people: Vec<UsageRow>,
        pub agents: Vec<UsageRow>,
        pub tools: Vec<UsageRow>,
        /// The groups' budgets in the current period, whatever `from` and `to` are. Empty if credits are off.
        pub groups: Vec<Budget>,
    }

    #[derive(Default)]
    pub struct UsageRow {
        pub id: String,
        pub name: String,
        pub turns: i64,
        pub input_tokens: i64,
        pub output_tokens: i64,
        /// Those that are still in the audit log.
        pub calls: i64,
        pub credits: f64,
    }
}

wire_enum! {
    #[derive(Copy, Eq)]
    pub enum CostKind {
        Model,
        Tool,
        Voice,
    }
}
