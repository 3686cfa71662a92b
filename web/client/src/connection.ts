import type { ClientFrame, ServerFrame } from "./generated/protocol";
import { type Readable, Store } from "./store";

const SOCKET_VERSION = 1;
/** Two and a half of the server's heartbeats. */
const QUIET_MS = 50_000;
const ANSWER_MS = 10_000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5_000;

/** `outdated`: the server speaks another version, and only a reload helps. */
export type ConnectionState = "closed" | "connecting" | "open" | "reconnecting" | "outdated";

export type Socket = Pick<WebSocket, "send" | "close" | "onopen" | "onmessage" | "onclose">;

export interface ConnectionOptions {
  /** The deployment's address, ending in a slash. */
  baseUrl: string;
  capabilities: string[];
  /** An attempt ended before the handshake. A socket cannot say why, so this is the time to check the sign-in. */
  onRefused?: () => void;
  openSocket?: (url: string) => Socket;
}

/** The tab's one socket. Whatever closes it, it comes back; each `welcome` tells listeners to subscribe again. */
export class Connection {
  readonly #options: ConnectionOptions;
  readonly #state = new Store<ConnectionState>("closed");
  readonly #listeners = new Set<(frame: ServerFrame) => void>();
  /** By surface, oldest first. */
  readonly #offers = new Map<string, Extract<ClientFrame, { type: "offer" | "miniAppOffer" }>>();
  #socket: Socket | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #failures = 0;
  #pinged = false;

  constructor(options: ConnectionOptions) {
    this.#options = options;
  }

  get state(): Readable<ConnectionState> {
    return this.#state;
  }

  start(): void {
    if (this.#state.get() !== "closed") return;
    this.#state.set("connecting");
    this.#connect();
  }

  stop(): void {
    this.#release();
    this.#state.set("closed");
  }

  /** Call it when the link may have changed: it reconnects without waiting, or tests a socket that looks open. */
  check(): void {
    const state = this.#state.get();
    if (state === "open") this.#ping();
    else if (state === "reconnecting" && !this.#socket) this.#connect();
  }

  /** Frames sent while the socket is down are dropped. A thread's offers are made again with each subscription to it. */
  send(frame: ClientFrame): void {
    if (frame.type === "offer") {
      this.#offers.delete(frame.viewId);
      if (frame.tools.length > 0) this.#offers.set(frame.viewId, frame);
    }
    if (frame.type === "miniAppOffer") this.#offers.set(frame.surfaceId, frame);
    if (frame.type === "miniAppClosed") this.#offers.delete(frame.surfaceId);
    if (this.#state.get() !== "open") return;
    const offers = frame.type === "subscribe" ? [...this.#offers.values()] : [];
    const renewed = offers.filter(({ threadId }) => "threadId" in frame && threadId === frame.threadId);
    for (const each of [frame, ...renewed]) this.#socket?.send(JSON.stringify(each));
  }

  onFrame(listener: (frame: ServerFrame) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  #connect(): void {
    const url = new URL("api/socket", this.#options.baseUrl).href.replace(/^http/, "ws");
    const socket = this.#options.openSocket?.(url) ?? new WebSocket(url);
    const hello: ClientFrame = { type: "hello", version: SOCKET_VERSION, capabilities: this.#options.capabilities };
    socket.onopen = () => socket.send(JSON.stringify(hello));
    socket.onmessage = (message: MessageEvent<string>) => this.#receive(JSON.parse(message.data) as ServerFrame);
    socket.onclose = () => this.#reconnect();
    this.#socket = socket;
    this.#after(ANSWER_MS, () => this.#reconnect());
  }

  #receive(frame: ServerFrame): void {
    if (frame.type === "welcome" && frame.version !== SOCKET_VERSION) {
      this.#release();
      this.#state.set("outdated");
      return;
    }
    this.#pinged = false;
    this.#after(QUIET_MS, () => this.#ping());
    if (frame.type === "welcome") {
      this.#failures = 0;
      this.#state.set("open");
    }
    for (const listener of [...this.#listeners]) listener(frame);
  }

  #ping(): void {
    if (this.#pinged) return;
    this.#pinged = true;
    this.#after(ANSWER_MS, () => this.#reconnect());
    this.send({ type: "ping" });
  }

  #reconnect(): void {
    const refused = this.#state.get() !== "open";
    this.#release();
    // The jitter keeps every tab from returning at the same instant after a restart.
    const delay = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2);
    this.#after(delay, () => this.#connect());
    this.#state.set("reconnecting");
    if (refused) this.#options.onRefused?.();
  }

  #release(): void {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    if (!socket) return;
    this.#socket = undefined;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  /** Each state waits for one thing, so one timer serves them all. */
  #after(delay: number, action: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }
}
