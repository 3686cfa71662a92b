//! `get_app_context`: what the thread's surfaces show now, read from the tab that the person used last.

use std::{sync::LazyLock, time::Duration};

use async_trait::async_trait;
use serde_json::{Value, json};
use sidelight_gateway::{BUILT_IN_SOURCE, NoResult, ToolDefinition, ToolSource, fence};
use sidelight_protocol::{Content, SurfaceReport, TabReply, TabRequest, ToolResult, ViewRef};
use sidelight_store::Store;
use sidelight_threads::{Call, Relay, RelayError, Result, Scope, clip};
use tokio::time::timeout;

use crate::{AppRegistry, mini_apps};

const READ_DEADLINE: Duration = Duration::from_secs(3);

// A page writes its own report, so its size is bounded here.
const SURFACES_REPORTED: usize = 6;
const DIGEST_CHARS: usize = 8000;
pub(crate) const FIELD_CHARS: usize = 20_000;
const TOLD_CHARS: usize = 16_000;
const IMAGES_REPORTED: usize = 2;
const ERRORS_REPORTED: usize = 10;
const LINE_CHARS: usize = 500;

pub struct AppContext {
    store: Store,
    relay: Relay,
    apps: AppRegistry,
}

fn blind(why: &str) -> String {
    format!("You cannot see the user's screen: {why}. Say so, and do not guess.")
}

impl AppContext {
    pub fn new(store: Store, relay: Relay, apps: AppRegistry) -> Self {
        Self { store, relay, apps }
    }

    async fn read(&self, call: &Call) -> Result<ToolResult> {
        let app_id = call.scope().app_id;
        let app = app_id.as_ref().and_then(|id| self.apps.get(call.owner(), id));
        let mut views = self.store.views(call.thread_id()).await?;
        let mut why_blind = "none of this thread's views is loaded".to_owned();
        if views.is_empty() {
            why_blind =
                if app_id.is_some() { "this thread's app has been removed" } else { "this thread has no view" }.into();
        } else if !self.store.settings(call.owner()).await?.views {
            (views, why_blind) = (Vec::new(), "the user has turned views off".into());
        }
        if views.is_empty() && app.is_none() {
            return Ok(ToolResult::text(blind(&why_blind)));
        }
        let mut reports = match self.reports(call).await {
            Ok(reports) => reports,
            Err(why) => {
                why_blind = why.to_string();
                Vec::new()
            }
        };
        let view = |id: &String| views.iter().find(|view| view.id == *id);
        let app_place =
            reports.iter().filter(|report| is_of_app(report) || view(&report.view_id).is_some()).position(is_of_app);
        let app_report = reports.extract_if(.., |report| is_of_app(report)).next();
        let on_screen: Vec<_> =
            reports.iter().filter_map(|report| Some((view(&report.view_id)?, Some(report)))).collect();
        let heading = match on_screen.len() + usize::from(app.is_some()) {
            0 => Some(blind(&why_blind)),
            1 => None,
            _ => Some("The view that the user touched last comes first.".to_owned()),
        };
        let told = self.store.views_with_context(call.thread_id()).await?;
        let off_screen = told.iter().filter(|id| reports.iter().all(|report| report.view_id != **id));
        let surfaces = on_screen.into_iter().chain(off_screen.filter_map(view).map(|view| (view, None)));
        let (mut paragraphs, mut images) = (Vec::new(), Vec::new());
        for (view, report) in surfaces.take(SURFACES_REPORTED) {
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
        if let Some(app) = app {
            let closed = || {
                format!(
                    "You cannot see the app \"{}\": it is not open beside this thread, or has not connected. Say so, and do not guess.",
                    app.name
                )
            };
            let text = app_report.map_or_else(closed, |report| mini_apps::describe(&app, &report));
            paragraphs.insert(app_place.unwrap_or(usize::MAX).min(paragraphs.len()), text);
        }
        let text = Content::Text { text: heading.into_iter().chain(paragraphs).collect::<Vec<_>>().join("\n\n") };
        Ok(ToolResult::new([text].into_iter().chain(images.into_iter().take(IMAGES_REPORTED)).collect(), false))
    }

    /// From the tab used last. If the thread's app is open only in another, that one reports the app.
    async fn reports(&self, call: &Call) -> std::result::Result<Vec<SurfaceReport>, RelayError> {
        let (owner, thread_id) = (call.owner(), call.thread_id());
        let reply = self.relay.query(owner, thread_id, TabRequest::ReadSurfaces, READ_DEADLINE).await?;
        let TabReply::Surfaces { mut reports } = reply else { return Err(RelayError::NoAnswer) };
        if let Some(offer) = self.relay.mini_app(owner, thread_id).filter(|_| !reports.iter().any(is_of_app))
            && let Ok(Ok(TabReply::Surfaces { reports: others })) =
                timeout(READ_DEADLINE, self.relay.call(owner, &offer, TabRequest::ReadSurfaces)).await
        {
            reports.extend(others.into_iter().filter(is_of_app));
        }
        Ok(reports)
    }
}

fn is_of_app(report: &SurfaceReport) -> bool {
    report.view_id.starts_with("app:")
}

static TOOLS: LazyLock<Vec<ToolDefinition>> = LazyLock::new(|| {
    let description = "Reads what this thread's views and apps show on the user's screen right now: text, the values of controls, \
                       and errors. Call it before you answer anything about a view's current state.";
    let schema = json!({"type": "object", "properties": {}});
    vec![ToolDefinition::new("get_app_context", "Read what is on screen", description, schema).read_only()]
});

#[async_trait]
impl ToolSource for AppContext {
    fn id(&self) -> &str {
        BUILT_IN_SOURCE
    }

    async fn tools(&self, _scope: &Scope) -> Vec<ToolDefinition> {
        TOOLS.clone()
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
    let selected = describe_field("\nSelected", report.selection.as_ref()).unwrap_or_default();
    let digest = fence(id, &format!("Title: {title}\n{}{selected}", clip(&report.digest, DIGEST_CHARS)));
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

/// Half of a JSON value would mislead, so a long one is left out whole.
pub(crate) fn describe_field(label: &str, value: Option<&Value>) -> Option<String> {
    let text = value.filter(|value| !value.is_null())?.to_string();
    Some(match text.chars().count() {
        ..=FIELD_CHARS => format!("{label}: {text}"),
        _ => format!("{label}: [withheld, because it has more than {FIELD_CHARS} characters]"),
    })
}

pub(crate) fn describe_errors(report: &SurfaceReport) -> String {
    let lines: Vec<&str> = report.errors.iter().take(ERRORS_REPORTED).map(|error| clip(error, LINE_CHARS)).collect();
    fence(&report.view_id, &lines.join("\n"))
}
