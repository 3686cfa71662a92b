import { Program } from "./process.ts";

export type Gate = { gate: string };

/** One step of a scripted reply. `crates/testkit/src/script.rs` defines them. */
export type Step =
  | { text: string }
  | { reasoning: string }
  | { call: { name: string; namespace?: string; id?: string; arguments?: unknown; chunks?: (string | Gate)[] } }
  | Gate
  | { status: number; retryAfter?: number; message?: string }
  | { error: string }
  | { drop: true }
  | { usage: { input?: number; output?: number; cacheRead?: number; cacheWrite?: number } }
  | { when: string };

export interface ModelRequest {
  path: string;
  headers: Record<string, string>;
  body: { messages: { role: string; content?: string | { text?: string }[] | null; tool_call_id?: string }[] };
}

/** The scripted model server. With no reply queued it says "OK". */
export class Model {
  private constructor(
    readonly url: string,
    private readonly program: Program,
  ) {}

  static async start(): Promise<Model> {
    const program = new Program("scripted-model", [], { env: {} });
    return new Model(await program.announced(/^(http:\/\/\S+?)\/?$/), program);
  }

  /** Queues replies, one for each request to come. */
  async reply(...replies: Step[][]): Promise<void> {
    await this.call("POST", "/_replies", JSON.stringify(replies));
  }

  async release(gate: string): Promise<void> {
    await this.call("POST", `/_gates/${gate}`);
  }

  async requests(): Promise<ModelRequest[]> {
    return (await (await this.call("GET", "/_requests")).json()) as ModelRequest[];
  }

  /** The text of the last tool result in the latest request. */
  async lastToolResult(): Promise<string | undefined> {
    const content = (await this.requests()).at(-1)?.body.messages.findLast(({ role }) => role === "tool")?.content;
    return Array.isArray(content) ? content.map(({ text }) => text).join("\n") : (content ?? undefined);
  }

  stop(): Promise<void> {
    return this.program.end("SIGKILL");
  }

  private async call(method: string, path: string, body?: string): Promise<Response> {
    const response = await fetch(this.url + path, { method, body });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return response;
  }
}
