//! Carries results and questions past rmcp's types, as the server wrote them.
//!
//! Those types drop the fields that they do not know, which an app may need, and refuse a whole list for one bad entry.

use std::collections::BTreeMap;

use rmcp::model::ServerResult;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json, value::RawValue};
use sidelight_protocol::JsonObject;

use crate::failure::Failure;

const WRAPPER: &str = "verbatim";
/// The name under which `elicitation/create` reaches the inbox.
pub(super) const QUESTION: &str = "verbatim/elicitation/create";

/// rmcp has to read these itself.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Greeting {
    protocol_version: Option<IgnoredAny>,
    supported_versions: Option<IgnoredAny>,
}

/// `None` if the text is no JSON object.
pub(super) fn wrap(text: &str) -> Option<Value> {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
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

pub(super) fn unwrap(result: ServerResult) -> Result<JsonObject, Failure> {
    let unreadable = Failure::lost("the server's answer could not be read");
    let ServerResult::CustomResult(wrapped) = result else { return Err(unreadable) };
    serde_json::from_str(wrapped.0[WRAPPER].as_str().unwrap_or_default()).map_err(|error| unreadable.quoting(error))
}

fn is_greeting(result: &RawValue) -> bool {
    serde_json::from_str(result.get())
        .is_ok_and(|greeting: Greeting| greeting.protocol_version.or(greeting.supported_versions).is_some())
}
