import type { Frame, Session, ViewRef } from "@sidelight/client";
import * as dialect from "@sidelight/frames/dialect";
import { INVALID_PARAMS, type Params, type Peer, RpcError } from "@sidelight/frames/rpc";
import { describeError } from "../api";
import { decodeSelection, type PickMethod, type TextSelection } from "../pointing/pointable";
import type { HostContext } from "./frame/AppBridge";
import { createFrame, frameAddress, hasGesture, type SandboxedFrame } from "./frame/element";
import { webAddress } from "./links";

const LOAD_TIMEOUT_MS = 20_000;
const PING_TIMEOUT_MS = 3000;
const PICK_TIMEOUT_MS = 5000;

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
  selected(selection: TextSelection | undefined): void;
  /** False if another address is still waiting for the person. */
  link(url: URL): boolean;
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

/** One load of a surface: its frame, and what the injected script says from it. A subclass speaks to the page. */
export abstract class Page<Events extends PageEvents = PageEvents> {
  /** The last that the page said of itself. */
  pageContext: dialect.PageContext = { digest: "" };
  /** Gone once the page is closed. */
  protected events?: Events;
  #element?: HTMLIFrameElement;
  #script?: Pick<Peer, "request">;
  #wasReady = false;
  #deadline?: ReturnType<typeof setTimeout>;

  constructor(
    protected readonly spec: PageSpec,
    protected context: HostContext,
    events: Events,
  ) {
    this.events = events;
    this.address()
      .then((address) => this.events && this.open(address))
      .catch((error: unknown) => this.fail(describeError(error)));
  }

  abstract setContext(context: HostContext): void;
  protected abstract open(address: Frame): void | Promise<void>;
  protected abstract disconnect(): Promise<void>;

  /** Asks the page what it shows now. False if it did not answer in time. */
  async refresh(timeoutMs: number): Promise<boolean> {
    const answer = await this.#script?.request(dialect.READ_CONTEXT, {}, timeoutMs).catch(() => undefined);
    if (answer) this.pageContext = dialect.decodeContext(answer);
    return answer !== undefined;
  }

  /** Asks the injected script what is at a point or in a box. */
  async pick(method: PickMethod, params: Params, signal: AbortSignal): Promise<Params> {
    if (!this.#script) throw new Error("The page has not started.");
    return this.#script.request(method, params, AbortSignal.any([signal, AbortSignal.timeout(PICK_TIMEOUT_MS)]));
  }

  /** Keeps the frame alive until `close` has ended, where the browser can move one without loading it again. */
  outliveCard(): void {
    const body = document.body as { moveBefore?(node: Node, child: null): void };
    if (this.#element?.isConnected) body.moveBefore?.(this.#element, null);
  }

  async close(): Promise<void> {
    this.events = undefined;
    clearTimeout(this.#deadline);
    if (this.#element) this.#element.hidden = true;
    await this.disconnect();
    this.#element?.remove();
  }

  /** It is signed, and lasts a few minutes. */
  protected address(): Promise<Frame> {
    return frameAddress(this.spec.session, this.spec.threadId, this.spec.view.id);
  }

  protected createFrame(address: Frame, app?: dialect.Launch["app"]): SandboxedFrame {
    const { session, view } = this.spec;
    const launch = { theme: this.context.theme, fillHeight: dialect.clampHeight(view.height), app };
    return createFrame({ session, address, title: view.title, launch });
  }

  /** Puts the frame in the card. `script` reaches the injected script, if the frame has one. */
  protected show(element: HTMLIFrameElement, script?: Pick<Peer, "request">): void {
    this.#element = element;
    this.#script = script;
    this.#deadline = setTimeout(() => this.fail(script ? NO_START : NO_SITE), LOAD_TIMEOUT_MS);
    // A frame raises `load` for the browser's error page too, which only its silence gives away.
    let loads = 0;
    element.addEventListener("load", () => {
      const isFirst = ++loads === 1;
      if (!script) return this.ready();
      script.request(dialect.PING, {}, PING_TIMEOUT_MS).catch(() => {
        if (!isFirst) this.fail(LEFT);
        else if (!this.#wasReady) this.fail(NO_START);
      });
    });
    this.spec.container.append(element);
  }

  protected get hasGesture(): boolean {
    return this.#element !== undefined && hasGesture(this.#element);
  }

  protected afterGesture(act: () => void): Params {
    if (!this.hasGesture) return { isError: true };
    act();
    return {};
  }

  protected linkIn({ url }: Params): URL {
    const address = webAddress(url);
    if (!address) throw new RpcError(INVALID_PARAMS, "url must be an http or https address");
    return address;
  }

  protected reportError({ level, data }: Params): void {
    if (level === "error" && typeof data === "string") this.events?.error(dialect.clip(data, dialect.MAX_ERROR_CHARS));
  }

  protected reportSelection(params: Params): void {
    this.events?.selected(decodeSelection(params));
  }

  protected reportFlood(): void {
    const limit = this.spec.session.limits.frameMessagesPerSecond;
    this.events?.error(`The page sent over ${limit} messages in a second (frame_messages_per_second).`);
  }

  protected ready(): void {
    this.#wasReady = true;
    clearTimeout(this.#deadline);
    this.events?.ready();
  }

  protected fail(cause: string): void {
    clearTimeout(this.#deadline);
    this.events?.failed(cause);
  }
}
