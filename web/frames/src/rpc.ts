/** JSON-RPC 2.0 over any transport, for both sides of a frame. It trusts nothing about what it receives. */

export type Params = Record<string, unknown>;

export interface Handlers {
  requests?: Record<string, (params: Params) => Params | Promise<Params>>;
  notifications?: Record<string, (params: Params) => void>;
}

export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;
export const NO_ANSWER = -32001;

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
  #nextId = 1;

  constructor(send: (message: Params) => void, handlers: Handlers) {
    this.#send = (message) => send({ jsonrpc: "2.0", ...message });
    this.#handlers = handlers;
  }

  notify(method: string, params: Params = {}): void {
    this.#send({ method, params });
  }

  /** Rejects with an `RpcError`, whose code is `NO_ANSWER` if the time runs out or the peer is closed. */
  request(method: string, params: Params, timeoutMs: number): Promise<Params> {
    const id = this.#nextId++;
    return new Promise((resolve, reject) => {
      const settle = (outcome: Params | RpcError): void => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        if (outcome instanceof RpcError) reject(outcome);
        else resolve(outcome);
      };
      const timer = setTimeout(() => settle(new RpcError(NO_ANSWER, `No answer to ${method}`)), timeoutMs);
      this.#waiting.set(id, settle);
      this.#send({ id, method, params });
    });
  }

  receive(message: unknown): void {
    if (!isRecord(message) || message.jsonrpc !== "2.0") return;
    const { id, method, params = {} } = message;
    if (id === undefined) {
      if (typeof method === "string" && isRecord(params)) own(this.#handlers.notifications, method)?.(params);
    } else if (typeof id === "string" || typeof id === "number") {
      if ("result" in message || "error" in message) this.#waiting.get(id)?.(outcomeOf(message));
      else void this.#answer(id, method, params);
    }
  }

  close(): void {
    for (const settle of this.#waiting.values()) settle(new RpcError(NO_ANSWER, "Closed"));
  }

  async #answer(id: string | number, method: unknown, params: unknown): Promise<void> {
    try {
      if (typeof method !== "string") throw new RpcError(INVALID_REQUEST, "A request needs a method");
      const handler = own(this.#handlers.requests, method);
      if (!handler) throw new RpcError(METHOD_NOT_FOUND, "Method not found");
      if (!isRecord(params)) throw new RpcError(INVALID_PARAMS, "params must be an object");
      this.#send({ id, result: await handler(params) });
    } catch (thrown) {
      const { code, message } = thrown instanceof RpcError ? thrown : new RpcError(INTERNAL_ERROR, "Internal error");
      this.#send({ id, error: { code, message } });
    }
  }
}

function outcomeOf({ result, error }: Params): Params | RpcError {
  if (error === undefined) return isRecord(result) ? result : {};
  const { code, message } = isRecord(error) ? error : ({} as Params);
  return new RpcError(typeof code === "number" ? code : INTERNAL_ERROR, typeof message === "string" ? message : "");
}
