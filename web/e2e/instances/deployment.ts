import { randomBytes } from "node:crypto";
import { json } from "node:stream/consumers";
import type { Browser, Page } from "playwright-core";
import type { Thread } from "../../client/src/generated/protocol.ts";
import { allowSite, until } from "../extension/calls.ts";
import { Site } from "../extension/site.ts";
import { Extension } from "../support/extension.ts";
import { launchBrowser, McpServers, Model, scriptedConfig, Server, smallApp } from "../support/index.ts";
import { McpControl } from "../support/mcpControl.ts";
import { Nginx, SANDBOX_DOMAIN } from "./nginx.ts";
import { Postgres } from "./postgres.ts";

export const TAB_SOCKETS = 'requests_total{route="GET /api/socket",status="101"}';
export const EXTENSION_SOCKETS = 'requests_total{route="GET /api/devices/socket",status="101"}';

const STOCK = `<button onclick="call('count').then(() => (this.textContent = 'Counted'))">Count</button>`;
const DEPOT = {
  tools: [{ name: "book" }, { name: "count" }, { name: "stock", _meta: { ui: { resourceUri: "ui://stock" } } }],
  resources: [smallApp("ui://stock", STOCK)],
};

const TABLES = `
[policy]
allow = ["depot.count", "depot.expire_tokens", "depot.stock", "depot.wait"]

[limits]
lease_seconds = 5
browser_step_seconds = 90
requests_per_minute = 100000
`;

/** One of an instance's metrics, by its name after `sidelight_`. One that has counted nothing is 0. */
export async function metric({ url, token }: Server, name: string): Promise<number> {
  const response = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } });
  if (!response.ok) throw new Error(`/metrics: ${response.status}`);
  const line = (await response.text()).split("\n").find((line) => line.startsWith(`sidelight_${name} `));
  return Number(line?.split(" ").at(-1) ?? 0);
}

/** Two instances on PostgreSQL behind nginx, an MCP server with OAuth, a signed-in tab, and a paired extension. */
export class Deployment {
  readonly postgres = new Postgres();
  readonly depot = new McpControl();
  private readonly mcp = new McpServers();
  private browser?: Browser;
  nginx!: Nginx;
  model!: Model;
  site!: Site;
  /** The instance that runs the owner's turns. */
  home!: Server;
  other!: Server;
  extension!: Extension;
  page!: Page;

  async start(): Promise<void> {
    [this.nginx, this.model, this.site] = await Promise.all([Nginx.prepare(), Model.start(), Site.start()]);
    await Promise.all([this.postgres.create(), this.depot.listen()]);
    await this.startInstances();
    // The first request decides which is the home.
    await allowSite({ server: this.home }, this.site.url);
    await this.nginx.restart([this.other, this.other]);
    await Promise.all([this.startExtension(), this.signIn()]);
  }

  /** Calls the API through nginx, and throws unless it succeeds. */
  async api<T>(path: string, body?: object): Promise<T> {
    const response = await this.nginx.request(path, this.home.token, body);
    const answer = await json(response);
    if (Number(response.statusCode) >= 300) throw new Error(`${path}: ${JSON.stringify(answer)}`);
    return answer as T;
  }

  /** Opens the sample app beside a new thread, and gives the thread's id. */
  async openPlan(): Promise<string> {
    const { id } = await this.api<Thread>("/api/threads", { appId: "sample" });
    await this.page.goto(`/apps/sample?chat=${id}`);
    await this.page.locator(".mini-frame iframe").contentFrame().getByRole("spinbutton", { name: "Price" }).waitFor();
    return id;
  }

  /** Has nginx send everything to the instance that is not the home, and waits for the extension to arrive there. */
  async enterByOther(): Promise<void> {
    await this.page.goto("about:blank");
    const earlier = await metric(this.other, EXTENSION_SOCKETS);
    await this.nginx.restart([this.other, this.other]);
    await until("the extension's socket", async () => (await metric(this.other, EXTENSION_SOCKETS)) > earlier);
    await this.connected("extension");
  }

  async connected(kind: "extension" | "socket"): Promise<void> {
    await until(`one ${kind} at home`, async () => (await metric(this.home, `connections{kind="${kind}"}`)) === 1);
  }

  async stop(): Promise<void> {
    await Promise.all([this.browser?.close(), this.extension?.stop()]);
    await Promise.all([this.nginx, this.home, this.other, this.site, this.model, this.mcp].map((part) => part?.stop()));
    this.depot.stop();
    await this.postgres.stop();
  }

  private async startInstances(): Promise<void> {
    const flags = ["--oauth", "--hold-refresh", "refresh", "--control", this.depot.address];
    const depot = await this.mcp.remote(...flags, "--fixture", this.mcp.file("depot.json", DEPOT));
    const names = `public_url = "${this.nginx.url}/"\nsandbox_domain = "${SANDBOX_DOMAIN}"`;
    const options = {
      config: `${scriptedConfig(this.model.url, names)}\n[mcp.depot]\nurl = "${depot}"\n${TABLES}`,
      token: randomBytes(24).toString("hex"),
      env: { SIDELIGHT_DATABASE_URL: this.postgres.url, SIDELIGHT_SECRET_KEY: randomBytes(32).toString("hex") },
    };
    // At once, so both find the database empty.
    [this.home, this.other] = await Promise.all([Server.start(options), Server.start(options)]);
  }

  private async startExtension(): Promise<void> {
    this.extension = await Extension.start({ server: this.other }, { flags: this.nginx.chromiumFlags });
    await this.extension.pair();
    await this.extension.grant(this.site.url);
    await this.extension.closePanel();
    await (await this.extension.context.newPage()).goto(`${this.site.url}/desk`);
  }

  private async signIn(): Promise<void> {
    this.browser = await launchBrowser(this.nginx.chromiumFlags);
    const viewport = { width: 1440, height: 900 };
    this.page = await this.browser.newPage({ baseURL: this.nginx.url, locale: "en-US", viewport });
    this.page.setDefaultTimeout(30_000);
    await this.page.goto(`/login?token=${this.home.token}`);
  }
}
