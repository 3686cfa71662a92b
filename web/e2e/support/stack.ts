import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { launchBrowser } from "./browser.ts";
import { Model } from "./model.ts";
import { scriptedConfig, Server } from "./server.ts";

export interface StackOptions {
  /** The text of `sidelight.toml`, in place of `scriptedConfig(modelUrl)`. */
  config?: (modelUrl: string) => string;
  env?: (modelUrl: string) => Record<string, string>;
  /** A binary, relative to `target/debug`, to run in place of `sidelight`. */
  program?: string;
  /** More of Chromium's command line. */
  flags?: string[];
  /** Takes Chromium's headless shell if it is installed, which is cheaper. Not for tests of what a browser guards. */
  shell?: boolean;
}

export interface PageOptions extends BrowserContextOptions {
  /** Where to go once signed in. */
  path?: string;
  /** False leaves the browser without a session. */
  signIn?: boolean;
}

/** The whole product with a scripted model, and a browser to use it with. */
export class Stack {
  private constructor(
    readonly model: Model,
    readonly server: Server,
    readonly browser: Browser,
  ) {}

  static async start({ config = scriptedConfig, env, program, flags, shell }: StackOptions = {}): Promise<Stack> {
    const model = await Model.start();
    let server: Server | undefined;
    try {
      server = await Server.start({ config: config(model.url), env: env?.(model.url), program });
      return new Stack(model, server, await launchBrowser(flags, { shell }));
    } catch (error) {
      await Promise.all([model.stop(), server?.stop()]);
      throw error;
    }
  }

  /** A page in a browser profile of its own. */
  async openPage({ path = "/", signIn = true, ...options }: PageOptions = {}): Promise<Page> {
    const context = await this.browser.newContext({
      baseURL: this.server.url,
      viewport: { width: 1440, height: 900 },
      ...options,
    });
    context.setDefaultTimeout(20_000);
    const page = await context.newPage();
    const link = `/login?token=${this.server.token}`;
    // Only for its cookie, which saves loading the first page on the way to another.
    if (signIn && path !== "/") await context.request.get(link, { maxRedirects: 0 });
    await page.goto(signIn && path === "/" ? link : path);
    return page;
  }

  async closePages(): Promise<void> {
    await Promise.all(this.browser.contexts().map((context) => context.close()));
  }

  async stop(): Promise<void> {
    await Promise.all([this.browser.close(), this.server.stop(), this.model.stop()]);
  }
}
