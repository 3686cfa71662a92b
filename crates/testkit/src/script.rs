//! Replies as tests write them, in no vendor's format.

use serde::Deserialize;
use serde_json::Value;

#[derive(Debug, Deserialize)]
pub struct Reply(pub Vec<Step>);

#[derive(Debug, Deserialize)]
#[serde(untagged, deny_unknown_fields, rename_all_fields = "camelCase", expecting = "not a known step")]
pub enum Step {
    Text { text: String, split_at: Option<String> },
    Reasoning { reasoning: String, signature: Option<String> },
    Call { call: Call },
    Gate { gate: String },
    Status { status: u16, retry_after: Option<Value>, message: Option<String> },
    Error { error: String },
    Drop { drop: bool },
    Finish { finish: Finish },
    Usage { usage: Usage },
    Raw { raw: String },
    When { when: String },
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    pub name: String,
    pub id: Option<String>,
    pub namespace: Option<String>,
    arguments: Option<Value>,
    chunks: Option<Vec<Chunk>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Chunk {
    Fragment(String),
    Gate { gate: String },
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub enum Finish {
    Stop,
    Calls,
    Length,
    Filter,
    Unstated,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Usage {
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
    pub cache_write: u64,
}

impl Reply {
    pub fn ok() -> Self {
        Self(vec![Step::Text { text: "OK".into(), split_at: None }])
    }

    pub fn conditions(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|step| match step {
            Step::When { when } => Some(when.as_str()),
            _ => None,
        })
    }

    pub fn usage(&self) -> Usage {
        let stated = self.0.iter().find_map(|step| match step {
            Step::Usage { usage } => Some(*usage),
            _ => None,
        });
        stated.unwrap_or(Usage { input: 10, output: 5, ..Usage::default() })
    }

    pub fn finish(&self) -> Finish {
        let stated = self.0.iter().find_map(|step| match step {
            Step::Finish { finish } => Some(*finish),
            _ => None,
        });
        let has_calls = self.0.iter().any(|step| matches!(step, Step::Call { .. }));
        stated.unwrap_or(if has_calls { Finish::Calls } else { Finish::Stop })
    }
}

impl Call {
    pub fn chunks(&self) -> Vec<Chunk> {
        let whole = || self.arguments.as_ref().map_or_else(|| "{}".to_owned(), Value::to_string);
        self.chunks.clone().unwrap_or_else(|| vec![Chunk::Fragment(whole())])
    }
}
