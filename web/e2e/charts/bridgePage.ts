/** A host page that is nothing but the official SDK's `AppBridge`. It runs in the browser. */

import type { CallToolResult } from "@modelcontextprotocol/client";
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";
import type { McpUiHostCapabilities, McpUiHostContext } from "@modelcontextprotocol/ext-apps/app-bridge";

export interface Opening {
  frameUrl: string;
  capabilities: McpUiHostCapabilities;
  context: McpUiHostContext;
}

export interface Download {
  uri: string;
  mimeType?: string;
  text?: string;
  blob?: string;
}

const frame = document.body.appendChild(document.createElement("iframe"));
let bridge: AppBridge;

const host = {
  downloads: [] as Download[],
  states: [] as unknown[],
  told: [] as unknown[],
  errors: [] as string[],

  async open({ frameUrl, capabilities, context }: Opening): Promise<void> {
    frame.title = "App";
    frame.sandbox.add("allow-scripts", "allow-same-origin");
    frame.style.cssText = "display: block; width: 100%; border: 0";
    const app = frame.contentWindow as Window;
    bridge = new AppBridge(null, { name: "other-host", version: "1" }, capabilities, { hostContext: context });
    bridge.onerror = (error) => host.errors.push(error.message);
    bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
    bridge.ondownloadfile = async ({ contents }) => {
      host.downloads.push(...contents.flatMap((item) => (item.type === "resource" ? [item.resource] : [])));
      return {};
    };
    bridge.onsetviewstate = async ({ state }) => (host.states.push(state), {});
    bridge.onupdatemodelcontext = async ({ content }) => (host.told.push(content), {});
    bridge.onrequestdisplaymode = async ({ mode }) => {
      if (mode === "fullscreen") frame.style.height = "100vh";
      return { mode };
    };
    const initialized = new Promise((done) => (bridge.oninitialized = done));
    await bridge.connect(new PostMessageTransport(app, app));
    frame.src = frameUrl;
    await initialized;
  },

  /** As JSON text, which crosses into the page far faster than objects do. */
  async deliver(json: string): Promise<void> {
    const call = JSON.parse(json) as { input: Record<string, unknown>; result: CallToolResult };
    await bridge.sendToolInput({ arguments: call.input });
    await bridge.sendToolResult(call.result);
  },

  change: (context: McpUiHostContext) => bridge.sendHostContextChange(context),
  cancel: () => bridge.sendToolCancelled({}),
  teardown: () => bridge.teardownResource({}),
};

declare global {
  interface Window {
    host: typeof host;
  }
}
window.host = host;
