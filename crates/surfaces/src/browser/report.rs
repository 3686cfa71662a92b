//! How a step can fail, and what the agent is told of a task.

use serde_json::json;
use sidelight_protocol::{BrowserCode, BrowserStep, CallState, Content, Problem, ToolResult};
use sidelight_store::StoreError;
use sidelight_threads::{ThreadError, fence};

use super::language::fields;

#[derive(Debug)]
pub(super) struct Failure {
    pub code: BrowserCode,
    pub message: String,
    /// The step's.
    pub state: CallState,
    /// The extension wrote the message, which may quote a page.
    pub is_foreign: bool,
}

impl Failure {
    /// For a step that certainly had no effect.
    pub fn new(code: BrowserCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), state: CallState::Failed, is_foreign: false }
    }

    pub fn ending_as(self, state: CallState) -> Self {
        Self { state, ..self }
    }

    pub fn problem(&self) -> Problem {
        Problem::new(self.code_word(), &self.message)
    }

    fn code_word(&self) -> String {
        json!(self.code).as_str().unwrap_or_default().to_owned()
    }
}

impl From<ThreadError> for Failure {
    fn from(error: ThreadError) -> Self {
        match error {
            ThreadError::OutOfCredits(why) => Self::new(BrowserCode::OutOfCredits, why).ending_as(CallState::Cancelled),
            _ => Self::new(BrowserCode::ExecutionError, error.to_string()),
        }
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        ThreadError::from(error).into()
    }
}

pub(super) struct StepResult {
    pub text: String,
    pub screenshot: Option<String>,
    /// The tab's origin afterwards. A page can write the rest of its address.
    pub site: Option<String>,
}

/// `failed` has the index of the step at fault, which may lie beyond those that ran.
pub(super) fn tell(
    steps: &[BrowserStep],
    results: Vec<StepResult>,
    failed: Option<(usize, Failure)>,
) -> (CallState, ToolResult) {
    let name = |step: &BrowserStep| match step {
        BrowserStep::Extract { label: Some(label), .. } => format!("extract {}", json!(label)),
        _ => fields(step)["type"].as_str().unwrap_or_default().to_owned(),
    };
    let mut lines = Vec::new();
    if let Some((index, failure)) = &failed {
        let message = if failure.is_foreign {
            format!("\n{}", fence("browser", &failure.message))
        } else {
            format!(" {}", failure.message)
        };
        lines.push(format!(
            "{} at step {} of {} ({}):{message}",
            failure.code_word(),
            index + 1,
            steps.len(),
            name(&steps[*index])
        ));
        if failure.state == CallState::Unknown {
            lines.push("Outcome unknown: that step may have taken effect. Check before repeating it.".into());
        }
        match results.len() {
            _ if steps.len() == 1 => {}
            0 => lines.push("No other step was run.".into()),
            _ => lines.push("No later step was run. These were done, so do not repeat them:".into()),
        }
    }
    let mut images = Vec::new();
    for (index, (step, result)) in steps.iter().zip(results).enumerate() {
        let source = result.site.as_deref().unwrap_or("browser");
        lines.push(format!("{}. {}: done\n{}", index + 1, name(step), fence(source, &result.text)));
        images.extend(result.screenshot.map(|data| Content::Image { mime_type: "image/jpeg".into(), data }));
    }
    let state = match &failed {
        None => CallState::Done,
        // "Denied" and "cancelled" say of a call that none of it ran.
        Some((1.., failure)) if failure.state != CallState::Unknown => CallState::Failed,
        Some((_, failure)) => failure.state,
    };
    let content = [Content::Text { text: lines.join("\n") }].into_iter().chain(images).collect();
    (state, ToolResult::new(content, failed.is_some()))
}
