//! Whether a call may run: the policy, then a remembered approval, then trust, and otherwise a person.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;
use sidelight_protocol::{Approval, ApprovalAnswer, AskOutcome, Basis, CallState, JsonObject, Question, Switches};
use sidelight_store::patiently;
use sidelight_threads::{Call, Caller, Result, editable_schema};

use crate::{Gateway, access::APP_CALLS_OFF, catalogue::Tool, policy::Rule};

/// Apps call many times a second. Those of one source in one thread ask one at a time.
#[derive(Default)]
pub(crate) struct AskQueues(Mutex<HashMap<(String, String), Weak<Queue>>>);

type Queue = tokio::sync::Mutex<()>;

impl AskQueues {
    fn of(&self, thread_id: &str, source: &str) -> Arc<Queue> {
        let mut queues = self.0.lock();
        queues.retain(|_, queue| queue.strong_count() > 0);
        let slot = queues.entry((thread_id.to_owned(), source.to_owned())).or_default();
        let queue = slot.upgrade().unwrap_or_default();
        *slot = Arc::downgrade(&queue);
        queue
    }
}

pub(crate) struct Verdict {
    pub basis: Basis,
    pub decided_by: Option<String>,
    /// The state and the words for the agent, if the call may not run.
    pub refusal: Option<(CallState, &'static str)>,
}

impl Verdict {
    fn allow(basis: Basis) -> Self {
        Self { basis, decided_by: None, refusal: None }
    }
}

impl Gateway {
    pub(crate) async fn decide(&self, tool: &Tool, call: &Call) -> Result<Verdict> {
        if let Some(verdict) = self.decide_unasked(tool, call).await? {
            return Ok(verdict);
        }
        let asks_each_time = self.policy.rule(&tool.real_name) == Some(Rule::Ask);
        let Caller::App(app) = call.caller() else { return self.ask(tool, call, !asks_each_time).await };
        let queue = self.ask_queues.of(call.thread_id(), &app.source);
        let _asking = queue.lock().await;
        if asks_each_time {
            return self.ask(tool, call, false).await;
        }
        if let Some(&Some(allowed)) = self.switches(&call.scope()).await?.app_calls.get(&app.source) {
            let refusal = (!allowed).then_some((CallState::Denied, APP_CALLS_OFF));
            return Ok(Verdict { basis: Basis::Thread, decided_by: Some(call.owner().to_owned()), refusal });
        }
        let verdict = self.ask(tool, call, true).await?;
        if verdict.decided_by.is_some() {
            let choice =
                Switches { app_calls: [(app.source, Some(verdict.refusal.is_none()))].into(), ..Switches::default() };
            call.change_switches(&choice).await?;
        }
        Ok(verdict)
    }

    /// `None` if it takes a person.
    pub(crate) async fn decide_unasked(&self, tool: &Tool, call: &Call) -> Result<Option<Verdict>> {
        let hash = tool.definition_hash();
        Ok(match self.policy.rule(&tool.real_name) {
            Some(Rule::Deny) => {
                let refusal =
                    (CallState::Denied, "Not run: this server's policy forbids this tool. Do not try it again.");
                Some(Verdict { refusal: Some(refusal), ..Verdict::allow(Basis::Policy) })
            }
            Some(Rule::Ask) => None,
            Some(Rule::Allow) => Some(Verdict::allow(Basis::Policy)),
            None if tool.is_built_in() || tool.definition.asks_itself => Some(Verdict::allow(Basis::BuiltIn)),
            None if patiently(|| self.store.is_allowed(call.owner(), &tool.real_name, &hash)).await? => {
                Some(Verdict { decided_by: Some(call.owner().to_owned()), ..Verdict::allow(Basis::Remembered) })
            }
            None => (tool.definition.read_only && tool.trusted).then(|| Verdict::allow(Basis::ReadOnly)),
        })
    }

    async fn ask(&self, tool: &Tool, call: &Call, can_remember: bool) -> Result<Verdict> {
        let source = tool.source_name();
        let (requester, wants, covers_source) = match call.caller() {
            Caller::Agent { name, .. } => (name, "wants", None),
            Caller::App(_) => ("An app".to_owned(), "wants", can_remember.then(|| source.to_owned())),
            _ => ("You".to_owned(), "are about", None),
        };
        let mut summary = format!("{requester} {wants} to use “{}” from {source}.", tool.definition.title);
        if covers_source.is_some() {
            summary +=
                &format!(" In this thread, your answer also covers the other {source} tools that its apps call.");
        }
        let approval = Approval {
            call_id: call.id().to_owned(),
            summary,
            tool: tool.real_name.clone(),
            description: tool.definition.description.clone(),
            definition_hash: tool.definition_hash(),
            requester,
            can_remember,
            covers_source,
            surface_id: tool.surface_id(),
            editable: self.editable(tool, call),
            step: None,
            arguments: call.shown_arguments().clone(),
        };
        let settlement = call.ask(Question::Approval(approval)).await?;
        let refusal = refusal(settlement.outcome);
        if let Some(edited) = settlement.edited(call.arguments()) {
            call.take_edit(edited, &tool.definition.by_handle).await?;
        }
        let Some(answer) = settlement.answer else {
            return Ok(Verdict { refusal, ..Verdict::allow(Basis::Asked) });
        };
        let remember = serde_json::from_value::<ApprovalAnswer>(answer.value)?.remember == Some(true);
        if refusal.is_none() && remember && can_remember {
            let hash = tool.definition_hash();
            patiently(|| self.store.put_allowance(call.owner(), &tool.real_name, &hash)).await?;
        }
        Ok(Verdict { basis: Basis::Asked, decided_by: Some(answer.by), refusal })
    }

    /// An app could not be told that something else ran than what it asked for.
    fn editable(&self, tool: &Tool, call: &Call) -> Option<JsonObject> {
        let keys = [&self.policy.editable(&tool.real_name), &tool.definition.editable, call.editable()].concat();
        editable_schema(&tool.definition.input_schema, &keys).filter(|_| !matches!(call.caller(), Caller::App(_)))
    }
}

/// Only a denial says that the user refused.
fn refusal(outcome: AskOutcome) -> Option<(CallState, &'static str)> {
    let lapsed = |words| Some((CallState::Cancelled, words));
    match outcome {
        AskOutcome::Answered => None,
        AskOutcome::Denied => {
            Some((CallState::Denied, "Not run: the user denied this call. Do not repeat it unless they ask."))
        }
        AskOutcome::Cancelled => lapsed("Not run: the approval was cancelled before anyone answered it."),
        AskOutcome::Expired => lapsed("Not run: the approval expired before anyone answered it. The user may be away."),
        AskOutcome::Interrupted => lapsed("Not run: the approval was interrupted before anyone answered it."),
        AskOutcome::Unavailable => lapsed("Not run: the approval became unavailable before anyone answered it."),
    }
}
