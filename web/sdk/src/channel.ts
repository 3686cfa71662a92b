const PROTOCOL = "thunderbolt-miniapp";

interface Message {
  protocol?: string;
  id?: number;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { code: number; message: string };
}

export type Handlers = Record<string, (params: never, signal: AbortSignal) => unknown>;

export interface Channel {
  notify(method: string, params: object): void;
  request<T>(method: string, params: object): Promise<T>;
}

/** A chat on loopback is one server under two names. */
export function originsOf(host: string): string[] {
  const { origin } = new URL(host);
  const named = (name: string): string => origin.replace(/\/\/(localhost|127\.0\.0\.1)(?=:|$)/, `//${name}`);
  return [...new Set([named("localhost"), named("127.0.0.1")])];
}

/** Words for anything that can be thrown, and for the events that carry such things. */
export function messageOf(error: unknown): string {
  const cause: unknown = (error as PromiseRejectionEvent | undefined)?.reason ?? error;
  return String((cause as Error | undefined)?.message ?? cause);
}

/** JSON-RPC with the parent window, if that is at the origin of `host`. */
export function openChannel(host: string, handlers: Handlers): Channel {
  let origins = originsOf(host);
  let lastId = 0;
  const waiting = new Map<unknown, (reply: Message) => void>();
  const running = new Map<unknown, AbortController>();

  const post = (message: Message): void => {
    // By way of JSON, because structured cloning refuses functions and the proxies of UI frameworks.
    const plain: unknown = JSON.parse(JSON.stringify({ jsonrpc: "2.0", protocol: PROTOCOL, ...message }));
    for (const origin of origins) parent.postMessage(plain, origin);
  };

  const serve = async (method: string, { id, params = {} }: Message): Promise<void> => {
    const reply = (message: Message): unknown => id !== undefined && post({ id, ...message });
    const call = new AbortController();
    running.set(id, call);
    try {
      const handler = Object.hasOwn(handlers, method) && handlers[method];
      if (method === "notifications/cancelled") running.get((params as { requestId: number }).requestId)?.abort();
      else if (handler) reply({ result: await handler(params as never, call.signal) });
      else reply({ error: { code: -32601, message: "Unknown method" } });
    } catch (error) {
      reply({ error: { code: -32603, message: messageOf(error) } });
    }
    running.delete(id);
  };

  addEventListener("message", ({ source, origin, data }: MessageEvent<Message | null>) => {
    if (source !== parent || !origins.includes(origin) || data?.protocol !== PROTOCOL) return;
    origins = [origin];
    // The method first: both sides number their requests from 1.
    if (data.method) void serve(data.method, data);
    else waiting.get(data.id)?.(data);
  });

  return {
    notify: (method, params) => post({ method, params }),
    async request<T>(method: string, params: object) {
      const id = ++lastId;
      const { result, error } = await new Promise<Message>((resolve) => {
        waiting.set(id, resolve);
        post({ id, method, params });
      });
      waiting.delete(id);
      if (error) throw new Error(error.message);
      return result as T;
    },
  };
}

export function within<T>(ms: number, answer: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("Sidelight did not answer")), ms);
    answer.then(resolve, reject);
  });
}
