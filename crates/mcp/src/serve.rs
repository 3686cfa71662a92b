//! A tool source as an MCP server on standard input and output, for other hosts.

use std::sync::Arc;

use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, ErrorCode, Implementation, ListResourceTemplatesResult,
        ListResourcesResult, ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse,
        ReadResourceResult, ServerConfig,
    },
    service::{RequestContext, ServerInitializeError},
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;
use sidelight_gateway::{Lookup, LookupError, ToolSource};
use sidelight_protocol::{Content, JsonObject, ToolResult};
use sidelight_threads::Scope;

const APPS_EXTENSION: &str = "io.modelcontextprotocol/ui";
const NO_APPS: &str = "This host did not say that it shows MCP Apps, so the user may see only this text.";

struct Served<Run> {
    config: ServerConfig,
    source: Arc<dyn ToolSource>,
    scope: Scope,
    run: Run,
}

/// Serves the source's tools and resources, in either era of MCP, until the input ends. There is no thread here and so
/// no gateway: `run` gets a tool's name and its unchecked arguments.
pub async fn serve_stdio(
    name: &str,
    source: Arc<dyn ToolSource>,
    run: impl Fn(&str, &JsonObject) -> ToolResult + Send + Sync + 'static,
) -> std::io::Result<()> {
    let apps = json!({"mimeTypes": ["text/html;profile=mcp-app"]});
    let capabilities = json!({"tools": {}, "resources": {}, "extensions": {APPS_EXTENSION: apps}});
    let config = ServerConfig::new(serde_json::from_value(capabilities)?)
        .with_server_info(Implementation::new(name, env!("CARGO_PKG_VERSION")));
    let served = Served { config, source, scope: Scope::outside_thread(""), run };
    match served.serve(rmcp::transport::stdio()).await {
        Ok(running) => Ok(running.waiting().await.map(drop)?),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(std::io::Error::other(error.to_string())),
    }
}

impl<Run> Served<Run> {
    async fn look_up<T: DeserializeOwned>(&self, what: Lookup, params: impl Serialize) -> Result<T, ErrorData> {
        let params: Option<JsonObject> = convert(params)?;
        let refusal = |error: LookupError| match (what, error.code) {
            // rmcp turns this into the code of the client's era.
            (Lookup::ReadResource, LookupError::INVALID) => ErrorData::resource_not_found(error.message, None),
            (_, code) => ErrorData::new(ErrorCode(code), error.message, None),
        };
        convert(self.source.look_up(&self.scope, what, params.unwrap_or_default()).await.map_err(refusal)?)
    }
}

impl<Run: Fn(&str, &JsonObject) -> ToolResult + Send + Sync + 'static> ServerHandler for Served<Run> {
    fn get_info(&self) -> ServerConfig {
        self.config.clone()
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.source.tools(&self.scope).await;
        let tools = tools.iter().map(|tool| convert(tool.to_mcp())).collect::<Result<_, _>>()?;
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tools = self.source.tools(&self.scope).await;
        let Some(tool) = tools.iter().find(|tool| tool.name == request.name) else {
            return Err(ErrorData::invalid_params(format!("There is no tool named {}.", request.name), None));
        };
        let mut result = (self.run)(&tool.name, &request.arguments.unwrap_or_default());
        let extensions = context.client_capabilities().and_then(|capabilities| capabilities.extensions.clone());
        let shows_apps = extensions.is_some_and(|extensions| extensions.contains_key(APPS_EXTENSION));
        if tool.app_uri.is_some() && !result.is_error && !shows_apps {
            result.content.push(Content::Text { text: NO_APPS.into() });
        }
        convert(result).map(CallToolResponse::Complete)
    }

    async fn list_resources(
        &self,
        page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        self.look_up(Lookup::ListResources, page).await
    }

    async fn list_resource_templates(
        &self,
        page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        self.look_up(Lookup::ListResourceTemplates, page).await
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        self.look_up::<ReadResourceResult>(Lookup::ReadResource, request).await.map(Into::into)
    }
}

/// Between two types of the same JSON.
pub(crate) fn convert<T: DeserializeOwned>(value: impl Serialize) -> Result<T, ErrorData> {
    let converted = serde_json::to_value(value).and_then(serde_json::from_value);
    converted.map_err(|error| ErrorData::internal_error(error.to_string(), None))
}
