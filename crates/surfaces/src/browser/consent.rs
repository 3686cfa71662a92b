//! What a person must agree to: a site, in the extension; and each step that changes something, from any client.

use serde::Deserialize;
use sidelight_gateway::BUILT_IN_SOURCE;
use sidelight_protocol::{
    Approval, ApprovalAnswer, Arguments, AskOutcome, AuditAction, Basis, BrowserCode, CallState, GrantQuestion,
    JsonObject, Question, StepApproval, StepTarget,
};
use sidelight_store::{Audited, Store, new_id, patiently};
use sidelight_threads::{Caller, Settlement, ThreadError};
use url::Url;

use super::{
    language::{fields, one_line, title},
    report::Failure,
    risk,
    run::Run,
    tool::NAME,
};

/// Stands where an allowance has the hash of a definition. Change it if more steps come to count as ordinary.
const ORDINARY_STEPS: &str = "ordinary steps 1";

fn allowance(origin: &str) -> String {
    format!("{BUILT_IN_SOURCE}.{NAME}@{origin}")
}

/// `site` is as a person types it.
pub async fn allow_site(store: &Store, owner: &str, site: &str) -> Result<(), ThreadError> {
    let site = site.trim();
    // As the extension reads a bare name.
    let name = site.split([':', '/']).next().unwrap_or_default();
    let is_loopback = ["localhost", "127.0.0.1"].contains(&name) || name.ends_with(".localhost");
    let scheme = if site.contains("://") {
        ""
    } else if is_loopback {
        "http://"
    } else {
        "https://"
    };
    let url = Url::parse(&format!("{scheme}{site}")).ok();
    let is_one_site = |url: &Url| url.host_str().is_some_and(|host| host.len() <= 253 && !host.contains('*'));
    let url = url.filter(|url| matches!(url.scheme(), "http" | "https") && is_one_site(url));
    let url = url.ok_or_else(|| ThreadError::Invalid("Write one site, such as https://example.com.".into()))?;
    Ok(store.put_allowance(owner, &allowance(&url.origin().ascii_serialization()), ORDINARY_STEPS).await?)
}

