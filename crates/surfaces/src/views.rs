//! `show_view`: a page that the agent wrote, or an https address, inline in the thread.

use std::{sync::LazyLock, time::Duration};

use async_trait::async_trait;
use serde_json::{Value, json};
use sidelight_gateway::{BUILT_IN_SOURCE, NoResult, ToolDefinition, ToolSource};
use sidelight_protocol::{JsonObject, Limits, TabReply, TabRequest, ToolResult, ViewRef};
use sidelight_store::{Store, new_id, patiently};
use sidelight_threads::{Call, Relay, Result, Scope};
use url::Url;

use crate::context::describe_errors;

const LOAD_DEADLINE: Duration = Duration::from_secs(5);
const HEIGHTS: std::ops::RangeInclusive<u32> = 60..=2000;

const DESCRIPTION: &str = "\
Shows an interactive page inline in the chat. Use it when something is better seen or operated than read: a calculator, \
simulation, diagram, game, form or mock-up. Give exactly one of html and url.
html is best a fragment, with no <html> or <body>: it then gets the chat's fonts and colours, in light and dark, and \
plain elements look right with no CSS. For your own colours use var(--color-text-primary), --color-text-secondary, \
--color-background-primary, --color-background-secondary, --color-border-primary and --color-accent. \
Write styles and markup first and scripts last, and fit any width from 320px.
The page has no network: no CDN, remote image, font or fetch. Inline everything. It cannot download files. \
It starts afresh each time the thread opens, so keep what the user enters in localStorage, which is this view's own.
A script may call sidelight.setContext({title, summary}) to say what get_app_context reports, and sidelight.draft(text) \
after a click to put a message in the user's composer. alert, confirm and prompt do nothing.
A view cannot be changed: show a new one. The result tells you of any error that the page had as it loaded.";

pub struct Views {
    store: Store,
    relay: Relay,
    limits: Limits,
}

enum Body<'a> {
    Html(&'a str),
    Url(Url),
}

impl Views {
    pub fn new(store: Store, relay: Relay, limits: Limits) -> Self {
        Self { store, relay, limits }
    }

    async fn show(&self, call: &Call, body: Body<'_>) -> Result<ToolResult> {
        let arguments = call.arguments();
        let (html, url) = match body {
            Body::Html(html) => (Some(patiently(|| self.store.put_blob(call.thread_id(), html)).await?), None),
            Body::Url(url) => (None, Some(url.to_string())),
        };
        let height = arguments.get("height").and_then(Value::as_f64);
        let view = ViewRef {
            id: new_id("view"),
            title: text(arguments, "title").unwrap_or("View").trim().to_owned(),
            height: height.map(|height| (height as u32).clamp(*HEIGHTS.start(), *HEIGHTS.end())),
            url,
            app: None,
        };
        patiently(|| self.store.put_view(call.thread_id(), &view, html.as_ref(), None)).await?;
        call.show(view.clone()).await?;

        let id = &view.id;
        if !patiently(|| self.store.settings(call.owner())).await?.views {
            return Ok(ToolResult::text(format!(
                "View {id} is stored but not shown: the user has turned views off. Answer in text."
            )));
        }
        if view.url.is_some() {
            return Ok(ToolResult::text(format!(
                "View {id} shows the address. It loads if the user clicks, and you cannot see its content."
            )));
        }
        let request = TabRequest::AwaitView { view_id: id.clone() };
        let report = match self.relay.query(call.owner(), call.thread_id(), request, LOAD_DEADLINE).await {
            Ok(TabReply::Surfaces { reports }) => reports.into_iter().find(|report| report.view_id == *id),
            Ok(_) => None,
            Err(why) => {
                return Ok(ToolResult::text(format!(
                    "View {id} is in the thread. It was not checked for errors: {why}."
                )));
            }
        };
        Ok(match report {
            Some(report) if !report.errors.is_empty() => ToolResult::text(format!(
                "View {id} is shown, but the page had errors. Mend them and show it again.\n{}",
                describe_errors(&report)
            )),
            Some(report) if report.responsive => {
                ToolResult::text(format!("View {id} is shown, and loaded with no errors."))
            }
            _ => ToolResult::text(format!(
                "View {id} is in the thread, but has not finished loading. get_app_context tells its state."
            )),
        })
    }
}

static TOOLS: LazyLock<Vec<ToolDefinition>> = LazyLock::new(|| {
    let schema = json!({
        "type": "object",
        "properties": {
            "title": {"type": "string", "maxLength": 200, "description": "A few words, shown above the view."},
            "html": {"type": "string", "contentMediaType": "text/html", "description": "The page, with inline styles and scripts."},
            "url": {"type": "string", "description": "An https address, instead of html."},
            "height": {"type": "integer", "description": "Pixels. Only for a url, or a page that fills its frame; otherwise the height follows the content."},
        },
        "required": ["title"],
    });
    vec![ToolDefinition::new("show_view", "Show a view", DESCRIPTION, schema).by_handle("html")]
});

#[async_trait]
impl ToolSource for Views {
    fn id(&self) -> &str {
        BUILT_IN_SOURCE
    }

    async fn tools(&self, _scope: &Scope) -> Vec<ToolDefinition> {
        TOOLS.clone()
    }

    fn check(&self, _tool: &str, arguments: &JsonObject) -> std::result::Result<(), String> {
        body(arguments, self.limits.view_bytes).map(drop)
    }

    async fn call(&self, _tool: &str, call: &Call) -> std::result::Result<ToolResult, NoResult> {
        Ok(match body(call.arguments(), self.limits.view_bytes) {
            Ok(body) => self.show(call, body).await.unwrap_or_else(|error| ToolResult::error(error.to_string())),
            Err(why) => ToolResult::error(why),
        })
    }
}

/// Models fill in an argument that they do not need with an empty string.
fn text<'a>(arguments: &'a JsonObject, key: &str) -> Option<&'a str> {
    arguments.get(key)?.as_str().filter(|text| !text.trim().is_empty())
}

fn body(arguments: &JsonObject, limit: usize) -> std::result::Result<Body<'_>, String> {
    match (text(arguments, "html"), text(arguments, "url")) {
        (Some(html), None) if html.len() > limit => {
            Err(format!("html has {} bytes, and a view can have at most {limit} (limits.view_bytes)", html.len()))
        }
        (Some(html), None) => Ok(Body::Html(html)),
        (None, Some(url)) => match Url::parse(url) {
            Ok(url) if !url.username().is_empty() || url.password().is_some() => {
                Err("url must not hold a user name or password".into())
            }
            Ok(url) if url.as_str().len() > 8000 => Err("url can have at most 8000 characters".into()),
            Ok(url) if url.scheme() == "https" => Ok(Body::Url(url)),
            _ => Err("url must be a whole address that starts with https://".into()),
        },
        _ => Err("give exactly one of html and url".into()),
    }
}
