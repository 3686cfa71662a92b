import type { Connection, JsonValue, Progress, ServerFrame } from "@sidelight/client";
import { INTERNAL_ERROR, INVALID_PARAMS, isRecord, type Params, RpcError } from "@sidelight/frames/rpc";
import { bytesOf, copyAsJson, type SocketLimits } from "../../miniapps/bridge/json";

/** Room for the frame around a request's params. */
const ENVELOPE_BYTES = 1024;
const LOST = "The connection to Sidelight was lost before the answer came. The request may have been carried out.";

let requests = 0;

/** The last write of one method, and the params of that one if it has not been sent yet. */
interface Writes {
  last: Promise<Params>;
  waiting?: { params: Params };
}

interface RequestOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** One app's requests to the server. */
export class ServerLink {
  readonly #writes = new Map<string, Writes>();

  constructor(
    private readonly connection: Pick<Connection, "send" | "onFrame" | "state">,
    private readonly app: { threadId: string; viewId: string },
    private readonly limits: SocketLimits,
  ) {}

  /** It waits for a socket that is down, and is never sent twice. */
  request(method: string, given: Params, { signal, onProgress }: RequestOptions = {}): Promise<Params> {
    const { connection } = this;
    const requestId = `app${++requests}`;
    return new Promise((resolve, reject) => {
      const params = asJson(given, this.limits);
      let sent = false;
      const finish = (outcome: Params | RpcError): void => {
        for (const stop of stops) stop();
        signal?.removeEventListener("abort", cancel);
        if (outcome instanceof RpcError) reject(outcome);
        else resolve(outcome);
      };
      const cancel = (): void => {
        if (sent) connection.send({ type: "appCancel", requestId });
        finish(new RpcError(INTERNAL_ERROR, "Cancelled"));
      };
      const follow = (): void => {
        const isOpen = connection.state.get() === "open";
        if (sent && !isOpen) finish(new RpcError(INTERNAL_ERROR, LOST));
        if (sent || !isOpen) return;
        sent = true;
        connection.send({ type: "appRequest", requestId, ...this.app, method, params });
      };
      const receive = (frame: ServerFrame): void => {
        if (frame.type === "appProgress" && frame.requestId === requestId) onProgress?.(frame.progress);
        if (frame.type !== "appResponse" || frame.requestId !== requestId) return;
        const { outcome } = frame;
        finish(outcome.kind === "result" ? outcome.result : new RpcError(outcome.code, outcome.message));
      };
      const stops = [connection.onFrame(receive), connection.state.subscribe(follow)];
      signal?.addEventListener("abort", cancel);
      follow();
    });
  }

  /** For a value that each request replaces. The server works on requests side by side, so these go one at a time. */
  write(method: string, params: Params): Promise<Params> {
    const queue: Writes = this.#writes.get(method) ?? { last: Promise.resolve({}) };
    this.#writes.set(method, queue);
    if (queue.waiting) {
      queue.waiting.params = params;
      return queue.last;
    }
    const waiting = (queue.waiting = { params });
    const send = (): Promise<Params> => {
      queue.waiting = undefined;
      return this.request(method, waiting.params);
    };
    return (queue.last = queue.last.then(send, send));
  }

  async written(): Promise<void> {
    await Promise.allSettled([...this.#writes.values()].map(({ last }) => last));
  }
}

/** A message between windows can hold what the server would refuse unread, or close the socket for. */
export function asJson(value: Params, limits: SocketLimits): Record<string, JsonValue> {
  const room = limits.bodyBytes - ENVELOPE_BYTES;
  const { json, problem } = copyAsJson(value, room, limits);
  if (problem === "nested too deeply") {
    throw invalid(`JSON can nest at most ${limits.jsonDepth} levels (limits.json_depth).`);
  }
  if (problem === "too large" || bytesOf(json) > room) {
    throw invalid(`A message can have at most ${limits.bodyBytes} bytes (limits.body_bytes).`);
  }
  if (!isRecord(json)) throw invalid("The message is not JSON.");
  return json;
}

function invalid(message: string): RpcError {
  return new RpcError(INVALID_PARAMS, message);
}
