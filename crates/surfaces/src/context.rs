//! `get_app_context`: what the thread's surfaces show now, read from the tab that the person used last.

use std::time::Duration;

use async_trait::async_trait;
use serde_json::json;
use sidelight_gateway::{BUILT_IN_SOURCE, NoResult, ToolDefinition, ToolSource, fence};
use sidelight_protocol::{Content, SurfaceReport, TabReply, TabRequest, ToolResult, ViewRef};
use sidelight_store::Store;
use sidelight_threads::{Call, Relay, RelayError, Result, Scope, clip};

const READ_DEADLINE: Duration = Duration::from_secs(3);

// A page writes its own report, so its size is bounded here.
const SURFACES_REPORTED: usize = 6;
const DIGEST_CHARS: usize = 8000;
const TOLD_CHARS: usize = 16_000;
const IMAGES_REPORTED: usize = 2;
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

    async fn read(&self, call: &Call) -> Result<ToolResult> {
        let blind = |why: &str| format!("You cannot see the user's screen: {why}. Say so, and do not guess.");
        let views = self.store.views(call.thread_id()).await?;
        if views.is_empty() {
            return Ok(ToolResult::text(blind("this thread has no view")));
        }
        if !self.store.settings(call.owner()).await?.views {
            return Ok(ToolResult::text(blind("the user has turned views off")));
        }
        let (reports, why_blind) =
            match self.relay.query(call.owner(), call.thread_id(), TabRequest::ReadSurfaces, READ_DEADLINE).await {
                Ok(TabReply::Surfaces { reports }) => (reports, "none of this thread's views is loaded".to_owned()),
                Ok(_) => (Vec::new(), RelayError::NoAnswer.to_string()),
                Err(why) => (Vec::new(), why.to_string()),
            };
        let view = |id: &String| views.iter().find(|view| view.id == *id);
        let mut surfaces: Vec<(&ViewRef, Option<&SurfaceReport>)> =
            reports.iter().filter_map(|report| Some((view(&report.view_id)?, Some(report)))).collect();
        let mut paragraphs = match surfaces.len() {
            0 => vec![blind(&why_blind)],
            1 => Vec::new(),
            _ => vec!["The view that the user touched last comes first.".to_owned()],
        };
        let told = self.store.views_with_context(call.thread_id()).await?;
        let off_screen = told.iter().filter(|id| reports.iter().all(|report| report.view_id != **id));
        surfaces.extend(off_screen.filter_map(view).map(|view| (view, None)).take(SURFACES_REPORTED));
        let mut images = Vec::new();
        for (view, report) in surfaces.into_iter().take(SURFACES_REPORTED) {
            let mut text = match report {
                Some(report) => describe(view, report),
                None => format!("View {} is not on screen.", view.id),
            };
            if told.contains(&view.id) {
                let context = ToolResult::from_mcp(self.store.view_context(&view.id).await?.unwrap_or_default());
                text += &format!("\nIts app last told you:\n{}", fence(&view.id, &told_text(&context)));
                let blocks = context.content.into_iter().map(Content::plain);
                images.extend(blocks.filter(|block| matches!(block, Content::Image { .. })));
            }
            paragraphs.push(text);
        }
        let text = Content::Text { text: paragraphs.join("\n\n") };
        Ok(ToolResult::new([text].into_iter().chain(images.into_iter().take(IMAGES_REPORTED)).collect(), false))
    }
}

#[async_trait]
impl ToolSource for AppContext {
    fn id(&self) -> &str {
        BUILT_IN_SOURCE
    }

    async fn tools(&self, _scope: &Scope) -> Vec<ToolDefinition> {
        let description = "Reads what this thread's views and apps show on the user's screen right now: text, the values of controls, \
                           and errors. Call it before you answer anything about a view's current state.";
        let schema = json!({"type": "object", "properties": {}});
        vec![ToolDefinition::new("get_app_context", "Read what is on screen", description, schema).read_only()]
    }

    async fn call(&self, _tool: &str, call: &Call) -> std::result::Result<ToolResult, NoResult> {
        Ok(self.read(call).await.unwrap_or_else(|error| ToolResult::error(error.to_string())))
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

/// Unlike a tool's result, the structured half of an app's context is meant for the model too.
fn told_text(context: &ToolResult) -> String {
    let structured = context.structured_content.as_ref().filter(|_| !context.content.is_empty());
    let text = structured.into_iter().fold(context.joined_text(), |text, structured| format!("{text}\n{structured}"));
    match clip(&text, TOLD_CHARS) {
        start if start.len() < text.len() => format!("{start}…"),
        _ => text,
    }
}

pub(crate) fn describe_errors(report: &SurfaceReport) -> String {
    let lines: Vec<&str> = report.errors.iter().take(ERRORS_REPORTED).map(|error| clip(error, LINE_CHARS)).collect();
    fence(&report.view_id, &lines.join("\n"))
}
