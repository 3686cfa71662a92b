//! Which tools each kind of caller can find.

use futures::future::join_all;
use sidelight_protocol::{CallState, JsonObject, Switches, ToolInfo};
use sidelight_store::patiently;
use sidelight_threads::{Caller, Result, Scope, clip};

use crate::{
    Gateway, Lookup, Need,
    catalogue::{Tool, catalogue},
    own_tools,
    policy::Rule,
};

/// Why a call ends before anyone is asked.
pub(crate) struct Refusal(pub CallState, pub String);

impl Gateway {
    /// The tools that a person can run by hand.
    pub async fn list(&self, scope: &Scope) -> Vec<ToolInfo> {
        let tools = self.not_denied(scope).await;
        tools.iter().filter(|tool| tool.is_visible_to(&Caller::Person)).map(Tool::info).collect()
    }

    /// The tools that the apps of `source` can call, as MCP lists them.
    pub async fn list_for_apps(&self, scope: &Scope, source: &str) -> Vec<JsonObject> {
        self.settle(scope, Need::List).await;
        let tools = self.not_denied(scope).await;
        let own = tools.iter().filter(|tool| tool.source_id() == source && tool.definition.for_apps);
        own.map(|tool| tool.definition.to_mcp()).collect()
    }

    /// Why a person's call would be refused before anyone is asked, if it would.
    pub async fn check(&self, scope: &Scope, name: &str, arguments: &JsonObject) -> std::result::Result<(), String> {
        let tool = self.find(scope, name).await;
        admit(tool, name, &Caller::Person, &Switches::default()).map_err(|Refusal(_, why)| why)?.validate(arguments)
    }

    /// Why the apps of `source` may not read this from it, if they may not. A URI can carry as much as a call.
    pub async fn refusal_of_app(&self, scope: &Scope, source: &str, what: Lookup) -> Result<Option<&'static str>> {
        let (switches, off) = (self.switches(scope).await?, Some(&Some(false)));
        Ok(if self.policy.rule(&format!("{source}.{}", what.policy_name())) == Some(Rule::Deny) {
            Some("Not run: this server's policy forbids this request.")
        } else if switches.sources.get(source) == off {
            Some("Not run: the user has switched this server off in this thread.")
        } else {
            (switches.app_calls.get(source) == off).then_some(APP_CALLS_OFF)
        })
    }

    pub(crate) async fn for_agents(&self, scope: &Scope, need: Need) -> Vec<Tool> {
        self.settle(scope, need).await;
        let mut tools = self.not_denied(scope).await;
        // If the store is broken for good, each call says so.
        let switches = self.switches(scope).await.unwrap_or_default();
        tools.retain(|tool| tool.definition.for_model && tool.is_on(&switches));
        tools
    }

    /// By the name that a model knows, or the real one.
    pub(crate) async fn find(&self, scope: &Scope, name: &str) -> Option<Tool> {
        if let Some(tool) = self.find_now(scope, name).await {
            return Some(tool);
        }
        self.settle(scope, Need::Search).await;
        self.find_now(scope, name).await
    }

    pub(crate) async fn find_now(&self, scope: &Scope, name: &str) -> Option<Tool> {
        self.all(scope).await.into_iter().find(|tool| tool.name == name || tool.real_name == name)
    }

    pub(crate) async fn switches(&self, scope: &Scope) -> Result<Switches> {
        let Some(thread_id) = &scope.thread_id else { return Ok(Switches::default()) };
        Ok(patiently(|| self.store.switches(thread_id)).await?)
    }

    pub(crate) async fn settle(&self, scope: &Scope, need: Need) {
        join_all(self.sets.iter().map(|set| set.settle(scope, need))).await;
    }

    async fn not_denied(&self, scope: &Scope) -> Vec<Tool> {
        let mut tools = self.all(scope).await;
        tools.retain(|tool| self.policy.rule(&tool.real_name) != Some(Rule::Deny));
        tools
    }

    async fn all(&self, scope: &Scope) -> Vec<Tool> {
        catalogue(own_tools::TOOLS.clone(), &self.sources(scope).await, scope).await
    }
}

/// A tool that is hidden from a caller is, to that caller, no tool at all.
pub(crate) fn admit(
    found: Option<Tool>,
    name: &str,
    caller: &Caller,
    switches: &Switches,
) -> std::result::Result<Tool, Refusal> {
    let name = clip(name, 200);
    let Some(tool) = found.filter(|tool| tool.is_visible_to(caller)) else {
        let why = match caller {
            Caller::App(_) => format!("This app's server has no tool \"{name}\" that apps may call."),
            _ => format!("There is no tool named \"{name}\". find_tools lists them."),
        };
        return Err(Refusal(CallState::Failed, why));
    };
    let denied = |why: &str| Err(Refusal(CallState::Denied, why.to_owned()));
    match caller {
        Caller::Person => Ok(tool),
        _ if !tool.is_on(switches) => denied("Not run: the user has switched this tool off in this thread."),
        Caller::App(app) if switches.app_calls.get(&app.source) == Some(&Some(false)) => denied(APP_CALLS_OFF),
        _ => Ok(tool),
    }
}

pub(crate) const APP_CALLS_OFF: &str = "Not run: the user does not let this server's apps call it in this thread.";

impl Tool {
    fn is_visible_to(&self, caller: &Caller) -> bool {
        match caller {
            Caller::App(app) => self.definition.for_apps && self.source_id() == app.source,
            Caller::Person => self.definition.for_model || !self.definition.entrypoints.is_empty(),
            _ => self.definition.for_model,
        }
    }

    /// The gateway's own tools are the way to all others, so they have no switch.
    fn is_on(&self, switches: &Switches) -> bool {
        let off = Some(&Some(false));
        self.source.is_none()
            || (switches.sources.get(self.source_id()) != off && switches.tools.get(&self.real_name) != off)
    }
}
