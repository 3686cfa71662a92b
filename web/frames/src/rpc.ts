/** JSON-RPC 2.0 over any transport, for both sides of a frame. It trusts nothing about what it receives. */

export type Params = Record<string, unknown>;

export interface Handlers {
  /** The signal is raised when the request is cancelled or the peer closed. No answer is sent then. */
  requests?: Record<string, (params: Params, signal: AbortSignal) => Params | Promise<Params>>;
  notifications?: Record<string, (params: Params) => void>;
}

export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;
export const NO_ANSWER = -32001;

export const CANCELLED = "notifications/cancelled";

export class RpcError extends Error {
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

export function isRecord(value: unknown): value is Params {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A sender may name `constructor` or `__proto__` as its method. */
function own<T>(table: Record<string, T> | undefined, name: string): T | undefined {
  return table && Object.hasOwn(table, name) ? table[name] : undefined;
}

export class Peer {
  readonly #send: (message: Params) => void;
  readonly #handlers: Handlers;
  readonly #waiting = new Map<unknown, (outcome: Params | RpcError) => void>();
  readonly #answering = new Map<unknown, AbortController>();
  readonly #nextId: () => number;

  /** Peers that follow one another on one transport can share a series of request ids. */
  constructor(send: (message: Params) => void, handlers: Handlers, nextId?: () => number) {
    let last = 0;
    this.#nextId = nextId ?? (() => ++last);
    this.#send = (message) => send({ jsonrpc: "2.0", ...message });
    this.#handlers = handlers;
  }

  notify(method: string, params: Params = {}): void {
    this.#send({ method, params });
  }

  /** Rejects with an `RpcError`, whose code is `NO_ANSWER` if time runs out, the signal is raised or the peer closed. */
  request(method: string, params: Params, limit: number | AbortSignal): Promise<Params> {
    const id = this.#nextId();
    return new Promise((resolve, reject) => {
      const settle = (outcome: Params | RpcError): void => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", cancel);
        this.#waiting.delete(id);
        if (outcome instanceof RpcError) reject(outcome);
        else resolve(outcome);
      };
      const giveUp = (): void => settle(new RpcError(NO_ANSWER, `No answer to ${method}`));
      const cancel = (): void => {
        this.notify(CANCELLED, { requestId: id });
        giveUp();
      };
      const timer = typeof limit === "number" ? setTimeout(giveUp, limit) : undefined;
      const signal = typeof limit === "number" ? undefined : limit;
      if (signal?.aborted) return giveUp();
      signal?.addEventListener("abort", cancel);
      this.#waiting.set(id, settle);
      this.#send({ id, method, params });
    });
  }

  receive(message: unknown): void {
    if (!isRecord(message) || message.jsonrpc !== "2.0") return;
    const { id, method } = message;
    const params = message.params ?? {};
    if (id === undefined) {
      if (typeof method !== "string" || !isRecord(params)) return;
      if (method === CANCELLED) this.#answering.get(params.requestId)?.abort();
      else own(this.#handlers.notifications, method)?.(params);
    } else if (typeof id === "string" || typeof id === "number") {
      if ("result" in message || "error" in message) this.#waiting.get(id)?.(outcomeOf(message));
      else void this.#answer(id, method, params);
    }
  }

  close(): void {
    for (const settle of this.#waiting.values()) settle(new RpcError(NO_ANSWER, "Closed"));
    for (const work of this.#answering.values()) work.abort();
  }

  async #answer(id: string | number, method: unknown, params: unknown): Promise<void> {
    const work = new AbortController();
    this.#answering.set(id, work);
    let answer: Params;
    try {
      if (typeof method !== "string") throw new RpcError(INVALID_REQUEST, "A request needs a method");
      const handler = own(this.#handlers.requests, method);
      if (!handler) throw new RpcError(METHOD_NOT_FOUND, "Method not found");
      if (!isRecord(params)) throw new RpcError(INVALID_PARAMS, "params must be an object");
      answer = { result: await handler(params, work.signal) };
    } catch (thrown) {
      const { code, message } = thrown instanceof RpcError ? thrown : new RpcError(INTERNAL_ERROR, "Internal error");
      answer = { error: { code, message } };
    }
    if (this.#answering.get(id) === work) this.#answering.delete(id);
    if (!work.signal.aborted) this.#send({ id, ...answer });
  }
}

function outcomeOf({ result, error }: Params): Params | RpcError {
  if (error === undefined) return isRecord(result) ? result : {};
  const { code, message } = isRecord(error) ? error : ({} as Params);
  return new RpcError(typeof code === "number" ? code : INTERNAL_ERROR, typeof message === "string" ? message : "");
}
