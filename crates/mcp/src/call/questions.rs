//! A server's questions, as asks.

use futures::future::try_join_all;
use rmcp::ErrorData;
use serde_json::{Value, json};
use sidelight_protocol::JsonObject;
use sidelight_threads::Elicitation;

use super::{Errand, OPEN_QUESTIONS};
use crate::{failure::Failure, link};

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

    /// `None` if the call ends before anyone answers.
    async fn ask(&self, params: &Value) -> Result<Option<Value>, &'static str> {
        let elicitation = Elicitation(params);
        let question = elicitation.question(Some(self.call.id().to_owned()), self.connection.spec.name.clone())?;
        Ok(self.call.ask(question).await.ok().and_then(|settlement| elicitation.answer(settlement)))
    }
}
