//! Reads a tool's `ui://` resource and stores it with the thread, which then never needs the server to show it.

use std::time::Duration;

use async_trait::async_trait;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;
use sidelight_gateway::{AppHost, BUILT_IN_SOURCE, Lookup, ToolDefinition, ToolSource, every_page};
use sidelight_protocol::{AppDialect, AppManifest, AppRef, JsonObject, Limits, ViewRef};
use sidelight_store::{Store, new_id, patiently};
use sidelight_threads::{Call, Scope, ThreadError, clip};
use tokio::time::timeout;

use super::manifest;

const READ_DEADLINE: Duration = Duration::from_secs(20);

pub struct AppLoader {
    store: Store,
    limits: Limits,
}

struct Resource {
    html: String,
    dialect: AppDialect,
    meta: Value,
}

impl AppLoader {
    pub fn new(store: Store, limits: Limits) -> Self {
        Self { store, limits }
    }

    async fn read(&self, source: &dyn ToolSource, uri: &str, scope: &Scope) -> Result<Resource, String> {
        if !uri.starts_with("ui://") {
            return Err("Its address must start with ui://.".into());
        }
        let params = JsonObject::from_iter([("uri".into(), uri.into())]);
        let mut read = source.look_up(scope, Lookup::ReadResource, params).await.map_err(|error| error.message)?;
        let Some(Value::Array(mut contents)) = read.remove("contents").filter(|contents| contents[0].is_object())
        else {
            return Err("The server returned nothing for it.".into());
        };
        let item = contents.swap_remove(contents.iter().position(|item| item["uri"] == uri).unwrap_or(0));
        let mut resource = resource(item, self.limits.app_bytes)?;
        if !manifest::is_described(&resource.meta) {
            let listed = every_page(source, scope, Lookup::ListResources, "resources").await;
            resource.meta =
                listed.iter().find(|entry| entry["uri"] == uri).map_or(Value::Null, |entry| entry["_meta"].clone());
        }
        Ok(resource)
    }

    async fn keep(&self, call: &Call, view: &ViewRef, html: &str, manifest: &AppManifest) -> Result<(), ThreadError> {
        let html = patiently(|| self.store.put_blob(call.thread_id(), html)).await?;
        Ok(patiently(|| self.store.put_view(call.thread_id(), view, Some(&html), Some(manifest))).await?)
    }
}

#[async_trait]
impl AppHost for AppLoader {
    async fn load(&self, source: &dyn ToolSource, tool: &ToolDefinition, uri: &str, call: &Call) -> ViewRef {
        let id = new_id("view");
        let view = |prefers_border, failure: Option<String>| {
            let app = AppRef {
                source: source.id().to_owned(),
                source_name: if source.id() == BUILT_IN_SOURCE { "Sidelight" } else { source.name() }.to_owned(),
                tool: format!("{}.{}", source.id(), tool.name),
                uri: clip(uri, 500).to_owned(),
                prefers_border,
                failure: failure.map(|why| clip(&why, 500).to_owned()),
            };
            ViewRef { id: id.clone(), title: tool.title.clone(), height: None, url: None, app: Some(app) }
        };
        let late = |_| Err(format!("The server did not send it within {} seconds.", READ_DEADLINE.as_secs()));
        let resource = match timeout(READ_DEADLINE, self.read(source, uri, &call.scope())).await.unwrap_or_else(late) {
            Ok(resource) => resource,
            Err(why) => return view(None, Some(why)),
        };
        let shown = view(manifest::prefers_border(&resource.meta), None);
        let manifest = manifest::read(&resource.meta, resource.dialect, tool.to_mcp());
        match self.keep(call, &shown, &resource.html, &manifest).await {
            Ok(()) => shown,
            Err(error) => view(None, Some(error.to_string())),
        }
    }
}

fn resource(item: Value, most_bytes: usize) -> Result<Resource, String> {
    let Value::Object(mut item) = item else { return Err("The server returned nothing for it.".into()) };
    let mime_type = item.get("mimeType").and_then(Value::as_str).unwrap_or("text/html").to_ascii_lowercase();
    let dialect = match mime_type.split(';').next().unwrap_or_default().trim() {
        "text/html" => AppDialect::Mcp,
        "text/html+skybridge" => AppDialect::Openai,
        _ => return Err(format!("Its type is {mime_type}, and an app must be text/html;profile=mcp-app.")),
    };
    let html = match (item.remove("text"), item.remove("blob")) {
        (Some(Value::String(text)), _) => text,
        (_, Some(Value::String(blob))) => {
            let bytes = BASE64_STANDARD.decode(blob.trim()).map_err(|_| "Its blob is not base64.")?;
            String::from_utf8(bytes).map_err(|_| "Its HTML is not UTF-8.")?
        }
        _ => return Err("It has neither text nor a blob.".into()),
    };
    match html.len() {
        0 => Err("Its HTML is empty.".into()),
        bytes if bytes > most_bytes => {
            Err(format!("It has {bytes} bytes, and an app can have at most {most_bytes} (limits.app_bytes)."))
        }
        _ => Ok(Resource { html, dialect, meta: item.remove("_meta").unwrap_or_default() }),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn html_comes_as_text_or_base64_in_either_dialect() {
        let read = |item| resource(item, 100).map(|resource| (resource.html, resource.dialect));
        let mcp = json!({"mimeType": "Text/HTML; profile=mcp-app", "blob": "PHA+w6k="});
        assert_eq!(read(mcp), Ok(("<p>é".into(), AppDialect::Mcp)));
        assert_eq!(read(json!({"mimeType": "text/html+skybridge", "text": "x"})), Ok(("x".into(), AppDialect::Openai)));
    }

    #[test]
    fn an_unusable_resource_names_the_cause() {
        for (item, why) in [
            (json!({"mimeType": "text/uri-list", "text": "x"}), "text/uri-list"),
            (json!({"blob": "!"}), "base64"),
            (json!({"blob": "/w=="}), "UTF-8"),
            (json!({"text": ""}), "empty"),
            (json!({"text": "12345"}), "limits.app_bytes"),
            (json!({}), "neither"),
        ] {
            assert!(resource(item, 4).err().unwrap().contains(why), "{why}");
        }
    }
}
