import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { type BrowserContext, type CDPSession, chromium, type Page, type Worker } from "playwright-core";
import type { Pairing } from "../../client/src/generated/protocol.ts";
import { type Host, until } from "../extension/calls.ts";
import { type OwnBrowser, spawnBrowser } from "./browser.ts";
import { binaryPath } from "./process.ts";

export { act, type ActOptions, type Acted, allowSite, type Host, newThread } from "../extension/calls.ts";

export interface ExtensionOptions {
  /** More of Chromium's flags. */
  flags?: string[];
  /** The binary that writes the extension, relative to `target/debug`. */
  program?: string;
}

interface WorkerWatch {
  page: Page;
  session: CDPSession;
  registrationId?: string;
  /** Each running status that Chromium has reported. */
  statuses: string[];
}

/** The shipped extension, unmodified, in a Chromium of its own. A page's dialog stays open until it is answered. */
export class Extension {
  context!: BrowserContext;
  id = "";
  private watch?: WorkerWatch;

  private constructor(
    private readonly host: Host,
    private readonly home: string,
    private readonly browser: OwnBrowser,
    private readonly panelPath: string,
  ) {}

  static async start(host: Host, { flags = [], program = "sidelight" }: ExtensionOptions = {}): Promise<Extension> {
    const home = await mkdtemp(join(tmpdir(), "sidelight-ext-"));
    const folder = join(home, "extension");
    let extension: Extension | undefined;
    try {
      await promisify(execFile)(binaryPath(program), ["extension", "--out", folder], { env: { HOME: home } });
      const manifest = JSON.parse(await readFile(join(folder, "manifest.json"), "utf8")) as {
        side_panel: { default_path: string };
      };
      const load = [`--load-extension=${folder}`, `--disable-extensions-except=${folder}`];
      const browser = await spawnBrowser(home, [...load, ...flags]);
      extension = new Extension(host, home, browser, manifest.side_panel.default_path);
      await extension.attach();
      extension.id = new URL((await extension.worker()).url()).host;
      return extension;
    } catch (error) {
      await (extension?.stop() ?? rm(home, { recursive: true, force: true }));
      throw error;
    }
  }

  /** Leaves the browser to itself. A worker that Playwright is attached to is never stopped for being idle. */
  async detach(): Promise<void> {
    await this.context.browser()?.close();
  }

  /** Gives a new `context`. */
  async attach(): Promise<void> {
    const [context] = (await chromium.connectOverCDP(this.browser.endpoint)).contexts();
    if (!context) throw new Error("Chromium has no profile.");
    context.setDefaultTimeout(20_000);
    // Playwright dismisses a dialog that nothing listens for.
    context.on("dialog", () => {});
    [this.context, this.watch] = [context, undefined];
  }

  worker(): Promise<Worker> {
    const isOurs = (worker: Worker): boolean => worker.url().startsWith(`chrome-extension://${this.id}`);
    return until("the extension's worker", () => this.context.serviceWorkers().find(isOurs));
  }

  /** The side panel's page, in a tab. It is opened only if it is not open yet. */
  async panel(): Promise<Page> {
    const panel = await this.tabAt(new URL(this.panelPath, `chrome-extension://${this.id}/`).href);
    await panel.bringToFront();
    return panel;
  }

  async closePanel(): Promise<void> {
    const panels = this.context.pages().filter((page) => page.url().startsWith(`chrome-extension://${this.id}/`));
    await Promise.all(panels.map((page) => page.close()));
  }

  /** `address` is another way to reach the server than the one that its code names. */
  async pair(address?: string): Promise<void> {
    const { code } = await this.host.server.api<Pairing>("POST", "/api/devices/pairing");
    const panel = await this.panel();
    const readdressed = address && code.replace(/\..*\./, `.${Buffer.from(`${address}/`).toString("base64url")}.`);
    await panel.getByLabel("Pairing code").fill(readdressed ?? code);
    await panel.getByRole("button", { name: "Pair", exact: true }).click();
    await panel.getByText("Connected", { exact: true }).first().waitFor();
  }

  /** Adds a site in the side panel. */
  async grant(origin: string): Promise<void> {
    await this.skipChromePrompt(origin);
    const panel = await this.panel();
    await panel.getByRole("textbox", { name: "Site", exact: true }).fill(origin);
    await panel.getByRole("button", { name: "Add site" }).click();
    await panel.getByRole("button", { name: `Remove ${origin}`, exact: true }).waitFor();
  }

  /** Answers a step's request for a site. */
  async grantAccess(origin: string): Promise<void> {
    await this.skipChromePrompt(origin);
    await (await this.panel()).getByRole("button", { name: "Grant access" }).click();
  }

  /** Headless Chromium cannot show its own prompt. This grants nothing, but a request for the origin then succeeds. */
  async skipChromePrompt(origin: string): Promise<void> {
    const settings = await this.tabAt("chrome://extensions/");
    await settings.evaluate(`chrome.developerPrivate.addHostPermission("${this.id}", "${origin}/*")`);
  }

  /** Kills the worker. An event that it listens for, such as one from an open panel, starts it again. */
  async stopWorker(): Promise<void> {
    const { session, statuses } = await this.watchWorker();
    const since = statuses.length - 1;
    await session.send("ServiceWorker.stopAllWorkers");
    await until("the worker to stop", () => statuses.includes("stopped", since));
  }

  /** `stopped`, `starting`, `running` or `stopping`. */
  async workerStatus(): Promise<string | undefined> {
    return (await this.watchWorker()).statuses.at(-1);
  }

  /** Does what Chromium does with a push that it has received and decrypted. */
  async deliverPush(data: string): Promise<void> {
    const { session, registrationId = "" } = await this.watchWorker();
    const origin = `chrome-extension://${this.id}`;
    await session.send("ServiceWorker.deliverPushMessage", { origin, registrationId, data });
  }

  async stop(): Promise<void> {
    await this.browser.stop();
    await rm(this.home, { recursive: true, force: true, maxRetries: 10 });
  }

  private async tabAt(url: string): Promise<Page> {
    const open = this.context.pages().find((page) => page.url() === url);
    if (open) return open;
    const page = await this.context.newPage();
    await page.goto(url);
    return page;
  }

  private async watchWorker(): Promise<WorkerWatch> {
    if (this.watch && !this.watch.page.isClosed()) return this.watch;
    const page = await this.tabAt("about:blank");
    const watch: WorkerWatch = { page, session: await this.context.newCDPSession(page), statuses: [] };
    watch.session.on("ServiceWorker.workerVersionUpdated", ({ versions }) => {
      for (const version of versions.filter(({ scriptURL }) => scriptURL.includes(this.id))) {
        watch.registrationId = version.registrationId;
        watch.statuses.push(version.runningStatus);
      }
    });
    await watch.session.send("ServiceWorker.enable");
    await until("the worker's status", () => watch.registrationId);
    return (this.watch = watch);
  }
}
