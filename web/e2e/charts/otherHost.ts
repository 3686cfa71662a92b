import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { type CallToolResult, Client, type VersionNegotiationMode } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { getToolUiResourceUri, RESOURCE_MIME_TYPE } from "@modelcontextprotocol/ext-apps/app-bridge";
import type { Browser, FrameLocator, Page } from "playwright-core";
import { build, type Rolldown } from "vite";
import { launchBrowser } from "../support/browser.ts";
import { binaryPath } from "../support/process.ts";
import type { Opening } from "./bridgePage.ts";
import { untilDrawn } from "./ink.ts";
import type { Arguments } from "./samples.ts";

/** What the specification gives an app that declares nothing. */
const STRICT_POLICY =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:";

const ABLE: Opening["capabilities"] = { downloadFile: {}, viewState: {}, updateModelContext: { text: {} } };

export interface Shown {
  page: Page;
  frame: FrameLocator;
  /** Errors of either page, which include whatever the policy blocked. */
  errors: string[];
}

export async function connectToCharts(mode: VersionNegotiationMode): Promise<Client> {
  const capabilities = { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: [RESOURCE_MIME_TYPE] } } };
  const client = new Client({ name: "other-host", version: "1" }, { capabilities, versionNegotiation: { mode } });
  const args = ["-i", binaryPath("sidelight"), "mcp", "charts"];
  await client.connect(new StdioClientTransport({ command: "env", args }));
  return client;
}

/** A host made of the official SDKs alone, with the real `sidelight mcp charts` as its server. */
export class OtherHost {
  private constructor(
    private readonly client: Client,
    private readonly pages: Server,
    private readonly browser: Browser,
  ) {}

  static async start(): Promise<OtherHost> {
    const lib = { entry: join(import.meta.dirname, "bridgePage.ts"), formats: ["es" as const] };
    const built = await build({ configFile: false, logLevel: "error", build: { write: false, minify: false, lib } });
    const script = (built as Rolldown.RolldownOutput[])[0]?.output[0].code;

    const client = await connectToCharts("auto");
    const [tool] = (await client.listTools()).tools;
    const [app] = (await client.readResource({ uri: getToolUiResourceUri(tool ?? {}) ?? "" })).contents;
    const pages = createServer(({ url }, response) => {
      response.setHeader("content-type", url === "/host.js" ? "text/javascript" : "text/html");
      if (url === "/host.js") response.end(script);
      else if (url === "/app")
        response.setHeader("content-security-policy", STRICT_POLICY).end(app && "text" in app ? app.text : "");
      else response.end('<!doctype html><body style="margin: 0"><script type="module" src="/host.js"></script>');
    });
    await once(pages.listen(0, "127.0.0.1"), "listening");
    return new OtherHost(client, pages, await launchBrowser());
  }

  call(input: Arguments): Promise<CallToolResult> {
    return this.client.callTool({ name: "render_chart", arguments: input }) as Promise<CallToolResult>;
  }

  /** The app after its handshake, with no call yet. */
  async open(capabilities = ABLE): Promise<Shown> {
    const { port } = this.pages.address() as AddressInfo;
    const page = await this.browser.newPage({ viewport: { width: 736, height: 1100 } });
    const errors: string[] = [];
    page.setDefaultTimeout(20_000);
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.goto(`http://localhost:${port}/`);
    await page.evaluate((opening) => window.host.open(opening), {
      frameUrl: `http://127.0.0.1:${port}/app`,
      capabilities,
      context: {
        theme: "light",
        locale: "en-US",
        viewState: null,
        availableDisplayModes: ["inline", "fullscreen"],
      },
    } satisfies Opening);
    return { page, frame: page.frameLocator("iframe"), errors };
  }

  /** Calls the tool and hands the app its input and result. */
  async deliver({ page }: Shown, input: Arguments): Promise<void> {
    const result = await this.call(input);
    return page.evaluate((json) => window.host.deliver(json), JSON.stringify({ input, result }));
  }

  async show(input: Arguments, capabilities = ABLE): Promise<Shown> {
    const shown = await this.open(capabilities);
    await this.deliver(shown, input);
    await untilDrawn(shown.frame);
    return shown;
  }

  async closePages(): Promise<void> {
    await Promise.all(this.browser.contexts().map((context) => context.close()));
  }

  async stop(): Promise<void> {
    this.pages.close().closeAllConnections();
    await Promise.all([this.browser.close(), this.client.close()]);
  }
}
