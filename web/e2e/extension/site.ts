import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { BrowserContext, Page } from "playwright-core";
import { until } from "./calls.ts";

const SIGN_IN = `<form method="post"><label>Password <input type="password" name="password"></label>
  <button>Sign in</button></form>`;

const SUPPORT = `<form method="post">
  <label>Subject <input id="subject" name="subject"></label>
  <label>Topic <select id="topic" name="topic"><option>Billing<option>Delivery</select></label>
  <label>Details <textarea id="details" name="details"></textarea></label>
  <button>Send request</button></form>`;

// Each button makes a synchronous request, so the site has heard of a click by the time that the click returns.
const DESK = `<button id="next">Next page</button> <button id="slow">Load more</button> <button id="mark">Mark</button>
  <button id="delete">Delete draft</button> <button id="send">Send report</button>
  <script>
    function tell(name) {
      const request = new XMLHttpRequest();
      request.open("POST", "/" + name, false);
      request.send();
    }
    addEventListener("click", ({ target }) => target.id && tell(target.id));
  </script>`;

/** A small site on loopback that notes every request. It answers `POST /slow` only when it is released. */
export class Site {
  /** Such as `POST /support subject=Late`. */
  readonly requests: string[] = [];
  /** On the protected page, and on the public `/notice`. */
  readonly secret = `secret-${randomUUID()}`;
  private readonly session = randomUUID();
  private readonly held: ServerResponse[] = [];
  private readonly http = createServer((request, response) => void this.answer(request, response));

  private constructor(private readonly hostname: string) {}

  /** Chromium takes any name under `localhost` to be loopback. */
  static async start(hostname = "127.0.0.1"): Promise<Site> {
    const site = new Site(hostname);
    await once(site.http.listen(0, "127.0.0.1"), "listening");
    return site;
  }

  get url(): string {
    return `http://${this.hostname}:${(this.http.address() as AddressInfo).port}`;
  }

  /** As the person would, in a tab that is then closed. */
  async signIn(context: BrowserContext): Promise<void> {
    const page = await context.newPage();
    await page.goto(`${this.url}/sign-in`);
    await page.getByLabel("Password").fill("correct horse");
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.getByText(this.secret).waitFor();
    await page.close();
    this.requests.length = 0;
  }

  /** Blocks the thread of a `/desk` page until `release`. */
  async freeze(page: Page): Promise<void> {
    await page.evaluate(`setTimeout(() => tell("slow"))`);
    await this.holding();
  }

  async holding(): Promise<void> {
    await until("POST /slow", () => this.held.length);
  }

  release(): void {
    for (const response of this.held.splice(0)) response.end();
  }

  async stop(): Promise<void> {
    this.http.close().closeAllConnections();
    await once(this.http, "close");
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, searchParams } = new URL(request.url ?? "", this.url);
    const route = `${request.method} ${pathname}`;
    this.requests.push(`${route} ${await text(request)}`.trim());
    const show = (title: string, body: string, status = 200): void => {
      response.writeHead(status, { "content-type": "text/html; charset=utf-8", "cache-control": "no-store" });
      response.end(`<!doctype html><link rel="icon" href="data:,"><title>${title}</title><h1>${title}</h1>${body}`);
    };
    const isSignedIn = request.headers.cookie?.includes(this.session);
    if (["/account", "/support"].includes(pathname) && !isSignedIn) return show("Sign in first", "", 401);

    switch (route) {
      case "GET /sign-in":
        return show("Sign in", SIGN_IN);
      case "POST /sign-in":
        response.setHeader("set-cookie", `session=${this.session}; HttpOnly; SameSite=Lax`);
        return void response.writeHead(303, { location: "/account" }).end();
      case "GET /account":
        return show("Your account", `<p>Your parcel's number is ${this.secret}.</p>`);
      case "GET /support":
        return show("Support", SUPPORT);
      case "POST /support":
        return show("Thank you", "<p>We have your request.</p>");
      case "GET /desk":
        return show("Desk", DESK);
      case "GET /notice":
        return show(this.secret, `<button id="notice">${this.secret}</button>`);
      case "GET /frame":
        return show("Around a frame", `<iframe src="${searchParams.get("of")}"></iframe>`);
      case "GET /redirect":
        return void response.writeHead(302, { location: searchParams.get("to") ?? "" }).end();
      case "POST /slow":
        return void this.held.push(response);
      default:
        response.writeHead(request.method === "POST" ? 204 : 404).end();
    }
  }
}
