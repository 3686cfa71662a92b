//! One call's requests to a server: its rounds of questions, its task, and a sign-in on the way.

mod mirrored;
mod questions;
mod sign_in;
mod tasks;

use std::{convert::Infallible, sync::Arc, time::Duration};

use futures::{StreamExt, stream::FuturesUnordered};
use reqwest::header::HeaderMap;
use serde_json::Value;
use sidelight_protocol::{JsonObject, Progress};
use sidelight_threads::Call;
use tokio::{
    sync::{mpsc, watch},
    time::sleep,
};

pub(crate) use self::mirrored::MirroredArguments;
use crate::{
    connection::Connection,
    failure::{Failure, Kind},
    link::{Link, Question},
};

const MOST_ROUNDS: u32 = 20;
/// One for a token, and one for more scopes.
const MOST_SIGN_INS: usize = 2;
const OPEN_QUESTIONS: usize = 8;
/// For a server that asks nothing, and only wants to be called back.
const CALL_BACK_STEP: Duration = Duration::from_millis(100);
const PAGE_NEEDED: i32 = -32042;

pub(crate) struct Errand<'a> {
    pub connection: &'a Connection,
    pub call: &'a Call,
}

impl Errand<'_> {
    pub async fn run(&self, method: &str, mut params: Value, headers: HeaderMap) -> Result<JsonObject, Failure> {
        for round in 0..MOST_ROUNDS {
            let result = self.send(method, &params, &headers).await;
            let mut result = result.map_err(|failure| if round == 0 { failure } else { failure.midway() })?;
            if result.get("resultType").is_none_or(|kind| kind != "input_required") {
                return Ok(result);
            }
            let responses = match result.remove("inputRequests") {
                Some(Value::Object(requests)) if !requests.is_empty() => Some(self.answer_all(requests).await?.into()),
                _ => None,
            };
            if responses.is_none() {
                sleep(CALL_BACK_STEP * round).await;
            }
            let state = result.remove("requestState").filter(|state| !state.is_null());
            for (key, value) in [("inputResponses", responses), ("requestState", state)] {
                let Some(params) = params.as_object_mut() else { continue };
                params.remove(key);
                params.extend(value.map(|value| (key.to_owned(), value)));
            }
        }
        Err(Failure::lost(format!("the server still wanted more input after {MOST_ROUNDS} rounds")))
    }

    /// Only a request that was turned away for want of a sign-in is sent again.
    async fn send(&self, method: &str, params: &Value, headers: &HeaderMap) -> Result<JsonObject, Failure> {
        let mut sign_ins = 0;
        loop {
            let sent = async {
                let link = self.connection.link().await?;
                let result = self.send_over(&link, method, params.clone(), headers.clone()).await;
                result.inspect_err(|failure| self.connection.learn_from(&link, failure))
            };
            match sent.await {
                Err(failure) if failure.needs_sign_in() && sign_ins < MOST_SIGN_INS => {
                    self.sign_in(failure.kind == Kind::TooFewScopes).await?;
                }
                Err(Failure { kind: Kind::Error { code: PAGE_NEEDED, data }, .. }) => {
                    return Err(self.send_to_pages(&data["elicitations"]).await);
                }
                result => return result,
            }
            sign_ins += 1;
        }
    }

    async fn send_over(
        &self,
        link: &Arc<Link>,
        method: &str,
        params: Value,
        headers: HeaderMap,
    ) -> Result<JsonObject, Failure> {
        let (seat, reports, questions) = link.inbox.seat(self.call);
        let work = async {
            let result = link.request_from(Some(&seat), method, params, headers).await?;
            self.finish_task(link, &seat, result).await
        };
        tokio::select! {
            result = work => result,
            never = self.attend(reports, questions) => match never {},
        }
    }

    async fn attend(
        &self,
        mut reports: watch::Receiver<Option<Progress>>,
        mut questions: mpsc::Receiver<Question>,
    ) -> Infallible {
        let mut open = FuturesUnordered::new();
        loop {
            tokio::select! {
                // The seat holds the sender.
                _ = reports.changed() => {
                    let report = reports.borrow_and_update().clone();
                    report.into_iter().for_each(|progress| self.call.report(progress));
                }
                Some(question) = questions.recv(), if open.len() < OPEN_QUESTIONS => open.push(self.relay(question)),
                Some(()) = open.next() => {}
            }
        }
    }
}
