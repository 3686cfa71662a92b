import { type AppManifest, Store } from "@sidelight/client";
import { clip } from "@sidelight/frames/dialect";
import { isRecord, type Params } from "@sidelight/frames/rpc";
import type { Channel } from "../frame/channel";

const MAX_MESSAGES = 200;
const MAX_BLOCKED = 50;
const MAX_VALUES = 300;
const MAX_DEPTH = 12;
const MAX_STRING_CHARS = 500;

export type Sender = "app" | "host";

export interface LoggedMessage {
  key: number;
  at: number;
  from: Sender;
  /** Of the request, for an answer. */
  method: string;
  kind: "request" | "notification" | "result" | "error";
  /** Cut short, so that a large one is not kept alive. */
  body: unknown;
}

export interface TrafficState {
  manifest?: AppManifest;
  messages: LoggedMessage[];
  blocked: { target: string; directive: string }[];
}

const byView = new Map<string, Traffic>();

/** What the inspector shows of one card. It outlasts the card's frames. */
export class Traffic {
  readonly state = new Store<TrafficState>({ messages: [], blocked: [] }, (notify) => setTimeout(notify, 100));
  #count = 0;

  static of(viewId: string): Traffic {
    const traffic = byView.get(viewId) ?? new Traffic();
    byView.set(viewId, traffic);
    return traffic;
  }

  static forget(viewId: string): void {
    byView.delete(viewId);
  }

  /** The same channel, with its messages noted, but for those of methods that `isPlumbing` names. */
  tap(channel: Channel, isPlumbing: (method: string) => boolean = () => false): Channel {
    const asked = { app: new Map<unknown, string>(), host: new Map<unknown, string>() };
    const note = (from: Sender, { id, method, params, result, error }: Params): void => {
      if (typeof method === "string") {
        if (id !== undefined) asked[from].set(id, method);
        if (asked[from].size > MAX_MESSAGES) asked[from].delete(asked[from].keys().next().value);
        if (!isPlumbing(method)) this.#add(from, method, id === undefined ? "notification" : "request", params);
        return;
      }
      const requests = asked[from === "app" ? "host" : "app"];
      const answered = requests.get(id) ?? "(not JSON-RPC)";
      requests.delete(id);
      if (!isPlumbing(answered)) this.#add(from, answered, error === undefined ? "result" : "error", error ?? result);
    };
    return {
      post(message) {
        note("host", message);
        channel.post(message);
      },
      listen(onMessage, onFlood) {
        channel.listen((message) => {
          note("app", message);
          onMessage(message);
        }, onFlood);
      },
      close: () => channel.close(),
    };
  }

  noteBlocked(params: Params): void {
    if (typeof params.target !== "string" || typeof params.directive !== "string") return;
    const [target, directive] = [clip(params.target, 200), clip(params.directive, 40)];
    this.state.update((state) => {
      const isKnown = state.blocked.some((old) => old.target === target && old.directive === directive);
      if (isKnown || state.blocked.length >= MAX_BLOCKED) return state;
      return { ...state, blocked: [...state.blocked, { target, directive }] };
    });
  }

  #add(from: Sender, method: string, kind: LoggedMessage["kind"], body: unknown): void {
    const message = { key: ++this.#count, at: Date.now(), from, method: clip(method, 100), kind, body: abridge(body) };
    this.state.update((state) => ({ ...state, messages: [...state.messages.slice(1 - MAX_MESSAGES), message] }));
  }
}

function abridge(whole: unknown): unknown {
  let room = MAX_VALUES;
  const copy = (value: unknown, depth: number): unknown => {
    room--;
    if (typeof value === "string") return clip(value, MAX_STRING_CHARS);
    if (typeof value === "bigint") return String(value);
    if (!Array.isArray(value) && !isRecord(value)) return value;
    if (depth > MAX_DEPTH || ArrayBuffer.isView(value)) return "…";
    const kept: [string, unknown][] = [];
    for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      const isFull = room <= 0;
      kept.push(isFull ? ["…", "…"] : [clip(String(key), MAX_STRING_CHARS), copy(item, depth + 1)]);
      if (isFull) break;
    }
    return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
  };
  return copy(whole, 0);
}
