import { type Readable, Store, type SurfaceReport, type TabReply } from "@sidelight/client";
import { clip, MAX_ERROR_CHARS } from "@sidelight/frames/dialect";
import { type Handlers, INVALID_PARAMS, INVALID_REQUEST, type Params, Peer, RpcError } from "@sidelight/frames/rpc";
import { decodeSelection } from "../../pointing/pointable";
import { type Context, decodeContext, reportOf } from "./context";
import type { Downloads } from "./Downloads";
import type { SocketLimits } from "./json";
import { Presence } from "./Presence";
import * as protocol from "./protocol";
import type { Tokens } from "./Tokens";
import { ToolList } from "./ToolList";
import { decodeResult } from "./tools";
import { until } from "./until";

const MAX_PROMPT_CHARS = 10_000;
const MAX_CALL_ERROR_CHARS = 2000;
const ERRORS_KEPT = 5;
const HANDSHAKE_TOKEN_MS = 3000;
const CHECK_MS = 1000;
/** A guest pushes its first context only once its handshake has been answered. */
const FIRST_PUSH_MS = 500;

/** What the host gives each document in the frame. */
export interface Services {
  appId: string;
  limits: SocketLimits;
  hostContext: Readable<Record<string, string>>;
  /** Absent if the app may have none. */
  tokens?: Tokens;
  downloads: Downloads;
  newId(): string;
  nextRequestId(): number;
  post(message: Params): void;
  /** False if it was asked too often. */
  openChat(prompt?: string): boolean;
}

/** One document that has shaken hands. Nothing that it said or was asked passes to the next. */
export class Guest {
  readonly surfaceId: string;
  readonly presence: Presence;
  readonly toolList: ToolList;
  readonly selection = new Store<ReturnType<typeof decodeSelection>>(undefined);
  /** The one to show. */
  readonly error = new Store<string | undefined>(undefined);
  /** Settles once the handshake has been answered. The host starts nothing before that. */
  readonly greeted: Promise<void>;
  readonly #peer: Peer;
  readonly #ended = new AbortController();
  readonly #context = new Store<Context | undefined>(undefined);
  readonly #problems = new Map<string, string>();
  #errors: string[] = [];
  #greetedAt = Infinity;
  #told: Record<string, string> = {};
  /** Raised when the document goes missing, which withdraws its download. */
  #inSight = new AbortController();

