import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findChromium, LOOPBACK_FLAGS } from "../support/browser.ts";
import { Extension } from "../support/extension.ts";
import { Server } from "../support/server.ts";
import { allowSite, browserArguments, refOf } from "./calls.ts";

/** A browser tool, as an MCP client sees it. Each method is one call. */
export interface Driver {
  open(url: string): Promise<unknown>;
  outline(): Promise<string>;
  /** The reference of the element with this text. */
  find(text: string): Promise<string>;
  click(ref: string): Promise<unknown>;
  stop(): Promise<void>;
}

export async function callForText(client: Client, name: string, args: Record<string, unknown>): Promise<string> {
  const { content, isError } = await client.callTool({ name, arguments: args });
  const text = content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
  if (isError) throw new Error(`${name} failed: ${text}`);
  return text;
}

export async function connectOutsideClient(
  server: Pick<Server, "api" | "url">,
): Promise<{ client: Client; threadId: string }> {
  const { token, threadId } = await server.api<{ token: string; threadId: string }>("POST", "/api/mcp-tokens", {
    name: "SDK",
  });
  const client = new Client({ name: "sdk", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), { requestInit }));
  return { client, threadId };
}

/** Through `/mcp`, the gateway, the store, the socket and the extension, with the site granted and allowed. */
export async function startSidelight(program: string, site: string): Promise<Driver> {
  const server = await Server.start({ config: "", program });
  let extension: Extension | undefined;
  const stop = async (): Promise<void> => void (await Promise.all([extension?.stop(), server.stop()]));
  try {
    extension = await Extension.start({ server }, { program });
    await extension.pair();
    await extension.grant(site);
    await allowSite({ server }, site);
    await extension.closePanel();
    await (await extension.context.newPage()).goto(`${site}/blank.html`);
    await extension.detach();
    const { client } = await connectOutsideClient(server);
    const act = (action: object): Promise<string> => callForText(client, "browser_action", browserArguments(action));
    return {
      open: (url) => act({ type: "navigate", url }),
      outline: () => act({ type: "outline" }),
      find: async (text) => refOf(await act({ type: "find", text }), text),
      click: (ref) => act({ type: "click", ref }),
      stop: () => client.close().then(stop),
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Over stdio, on the same Chromium. */
export async function startPlaywrightMcp(flags: string[] = []): Promise<Driver> {
  const home = await mkdtemp(join(tmpdir(), "sidelight-peer-"));
  const launchOptions = { executablePath: findChromium(), args: LOOPBACK_FLAGS };
  await writeFile(join(home, "config.json"), JSON.stringify({ browser: { browserName: "chromium", launchOptions } }));
  const program = join(import.meta.dirname, "peer/node_modules/@playwright/mcp/cli.js");
  const args = [program, "--config", "config.json", "--headless", "--isolated", "--no-sandbox", ...flags];
  const client = new Client({ name: "bench", version: "1" }, { versionNegotiation: { mode: "legacy" } });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: home, env: { HOME: home } }));
  const outline = (): Promise<string> => callForText(client, "browser_snapshot", {});
  return {
    open: (url) => callForText(client, "browser_navigate", { url }),
    outline,
    async find(text) {
      const line = (await outline())
        .split("\n")
        .find((line) => line.includes(`"${text}" [`) || line.endsWith(`]: ${text}`));
      return /\[ref=(\w+)\]/.exec(line ?? "")?.[1] ?? "";
    },
    click: (target) => callForText(client, "browser_click", { target }),
    async stop() {
      await client.close();
      await rm(home, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
