//! Elicitation, which MCP and ACP write alike, as an ask and back.

use serde_json::{Value, json};
use sidelight_protocol::{AskOutcome, FormQuestion, JsonObject, Question, UrlQuestion};
use url::Url;

use crate::{Settlement, clip};

const LONGEST_MESSAGE: usize = 10_000;
const LARGEST_QUESTION_BYTES: usize = 256 * 1024;

/// The parameters of `elicitation/create`.
pub struct Elicitation<'a>(pub &'a Value);

impl Elicitation<'_> {
    pub fn question(&self, call_id: Option<String>, requester: String) -> Result<Question, &'static str> {
        let params = self.0;
        if params.to_string().len() > LARGEST_QUESTION_BYTES {
            return Err("it is too large");
        }
        let message = clip(params["message"].as_str().unwrap_or_default(), LONGEST_MESSAGE).to_owned();
        match params["mode"].as_str().unwrap_or("form") {
            "form" => {
                let schema = params["requestedSchema"].as_object().cloned().unwrap_or_default();
                Ok(Question::Form(FormQuestion { call_id, requester, message, schema }))
            }
            "url" => {
                let url = params["url"].as_str().and_then(|url| Url::parse(url).ok());
                let url = url.filter(|url| matches!(url.scheme(), "http" | "https"));
                let url = url.ok_or("its address is not http or https")?.into();
                Ok(Question::Url(UrlQuestion { call_id, requester, message, url, sign_in: false }))
            }
            _ => Err("its mode is neither form nor url"),
        }
    }

    /// `None` if what asked ended before anyone answered. Only a person declines.
    pub fn answer(&self, settlement: Settlement) -> Option<Value> {
        match (settlement.outcome, settlement.answer) {
            (AskOutcome::Answered, _) if self.0["mode"] == "url" => Some(json!({"action": "accept"})),
            (AskOutcome::Answered, Some(answer)) => {
                Some(json!({"action": "accept", "content": self.filled_in(&answer.value)}))
            }
            (AskOutcome::Denied, _) => Some(json!({"action": "decline"})),
            (AskOutcome::Expired, _) | (_, Some(_)) => Some(json!({"action": "cancel"})),
            (_, None) => None,
        }
    }

    /// The person's values, and the defaults of the fields that they left out.
    fn filled_in(&self, answer: &Value) -> JsonObject {
        let mut content = answer["content"].as_object().cloned().unwrap_or_default();
        for (name, field) in self.0["requestedSchema"]["properties"].as_object().into_iter().flatten() {
            if !field["default"].is_null() {
                content.entry(name).or_insert_with(|| field["default"].clone());
            }
        }
        content
    }
}
