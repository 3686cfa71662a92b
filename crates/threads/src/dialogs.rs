//! Dialogs: what an agent may ask, and which answers fit.

use std::{collections::HashSet, time::Duration};

use serde::Deserialize;
use serde_json::Value;
use sidelight_protocol::{AskOutcome, Dialog, DialogAnswer, Question};

use crate::{Settlement, clip};

const MOST_OPTIONS: usize = 64;
const LONGEST_LINE: usize = 1000;
const LONGEST_TEXT: usize = 65_536;
const LONGEST_WAIT_SECONDS: f64 = 7.0 * 24.0 * 60.0 * 60.0;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub enum DialogKind {
    Confirm,
    Select,
    Input,
    Editor,
}

/// `ask_user` and `_sidelight/ask` take it as JSON.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DialogRequest {
    pub kind: DialogKind,
    pub title: String,
    pub message: Option<String>,
    pub options: Option<Vec<String>>,
    pub placeholder: Option<String>,
    pub prefill: Option<String>,
    /// `limits.ask_seconds` unless given.
    pub timeout_seconds: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum DialogReply {
    Value(String),
    Confirmed(bool),
    /// `cancelled` if the person dismissed it.
    Unanswered(AskOutcome),
}

impl DialogRequest {
    pub fn new(kind: DialogKind, title: impl Into<String>) -> Self {
        let title = title.into();
        Self { kind, title, message: None, options: None, placeholder: None, prefill: None, timeout_seconds: None }
    }

    pub fn select(title: impl Into<String>, options: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { options: Some(options.into_iter().map(Into::into).collect()), ..Self::new(DialogKind::Select, title) }
    }

    pub fn prefill(self, text: impl Into<String>) -> Self {
        Self { prefill: Some(text.into()), ..self }
    }

    /// The error has no full stop.
    pub fn check(&self) -> Result<(), String> {
        let options = self.options.as_deref().filter(|_| self.kind == DialogKind::Select).unwrap_or_default();
        let mut lines = options.iter().chain([&self.title]);
        let distinct: HashSet<&String> = options.iter().collect();
        Err(if lines.any(|line| line.trim().is_empty() || exceeds(line, LONGEST_LINE)) {
            format!("the title and each option must have from 1 to {LONGEST_LINE} characters")
        } else if [&self.message, &self.placeholder, &self.prefill]
            .into_iter()
            .flatten()
            .any(|text| exceeds(text, LONGEST_TEXT))
        {
            format!("message, placeholder and prefill can have at most {LONGEST_TEXT} characters")
        } else if self.kind == DialogKind::Select
            && (!(1..=MOST_OPTIONS).contains(&options.len()) || distinct.len() < options.len())
        {
            format!("a select needs from 1 to {MOST_OPTIONS} options, all different")
        } else if self.timeout_seconds.is_some_and(|seconds| !(seconds > 0.0 && seconds <= LONGEST_WAIT_SECONDS)) {
            format!("timeoutSeconds must be above 0, and at most {LONGEST_WAIT_SECONDS}")
        } else {
            return Ok(());
        })
    }

    pub(crate) fn lifetime(&self) -> Option<Duration> {
        self.timeout_seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
    }

    pub fn question(self, call_id: Option<String>, requester: String) -> Question {
        let Self { kind, title, message, options, placeholder, prefill, .. } = self;
        let options = options.filter(|_| kind == DialogKind::Select);
        let dialog = Dialog { call_id, requester, title, message, options, placeholder, prefill };
        match kind {
            DialogKind::Confirm => Question::Confirm(dialog),
            DialogKind::Select => Question::Select(dialog),
            DialogKind::Input => Question::Input(dialog),
            DialogKind::Editor => Question::Editor(dialog),
        }
    }
}

impl From<Settlement> for DialogReply {
    fn from(settlement: Settlement) -> Self {
        match settlement.answer.and_then(|answer| serde_json::from_value(answer.value).ok()) {
            Some(DialogAnswer { value: Some(value), .. }) => Self::Value(value),
            Some(DialogAnswer { confirmed: Some(confirmed), .. }) => Self::Confirmed(confirmed),
            _ => Self::Unanswered(settlement.outcome),
        }
    }
}

