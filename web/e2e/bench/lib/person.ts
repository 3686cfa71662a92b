import { once } from "node:events";
import { Agent, type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import type { Thread } from "../../../client/src/generated/protocol.ts";
import type { Server } from "../../support/server.ts";

/** A signed-in member's browser, which talks to one instance. */
export class Person {
  // `fetch` takes several times the CPU.
  private readonly agent = new Agent({ keepAlive: true, noDelay: true });

  private constructor(
    readonly url: string,
    private readonly cookie: string,
  ) {}

  static async invite(server: Server, name: string, role = "member"): Promise<Person> {
    const { url } = await server.api<{ url: string }>("POST", "/api/admin/people", { name, role });
    const response = await fetch(`${server.url}/api/login/invitation`, {
      method: "POST",
      headers: { origin: server.url, "content-type": "application/json" },
      body: JSON.stringify({ code: new URL(url).hash.slice(1) }),
    });
    const answer = await response.text();
    const cookie = response.headers.getSetCookie()[0]?.split(";")[0];
    if (!cookie) throw new Error(`${name} could not sign in: ${response.status} ${answer}`);
    return new Person(server.url, cookie);
  }

  get headers(): Record<string, string> {
    return { cookie: this.cookie, origin: this.url };
  }

  /** The same session at another instance. With no `public_url`, its cookie is named after the port. */
  at(server: Server): Person {
    return new Person(server.url, this.cookie.replace(new URL(this.url).port, new URL(server.url).port));
  }

  /** Throws unless it succeeds. A body that is a string is JSON already. */
  async api<T = unknown>(method: string, path: string, body?: unknown): Promise<T> {
    const headers = { ...this.headers, "content-type": "application/json" };
    const sent = request(this.url + path, { method, headers, agent: this.agent });
    sent.end(typeof body === "object" ? JSON.stringify(body) : body);
    const [response] = (await once(sent, "response")) as [IncomingMessage];
    const answer = await text(response);
    if (Number(response.statusCode) >= 300) throw new Error(`${method} ${path}: ${response.statusCode} ${answer}`);
    return (answer === "" ? undefined : JSON.parse(answer)) as T;
  }

  /** Every page of a list. `path` has a query already. */
  async pages<Page extends { nextCursor?: string }>(path: string): Promise<Page[]> {
    const pages = [await this.api<Page>("GET", path)];
    for (let cursor; (cursor = pages.at(-1)?.nextCursor);) {
      pages.push(await this.api<Page>("GET", `${path}&cursor=${encodeURIComponent(cursor)}`));
    }
    return pages;
  }

  async newThread(): Promise<string> {
    return (await this.api<Thread>("POST", "/api/threads", {})).id;
  }

  thread(id: string): Promise<Thread> {
    return this.api("GET", `/api/threads/${id}`);
  }

  /** Closes the HTTP connections that it keeps. Its tabs' sockets stay. */
  hangUp(): void {
    this.agent.destroy();
  }
}
