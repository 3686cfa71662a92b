//! The path of a call, and what a model is told of tools and results.

use std::{panic::AssertUnwindSafe, sync::Arc, time::Duration};

use async_trait::async_trait;
use futures::FutureExt;
use sidelight_protocol::{CallState, Content, JsonObject, Limits, ToolInfo, ToolPart, ToolResult};
use sidelight_store::Store;
use sidelight_threads::{Call, CallOutcome, Resolved, Result, Scope, ToolSpec, Tools, clip};

use crate::{
    BUILT_IN_SOURCE, Policy, ToolSource,
    catalogue::{Tool, catalogue},
    fence,
    own_tools::{self, CALL_TOOL},
    policy::Rule,
};

/// The most tools that every model API accepts in one request.
const MOST_LISTED: usize = 128;

pub struct Gateway {
    pub(crate) store: Store,
    pub(crate) policy: Policy,
    pub(crate) limits: Limits,
    sources: Vec<Arc<dyn ToolSource>>,
}

impl Gateway {
    pub fn new(store: Store, policy: Policy, limits: Limits, sources: Vec<Arc<dyn ToolSource>>) -> Self {
        Self { store, policy, limits, sources }
    }

    /// The tools that a person can run by hand.
    pub async fn list(&self, scope: &Scope) -> Vec<ToolInfo> {
        self.usable(scope).await.iter().map(Tool::info).collect()
    }

    /// Why this call would be refused before anyone is asked, if it would.
    pub async fn check(&self, scope: &Scope, name: &str, arguments: &JsonObject) -> std::result::Result<(), String> {
        self.checked(scope, name, arguments).await.map(drop)
    }

    pub(crate) async fn usable(&self, scope: &Scope) -> Vec<Tool> {
        let mut tools = self.all(scope).await;
        tools.retain(|tool| self.policy.rule(&tool.real_name) != Some(Rule::Deny));
        tools
    }

    async fn all(&self, scope: &Scope) -> Vec<Tool> {
        catalogue(own_tools::definitions(), &self.sources, scope).await
    }

    async fn find(&self, scope: &Scope, name: &str) -> Option<Tool> {
        self.all(scope).await.into_iter().find(|tool| tool.name == name || tool.real_name == name)
    }

    async fn checked(&self, scope: &Scope, name: &str, arguments: &JsonObject) -> std::result::Result<Tool, String> {
        let tool = self.find(scope, name).await;
        let tool =
            tool.ok_or_else(|| format!("There is no tool named \"{}\". find_tools lists them.", clip(name, 200)))?;
        tool.validate(arguments)?;
        Ok(tool)
    }

    async fn run(&self, tool: &Tool, call: &Call) -> CallOutcome {
        let work = async {
            match &tool.source {
                Some(source) => source.call(&tool.definition.name, call).await,
                None => self.run_own(&tool.name, call).await,
            }
        };
        let seconds = self.limits.call_seconds;
        let cause =
            match tokio::time::timeout(Duration::from_secs(seconds), AssertUnwindSafe(work).catch_unwind()).await {
                Ok(Ok(result)) => {
                    return CallOutcome {
                        state: if result.is_error { CallState::Failed } else { CallState::Done },
                        result,
                    };
                }
                Ok(Err(_)) => "the tool crashed".to_owned(),
                Err(_) => format!("the tool gave no result within {seconds} seconds (limits.call_seconds)"),
            };
        let text = format!("Outcome unknown: {cause}, so it may have taken effect. Check before repeating it.");
        CallOutcome { state: CallState::Unknown, result: ToolResult::error(text) }
    }
}

#[async_trait]
impl Tools for Gateway {
    async fn specs(&self, scope: &Scope) -> Vec<ToolSpec> {
        let mut tools = self.usable(scope).await;
        tools.retain(|tool| tool.definition.listed);
        // Built-in tools are never among the overflow, since two of them are the way to it.
        tools.sort_by_key(|tool| !tool.is_built_in());
        tools.truncate(MOST_LISTED);
        tools.sort_by(|a, b| a.name.cmp(&b.name));
        tools.iter().map(|tool| ToolSpec::new(&tool.name, &tool.definition.description, tool.schema())).collect()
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
        let tool = match self.checked(&call.scope(), call.name(), call.arguments()).await {
            Ok(tool) => tool,
            Err(why) => return refuse(CallState::Failed, &why),
        };
        let mut verdict = self.decide(&tool, call).await?;
        // A person can take minutes, and approves only the definition that they were shown.
        if verdict.refusal.is_none()
            && verdict.decided_by.is_some()
            && self
                .find(&call.scope(), &tool.real_name)
                .await
                .is_none_or(|now| now.definition_hash() != tool.definition_hash())
        {
            verdict.refusal =
                Some((CallState::Cancelled, "Not run: the tool changed or went away while its approval was open."));
        }
        call.decide(&tool.real_name, verdict.basis, verdict.decided_by, verdict.refusal.is_none()).await?;
        match verdict.refusal {
            Some((state, words)) => refuse(state, words),
            None => Ok(self.run(&tool, call).await),
        }
    }

    fn for_model(&self, call: &ToolPart, result: ToolResult) -> ToolResult {
        let whole = result.joined_text();
        // A page of `read_result` is cut already, and ends with the way to the next.
        let is_page = call.name == own_tools::READ_RESULT;
        let shown = if is_page { &whole } else { clip(&whole, self.limits.result_chars_for_model) };
        // The host writes the results of built-in tools and of calls that did not finish, and fences what it quotes.
        let foreign = call.tool.as_deref().filter(|tool| {
            let ran = call.started_at.is_some() && call.state != CallState::Unknown;
            ran && tool.split_once('.').is_none_or(|(source, _)| source != BUILT_IN_SOURCE)
        });
        let mut text = foreign.map_or_else(|| shown.to_owned(), |tool| fence(tool, shown));
        if let Some(full) = call.result.as_ref().and_then(|summary| summary.full.as_ref())
            && shown.len() < whole.len()
        {
            text.push_str(&own_tools::read_on(&full.hash, self.limits.result_chars_for_model, whole.chars().count()));
        }
        let others = result.content.into_iter().filter(|content| !matches!(content, Content::Text { .. }));
        ToolResult::new([Content::Text { text }].into_iter().chain(others).collect(), result.is_error)
    }
}