impl Run<'_> {
    pub(super) async fn await_grant(&self, index: usize, origin: &str) -> Result<(), Failure> {
        let (call, device_name) = (self.call, self.device.name.clone());
        call.change_step(index, |step| (step.state, step.site) = (CallState::Waiting, Some(origin.to_owned())))?;
        let question = GrantQuestion {
            call_id: call.id().to_owned(),
            requester: self.requester(),
            origin: origin.to_owned(),
            device_name,
        };
        let answer = async {
            let links = &self.tool.devices.links;
            let granted =
                links.want_grant(&self.device.id, new_id("grant"), origin.to_owned(), self.task.short_summary());
            if granted.await { AskOutcome::Answered } else { AskOutcome::Denied }
        };
        let (state, what) = match self.ask(Question::Grant(question), answer).await?.outcome {
            AskOutcome::Answered => {
                let entry = Audited::new(call.owner(), AuditAction::Allowed, "site access", "extension");
                let entry = entry.with(serde_json::json!({"site": origin})).in_thread(call.thread_id());
                patiently(|| self.tool.devices.store.audit(&entry)).await?;
                return Ok(call.change_step(index, |step| step.state = CallState::Pending)?);
            }
            AskOutcome::Denied => (CallState::Denied, "The user refused"),
            _ => (CallState::Cancelled, "Nobody answered the request for"),
        };
        let message =
            format!("{what} access to {origin}, so it was not touched. Only the user can grant it, in the extension.");
        Err(Failure::new(BrowserCode::HostPermissionRequired, message).ending_as(state))
    }

    /// Once this returns, the step is stored as running, and may be delivered.
    pub(super) async fn decide(&self, index: usize, target: &StepTarget) -> Result<(), Failure> {
        let (call, store, step) = (self.call, &self.tool.devices.store, &self.task.steps[index]);
        let origin = self.origin_of(&target.origin)?;
        let (element, url) = (one_line(&target.element, 200), one_line(&target.url, 300));
        let action = title(step, Some(&element));
        let risk = risk::of_step(&self.task.summary, &self.task.steps, index, target);
        let mut arguments = fields(step);
        // The real element is shown in their place.
        arguments.retain(|key, _| !["selector", "ref", "label"].contains(&key.as_str()));
        arguments.extend([("site".into(), origin.clone().into()), ("element".into(), element.clone().into())]);

        let site = allowance(&origin);
        let is_allowed = risk.is_none() && patiently(|| store.is_allowed(call.owner(), &site, ORDINARY_STEPS)).await?;
        let state = if is_allowed { CallState::Pending } else { CallState::Waiting };
        call.change_step(index, |step| {
            (step.title, step.site, step.state) = (action.clone(), Some(origin.clone()), state)
        })?;
        if is_allowed {
            return Ok(call
                .decide_step(index, arguments, Basis::Remembered, Some(call.owner().to_owned()), true)
                .await?);
        }

        let (intent, device_name) = (self.task.short_summary(), self.device.name.clone());
        let (number, count) = (index + 1, self.task.steps.len());
        let bound = StepApproval { origin, url, element, risk, intent, device_name, number, count };
        let question = Question::Approval(self.approval(&action, bound, arguments.clone()));
        let settlement = self.ask(question, std::future::pending()).await?;
        let is_approved = settlement.outcome == AskOutcome::Answered;
        let answer = settlement.answer.as_ref().and_then(|answer| ApprovalAnswer::deserialize(&answer.value).ok());
        if is_approved && risk.is_none() && answer.is_some_and(|answer| answer.remember == Some(true)) {
            patiently(|| store.put_allowance(call.owner(), &site, ORDINARY_STEPS)).await?;
        }
        call.decide_step(index, arguments, Basis::Asked, settlement.answer.map(|answer| answer.by), is_approved)
            .await?;
        let (code, state, message) = match settlement.outcome {
            AskOutcome::Answered => return Ok(()),
            AskOutcome::Denied => (
                BrowserCode::AuthDenied,
                CallState::Denied,
                "The user denied this step. Do not repeat it unless they ask.",
            ),
            AskOutcome::Expired => (
                BrowserCode::AuthTimeout,
                CallState::Cancelled,
                "Its approval expired unanswered. The user may be away.",
            ),
            _ => (BrowserCode::AuthTimeout, CallState::Cancelled, "Its approval closed before anyone answered it."),
        };
        Err(Failure::new(code, message).ending_as(state))
    }

    /// It closes if the browser is paused or unpaired meanwhile.
    async fn ask(
        &self,
        question: Question,
        elsewhere: impl Future<Output = AskOutcome>,
    ) -> Result<Settlement, Failure> {
        let ended = async {
            tokio::select! {
                outcome = elsewhere => outcome,
                () = self.tool.devices.links.halted(&self.device.id) => AskOutcome::Unavailable,
            }
        };
        let settlement = self.call.ask_in_step(question, ended).await?;
        if settlement.outcome == AskOutcome::Unavailable {
            self.usable_device().await?;
        }
        Ok(settlement)
    }

    fn approval(&self, action: &str, step: StepApproval, arguments: JsonObject) -> Approval {
        let requester = self.requester();
        let wants = if matches!(self.call.caller(), Caller::Person) { "are about" } else { "wants" };
        let (verb, rest) = action.split_once(' ').unwrap_or((action, ""));
        Approval {
            call_id: self.call.id().to_owned(),
            summary: format!("{requester} {wants} to {} {rest} on {}.", verb.to_lowercase(), step.origin),
            tool: format!("{BUILT_IN_SOURCE}.{NAME}"),
            description: "One step in your own browser. It runs only if this element is still there, unchanged.".into(),
            definition_hash: ORDINARY_STEPS.into(),
            can_remember: step.risk.is_none(),
            covers_source: None,
            surface_id: None,
            editable: None,
            step: Some(Box::new(step)),
            arguments: Arguments { arguments, stored_arguments: None },
            requester,
        }
    }

    fn requester(&self) -> String {
        match self.call.caller() {
            Caller::Agent { name, .. } => name,
            _ => "You".into(),
        }
    }
}
