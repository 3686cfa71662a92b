import { once } from "node:events";
import { type ClientRequest, type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Subject } from "./subject.ts";
import type { Witness } from "./witness.ts";

export interface Answer {
  status: number;
  body: string;
  /** An earlier attempt got no clear answer, and may have taken effect. */
  wasRepeated: boolean;
}

/** The REST API, for a client that tries again until it has an answer. No connection is kept, so none hides a leak. */
export class Rest {
  constructor(
    private readonly subject: Subject,
    private readonly witness: Witness,
  ) {}

  async answer(method: string, path: string, body?: object): Promise<Answer> {
    let [attempts, last] = [0, "no answer"];
    const attempt = async (): Promise<Answer | undefined> => {
      const sent = this.send(await this.subject.serving(), method, path, body);
      const wasRepeated = attempts++ > 0;
      const answer = await this.witness.within(`an answer to ${method} ${path}`, read(sent));
      if (!answer) return undefined;
      if (answer.status < 500) return { ...answer, wasRepeated };
      last = `${answer.status} ${answer.body}`;
      this.witness.note(`${method} ${path}: ${last}`);
      if (answer.status !== 503) this.witness.violated("refused", `${method} ${path}: ${last}`);
      return sleep(100, undefined);
    };
    return this.witness.until(() => `${method} ${path}, which last got ${last}`, attempt);
  }

  /** Abandons the run unless it succeeds. */
  async json<T>(method: string, path: string, body?: object): Promise<T> {
    const answer = await this.answer(method, path, body);
    if (answer.status < 300) return JSON.parse(answer.body || "null") as T;
    throw this.witness.abandon(answer.status === 404 ? "lost" : "refused", `${method} ${path}: ${answer.body}`);
  }

  /** Sends a request, and hangs up without reading its answer. */
  async hangUp(method: string, path: string, body: object, afterMs: number): Promise<void> {
    const sent = this.send(await this.subject.serving(), method, path, body);
    await once(sent, "finish", { signal: AbortSignal.timeout(1000) }).catch(() => undefined);
    await sleep(afterMs);
    sent.destroy();
  }

  /** Failures show as a request that closes. */
  send(url: string, method: string, path: string, body?: object, more: Record<string, string> = {}): ClientRequest {
    const headers = { authorization: `Bearer ${this.subject.token}`, "content-type": "application/json", ...more };
    return request(url + path, { method, headers, agent: false })
      .on("error", () => undefined)
      .end(body && JSON.stringify(body));
  }
}

async function read(sent: ClientRequest): Promise<Omit<Answer, "wasRepeated"> | undefined> {
  try {
    const [response] = (await once(sent, "response")) as [IncomingMessage];
    return { status: response.statusCode ?? 0, body: await text(response) };
  } catch {
    return undefined;
  }
}
