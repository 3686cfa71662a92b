//! The tools that Sidelight adds to a server's: signing in, and listing and reading its resources.

use reqwest::header::HeaderMap;
use serde_json::{Value, json};
use sidelight_gateway::ToolDefinition;
use sidelight_protocol::{Content, JsonObject, McpState, ToolResult};

use crate::{
    call::Errand,
    connection::Status,
    failure::{Failure, Kind},
};

const SIGN_IN: &str = "sign_in";
const LIST_RESOURCES: &str = "list_resources";
const READ_RESOURCE: &str = "read_resource";

pub(crate) fn definitions(server: &str, status: &Status) -> Vec<ToolDefinition> {
    let mut tools = Vec::new();
    if status.state == McpState::NeedsSignIn {
        let about =
            format!("Asks the user to sign in to {server}, which its tools need. Call it when they are needed.");
        let schema = json!({"type": "object", "properties": {}});
        tools.push(ToolDefinition::new(SIGN_IN, "Sign in", about, schema).asks_itself());
    }
    if status.listing.has_resources {
        let about = format!("Lists the resources (files, documents and data) that {server} offers, and URI templates.");
        let cursor = json!({"type": "string", "description": "The nextCursor of the last page."});
        let schema = json!({"type": "object", "properties": {"cursor": cursor}});
        tools.push(ToolDefinition::new(LIST_RESOURCES, "List resources", about, schema).read_only().unlisted());
        let about = format!("Reads one of the resources of {server}, by its URI.");
        let schema = json!({"type": "object", "properties": {"uri": {"type": "string"}}, "required": ["uri"]});
        tools.push(ToolDefinition::new(READ_RESOURCE, "Read a resource", about, schema).read_only().unlisted());
    }
    tools
}

pub(crate) async fn run(name: &str, errand: &Errand<'_>) -> Result<ToolResult, Failure> {
    let argument = |key: &str| errand.call.arguments().get(key);
    match name {
        SIGN_IN => sign_in(errand).await,
        LIST_RESOURCES => list_resources(errand, argument("cursor")).await,
        _ => {
            let mut read = errand.run("resources/read", json!({"uri": argument("uri")}), HeaderMap::new()).await?;
            Ok(ToolResult::new(take_list(&mut read, "contents").into_iter().map(block).collect(), false))
        }
    }
}

async fn sign_in(errand: &Errand<'_>) -> Result<ToolResult, Failure> {
    if errand.connection.status().state == McpState::NeedsSignIn {
        errand.sign_in(false).await?;
    }
    errand.connection.link().await?;
    let count = errand.connection.status().listing.tools.iter().filter(|tool| tool.definition.for_model).count();
    Ok(ToolResult::text(format!(
        "Signed in. Tools now on offer: {count}. find_tools lists them, and call_tool runs them."
    )))
}

async fn list_resources(errand: &Errand<'_>, cursor: Option<&Value>) -> Result<ToolResult, Failure> {
    let params = cursor.map_or(json!({}), |cursor| json!({"cursor": cursor}));
    let mut page = errand.run("resources/list", params, HeaderMap::new()).await?;
    let mut entries = take_list(&mut page, "resources");
    if cursor.is_none() {
        match errand.run("resources/templates/list", json!({}), HeaderMap::new()).await {
            Err(Failure { kind: Kind::Error { .. }, .. }) => {}
            templates => entries.extend(take_list(&mut templates?, "resourceTemplates")),
        }
    }
    // An app's HTML is of no use to a model.
    entries.retain(|entry| !entry["uri"].as_str().is_some_and(|uri| uri.starts_with("ui://")));
    let brief = |entry: &Value| {
        let keys = ["uri", "uriTemplate", "name", "title", "description", "mimeType", "size"];
        keys.into_iter().filter_map(|key| Some((key.to_owned(), entry.get(key)?.clone()))).collect::<JsonObject>()
    };
    let mut list = json!({"resources": entries.iter().map(brief).collect::<Vec<_>>()});
    if let Some(next) = page.remove("nextCursor") {
        list["nextCursor"] = next;
    }
    Ok(ToolResult::text(list.to_string()))
}

fn block(resource: Value) -> Content {
    match (resource["mimeType"].as_str(), resource["blob"].as_str()) {
        (Some(kind), Some(data)) if kind.starts_with("image/") => {
            Content::Image { mime_type: kind.to_owned(), data: data.to_owned() }
        }
        _ => Content::from_mcp(json!({"type": "resource", "resource": resource})),
    }
}

fn take_list(object: &mut JsonObject, key: &str) -> Vec<Value> {
    object.get_mut(key).and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default()
}
