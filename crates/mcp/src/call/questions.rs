//! A server's questions, as asks.

use futures::future::try_join_all;
use rmcp::ErrorData;
use serde_json::{Value, json};
use sidelight_protocol::{AskOutcome, FormQuestion, JsonObject, Question, UrlQuestion};
use sidelight_threads::clip;
use url::Url;

use super::{Errand, OPEN_QUESTIONS};
use crate::{failure::Failure, link};

const LONGEST_MESSAGE: usize = 10_000;
const LARGEST_QUESTION_BYTES: usize = 256 * 1024;

impl Errand<'_> {
    /// A question that came as a request of the server's own.
    pub(super) async fn relay(&self, question: link::Question) {
        let show = async {
            if let Some(answer) = self.ask(&question.params).await.transpose() {
                drop(question.answers.try_send(answer.map_err(|why| ErrorData::invalid_params(why, None))));
                question.answers.closed().await;
            }
        };
        let settled = async {
            tokio::select! {
                biased;
                () = question.answers.closed() => {}
                () = question.on_its_turn(show) => {}
            }
        };
        self.call.unclocked(settled).await;
    }

    /// Questions that came in a result.
    pub(super) async fn answer_all(&self, requests: JsonObject) -> Result<JsonObject, Failure> {
        if requests.len() > OPEN_QUESTIONS {
            return Err(Failure::lost(format!("the server asked more than {OPEN_QUESTIONS} questions at once")));
        }
        if let Some(other) = requests.values().find(|request| request["method"] != "elicitation/create") {
            return Err(
                Failure::lost("the server needs something that Sidelight does not offer").quoting(&other["method"])
            );
        }
        let answers = try_join_all(requests.values().map(|request| self.ask(&request["params"]))).await;
        let answers = answers.map_err(|why| Failure::lost(format!("the server's question cannot be shown: {why}")))?;
        let answers = answers.into_iter().map(|answer| answer.unwrap_or(json!({"action": "cancel"})));
        Ok(requests.keys().cloned().zip(answers).collect())
    }

    /// The server turned the call away until the person has been to some pages.
    pub(super) async fn send_to_pages(&self, pages: &Value) -> Failure {
        let mut were_opened = false;
        for page in pages.as_array().into_iter().flatten().take(OPEN_QUESTIONS) {
            were_opened = matches!(self.ask(page).await, Ok(Some(answer)) if answer["action"] == "accept");
            if !were_opened {
                break;
            }
        }
        Failure::refused(if were_opened {
            "the server needs the user to finish on a page, which they have opened. Call again once they are done"
        } else {
            "the server needs the user to finish on a page, which has not been opened"
        })
    }

    /// `None` if the call ends before anyone answers. Only a person declines.
    async fn ask(&self, params: &Value) -> Result<Option<Value>, &'static str> {
        let Ok(settlement) = self.call.ask(self.question(params)?).await else { return Ok(None) };
        Ok(match (settlement.outcome, settlement.answer) {
            (AskOutcome::Answered, _) if params["mode"] == "url" => Some(json!({"action": "accept"})),
            (AskOutcome::Answered, Some(answer)) => {
                Some(json!({"action": "accept", "content": filled_in(&params["requestedSchema"], &answer.value)}))
            }
            (AskOutcome::Denied, _) => Some(json!({"action": "decline"})),
            (AskOutcome::Expired, _) | (_, Some(_)) => Some(json!({"action": "cancel"})),
            (_, None) => None,
        })
    }

    fn question(&self, params: &Value) -> Result<Question, &'static str> {
        if params.to_string().len() > LARGEST_QUESTION_BYTES {
            return Err("it is too large");
        }
        let (call_id, requester) = (self.call.id().to_owned(), self.connection.spec.name.clone());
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
}

/// The person's values, and the defaults of the fields that they left out.
fn filled_in(schema: &Value, answer: &Value) -> JsonObject {
    let mut content = answer["content"].as_object().cloned().unwrap_or_default();
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        if !field["default"].is_null() {
            content.entry(name).or_insert_with(|| field["default"].clone());
        }
    }
    content
}
