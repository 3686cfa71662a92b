//! What an agent asks of the host: permission, elicitation, and the `_sidelight/` methods.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sidelight_protocol::{CallState, JsonObject, PermissionKind, PermissionOption, Problem};
use sidelight_threads::{ApprovalRequest, Approved, DialogReply, Elicitation, OwnReport, clip};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::{
    identity,
    link::{CANCELLED, INVALID_PARAMS, Request, UNKNOWN_METHOD},
    listener::{Listener, Stage},
    session::InUse,
};

const MOST_OPTIONS: usize = 64;

type Answer = Result<Value, (i32, String)>;

#[derive(Default)]
pub struct Requests {
    /// They end with the process, which closes their asks.
    waiting: JoinSet<()>,
    /// By id: pages that the person is sent to.
    pages: HashMap<String, CancellationToken>,
    /// The ids of calls whose permission was refused, until their rows hear of it.
    pub refused: Arc<Mutex<Vec<String>>>,
    /// The same for the arguments that were approved, which the person may have changed.
    pub approved: Arc<Mutex<HashMap<String, JsonObject>>>,
}

impl Listener {
    pub async fn asked(&mut self, request: Request) {
        let (thread, params) = (self.session.thread.clone(), request.params.clone());
        match request.method.as_str() {
            "session/request_permission" => self.permission(request).await,
            "elicitation/create" => self.elicitation(request),
            "_sidelight/post" => request.respond(self.post(params).await),
            "_sidelight/approve" => self.approval(request).await,
            "_sidelight/ask" => self.wait(request, json!({"outcome": "cancelled"}), async move {
                Ok(match thread.ask(read(params)?).await.map_err(refusal)? {
                    DialogReply::Value(value) => json!({"outcome": "answered", "value": value}),
                    DialogReply::Confirmed(confirmed) => json!({"outcome": "answered", "confirmed": confirmed}),
                    DialogReply::Unanswered(outcome) => json!({"outcome": outcome}),
                    _ => json!({"outcome": "unavailable"}),
                })
            }),
            _ => request.respond(Err((UNKNOWN_METHOD, "Method not found".into()))),
        }
    }

    pub async fn notified(&mut self, method: &str, params: Value) {
        match method {
            "elicitation/complete" => {
                params["elicitationId"]
                    .as_str()
                    .and_then(|id| self.requests.pages.remove(id))
                    .iter()
                    .for_each(|page| page.cancel());
            }
            "_sidelight/post" => {
                drop(self.post(params).await.inspect_err(|(_, why)| tracing::warn!(why, "an agent's post was refused")))
            }
            _ => {}
        }
    }

    async fn post(&self, params: Value) -> Answer {
        Ok(json!({"id": self.session.thread.post(read(params)?).await.map_err(refusal)?}))
    }

    async fn permission(&mut self, request: Request) {
        let (agent, params) = (self.agent_name(), &request.params);
        let cancelled = json!({"outcome": {"outcome": "cancelled"}});
        let selected = |id: &str| json!({"outcome": {"outcome": "selected", "optionId": id}});
        let options: Vec<PermissionOption> =
            params["options"].as_array().into_iter().flatten().filter_map(option).take(MOST_OPTIONS).collect();
        let id = self.take_call(&params["toolCall"], identity::request_can_name(&agent)).await;
        let Some((id, row)) = id.and_then(|id| self.rows.get_key_value(&id)).filter(|_| !options.is_empty()) else {
            return request.respond(Err((INVALID_PARAMS, "It needs a toolCall with an id, and options.".into())));
        };
        // The gateway is about to ask, with the real arguments.
        let is_hosts =
            row.host_tool.as_ref().is_some_and(|tool| identity::asks_only_for(&agent, tool, &row.first, params));
        if let Some(once) = options.iter().find(|option| is_hosts && option.kind == PermissionKind::AllowOnce) {
            let answer = if self.is_stopping() { cancelled } else { selected(&once.option_id) };
            return request.respond(Ok(answer));
        }
        let (id, report, refused) = (id.clone(), row.report_to_judge(), self.requests.refused.clone());
        let thread = self.session.thread.clone();
        self.wait(request, cancelled.clone(), async move {
            let Ok(Ok(chosen)) = thread.permit(&report, options).await else { return Ok(cancelled) };
            if matches!(chosen.kind, PermissionKind::RejectOnce | PermissionKind::RejectAlways) {
                refused.lock().push(id);
            }
            Ok(selected(&chosen.option_id))
        });
    }

