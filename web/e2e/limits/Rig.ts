import assert from "node:assert/strict";
import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { createInterface } from "node:readline";
import type { Event, Handle, Message, Thread, ToolPart } from "../../client/src/generated/protocol.ts";
import type { Server } from "../support/index.ts";
import { type Answer, post } from "./http.ts";
import type { Peers } from "./peers.ts";
import type { Pieces } from "./pieces.ts";

export function textOf({ parts }: Message): string {
  return parts.map((part) => (part.kind === "text" || part.kind === "reasoning" ? part.text : "")).join("");
}

export function callsOf({ parts }: Message): ToolPart[] {
  return parts.filter((part) => part.kind === "tool");
}

export function assertDone({ ending }: Message): void {
  assert.ok(ending?.reason === "done", `The turn ended so: ${JSON.stringify(ending)}`);
}

export function assertRan(call: ToolPart): void {
  assert.ok(call.state === "done", `The call is ${call.state}: ${call.result?.text}`);
}

/** What was said of a turn, or else of its last call, that must not have succeeded. */
export function failureOf(answer: Message): string {
  const call = callsOf(answer).at(-1);
  const said = answer.ending?.error?.message ?? (call?.state === "done" ? undefined : call?.result?.text);
  assert.ok(said !== undefined, "It was not refused.");
  return said;
}

/** One thread of the owner's, on a server of its own. */
export class Rig {
  readonly path: string;
  private seq = 0;

  constructor(
    readonly server: Server,
    readonly peers: Peers,
    readonly threadId: string,
  ) {
    this.path = `/api/threads/${threadId}`;
  }

  get credential(): Record<string, string> {
    return { authorization: `Bearer ${this.server.token}` };
  }

  post(path: string, body: Pieces, headers: Record<string, string> = {}): Promise<Answer> {
    return post(this.server.url + path, { ...this.credential, "content-type": "application/json", ...headers }, body);
  }

  send(message: object): Promise<Answer> {
    return this.post(`${this.path}/messages`, [JSON.stringify(message)]);
  }

  async read(path: string): Promise<Buffer> {
    const response = await fetch(this.server.url + path, { headers: this.credential });
    assert.equal(response.status, 200);
    return Buffer.from(await response.arrayBuffer());
  }

  async blob(handle: Handle | undefined): Promise<string> {
    assert.ok(handle, "Nothing was stored.");
    return (await this.read(`${this.path}/blobs/${handle.hash}`)).toString();
  }

  /** The next event of this type that has not been waited for yet. */
  async event<Type extends Event["type"]>(type: Type): Promise<Extract<Event, { type: Type }>> {
    const request = get(`${this.server.url}${this.path}/events?after=${this.seq}`, { headers: this.credential });
    const [response] = (await once(request, "response")) as [IncomingMessage];
    try {
      for await (const line of createInterface(response)) {
        const event = line.startsWith("data:") ? (JSON.parse(line.slice(5)) as Event) : undefined;
        this.seq = event?.seq ?? this.seq;
        if (event?.type === type) return event as Extract<Event, { type: Type }>;
      }
      throw new Error("The thread's events ended.");
    } finally {
      response.on("error", () => undefined).destroy();
    }
  }

  /** The last message, once the next turn has ended. */
  async answer(): Promise<Message> {
    await this.event("turn.ended");
    const [message] = (await this.server.api<Thread>("GET", `${this.path}?limit=1`)).messages;
    assert.ok(message);
    return message;
  }

  async turn(message: object = { text: "Go" }): Promise<Message> {
    await this.server.api("POST", `${this.path}/messages`, message);
    return this.answer();
  }

  /** A turn in which the model calls a tool with this JSON. */
  turnCalling(name: string, args: Iterable<string> = ["{}"]): Promise<Message> {
    this.peers.model.willCall(name, args);
    return this.turn();
  }

  /** The same, for a call that must succeed. */
  async call(name: string, args?: Iterable<string>): Promise<ToolPart> {
    const answer = await this.turnCalling(name, args);
    const [call] = callsOf(answer);
    assertDone(answer);
    assert.ok(call);
    assertRan(call);
    return call;
  }

  /** The same, for one that must not. */
  async refusedCall(name: string, args?: Iterable<string>): Promise<string> {
    return failureOf(await this.turnCalling(name, args));
  }

  /** Calls a tool through `/mcp`. */
  async callAsMcpClient(name: string, args: Iterable<string>): Promise<Answer> {
    const { token } = await this.server.api<{ token: string }>("POST", "/api/mcp-tokens", { name: "Client" });
    function* body(): Generator<string> {
      yield `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"${name}","arguments":`;
      yield* args;
      yield "}}";
    }
    const accept = "application/json, text/event-stream";
    return this.post("/mcp", body(), { authorization: `Bearer ${token}`, accept });
  }
}
