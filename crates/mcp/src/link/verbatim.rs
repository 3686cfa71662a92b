//! Carries results and questions past rmcp's types, as the server wrote them.
//!
//! Those types drop the fields that they do not know, which an app may need, and refuse a whole list for one bad entry.

use std::collections::BTreeMap;

use rmcp::model::ServerResult;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json, value::RawValue};
use sidelight_protocol::{JsonObject, JsonSize, Limits};

use crate::failure::Failure;

const WRAPPER: &str = "verbatim";
const EXCESS: &str = "excess";
/// The name under which `elicitation/create` reaches the inbox.
pub(super) const QUESTION: &str = "verbatim/elicitation/create";

/// rmcp has to read these itself.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Greeting {
    protocol_version: Option<IgnoredAny>,
    supported_versions: Option<IgnoredAny>,
}

/// Escapes and base64 make a message larger than what it carries.
pub(super) fn most_bytes(limits: &Limits) -> usize {
    limits.result_bytes.max(limits.app_bytes).saturating_mul(2)
}

/// `None` if the text is no JSON object.
pub(super) fn wrap(text: &str, limits: &Limits) -> Option<Value> {
    let text = text.trim_start_matches('\u{feff}');
    if let Err(why) = limits.check_readable(JsonSize::of(text)) {
        return refusal(text, &why);
    }
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(text).ok()?;
    let mut message = json!({});
    for (key, raw) in fields {
        let is_wrapped = key == "result" && !is_greeting(raw);
        message[key] = if is_wrapped { json!({WRAPPER: raw.get()}) } else { serde_json::from_str(raw.get()).ok()? };
    }
    if message["method"] == "elicitation/create" {
        message["method"] = QUESTION.into();
    }
    Some(message)
}

/// Stands in for an answer that is too large to read. Any other such message is dropped.
fn refusal(text: &str, why: &str) -> Option<Value> {
    #[derive(Deserialize)]
    struct Heading<'a> {
        #[serde(borrow)]
        id: &'a RawValue,
        method: Option<IgnoredAny>,
    }
    let Heading { id, method: None } = serde_json::from_str(text).ok()? else { return None };
    let id: Value = serde_json::from_str(sidelight_threads::clip(id.get(), 200)).ok()?;
    Some(json!({"jsonrpc": "2.0", "id": id, "result": {EXCESS: why}}))
}

pub(super) fn unwrap(result: ServerResult) -> Result<JsonObject, Failure> {
    let unreadable = Failure::lost("the server's answer could not be read");
    let ServerResult::CustomResult(wrapped) = result else { return Err(unreadable) };
    if let Some(why) = wrapped.0[EXCESS].as_str() {
        return Err(unreadable.quoting(why));
    }
    serde_json::from_str(wrapped.0[WRAPPER].as_str().unwrap_or_default()).map_err(|error| unreadable.quoting(error))
}

fn is_greeting(result: &RawValue) -> bool {
    serde_json::from_str(result.get())
        .is_ok_and(|greeting: Greeting| greeting.protocol_version.or(greeting.supported_versions).is_some())
}
