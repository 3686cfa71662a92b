//! The path of a call.

use std::{panic::AssertUnwindSafe, sync::Arc};

use async_trait::async_trait;
use futures::{FutureExt, future::OptionFuture};
use sidelight_protocol::{Basis, CallState, JsonObject, Limits, ToolPart, ToolResult};
use sidelight_store::Store;
use sidelight_threads::{Call, CallOutcome, Resolved, Result, Scope, ThreadError, ToolSpec, Tools, clip};

use crate::{
    AppHost, BUILT_IN_SOURCE, Need, NoResult, Policy, SourceSet,
    access::{Refusal, admit},
    catalogue::Tool,
    decide::AskQueues,
    finding::keep_few,
    own_tools::{self, CALL_TOOL, FIND_TOOLS},
    policy::Rule,
    telling,
};

pub struct Gateway {
    pub(crate) store: Store,
    pub(crate) policy: Policy,
    pub(crate) limits: Limits,
    /// Of two tools with one real name, the one from the earlier set counts.
    pub(crate) sets: Vec<Arc<dyn SourceSet>>,
    pub(crate) ask_queues: AskQueues,
    apps: Arc<dyn AppHost>,
}

impl Gateway {
    pub fn new(
        store: Store,
        policy: Policy,
        limits: Limits,
        sets: Vec<Arc<dyn SourceSet>>,
        apps: Arc<dyn AppHost>,
    ) -> Self {
        Self { store, policy, limits, sets, ask_queues: AskQueues::default(), apps }
    }

    async fn run(&self, tool: &Tool, call: &Call) -> CallOutcome {
        let work = async {
            match &tool.source {
                Some(source) => source.call(&tool.definition.name, call).await,
                None => Ok(self.run_own(&tool.name, call).await),
            }
        };
        let ended = tokio::select! {
            biased;
            ended = AssertUnwindSafe(work).catch_unwind() => ended.unwrap_or(Err(NoResult::Unknown("the tool crashed".into()))),
            limit = call.overdue() => Err(NoResult::Unknown(format!("the tool gave no result within {limit}"))),
        };
        let (state, result) = match ended {
            Ok(result) => (if result.is_error { CallState::Failed } else { CallState::Done }, result),
            Err(NoResult::NotRun(why)) => (CallState::Cancelled, ToolResult::error(format!("Not run: {why}."))),
            Err(NoResult::Explained(state, result)) => (state, *result),
            Err(NoResult::Unknown(why)) => {
                let text = format!("Outcome unknown: {why}, so it may have taken effect. Check before repeating it.");
                (CallState::Unknown, ToolResult::error(text))
            }
        };
        CallOutcome { state, result }
    }

    /// A failure is shown only at the last try, since the call itself may start the server or sign the person in.
    async fn show_app(&self, tool: &Tool, call: &Call, is_last_try: bool) -> Result<()> {
        let (Some(source), Some(uri)) = (&tool.source, &tool.definition.app_uri) else { return Ok(()) };
        call.show_once(async {
            let view = self.apps.load(&**source, &tool.definition, uri, call).await;
            (is_last_try || view.app.as_ref().is_none_or(|app| app.failure.is_none())).then_some(view)
        })
        .await
    }
}

#[async_trait]
impl Tools for Gateway {
    async fn specs(&self, scope: &Scope) -> Vec<ToolSpec> {
        let mut tools = self.for_agents(scope, Need::List).await;
        tools.retain(|tool| tool.definition.listed);
        let left_out = keep_few(&mut tools, scope, self.limits.listed_tools);
        let mut specs = telling::specs(&tools);
        specs
            .iter_mut()
            .filter(|spec| spec.name == FIND_TOOLS)
            .for_each(|spec| spec.description.extend(left_out.clone()));
        specs
    }

    fn introduction(&self, scope: &Scope) -> Option<String> {
        self.sets.iter().filter_map(|set| set.introduction(scope)).reduce(|all, more| format!("{all}\n\n{more}"))
    }

    /// An app gets the arguments as they are written and could pass them on, so one whose call needs an approval waits.
    async fn foresee(&self, call: &Call) -> Result<()> {
        let scope = call.scope();
        let found = self.find_now(&scope, call.name()).await.filter(|tool| tool.definition.app_uri.is_some());
        if found.is_some()
            && let Ok(tool) = admit(found, call.name(), &call.caller(), &self.switches(&scope).await?)
            && self.decide_unasked(&tool, call).await?.is_some_and(|verdict| verdict.refusal.is_none())
        {
            self.show_app(&tool, call, false).await?;
        }
        Ok(())
    }