impl DialogReply {
    /// What the person says to an agent that is no longer waiting for it.
    pub(crate) fn as_message(&self, dialog: &Dialog) -> Option<String> {
        let answer = match self {
            Self::Value(value) if value.is_empty() => "(nothing)",
            Self::Value(value) => value,
            Self::Confirmed(true) => "Yes",
            Self::Confirmed(false) => "No",
            Self::Unanswered(_) => return None,
        };
        Some(format!("My answer to “{}”:\n{answer}", dialog.title))
    }
}

fn exceeds(text: &str, chars: usize) -> bool {
    clip(text, chars).len() < text.len()
}

pub(crate) fn judge(question: &Question, answer: &Value) -> Result<AskOutcome, String> {
    let expected = match question {
        Question::Confirm(_) => r#"{"confirmed": true or false}"#,
        Question::Select(_) => r#"{"value": one of its options}"#,
        Question::Input(_) => r#"{"value": one line of text}"#,
        _ => r#"{"value": text}"#,
    };
    let unfit = || Err(format!(r#"This dialog is answered with exactly one of {expected} and {{"cancelled": true}}."#));
    let Ok(DialogAnswer { value, confirmed, cancelled }) = DialogAnswer::deserialize(answer) else { return unfit() };
    match (question, value, confirmed, cancelled) {
        (_, None, None, Some(true)) => Ok(AskOutcome::Cancelled),
        (Question::Confirm(_), None, Some(yes), None) => {
            Ok(if yes { AskOutcome::Answered } else { AskOutcome::Denied })
        }
        (_, Some(value), ..) if exceeds(&value, LONGEST_TEXT) => {
            Err(format!("An answer can have at most {LONGEST_TEXT} characters."))
        }
        (Question::Select(dialog), Some(value), None, None)
            if dialog.options.iter().flatten().any(|it| *it == value) =>
        {
            Ok(AskOutcome::Answered)
        }
        (Question::Input(_), Some(value), None, None) if !value.contains(['\n', '\r']) => Ok(AskOutcome::Answered),
        (Question::Editor(_), Some(_), None, None) => Ok(AskOutcome::Answered),
        _ => unfit(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn of_all_mixtures_of_payloads_only_one_that_fits_is_accepted() {
        let (values, flags) =
            ([json!(null), json!("a"), json!("c"), json!("a\nb"), json!(1)], [None, Some(true), Some(false)]);
        for (kind, expected) in [
            (DialogKind::Confirm, json!([{"cancelled": true}, {"confirmed": true}, {"confirmed": false}])),
            (DialogKind::Select, json!([{"cancelled": true}, {"value": "a"}])),
            (DialogKind::Input, json!([{"cancelled": true}, {"value": "a"}, {"value": "c"}])),
            (DialogKind::Editor, json!([{"cancelled": true}, {"value": "a"}, {"value": "c"}, {"value": "a\nb"}])),
        ] {
            let question = DialogRequest { kind, ..DialogRequest::select("t", ["a", "b"]) }.question(None, "r".into());
            let mut accepted = Vec::new();
            for (value, confirmed) in values.iter().flat_map(|value| flags.map(|confirmed| (value, confirmed))) {
                for cancelled in flags {
                    let answer = json!({"value": value, "confirmed": confirmed, "cancelled": cancelled});
                    if judge(&question, &answer).is_ok() {
                        accepted.push(DialogAnswer::deserialize(&answer).unwrap());
                    }
                }
            }
            assert_eq!(json!(accepted), expected);
        }
    }

    #[test]
    fn a_select_needs_distinct_options_and_not_too_many() {
        let with = |count: usize| DialogRequest::select("t", (0..count).map(|number| number.to_string())).check();
        assert!(with(0).is_err() && with(1).is_ok() && with(64).is_ok() && with(65).is_err());
        assert!(DialogRequest::select("t", ["a", "a"]).check().is_err());
    }
}