  constructor(
    public hello: protocol.Hello,
    helloId: unknown,
    mayHaveLoaded: boolean,
    private readonly services: Services,
  ) {
    const { limits, downloads, hostContext } = services;
    const { signal } = this.#ended;
    this.surfaceId = `app:${services.appId}:${services.newId()}`;
    this.presence = new Presence(hello, this.request, mayHaveLoaded);
    this.toolList = new ToolList(this.request, limits, (problems) => this.complain("listing", problems), signal);
    const handlers: Handlers = {
      requests: {
        [protocol.OPEN_CHAT]: (params) => this.#openChat(params),
        [protocol.REQUEST_TOKEN]: () => this.#token(),
        [protocol.DOWNLOAD_FILE]: (params, cancelled) =>
          downloads.request(params, AbortSignal.any([cancelled, this.#inSight.signal])),
      },
      notifications: {
        [protocol.UPDATE_MODEL_CONTEXT]: (params) => this.#context.set(decodeContext(params, limits)),
        [protocol.SELECTION_CHANGED]: (params) => this.selection.set(decodeSelection(params)),
        [protocol.TOOLS_CHANGED]: () => this.toolList.refresh(),
        [protocol.GUEST_ERROR]: ({ message }) => this.#noteError(message),
      },
    };
    this.#peer = new Peer(this.#post, handlers, () => services.nextRequestId());
    signal.addEventListener("abort", hostContext.subscribe(this.#tellHostContext));
    this.presence.state.subscribe(() => {
      if (this.presence.state.get() !== "missing") return;
      this.#inSight.abort();
      this.#inSight = new AbortController();
    });
    this.greeted = this.#greet(helloId).then(() => {
      this.#greetedAt = Date.now();
      if (hello.declares.has("tools")) this.toolList.refresh();
      else this.toolList.tools.set([]);
    });
  }

  /** The same document has shaken hands again. It keeps all that it has, and may declare more. */
  greetAgain(hello: protocol.Hello, id: unknown): void {
    const addsTools = hello.declares.has("tools") && !this.hello.declares.has("tools");
    this.hello = hello;
    this.presence.settle("present");
    void this.#greet(id).then(() => addsTools && this.toolList.refresh());
  }

  /** Answers a handshake, in the guest's own version. */
  async #greet(id: unknown): Promise<void> {
    const { version, declares } = this.hello;
    const tokens = declares.has("auth") ? this.services.tokens : undefined;
    const auth = await tokens?.get(HANDSHAKE_TOKEN_MS);
    const capabilities = { context: true, chat: true, auth: tokens !== undefined, selectionQuery: true };
    this.#told = this.services.hostContext.get();
    const result = {
      protocolVersion: version,
      hostName: "Sidelight",
      capabilities: version === 3 ? { ...capabilities, downloadFile: true } : capabilities,
      hostContext: this.#told,
      ...(auth && { auth }),
    };
    this.#post({ id, result });
  }

  receive(message: Params): void {
    this.presence.heard();
    this.#peer.receive(message);
  }

  readonly request: protocol.Request = async (method, params, limit) => {
    await this.greeted;
    if (this.#ended.signal.aborted) throw new RpcError(INVALID_REQUEST, "The document has gone");
    return this.#peer.request(method, params, limit);
  };

  async report(timeoutMs: number): Promise<SurfaceReport> {
    const { limits } = this.services;
    let responsive = this.presence.state.get() !== "unsure";
    const errors = [];
    if (this.hello.version === 3 && this.hello.declares.has("context")) {
      try {
        this.#context.set(decodeContext(await this.request(protocol.GET_CONTEXT, {}, timeoutMs), limits));
      } catch (error) {
        responsive = false;
        errors.push(clip((error as RpcError).message, MAX_ERROR_CHARS));
      }
    } else {
      await until(this.#context, Boolean, Math.min(timeoutMs, this.#greetedAt + FIRST_PUSH_MS - Date.now()));
    }
    errors.unshift(...this.#errors, ...this.#problems.values());
    const [context, highlight] = [this.#context.get(), this.selection.get()?.text];
    return reportOf({ viewId: this.surfaceId, responsive, context, highlight, errors }, limits);
  }

  async callTool(name: string, args: Params, signal: AbortSignal): Promise<TabReply> {
    const { state } = this.presence;
    // A call that was approved for this document must not reach one that has just replaced it.
    await until(state, (whereabouts) => whereabouts !== "checking", CHECK_MS);
    if (signal.aborted || !["present", "unsure"].includes(state.get())) return { kind: "notMounted" };
    try {
      const result = await this.#peer.request(protocol.CALL_TOOL, { name, arguments: args }, signal);
      return { kind: "called", outcome: decodeResult(result, this.services.limits) };
    } catch (error) {
      // It was delivered, so it may have run. This reply says that the outcome is unknown.
      if (signal.aborted || this.#ended.signal.aborted) return { kind: "surfaces", reports: [] };
      const { code, message } = error as RpcError;
      // The server reads a code as 32 bits.
      return {
        kind: "called",
        outcome: { kind: "error", code: code | 0, message: clip(message, MAX_CALL_ERROR_CHARS) },
      };
    }
  }

  /** Replaces what the host has to say on one topic. The same complaint is not shown twice. */
  complain(topic: "listing" | "skipped" | "flood", problems: string[]): void {
    const [old, text] = [this.#problems.get(topic), clip(problems.join(" "), MAX_ERROR_CHARS)];
    if (text === "") this.#problems.delete(topic);
    else this.#problems.set(topic, text);
    if (text !== "" && text !== old) this.error.set(text);
    else if (text === "" && this.error.get() === old) this.error.set(undefined);
  }

  end(): void {
    this.#ended.abort();
    this.presence.settle("gone");
    this.#peer.close();
  }

  readonly #post = (message: Params): void => {
    if (!this.#ended.signal.aborted) this.services.post(message);
  };

  readonly #tellHostContext = (): void => {
    void this.greeted.then(() => {
      const now = this.services.hostContext.get();
      const changed = Object.entries(now).filter(([key, value]) => this.#told[key] !== value);
      this.#told = now;
      if (changed.length > 0) this.#peer.notify(protocol.HOST_CONTEXT_CHANGED, Object.fromEntries(changed));
    });
  };

  #openChat({ prompt = null }: Params): Params {
    if (prompt !== null && typeof prompt !== "string") throw new RpcError(INVALID_PARAMS, "prompt must be a string");
    if (this.services.openChat(prompt ? clip(prompt, MAX_PROMPT_CHARS) : undefined)) return { opened: true };
    throw new RpcError(INVALID_REQUEST, "The chat was opened too often");
  }

  async #token(): Promise<Params> {
    const { tokens } = this.services;
    if (!this.hello.declares.has("auth")) throw new RpcError(protocol.NO_TOKEN, "The handshake did not declare auth");
    if (!tokens) throw new RpcError(protocol.NO_TOKEN, "Tokens are turned off for this app");
    const token = await tokens.get();
    if (!token) throw new RpcError(protocol.NO_TOKEN, "The server gave no token");
    return token;
  }

  #noteError(message: unknown): void {
    if (typeof message !== "string" || message === "") return;
    const text = clip(message, MAX_ERROR_CHARS);
    this.#errors = [...this.#errors.filter((old) => old !== text), text].slice(-ERRORS_KEPT);
    this.error.set(text);
  }
}