    async fn resolve(&self, scope: &Scope, name: &str, arguments: JsonObject) -> Resolved {
        let may_unwrap = self.policy.rule(&format!("{BUILT_IN_SOURCE}.{CALL_TOOL}")) != Some(Rule::Deny);
        let (name, via, arguments) = match (name == CALL_TOOL && may_unwrap).then(|| own_tools::unwrap_call(&arguments))
        {
            Some(Some((name, arguments))) => (name, Some(CALL_TOOL.to_owned()), arguments),
            _ => (name.to_owned(), None, arguments),
        };
        match self.find(scope, &name).await {
            Some(tool) => Resolved {
                name: tool.name,
                tool: Some(tool.real_name),
                via,
                arguments,
                by_handle: tool.definition.by_handle,
            },
            None => Resolved { name: clip(&name, 200).to_owned(), tool: None, via, arguments, by_handle: Vec::new() },
        }
    }

    async fn call(&self, call: &Call) -> Result<CallOutcome> {
        let refuse = |state, words: &str| Ok(CallOutcome { state, result: ToolResult::error(words) });
        let mut scope = call.scope();
        scope.surface_id = call.approved_surface();
        let mut found = self.find(&scope, call.name()).await;
        if !call.is_resumed() && found.as_ref().and_then(|tool| tool.source.as_ref()).is_some_and(|it| it.is_away()) {
            self.settle(&scope, Need::Search).await;
            found = self.find_now(&scope, call.name()).await;
        }
        let tool = match admit(found, call.name(), &call.caller(), &self.switches(&scope).await?) {
            Ok(tool) => tool,
            Err(Refusal(state, why)) => return refuse(state, &why),
        };
        if let Err(why) = tool.validate(call.arguments()) {
            return refuse(CallState::Failed, &why);
        }
        let mut verdict = tokio::select! {
            biased;
            Some(why) = OptionFuture::from(tool.source.as_ref().map(|source| source.gone(call))) => {
                return refuse(CallState::Cancelled, &format!("Not run: {why}."));
            }
            verdict = self.decide(&tool, call) => verdict?,
        };
        scope.surface_id = tool.surface_id();
        // A person can take minutes, and approves only the definition that they were shown.
        if verdict.refusal.is_none()
            && verdict.decided_by.is_some()
            && self
                .find(&scope, &tool.real_name)
                .await
                .is_none_or(|now| now.definition_hash() != tool.definition_hash())
        {
            verdict.refusal =
                Some((CallState::Cancelled, "Not run: the tool changed or went away while its approval was open."));
        }
        // Each changed value was checked alone. A rule may span several.
        let unfit = (verdict.basis == Basis::Asked).then(|| tool.validate(call.arguments()).err()).flatten();
        let is_allowed = verdict.refusal.is_none() && unfit.is_none();
        let paid =
            if is_allowed && !tool.definition.charges_itself { call.charge(&tool.real_name).await } else { Ok(None) };
        call.decide(&tool.real_name, verdict.basis, verdict.decided_by, is_allowed && paid.is_ok()).await?;
        let hold = match paid {
            Err(ThreadError::OutOfCredits(why)) => return refuse(CallState::Cancelled, &format!("Not run. {why}")),
            paid => paid?,
        };
        if let Some(why) = unfit {
            return refuse(CallState::Failed, &format!("Not run: the user's changes do not fit. {why}"));
        }
        if let Some((state, words)) = verdict.refusal {
            return refuse(state, words);
        }
        if let Some(hold) = &hold {
            hold.confirm().await?;
        }
        let (shown, outcome) = tokio::join!(self.show_app(&tool, call, false), self.run(&tool, call));
        if let Some(hold) = hold.filter(|_| outcome.state == CallState::Cancelled) {
            hold.refund().await;
        }
        shown?;
        if outcome.state != CallState::Cancelled {
            self.show_app(&tool, call, true).await?;
        }
        Ok(outcome)
    }

    fn read_on(&self, hash: &str, offset: usize, total: usize) -> String {
        own_tools::read_on(hash, offset, total)
    }

    fn for_model(&self, call: &ToolPart, result: ToolResult) -> ToolResult {
        telling::for_model(call, result, self.limits.result_chars_for_model)
    }
}