    fn elicitation(&mut self, request: Request) {
        let (thread, params, done) = (self.session.thread.clone(), request.params.clone(), CancellationToken::new());
        self.requests.pages.retain(|_, page| !page.is_cancelled());
        self.requests.pages.extend(params["elicitationId"].as_str().map(|id| (id.to_owned(), done.clone())));
        let cancel = json!({"action": "cancel"});
        self.wait(request, cancel.clone(), async move {
            let (elicitation, _over) = (Elicitation(&params), done.clone().drop_guard());
            let question = elicitation.question(None, thread.requester());
            let question = question.map_err(|why| (INVALID_PARAMS, format!("It cannot be shown: {why}.")))?;
            let settlement = thread.ask_until(question, done.cancelled()).await;
            Ok(settlement.ok().and_then(|settlement| elicitation.answer(settlement)).unwrap_or(cancel))
        });
    }

    async fn approval(&mut self, request: Request) {
        let (Some(turn), params) = (self.turn(), request.params.clone()) else {
            return request.respond(Err((INVALID_PARAMS, "An approval can be asked only during a prompt.".into())));
        };
        let row =
            params["toolCallId"].as_str().and_then(|id| self.rows.get_mut(id)).filter(|row| row.host_tool.is_none());
        let Some(row) = row else {
            return request.respond(Err((INVALID_PARAMS, "Its toolCallId must be that of a tool_call.".into())));
        };
        row.is_stale = false;
        let (mut report, refused): (OwnReport, _) = (row.report(), self.requests.refused.clone());
        let approved = self.requests.approved.clone();
        self.wait(request, json!({"outcome": "cancelled"}), async move {
            let id = params["toolCallId"].as_str().unwrap_or_default().to_owned();
            match turn.approve(&mut report, read::<ApprovalRequest>(params)?).await.map_err(refusal)? {
                Approved::With(arguments) => {
                    approved.lock().insert(id, arguments.clone());
                    Ok(json!({"outcome": "answered", "arguments": arguments}))
                }
                Approved::No(outcome) => {
                    refused.lock().extend((report.state == CallState::Denied).then_some(id));
                    Ok(json!({"outcome": outcome}))
                }
            }
        });
    }

    fn is_stopping(&self) -> bool {
        matches!(&*self.session.stage.lock(), Stage::Prompted { stop, .. } if stop.is_cancelled())
    }

    /// Answers when a person has, without holding up what the agent says meanwhile. The end of a turn closes its asks.
    fn wait(&mut self, request: Request, if_stopped: Value, answer: impl Future<Output = Answer> + Send + 'static) {
        if self.is_stopping() {
            return request.respond(Ok(if_stopped));
        }
        while self.requests.waiting.try_join_next().is_some() {}
        let in_use = InUse::of(&self.session);
        self.requests.waiting.spawn(async move {
            let answer = tokio::select! {
                answer = answer => answer,
                () = request.withdrawn() => Err((CANCELLED, "Request cancelled".into())),
            };
            request.respond(answer);
            drop(in_use);
        });
    }
}

fn read<T: DeserializeOwned>(params: Value) -> Result<T, (i32, String)> {
    serde_json::from_value(params).map_err(|error| (INVALID_PARAMS, error.to_string()))
}

fn refusal(problem: Problem) -> (i32, String) {
    (INVALID_PARAMS, problem.message)
}

fn option(listed: &Value) -> Option<PermissionOption> {
    let kind = match listed["kind"].as_str()? {
        "allow_once" => PermissionKind::AllowOnce,
        "allow_always" => PermissionKind::AllowAlways,
        "reject_once" => PermissionKind::RejectOnce,
        "reject_always" => PermissionKind::RejectAlways,
        _ => return None,
    };
    let option_id = listed["optionId"].as_str()?.to_owned();
    Some(PermissionOption {
        name: clip(listed["name"].as_str().unwrap_or(&option_id), 500).to_owned(),
        option_id,
        kind,
    })
}
