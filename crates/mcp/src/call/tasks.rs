//! Following a call that the server has turned into a task.

use std::{collections::HashSet, convert::Infallible, sync::Arc, time::Duration};

use reqwest::header::HeaderMap;
use rmcp::ErrorData;
use serde_json::{Value, json};
use sidelight_protocol::{JsonObject, Progress};
use tokio::time::{sleep, timeout};

use super::Errand;
use crate::{
    failure::{Failure, Kind},
    link::{Link, Seat},
};

const USUAL_INTERVAL_MS: u64 = 1000;
const SHORTEST_INTERVAL_MS: u64 = 50;
const LONGEST_INTERVAL_MS: u64 = 30_000;
/// Asking changes nothing, so a task outlasts a short outage.
const MOST_FAILED_POLLS: u32 = 5;
const CANCEL_DEADLINE: Duration = Duration::from_secs(10);

/// Dropping it cancels the task, unless that has ended.
struct Task<'a> {
    link: &'a Arc<Link>,
    name: Value,
    has_ended: bool,
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        if !self.has_ended {
            let (link, name) = (self.link.clone(), self.name.clone());
            tokio::spawn(async move { timeout(CANCEL_DEADLINE, link.request("tasks/cancel", name)).await });
        }
    }
}

impl Errand<'_> {
    /// Any other result is returned as it is.
    pub(super) async fn finish_task(
        &self,
        link: &Arc<Link>,
        seat: &Seat,
        result: JsonObject,
    ) -> Result<JsonObject, Failure> {
        let state = match result.get("task") {
            _ if result.get("resultType").is_some_and(|kind| kind == "task") => Value::Object(result),
            Some(task) if task["taskId"].is_string() && !result.contains_key("content") => task.clone(),
            _ => return Ok(result),
        };
        let id = state["taskId"].as_str().ok_or(Failure::lost("the server began a task, and did not name it"))?;
        seat.claim_task(id);
        let mut task = Task { link, name: json!({"taskId": id}), has_ended: false };
        let result = match link.is_stateless() {
            true => self.follow(&task, state).await,
            false => self.follow_older(&task, seat, state).await,
        };
        task.has_ended = matches!(result, Ok(_) | Err(Failure { kind: Kind::Error { .. }, .. }));
        result.map_err(Failure::midway)
    }

    async fn follow(&self, task: &Task<'_>, mut state: Value) -> Result<JsonObject, Failure> {
        let mut answered = HashSet::new();
        loop {
            state = self.poll(task, &state).await?;
            match state["status"].as_str().unwrap_or_default() {
                "completed" => {
                    let Value::Object(result) = state["result"].take() else {
                        return Err(Failure::lost("the server's task ended with no result"));
                    };
                    return Ok(result);
                }
                "failed" => {
                    let error = serde_json::from_value::<ErrorData>(state["error"].take());
                    return Err(error.map_or_else(|_| ended(&state), Failure::from));
                }
                "cancelled" => return Err(ended(&state)),
                "input_required" => {
                    let mut requests = state["inputRequests"].as_object().cloned().unwrap_or_default();
                    requests.retain(|key, _| answered.insert(key.clone()));
                    if !requests.is_empty() {
                        let mut update = task.name.clone();
                        update["inputResponses"] = self.answer_all(requests).await?.into();
                        task.link.request("tasks/update", update).await.map_err(out_of_sight)?;
                    }
                }
                _ => {}
            }
        }
    }

    /// `tasks/result` waits for the end, and the task's questions come while it is open.
    async fn follow_older(&self, task: &Task<'_>, seat: &Seat, mut state: Value) -> Result<JsonObject, Failure> {
        while state["status"] == "working" {
            state = self.poll(task, &state).await?;
        }
        if state["status"] == "cancelled" {
            return Err(ended(&state));
        }
        let keep_polling = async {
            while let Ok(next) = self.poll(task, &state).await {
                state = next;
            }
            std::future::pending::<Infallible>().await
        };
        tokio::select! {
            result = task.link.request_from(Some(seat), "tasks/result", task.name.clone(), HeaderMap::new()) => result,
            never = keep_polling => match never {},
        }
    }

    async fn poll(&self, task: &Task<'_>, last: &Value) -> Result<Value, Failure> {
        let interval = last["pollIntervalMs"].as_u64().or(last["pollInterval"].as_u64()).unwrap_or(USUAL_INTERVAL_MS);
        let mut pause = Duration::from_millis(interval.clamp(SHORTEST_INTERVAL_MS, LONGEST_INTERVAL_MS));
        let mut failures = 0;
        let state = loop {
            sleep(pause.min(Duration::from_secs(self.connection.host.limits.call_seconds) / 2)).await;
            match task.link.request("tasks/get", task.name.clone()).await {
                Ok(state) => break Value::Object(state),
                Err(failure) => {
                    let is_final = matches!(failure.kind, Kind::Error { .. }) || task.link.inbox.closed.is_cancelled();
                    if is_final || failures == MOST_FAILED_POLLS {
                        return Err(out_of_sight(failure));
                    }
                }
            }
            (pause, failures) = (Duration::from_secs(1 << failures), failures + 1);
        };
        match state["statusMessage"].as_str() {
            Some(message) => self.call.report(Progress { message: Some(message.to_owned()), ..Progress::default() }),
            None => self.call.still_working(),
        }
        Ok(state)
    }
}

fn ended(state: &Value) -> Failure {
    Failure::lost("the server ended its task unfinished").quoting(state["statusMessage"].as_str().unwrap_or_default())
}

/// An error about a task is not the task's own.
fn out_of_sight(mut failure: Failure) -> Failure {
    failure.kind = Kind::Lost;
    failure
}
