import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { callTool } from "./chat.ts";
import { type McpFixture, McpServers } from "./mcp.ts";
import { McpControl } from "./mcpControl.ts";
import type { Stack } from "./stack.ts";
import { viewIn, type ViewHandle } from "./views.ts";

const PROBE = readFileSync(join(import.meta.dirname, "../apps/probe.js"), "utf8");

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a test reads whatever JSON was sent
export type Json = any;

export interface AppHandle extends ViewHandle {
  /** Runs a function in the app's frame. */
  run<T>(task: (window: Json, arg: Json) => T, arg?: unknown): Promise<Awaited<T>>;
  /** These three need the probe app. `ask` resolves to the whole JSON-RPC answer. */
  ask(method: string, params?: object, id?: string): Promise<Json>;
  tell(method: string, params?: object): Promise<void>;
  /** Every message that it has had, or the params of those of one method. */
  heard(method?: string): Promise<Json[]>;
}

/** The page's app card of that index. */
export function appAt(page: Page, index: number): AppHandle {
  const view = viewIn(page.locator('[aria-label^="App: "]').nth(index));
  const run: AppHandle["run"] = (task, arg) =>
    view.frame
      .locator("html")
      .evaluate((_, [source, arg]) => (0, eval)(source)(window, arg), [`(${String(task)})`, arg] as const);
  return {
    ...view,
    run,
    ask: (...args) => run(({ probe }, args) => probe.ask(...args), args),
    tell: (...args) => run(({ probe }, args) => probe.tell(...args), args),
    async heard(method) {
      const all: Json[] = await run(({ probe }) => probe.heard);
      return method === undefined
        ? all
        : all.filter((message) => message.method === method).map(({ params }) => params);
    },
  };
}

/** Has the model call a tool that shows an app, and returns the new card. */
export async function showApp(stack: Stack, page: Page, tool: string, args: object = {}): Promise<AppHandle> {
  const index = await page.locator('[aria-label^="App: "]').count();
  await callTool(stack, page, tool, args);
  return appAt(page, index);
}

export function mcpTable(id: string, command: string, args: string[], env: Record<string, string> = {}): string {
  const pairs = Object.entries(env).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  return `\n[mcp.${id}]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\nenv = { ${pairs.join(", ")} }\n`;
}

/** Resolves once every MCP server has listed its tools. */
export async function serversReady(stack: { server: Pick<Stack["server"], "api"> }): Promise<void> {
  for (;;) {
    const { connections } = await stack.server.api<Json>("GET", "/api/connections");
    const failed = connections.find(({ error }: Json) => error !== undefined);
    if (failed) throw new Error(`An MCP server did not start: ${JSON.stringify(failed)}`);
    if (connections.every(({ state }: Json) => state === "ready")) return;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

export function probeHtml(options: { handshake?: "none" | "half"; tools?: object[] } = {}, more = ""): string {
  const body = `<h1>Probe</h1><output>No result</output> <input aria-label="Note"> <button>Press</button>`;
  return `<!doctype html>${body}<script>const options = ${JSON.stringify(options)};${PROBE}</script>${more}`;
}

/** A tool that shows an app, and its resource, for the test MCP server. */
export interface FixtureApp {
  html?: string;
  /** The resource's `_meta.ui`. */
  ui?: object;
  /** Other fields of the tool, and of the resource. */
  tool?: object;
  resource?: object;
}

/** The test MCP server with apps of a test's own, and the line to it. */
export class AppServer {
  readonly #control = new McpControl();
  /** What the server has reported. */
  readonly events: Json[] = this.#control.events;
  readonly #servers = new McpServers();
  readonly #fixture: string;

  private constructor(fixture: McpFixture) {
    this.#fixture = this.#servers.file("fixture.json", fixture);
  }

  static async start(apps: Record<string, FixtureApp>, tools: object[] = []): Promise<AppServer> {
    const entries = Object.entries(apps).map(([name, { html = probeHtml(), ui, tool, resource }]) => ({
      tool: { name, title: name, _meta: { ui: { resourceUri: `ui://${name}` } }, ...tool },
      resource: { uri: `ui://${name}`, mimeType: "text/html;profile=mcp-app", text: html, _meta: { ui }, ...resource },
    }));
    const server = new AppServer({
      tools: [...entries.map(({ tool }) => tool), ...tools],
      resources: entries.map((e) => e.resource),
    });
    await server.#control.listen();
    return server;
  }

  /** Its table for `sidelight.toml`. */
  table(id: string): string {
    return this.#servers.table(id, ["--fixture", this.#fixture, "--control", this.#control.address]);
  }

  release(gate: string): void {
    this.#control.release(gate);
  }

  async stop(): Promise<void> {
    this.#control.stop();
    await this.#servers.stop();
  }
}
