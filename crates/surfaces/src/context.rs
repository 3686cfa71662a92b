//! `get_app_context`: what the thread's surfaces show now, read from the tab that the person used last.

use std::time::Duration;

use async_trait::async_trait;
use serde_json::json;
use sidelight_gateway::{BUILT_IN_SOURCE, ToolDefinition, ToolSource, fence};
use sidelight_protocol::{SurfaceReport, TabReply, TabRequest, ToolResult, ViewRef};
use sidelight_store::Store;
use sidelight_threads::{Call, Relay, Result, Scope, clip};

const READ_DEADLINE: Duration = Duration::from_secs(3);

// A page writes its own report, so its size is bounded here.
const SURFACES_REPORTED: usize = 6;
const DIGEST_CHARS: usize = 8000;
const ERRORS_REPORTED: usize = 10;
const LINE_CHARS: usize = 500;

pub struct AppContext {
    store: Store,
    relay: Relay,
}

impl AppContext {
    pub fn new(store: Store, relay: Relay) -> Self {
        Self { store, relay }
    }

    async fn read(&self, call: &Call) -> Result<String> {
        let blind = |why: &str| Ok(format!("You cannot see the user's screen: {why}. Say so, and do not guess."));
        let views = self.store.views(call.thread_id()).await?;
        if views.is_empty() {
            return blind("this thread has no view");
        }
        if !self.store.settings(call.owner()).await?.views {
            return blind("the user has turned views off");
        }
        let reports =
            match self.relay.query(call.owner(), call.thread_id(), TabRequest::ReadSurfaces, READ_DEADLINE).await {
                Ok(TabReply::Surfaces { reports }) => reports,
                Err(why) => return blind(&why.to_string()),
            };
        let known =
            reports.iter().filter_map(|report| Some((views.iter().find(|view| view.id == report.view_id)?, report)));
        let described: Vec<String> =
            known.take(SURFACES_REPORTED).map(|(view, report)| describe(view, report)).collect();
        match described.len() {
            0 => blind("none of this thread's views is loaded"),
            1 => Ok(described.concat()),
            _ => Ok(format!("The view that the user touched last comes first.\n\n{}", described.join("\n\n"))),
        }
    }
}

#[async_trait]
impl ToolSource for AppContext {
    fn id(&self) -> &str {
        BUILT_IN_SOURCE
    }

    async fn tools(&self, _scope: &Scope) -> Vec<ToolDefinition> {
        let description = "Reads what this thread's views show on the user's screen right now: text, the values of controls, \
                           and errors. Call it before you answer anything about a view's current state.";
        let schema = json!({"type": "object", "properties": {}});
        vec![ToolDefinition::new("get_app_context", "Read what is on screen", description, schema).read_only()]
    }

    async fn call(&self, _tool: &str, call: &Call) -> ToolResult {
        self.read(call).await.map_or_else(|error| ToolResult::error(error.to_string()), ToolResult::text)
    }
}

fn describe(view: &ViewRef, report: &SurfaceReport) -> String {
    let id = &view.id;
    if view.url.is_some() {
        return format!("View {id} is a page from another site. You cannot see its content.");
    }
    let state = if report.responsive { "shows" } else { "is not responding, and last showed" };
    let title = clip(report.title.as_deref().unwrap_or(&view.title), LINE_CHARS);
    let digest = fence(id, &format!("Title: {title}\n{}", clip(&report.digest, DIGEST_CHARS)));
    let errors =
        if report.errors.is_empty() { String::new() } else { format!("\nIts errors:\n{}", describe_errors(report)) };
    format!("View {id} {state}:\n{digest}{errors}")
}

pub(crate) fn describe_errors(report: &SurfaceReport) -> String {
    let lines: Vec<&str> = report.errors.iter().take(ERRORS_REPORTED).map(|error| clip(error, LINE_CHARS)).collect();
    fence(&report.view_id, &lines.join("\n"))
}
