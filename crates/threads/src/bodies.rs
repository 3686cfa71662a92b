//! Large arguments and results travel by handle.

use serde_json::Value;
use sidelight_protocol::{Arguments, CallState, Content, Handle, JsonObject, ResultSummary, ToolResult, json_depth};
use sidelight_store::patiently;

use crate::{CallOutcome, LiveThread, Result, ThreadError, clip, log::to_json};

const INLINE_ARGUMENT_BYTES: usize = 8 * 1024;
const INLINE_RESULT_CHARS: usize = 4000;

impl LiveThread {
    pub(crate) async fn store_arguments(&self, arguments: &JsonObject, by_handle: &[String]) -> Result<Arguments> {
        let mut shown = Arguments::default();
        for (key, value) in arguments {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            if text.len() <= INLINE_ARGUMENT_BYTES && !(value.is_string() && by_handle.contains(key)) {
                shown.arguments.insert(key.clone(), value.clone());
                continue;
            }
            let json = (!value.is_string()).then_some(true);
            let handle = Handle { json, ..self.keep(&text).await? };
            // The null keeps the key's place, so that a model gets its call back as it wrote it.
            shown.arguments.insert(key.clone(), Value::Null);
            shown.stored_arguments.get_or_insert_default().insert(key.clone(), handle);
        }
        Ok(shown)
    }

    pub(crate) async fn load_arguments(&self, shown: &Arguments) -> Result<JsonObject> {
        let mut arguments = shown.arguments.clone();
        for (key, handle) in shown.stored_arguments.iter().flatten() {
            let text = self.load(handle).await?;
            let value = if handle.json == Some(true) { serde_json::from_str(&text)? } else { text.into() };
            arguments.insert(key.clone(), value);
        }
        Ok(arguments)
    }

    /// The outcome, or an error in its place if the result is too large; and that result as JSON.
    pub(crate) fn within_limits(&self, outcome: CallOutcome) -> (CallOutcome, String) {
        let limits = &self.services.options.limits;
        let ToolResult { structured_content, meta, .. } = &outcome.result;
        let json = to_json(&outcome.result);
        let excess = if json.len() > limits.result_bytes {
            format!("has more than {} bytes (limits.result_bytes)", limits.result_bytes)
        } else if [structured_content, meta].into_iter().flatten().any(|value| json_depth(value) > limits.json_depth) {
            format!("nests more than {} levels (limits.json_depth)", limits.json_depth)
        } else {
            return (outcome, json);
        };
        let result = ToolResult::error(format!("The tool ran, but its result was not kept: it {excess}."));
        let json = to_json(&result);
        (CallOutcome { state: CallState::Failed, result }, json)
    }

    /// Returns the outcome as it was stored.
    pub(crate) async fn store_result(&self, outcome: CallOutcome) -> Result<(CallOutcome, ResultSummary)> {
        let limits = &self.services.options.limits;
        let (outcome, json) = self.within_limits(outcome);
        let text =
            clip(&outcome.result.joined_text(), INLINE_RESULT_CHARS.min(limits.result_chars_for_model)).to_owned();
        let is_whole = outcome.result.structured_content.is_none()
            && outcome.result.meta.is_none()
            && matches!(&outcome.result.content[..], [Content::Text { text: all }] if *all == text);
        let full = if is_whole { None } else { Some(self.keep(&json).await?) };
        Ok((outcome, ResultSummary { text, full }))
    }

    pub(crate) async fn load_result(&self, summary: &ResultSummary, state: CallState) -> Result<ToolResult> {
        match &summary.full {
            Some(handle) => match self.load(handle).await {
                // Its source was deleted while this fork was being made.
                Err(ThreadError::NotFound(_)) => Ok(ToolResult::text(&summary.text)),
                json => Ok(serde_json::from_str(&json?)?),
            },
            None => Ok(ToolResult::new(vec![Content::Text { text: summary.text.clone() }], state != CallState::Done)),
        }
    }

    pub(crate) async fn keep(&self, text: &str) -> Result<Handle> {
        Ok(patiently(|| self.services.store.put_blob(&self.id, text)).await?)
    }

    pub(crate) async fn load(&self, handle: &Handle) -> Result<String> {
        let text = patiently(|| self.services.store.blob(&self.owner, &self.id, &handle.hash)).await?;
        text.ok_or(ThreadError::NotFound("stored body"))
    }
}
