import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { serve } from "./http.ts";
import { type Piece, type Pieces, pour } from "./pieces.ts";

export interface RpcMessage {
  id?: string | number;
  method?: string;
  params?: { arguments?: { value?: unknown }; _meta?: { progressToken?: unknown } };
  error?: { message: string };
}

/** Writes all that follows a request, its answer included. Each message ends with a line break. */
export type Script = (request: RpcMessage) => Pieces;

export type Transport = "stdio" | "HTTP" | "HTTP events";

/** An answer whose result is this JSON. */
export async function* resultOf({ id }: RpcMessage, json: Pieces): AsyncGenerator<Piece> {
  yield `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":`;
  yield* json;
  yield "}\n";
}

export function always(result: object): Script {
  return (request) => resultOf(request, [JSON.stringify(result)]);
}

/**
 * An MCP server or an ACP agent whose messages need not end, or be JSON that a parser would take. Its process is only a
 * pipe to this one, because the server's children share its cap.
 */
export class RpcPeer {
  readonly heard: RpcMessage[] = [];
  /** By method, in place of the usual answers. */
  readonly plans = new Map<string, Script>();
  private readonly awaited = new Map<unknown, (reply: RpcMessage) => void>();
  private url = "";
  private port = 0;

  private constructor(private readonly usual: Record<string, Script>) {}

  static async start(usual: Record<string, Script>, signal: AbortSignal): Promise<RpcPeer> {
    const peer = new RpcPeer(usual);
    const pipes = createServer((socket) => peer.converse(socket)).listen({ port: 0, host: "127.0.0.1", signal });
    await once(pipes, "listening");
    peer.port = (pipes.address() as AddressInfo).port;
    peer.url = await serve((request, response) => void peer.respond(request, response), signal);
    return peer;
  }

  /** The keys by which a table of `sidelight.toml` reaches it. */
  keys(transport: Transport): string {
    if (transport !== "stdio") return `url = "${this.url}/${transport === "HTTP" ? "json" : "events"}"\n`;
    const pipe = `process.stdin.pipe(net.connect(${this.port}, "127.0.0.1").on("close", process.exit)).pipe(process.stdout).on("error", () => process.exit(1))`;
    return `command = ${JSON.stringify(process.execPath)}\nargs = ${JSON.stringify(["-e", pipe])}\n`;
  }

  /** The server's answer to a request that a script makes. */
  reply(id: string): Promise<RpcMessage> {
    return new Promise((resolve) => this.awaited.set(id, resolve));
  }

  private hear(json: string): Pieces | undefined {
    const message = JSON.parse(json) as RpcMessage;
    const { id, method } = message;
    this.heard.push(message);
    if (method === undefined) this.awaited.get(id)?.(message);
    if (id === undefined || method === undefined) return undefined;
    const script = this.plans.get(method) ?? this.usual[method];
    const error = { code: -32601, message: "Method not found" };
    return script?.(message) ?? [`${JSON.stringify({ jsonrpc: "2.0", id, error })}\n`];
  }

  private converse(socket: Socket): void {
    let writing = Promise.resolve();
    const lines = createInterface(socket.setNoDelay()).on("error", () => socket.destroy());
    lines.on("line", (line) => {
      const answer = this.hear(line);
      if (answer) writing = writing.then(() => pour(answer, socket, false));
    });
  }

  private async respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method !== "POST") return void response.writeHead(405).end();
    const answer = await text(request).then(
      (json) => this.hear(json),
      () => undefined,
    );
    if (!answer) return void response.writeHead(202).end();
    const isEvent = request.url === "/events";
    response.writeHead(200, { "content-type": isEvent ? "text/event-stream" : "application/json" });
    if (isEvent) response.write("data: ");
    await pour(answer, response, false);
    response.end("\n");
  }
}
