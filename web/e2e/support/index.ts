export { launchBrowser } from "./browser.ts";
export { callTool, composer, send, threadId } from "./chat.ts";
export { type Listener, startListener } from "./listener.ts";
export { type McpFixture, McpServers, smallApp } from "./mcp.ts";
export { type AppServer, serveApp } from "./miniApps.ts";
export { Model, type ModelRequest, type Step } from "./model.ts";
export { scriptedConfig, Server, type ServerOptions } from "./server.ts";
export { type PageOptions, Stack, type StackOptions } from "./stack.ts";
export { opaqueConfig, showView, type ViewHandle, viewNamed } from "./views.ts";
