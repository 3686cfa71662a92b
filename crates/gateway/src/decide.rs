//! Whether a call may run: the policy, then a remembered approval, then trust, and otherwise a person.

use sidelight_protocol::{Approval, ApprovalAnswer, AskOutcome, Basis, CallState};
use sidelight_store::patiently;
use sidelight_threads::{Call, Caller, Result};

use crate::{Gateway, catalogue::Tool, policy::Rule};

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
        let hash = tool.definition_hash();
        let believed = tool.definition.read_only && tool.source.as_ref().is_some_and(|source| source.trusted());
        Ok(match self.policy.rule(&tool.real_name) {
            Some(Rule::Deny) => {
                let refusal =
                    (CallState::Denied, "Not run: this server's policy forbids this tool. Do not try it again.");
                Verdict { refusal: Some(refusal), ..Verdict::allow(Basis::Policy) }
            }
            Some(Rule::Ask) => self.ask(tool, call, false).await?,
            Some(Rule::Allow) => Verdict::allow(Basis::Policy),
            None if tool.is_built_in() => Verdict::allow(Basis::BuiltIn),
            None if patiently(|| self.store.is_allowed(call.owner(), &tool.real_name, &hash)).await? => {
                Verdict { decided_by: Some(call.owner().to_owned()), ..Verdict::allow(Basis::Remembered) }
            }
            None if believed => Verdict::allow(Basis::ReadOnly),
            None => self.ask(tool, call, true).await?,
        })
    }

    async fn ask(&self, tool: &Tool, call: &Call, can_remember: bool) -> Result<Verdict> {
        let (requester, wants) = match call.caller() {
            Caller::Agent { name, .. } => (name, "wants"),
            _ => ("You".to_owned(), "are about"),
        };
        let source = tool.source.as_ref().filter(|_| !tool.is_built_in()).map_or("Sidelight", |source| source.name());
        let approval = Approval {
            call_id: call.id().to_owned(),
            summary: format!("{requester} {wants} to use “{}” from {source}.", tool.definition.title),
            tool: tool.real_name.clone(),
            description: tool.definition.description.clone(),
            definition_hash: tool.definition_hash(),
            requester,
            can_remember,
            arguments: call.shown_arguments().clone(),
        };
        let settlement = call.ask(approval).await?;
        let refusal = refusal(settlement.outcome);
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
