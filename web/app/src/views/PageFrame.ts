import type { Session, ViewRef } from "@sidelight/client";
import * as dialect from "@sidelight/frames/dialect";
import { INVALID_PARAMS, type Params, RpcError } from "@sidelight/frames/rpc";
import { describeError } from "../api";
import { AppBridge, type HostContext } from "./frame/AppBridge";
import { createFrame, hasGesture, type SandboxedFrame } from "./frame/element";
import { webAddress } from "./links";

const LOAD_TIMEOUT_MS = 20_000;
const PING_TIMEOUT_MS = 3000;
const MAX_DRAFT_CHARS = 10_000;
const CAPABILITIES = { openLinks: {}, logging: {}, message: { text: {} }, updateModelContext: { text: {} } };

const NO_START = "The page did not start. It may be stuck or blocked, or may have tried to go to another address.";
const NO_SITE = "The site did not answer.";
const LEFT = "The page tried to reload or go to another address, which a view may not do.";

/** What a page can bring about. Everything has been parsed and bounded by the time that it gets here. */
export interface PageEvents {
  ready(): void;
  failed(cause: string): void;
  height(height: number): void;
  error(text: string): void;
  used(): void;
  link(url: URL): void;
  draft(text: string): void;
  reload(): void;
  returnInline(): void;
}

export interface PageSpec {
  container: HTMLElement;
  session: Session;
  threadId: string;
  view: ViewRef;
}

/** One load of a view: a frame, and the messages that a view may send from it. */
export class PageFrame {
  /** The last that the page said of itself. */
  pageContext: dialect.PageContext = { digest: "" };
  #events?: PageEvents;
  #element?: HTMLIFrameElement;
  #bridge?: AppBridge;
  #wasReady = false;
  readonly #deadline: ReturnType<typeof setTimeout>;

  constructor(
    private readonly spec: PageSpec,
    private context: HostContext,
    events: PageEvents,
  ) {
    this.#events = events;
    this.#deadline = setTimeout(() => this.#fail(spec.view.url ? NO_SITE : NO_START), LOAD_TIMEOUT_MS);
    this.#open().catch((error: unknown) => this.#fail(describeError(error)));
  }

  setContext(context: HostContext): void {
    this.context = context;
    this.#bridge?.setContext(context);
  }

  /** Asks the page what it shows now. False if it did not answer in time. */
  async refresh(timeoutMs: number): Promise<boolean> {
    const answer = await this.#bridge?.request(dialect.READ_CONTEXT, timeoutMs).catch(() => undefined);
    if (answer) this.pageContext = dialect.decodeContext(answer);
    return answer !== undefined;
  }

  async close(): Promise<void> {
    this.#events = undefined;
    clearTimeout(this.#deadline);
    if (this.#element) this.#element.hidden = true;
    await this.#bridge?.close();
    this.#element?.remove();
  }

  async #open(): Promise<void> {
    const { container, session, threadId, view } = this.spec;
    const launch = { theme: this.context.theme, fillHeight: dialect.clampHeight(view.height) };
    const frame = await createFrame({ session, threadId, viewId: view.id, title: view.title, launch });
    if (!this.#events) return;
    this.#element = frame.element;
    // The wrapper around a site has no script, so it has nothing to say.
    if (view.url) frame.element.addEventListener("load", () => this.#ready());
    else this.#bridge = this.#connect(frame);
    container.append(frame.element);
  }

  #connect({ element, channel }: SandboxedFrame): AppBridge {
    const { session } = this.spec;
    const afterGesture = (act: () => void): Params => {
      if (!hasGesture(element)) return { isError: true };
      act();
      return {};
    };

    const bridge = new AppBridge(channel, {
      hostVersion: session.version,
      capabilities: CAPABILITIES,
      context: this.context,
      onHeight: (height) => this.#events?.height(height),
      onFlood: () => {
        const limit = session.limits.frameMessagesPerSecond;
        this.#events?.error(`The page sent over ${limit} messages in a second (frame_messages_per_second).`);
      },
      notifications: {
        [dialect.READY]: () => this.#ready(),
        [dialect.USED]: () => this.#events?.used(),
        [dialect.LOG]: ({ level, data }) => {
          if (level === "error" && typeof data === "string")
            this.#events?.error(dialect.clip(data, dialect.MAX_ERROR_CHARS));
        },
      },
      requests: {
        [dialect.UPDATE_MODEL_CONTEXT]: (params) => {
          this.pageContext = dialect.decodeContext(params);
          return {};
        },
        [dialect.OPEN_LINK]: ({ url }) => {
          const address = webAddress(url);
          if (!address) throw new RpcError(INVALID_PARAMS, "url must be an http or https address");
          return afterGesture(() => this.#events?.link(address));
        },
        [dialect.MESSAGE]: ({ content }) => {
          const text = dialect.clip(dialect.textOf(content), MAX_DRAFT_CHARS).trim();
          if (text === "") throw new RpcError(INVALID_PARAMS, "content must hold text");
          return afterGesture(() => this.#events?.draft(text));
        },
        [dialect.RELOAD]: () => afterGesture(() => this.#events?.reload()),
        [dialect.REQUEST_DISPLAY_MODE]: ({ mode }) => {
          if (mode !== "inline" || this.context.displayMode !== "fullscreen") return { mode: this.context.displayMode };
          this.#events?.returnInline();
          return { mode };
        },
      },
    });

    // A frame raises `load` for the browser's error page too, which only its silence gives away.
    let loads = 0;
    element.addEventListener("load", () => {
      const isFirst = ++loads === 1;
      bridge.request(dialect.PING, PING_TIMEOUT_MS).catch(() => {
        if (!isFirst) this.#fail(LEFT);
        else if (!this.#wasReady) this.#fail(NO_START);
      });
    });
    return bridge;
  }

  #ready(): void {
    this.#wasReady = true;
    clearTimeout(this.#deadline);
    this.#events?.ready();
  }

  #fail(cause: string): void {
    clearTimeout(this.#deadline);
    this.#events?.failed(cause);
  }
}
