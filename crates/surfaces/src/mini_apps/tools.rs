//! The tools of a thread's mini app. They are named `app.tool`, and run in the document that offered them.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use serde_json::{Value, json};
use sidelight_gateway::{Need, NoResult, SourceSet, ToolDefinition, ToolSource};
use sidelight_protocol::{AppOutcome, JsonObject, Limits, TabReply, TabRequest, ToolResult};
use sidelight_store::{Store, patiently};
use sidelight_threads::{Call, Offer, OfferKind, Relay, RelayError, Result, Scope, ThreadError, clip};
use tokio::time::timeout;

use super::{AppEntry, AppRegistry, descriptors};

const CONNECT_DEADLINE: Duration = Duration::from_secs(4);
/// A tab that has reconnected follows the thread first, and makes its offer a moment later.
const RETURN_GRACE: Duration = Duration::from_secs(3);
const ERROR_CHARS: usize = 2000;

pub struct MiniAppTools {
    registry: AppRegistry,
    store: Store,
    relay: Relay,
    limits: Limits,
}

/// One loaded document of an app. An approval that was asked for it runs in no other.
struct Document {
    app: Arc<AppEntry>,
    offer: Arc<Offer>,
    is_open: bool,
    relay: Relay,
    seconds: u64,
}

impl MiniAppTools {
    pub fn new(registry: AppRegistry, store: Store, relay: Relay, limits: Limits) -> Self {
        Self { registry, store, relay, limits }
    }

    /// Takes the app from the thread, never from the tab. Also returns why any tools were left out.
    pub async fn accept(&self, scope: &Scope, surface_id: String, tools: &[Value]) -> Result<(Offer, Vec<String>)> {
        let (app, thread_id) = self.app_of(scope).ok_or(ThreadError::NotFound("app in this thread"))?;
        let is_plain = |nonce: &str| nonce.len() <= 100 && nonce.chars().all(|c| c.is_ascii_graphic());
        if !surface_id.strip_prefix(&format!("app:{}:", app.id)).is_some_and(is_plain) {
            return Err(ThreadError::Invalid(format!("A surface of this thread's app is named app:{}:ID.", app.id)));
        }
        let (tools, skipped) = descriptors::sift(tools);
        self.store.put_app_tools(thread_id, &surface_id, &tools).await?;
        Ok((offer(&app, thread_id, surface_id, tools), skipped))
    }

    fn app_of<'a>(&self, scope: &'a Scope) -> Option<(Arc<AppEntry>, &'a str)> {
        Some((self.registry.get(&scope.owner, scope.app_id.as_ref()?)?, scope.thread_id.as_ref()?))
    }
}

fn offer(app: &AppEntry, thread_id: &str, view_id: String, tools: Vec<Value>) -> Offer {
    let (thread_id, source, source_name) = (thread_id.to_owned(), app.id.clone(), app.name.clone());
    Offer { thread_id, view_id, source, source_name, kind: OfferKind::MiniApp, tools }
}

#[async_trait]
impl SourceSet for MiniAppTools {
    async fn sources(&self, scope: &Scope) -> Vec<Arc<dyn ToolSource>> {
        let Some((app, thread_id)) = self.app_of(scope) else { return Vec::new() };
        let is_meant = |offer: &Arc<Offer>| {
            offer.kind == OfferKind::MiniApp && scope.surface_id.as_ref().is_none_or(|id| *id == offer.view_id)
        };
        let (offer, is_open) = match self.relay.offers(&scope.owner, thread_id).into_iter().find(is_meant) {
            Some(offer) => (offer, true),
            None => match patiently(|| self.store.app_tools(thread_id)).await {
                Ok(Some((last, tools))) => {
                    (Arc::new(offer(&app, thread_id, scope.surface_id.clone().unwrap_or(last), tools)), false)
                }
                _ => return Vec::new(),
            },
        };
        let (relay, seconds) = (self.relay.clone(), self.limits.app_call_seconds);
        vec![Arc::new(Document { app, offer, is_open, relay, seconds })]
    }

