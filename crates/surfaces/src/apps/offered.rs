//! The tools that a mounted app offers the model. They are named `server.app.tool`, and run in the person's tab.

use std::{collections::HashSet, sync::Arc, time::Duration};

use async_trait::async_trait;
use serde_json::Value;
use sidelight_gateway::{BUILT_IN_SOURCE, Need, NoResult, SourceSet, ToolDefinition, ToolSource};
use sidelight_protocol::{AppOutcome, Limits, TabReply, TabRequest, ToolResult};
use sidelight_store::Store;
use sidelight_threads::{Call, Offer, OfferKind, Relay, RelayError, Result, Scope, ThreadError};

const PREFIX: &str = "app.";
const MOST_TOOLS: usize = 50;
const SETTLE_DEADLINE: Duration = Duration::from_secs(3);

pub struct OfferedTools {
    store: Store,
    relay: Relay,
    limits: Limits,
}

/// One frame's tools.
struct Lender {
    relay: Relay,
    offer: Arc<Offer>,
}

impl OfferedTools {
    pub fn new(store: Store, relay: Relay, limits: Limits) -> Self {
        Self { store, relay, limits }
    }

    /// Keeps the well-formed tools, and takes their source from the stored view, never from the tab.
    pub async fn check(
        &self,
        owner: &str,
        thread_id: String,
        view_id: String,
        pinned: bool,
        mut tools: Vec<Value>,
    ) -> Result<Offer> {
        let record = self.store.view_record(owner, &thread_id, &view_id).await?;
        let app = record.and_then(|record| record.view.app).ok_or(ThreadError::NotFound("app in this thread"))?;
        // Tools of the built-in source would be allowed unasked and their results taken for the host's words.
        tools.truncate(if app.source == BUILT_IN_SOURCE { 0 } else { MOST_TOOLS });
        let mut bytes = 0;
        tools.retain(|tool| {
            bytes += tool.to_string().len();
            bytes <= self.limits.view_bytes
                && ToolDefinition::from_mcp(tool).and_then(|tool| tool.check_schema()).is_ok()
        });
        let kind = if pinned { OfferKind::Pinned } else { OfferKind::Inline };
        Ok(Offer { thread_id, view_id, source: app.source, source_name: app.source_name, kind, tools })
    }
}

#[async_trait]
impl SourceSet for OfferedTools {
    async fn sources(&self, scope: &Scope) -> Vec<Arc<dyn ToolSource>> {
        let Some(thread_id) = &scope.thread_id else { return Vec::new() };
        let mut offers = self.relay.offers(&scope.owner, thread_id);
        // A pinned app stays in front of the person, so it answers for its server's other frames.
        offers
            .sort_by_key(|offer| (scope.surface_id.as_ref() != Some(&offer.view_id), offer.kind != OfferKind::Pinned));
        let mut seen = HashSet::new();
        offers.retain(|offer| offer.kind != OfferKind::MiniApp && seen.insert(offer.view_id.clone()));
        offers.into_iter().map(|offer| Arc::new(Lender { relay: self.relay.clone(), offer }) as _).collect()
    }

    /// A tab lets its apps load and makes their offers before it reports on them.
    async fn settle(&self, scope: &Scope, need: Need) {
        if let (Need::Search, Some(thread_id)) = (need, &scope.thread_id)
            && self.store.views(thread_id).await.is_ok_and(|views| views.iter().any(|view| view.app.is_some()))
        {
            let _ = self.relay.query(&scope.owner, thread_id, TabRequest::ReadSurfaces, SETTLE_DEADLINE).await;
        }
    }
}

#[async_trait]
impl ToolSource for Lender {
    fn id(&self) -> &str {
        &self.offer.source
    }

    fn name(&self) -> &str {
        &self.offer.source_name
    }

    fn surface_id(&self) -> Option<&str> {
        Some(&self.offer.view_id)
    }

    async fn tools(&self, _scope: &Scope) -> Vec<ToolDefinition> {
        let lent = |offered: ToolDefinition| {
            let name = format!("{PREFIX}{}", offered.name);
            let mut tool = ToolDefinition::new(name, offered.title, offered.description, offered.input_schema);
            (tool.read_only, tool.listed) = (offered.read_only, self.offer.kind == OfferKind::Pinned);
            tool
        };
        self.offer.tools.iter().filter_map(|tool| ToolDefinition::from_mcp(tool).ok()).map(lent).collect()
    }

    async fn call(&self, tool: &str, call: &Call) -> std::result::Result<ToolResult, NoResult> {
        let request = TabRequest::CallTool {
            view_id: self.offer.view_id.clone(),
            name: tool.strip_prefix(PREFIX).unwrap_or(tool).to_owned(),
            arguments: call.arguments().clone(),
        };
        match self.relay.call(call.owner(), &self.offer, request).await {
            Ok(TabReply::Called { outcome: AppOutcome::Result { result } }) => Ok(ToolResult::from_mcp(result)),
            Ok(TabReply::Called { outcome: AppOutcome::Error { message, .. } }) => Ok(ToolResult::error(message)),
            Ok(TabReply::NotMounted) | Err(RelayError::NoTab) => {
                Err(NoResult::NotRun("the app that offered this tool has closed".into()))
            }
            _ => Err(NoResult::Unknown("the app closed before it answered".into())),
        }
    }
}
