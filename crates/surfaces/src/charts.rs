//! `render_chart`: rows of data, checked here and drawn by an MCP App.

mod axis;
mod cells;
mod fields;
mod request;
mod series;
mod telling;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use async_trait::async_trait;
use serde_json::{Value, json};
use sidelight_gateway::{BUILT_IN_SOURCE, Lookup, LookupError, NoResult, ToolDefinition, ToolSource};
use sidelight_protocol::{Chart, JsonObject, Limits, ToolResult};
use sidelight_store::Store;
use sidelight_threads::{Call, Scope};

use self::request::Request;

const APP_URI: &str = "ui://sidelight/chart";
const APP_TYPE: &str = "text/html;profile=mcp-app";

const DESCRIPTION: &str = r#"Draws a bar, line, area or scatter chart from rows of data. The user gets tooltips, a table and downloads with it.
Example: {"title":"Sales and costs","type":"bar","data":[{"month":"Jan","sales":120,"costs":80},{"month":"Feb","sales":150,"costs":95}],"x":"month","y":["sales","costs"]}
Write dates as YYYY-MM-DD or YYYY-MM, and a missing value as null. Rows are never summed: give one row for each x and series, except in a scatter chart."#;

/// Gives the app's one HTML file, or says why it cannot.
type AppHtml = fn() -> Result<String, String>;

pub struct Charts {
    app_html: AppHtml,
    most_points: usize,
    store: Option<Store>,
}

impl Charts {
    pub fn new(app_html: AppHtml, limits: Limits) -> Self {
        Self { app_html, most_points: limits.chart_points, store: None }
    }

    /// With a store, it can tell a model that the person has turned views off.
    pub fn with_store(self, store: Store) -> Self {
        Self { store: Some(store), ..self }
    }

    /// The whole tool. It needs no thread, and no earlier check of the arguments against the schema.
    pub fn render(&self, arguments: &JsonObject) -> ToolResult {
        match read(arguments, self.most_points) {
            // Some hosts give `structuredContent` to the model, which has no use for its own data.
            Ok((chart, notes)) => {
                let mut result = ToolResult::text(telling::confirmation(&chart, &notes));
                result.meta = Some(json!({"sidelight/chart": chart}));
                result
            }
            Err(why) => ToolResult::error(format!("Invalid arguments for render_chart: {why}.")),
        }
    }

    async fn is_hidden_from(&self, owner: &str) -> bool {
        let Some(store) = &self.store else { return false };
        store.settings(owner).await.is_ok_and(|settings| !settings.views)
    }
}

/// The chart, and each thing that was assumed in reading it.
fn read(arguments: &JsonObject, most_points: usize) -> Result<(Chart, Vec<String>), String> {
    let mut notes = Vec::new();
    let request = Request::read(arguments, most_points, &mut notes)?;
    let groups = series::groups(&request)?;
    let (x, places) = axis::read(&request, &groups.of_row, &mut notes)?;
    let series = series::read(&request, &groups, &places, &mut notes)?;
    let stacked = request.stacked && series.len() > 1;
    series::check_drawable(request.kind, stacked, &series, x.values.len(), most_points, &mut notes)?;
    let y_title = request.y_title.or(match request.y.as_slice() {
        [only] => Some(only),
        _ => None,
    });
    let chart = Chart {
        kind: request.kind,
        title: request.title.unwrap_or_default().to_owned(),
        stacked,
        y_title: y_title.unwrap_or_default().to_owned(),
        names: series::point_names(&request, &places),
        x,
        series,
    };
    Ok((chart, notes))
}

static TOOLS: LazyLock<Vec<ToolDefinition>> = LazyLock::new(|| {
    let tool = ToolDefinition::new("render_chart", "Chart", DESCRIPTION, request::schema());
    vec![tool.read_only().with_app(APP_URI)]
});

#[async_trait]
impl ToolSource for Charts {
    fn id(&self) -> &str {
        BUILT_IN_SOURCE
    }

    async fn tools(&self, _scope: &Scope) -> Vec<ToolDefinition> {
        TOOLS.clone()
    }

    fn check(&self, _tool: &str, arguments: &JsonObject) -> Result<(), String> {
        read(arguments, self.most_points).map(drop)
    }

    async fn call(&self, _tool: &str, call: &Call) -> Result<ToolResult, NoResult> {
        let mut result = self.render(call.arguments());
        if self.is_hidden_from(call.owner()).await {
            result.content =
                ToolResult::text("The chart is stored but not shown: the user has turned views off. Answer in text.")
                    .content;
        }
        Ok(result)
    }

    async fn look_up(&self, _scope: &Scope, what: Lookup, params: JsonObject) -> Result<JsonObject, LookupError> {
        let meta = json!({"ui": {"prefersBorder": true, "availableDisplayModes": ["inline", "fullscreen", "pip"]}});
        let (key, items) = match what {
            Lookup::ListResources => {
                ("resources", json!([{"uri": APP_URI, "name": "chart", "mimeType": APP_TYPE, "_meta": meta}]))
            }
            Lookup::ListResourceTemplates => ("resourceTemplates", json!([])),
            Lookup::ReadResource if params.get("uri").and_then(Value::as_str) == Some(APP_URI) => {
                let html = (self.app_html)().map_err(|why| LookupError::new(LookupError::FAILED, why))?;
                ("contents", json!([{"uri": APP_URI, "mimeType": APP_TYPE, "text": html, "_meta": meta}]))
            }
            Lookup::ReadResource => {
                return Err(LookupError::new(LookupError::INVALID, format!("The only resource is {APP_URI}.")));
            }
            _ => return Err(LookupError::unsupported("Sidelight", what)),
        };
        Ok(JsonObject::from_iter([(key.to_owned(), items)]))
    }
}