    /// A thread's first message can overtake its app's offer.
    async fn settle(&self, scope: &Scope, _need: Need) {
        if let Some((_, thread_id)) = self.app_of(scope)
            && self.relay.mini_app(&scope.owner, thread_id).is_none()
        {
            let _ = self.relay.query(&scope.owner, thread_id, TabRequest::AwaitApp, CONNECT_DEADLINE).await;
        }
    }

    fn introduction(&self, scope: &Scope) -> Option<String> {
        let (app, _) = self.app_of(scope)?;
        let description = if app.description.is_empty() { String::new() } else { format!(" ({})", app.description) };
        Some(format!(
            "This conversation is beside the user's web app \"{}\"{description}. get_app_context reads what it shows \
             now, so call that before you answer about it, and again after you change it. Tools whose names begin \
             with {}_ operate it.",
            app.name, app.id
        ))
    }
}

#[async_trait]
impl ToolSource for Document {
    fn id(&self) -> &str {
        &self.app.id
    }

    fn name(&self) -> &str {
        &self.app.name
    }

    fn trusted(&self) -> bool {
        self.app.trusted
    }

    fn surface_id(&self) -> Option<&str> {
        Some(&self.offer.view_id)
    }

    fn is_away(&self) -> bool {
        !self.is_open
    }

    async fn tools(&self, _scope: &Scope) -> Vec<ToolDefinition> {
        let tools = self.offer.tools.iter().filter_map(|tool| ToolDefinition::from_mcp(tool).ok());
        tools.map(|tool| tool.at_origin(&self.app.origin)).collect()
    }

    async fn gone(&self, call: &Call) -> String {
        // After a restart no tab has returned yet, and the approval that was open must go on waiting.
        if !self.is_open && !call.is_resumed() {
            return format!("the app \"{}\" is not open. Ask the user to open this thread beside it", self.app.name);
        }
        self.relay.withdrawn(call.owner(), &self.offer, RETURN_GRACE).await;
        self.replaced()
    }

    async fn call(&self, tool: &str, call: &Call) -> std::result::Result<ToolResult, NoResult> {
        let (view_id, arguments) = (self.offer.view_id.clone(), call.arguments().clone());
        let request = TabRequest::CallTool { view_id, name: tool.to_owned(), arguments };
        let reply = timeout(Duration::from_secs(self.seconds), self.relay.call(call.owner(), &self.offer, request));
        let late = || format!("the app gave no result within {} seconds (limits.app_call_seconds)", self.seconds);
        match reply.await.map_err(|_| NoResult::Unknown(late()))? {
            Ok(TabReply::Called { outcome: AppOutcome::Result { result } }) => Ok(read_result(result)),
            Ok(TabReply::Called { outcome: AppOutcome::Error { message, .. } }) => {
                Ok(ToolResult::error(clip(&message, ERROR_CHARS)))
            }
            Ok(TabReply::NotMounted) | Err(RelayError::NoTab) => Err(NoResult::NotRun(self.replaced())),
            _ => Err(NoResult::Unknown("the app closed before it answered".into())),
        }
    }
}

impl Document {
    fn replaced(&self) -> String {
        format!("the app \"{}\" was closed or reloaded. Read it again before you repeat the call", self.app.name)
    }
}

/// The protocol's `content` is one string, but apps that began as MCP servers send blocks.
fn read_result(mut result: JsonObject) -> ToolResult {
    let text = match result.get("content") {
        Some(Value::Array(_)) => return ToolResult::from_mcp(result),
        Some(Value::String(text)) => text.clone(),
        _ => json!(result).to_string(),
    };
    result.insert("content".into(), json!([{"type": "text", "text": text}]));
    ToolResult::from_mcp(result)
}
