import type { AppLaunch, AppOutcome, Frame, JsonValue, ServerFrame, ToolPart } from "@sidelight/client";
import * as dialect from "@sidelight/frames/dialect";
import { CANCELLED, type Handlers, INTERNAL_ERROR, isRecord, type Params, Peer } from "@sidelight/frames/rpc";
import { api, describeError } from "../../api";
import { connection } from "../../session/connection";
import { isUnderWay } from "../calls";
import { AppBridge, type HostContext } from "../frame/AppBridge";
import { type Channel, openAppChannels } from "../frame/channel";
import { Page, type PageEvents, type PageSpec } from "../Page";
import { hasRoomToPin } from "../placement";
import type { ViewState } from "../ViewSurface";
import { AppSize } from "./AppSize";
import { CallFeed, inputOf, resultOf } from "./CallFeed";
import { hostCapabilities } from "./capabilities";
import { downloadsIn } from "./downloads";
import { asJson, ServerLink } from "./ServerLink";
import { serverRequests } from "./serverRequests";
import { styleVariables } from "./styles";
import { Traffic } from "./Traffic";

/** How long a loaded page has to begin its handshake, and then to end it, before it is told of its call anyway. */
const HELLO_PATIENCE_MS = 500;
const HANDSHAKE_PATIENCE_MS = 3000;
const MEASURE_AFTER_MS = 300;
const DRAW_MS = 150;
const LIST_TIMEOUT_MS = 30_000;
const TEARDOWN_TIMEOUT_MS = 2000;
const MOST_TOOLS = 50;
const MODES: dialect.DisplayMode[] = ["inline", "fullscreen", "pip"];
const PLUMBING = [
  dialect.PING,
  dialect.HOST_CONTEXT_CHANGED,
  CANCELLED,
  dialect.SELECTION_CHANGED,
  dialect.ELEMENT_AT,
  dialect.SELECTION_QUERY,
];

export interface AppEvents extends PageEvents {
  described(changes: Pick<ViewState, "modes" | "orphaned">): void;
  offer(tools: JsonValue[]): void;
  busy(busy: boolean): void;
  /** `isAsked` if the person's click led to it. Returns the mode now in force. */
  moveTo(mode: dialect.DisplayMode, isAsked: boolean): dialect.DisplayMode;
  download(files: File[]): Promise<boolean>;
  closed(): void;
}

/** One load of an MCP App. The app speaks through its window; the injected script and `window.openai` on a port. */
export class AppPage extends Page<AppEvents> {
  readonly #server: ServerLink;
  readonly #traffic = Traffic.of(this.spec.view.id);
  readonly #size: AppSize;
  readonly #stopListening = connection.onFrame((frame) => this.#relayChange(frame));
  readonly #stopWatchingRoom = hasRoomToPin.subscribe(() => this.setContext(this.context));
  readonly #readBlob = (hash: string): Promise<string> => api.blob(this.spec.threadId, hash);
  #bridge?: AppBridge;
  #script?: { peer: Peer; channel: Channel; told?: string };
  /** There is one from the end of each handshake. */
  #feed?: CallFeed;
  #onCallEnded?: () => void;
  #patience?: ReturnType<typeof setTimeout>;
  #saidHello = false;
  #offersTools = false;
  #listings = 0;
  #modes?: dialect.DisplayMode[];
  #state?: Params | null;
  #wasUsed = false;
  #movedUnasked = false;
  /** What a reading of the screen should wait for. */
  readonly #pending = new Set<Promise<unknown>>();
  #onBegun?: () => void;

  constructor(
    spec: PageSpec,
    context: HostContext,
    private call: ToolPart,
    private readonly isFresh: boolean,
    events: AppEvents,
  ) {
    super(spec, context, events);
    const { container, session, threadId, view } = spec;
    this.#server = new ServerLink(connection, { threadId, viewId: view.id }, session.limits);
    this.#size = new AppSize(
      container,
      dialect.clampHeight(view.height),
      (height) => this.events?.height(height),
      () => this.setContext(this.context),
    );
    this.#size.setMode(context.displayMode);
    this.#await(new Promise<void>((resolve) => (this.#onBegun = resolve)));
  }

  setContext(context: HostContext): void {
    this.context = context;
    this.#size.setMode(context.displayMode);
    this.#bridge?.setContext(this.#hostContext());
    const { room } = this.#size;
    const brief = { ...context, maxHeight: "height" in room ? room.height : room.maxHeight };
    if (!this.#script || this.#script.told === JSON.stringify(brief)) return;
    this.#script.told = JSON.stringify(brief);
    this.#script.peer.notify(dialect.HOST_CONTEXT_CHANGED, brief);
  }

  showCall(call: ToolPart): void {
    if (call === this.call) return;
    this.call = call;
    if (!isUnderWay(call)) this.#onCallEnded?.();
    this.#tellCall();
  }

  /** Waits until it has its call and has offered its tools, and its context is stored, or for the time. */
  async settled(timeoutMs: number): Promise<void> {
    const all = async (): Promise<void> => {
      while (this.#pending.size > 0) await Promise.allSettled(this.#pending);
      await this.#server.written();
    };
    await Promise.race([all(), pause(timeoutMs)]);
  }

  async callTool(name: string, args: Params, signal: AbortSignal): Promise<AppOutcome> {
    try {
      const result = await this.#bridge?.request(dialect.CALL_TOOL, { name, arguments: args }, signal);
      return { kind: "result", result: asJson(result ?? {}, this.spec.session.limits) };
    } catch (error) {
      const message = this.events ? describeError(error) : "The app closed before it answered. It may have acted.";
      return { kind: "error", code: INTERNAL_ERROR, message: dialect.clip(message, dialect.MAX_DIGEST_CHARS) };
    }
  }

  protected async open(address: Frame): Promise<void> {
    if (!address.app) throw new Error("The server did not describe this app.");
    const { manifest, state, hasSource } = address.app;
    this.#state = state;
    this.#modes = manifest.availableDisplayModes;
    this.events?.described({ modes: this.#modes, orphaned: !hasSource });
    this.#traffic.state.update((traffic) => ({ ...traffic, manifest }));

    const waits = manifest.dialect === "openai" && isUnderWay(this.call);
    const call = manifest.dialect === "openai" ? await this.#wholeCall() : {};
    // A call can outlast a signed address.
    const current = waits ? await this.address() : address;
    if (!this.events) return;
    const { element, gate } = this.createFrame(current, { displayMode: this.context.displayMode, state, ...call });
    const channels = openAppChannels(element, gate);
    const shared = this.#sharedHandlers();
    this.#bridge = this.#connectApp(this.#traffic.tap(channels.app), address.app, shared);
    this.#script = this.#connectScript(this.#traffic.tap(channels.script, isPlumbing), shared);
    this.show(element, this.#script.peer);
    if (manifest.preferredDisplayMode === "pip") this.#moveTo("pip");
  }

  protected async disconnect(): Promise<void> {
    clearTimeout(this.#patience);
    this.#stopListening();
    this.#stopWatchingRoom();
    this.#size.stop();
    this.#feed?.stop();
    this.#onBegun?.();
    await this.#bridge?.close(this.#saidHello ? TEARDOWN_TIMEOUT_MS : undefined);
    this.#script?.peer.close();
    this.#script?.channel.close();
  }

  /** Apps for `window.openai` often read it only once, as they start, so they start when their call has ended. */
  async #wholeCall(): Promise<{ input: Params; result?: Params }> {
    if (isUnderWay(this.call)) await new Promise<void>((resolve) => (this.#onCallEnded = resolve));
    const [input, result] = await Promise.all([
      inputOf(this.call, this.#readBlob),
      resultOf(this.call, this.#readBlob),
    ]);
    return { input, result };
  }

  #hostContext(): HostContext {
    return {
      ...this.context,
      styles: { variables: styleVariables() },
      availableDisplayModes: MODES.filter((mode) => this.#allows(mode)),
      containerDimensions: this.#size.room,
    };
  }

  #allows(mode: dialect.DisplayMode): boolean {
    return (mode !== "pip" || hasRoomToPin.get()) && (this.#modes?.includes(mode) ?? true);
  }

  #connectApp(channel: Channel, { manifest }: AppLaunch, shared: Handlers): AppBridge {
    const { version, limits } = this.spec.session;
    return new AppBridge(channel, {
      hostVersion: version,
      capabilities: hostCapabilities(manifest, limits),
      context: this.#hostContext(),
      onHello: ({ appCapabilities }) => {
        const { tools, availableDisplayModes: wished } = isRecord(appCapabilities) ? appCapabilities : ({} as Params);
        const modes = MODES.filter((mode) => Array.isArray(wished) && wished.includes(mode));
        if (modes.length > 0) this.events?.described({ modes: (this.#modes ??= modes) });
        [this.#saidHello, this.#offersTools] = [true, isRecord(tools)];
        this.#feed?.stop();
        this.#feed = undefined;
        this.#beginAfter(HANDSHAKE_PATIENCE_MS);
        this.setContext(this.context);
        return { toolInfo: { id: this.call.id, tool: manifest.tool }, viewState: this.#state ?? null };
      },
      onInitialized: () => this.#begin(),
      onHeight: (height) => this.#size.reported(height),
      onFlood: () => this.reportFlood(),
      requests: shared.requests,
      notifications: { ...shared.notifications, [dialect.TOOLS_CHANGED]: () => this.#await(this.#listTools()) },
    });
  }

  #connectScript(channel: Channel, shared: Handlers): { peer: Peer; channel: Channel } {
    const peer = new Peer((message) => channel.post(message), {
      requests: { ...shared.requests, [dialect.RELOAD]: () => this.afterGesture(() => this.events?.reload()) },
      notifications: {
        ...shared.notifications,
        [dialect.READY]: () => {
          this.ready();
          if (!this.#saidHello && !this.#feed) this.#beginAfter(HELLO_PATIENCE_MS);
        },
        [dialect.USED]: () => {
          this.#wasUsed ||= this.hasGesture;
          this.events?.used();
        },
        [dialect.SELECTION_CHANGED]: (params) => this.reportSelection(params),
        [dialect.LOG]: (params) => this.reportError(params),
        [dialect.BLOCKED]: (params) => this.#traffic.noteBlocked(params),
        [dialect.SCREEN]: (params) => (this.pageContext = dialect.decodeContext(params)),
        [dialect.SIZE_CHANGED]: ({ height, own }) => {
          if (typeof height !== "number" || !Number.isFinite(height)) return;
          if (own) this.#size.reported(height);
          else this.#size.measured(height);
        },
      },
    });
    channel.listen(
      (message) => peer.receive(message),
      () => this.reportFlood(),
    );
    return { peer, channel };
  }

  /** What an app can ask for in either dialect. */
  #sharedHandlers(): Handlers {
    const server = this.#server;
    return {
      notifications: { [dialect.REQUEST_TEARDOWN]: () => this.events?.closed() },
      requests: {
        ...serverRequests(
          server,
          (method, params) => this.#bridge?.notify(method, params),
          (busy) => this.events?.busy(busy),
        ),
        [dialect.UPDATE_MODEL_CONTEXT]: (params) => server.write(dialect.UPDATE_MODEL_CONTEXT, params),
        [dialect.SET_VIEW_STATE]: async (params) => {
          await server.write(dialect.SET_VIEW_STATE, params);
          this.#state = params.state as Params | null;
          return {};
        },
        [dialect.MESSAGE]: async (params) => {
          // An old thread's apps start again whenever they are scrolled to, and must not speak each time.
          if (!this.events || !(this.isFresh || this.#wasUsed || this.hasGesture)) return { isError: true };
          const { sent, text } = await server.request(dialect.MESSAGE, params);
          if (!sent && typeof text === "string") this.events?.draft(text);
          return {};
        },
        [dialect.OPEN_LINK]: (params) => (this.events?.link(this.linkIn(params)) ? {} : { isError: true }),
        [dialect.DOWNLOAD_FILE]: async ({ contents }, signal) => {
          const all = await downloadsIn(contents, (uri) => server.request(dialect.READ_RESOURCE, { uri }, { signal }));
          const files = all.filter((item) => item instanceof File);
          const linked = all.every((item) => item instanceof File || this.events?.link(item));
          return (files.length === 0 || (await this.events?.download(files))) && linked ? {} : { isError: true };
        },
        [dialect.REQUEST_DISPLAY_MODE]: ({ mode }) => ({ mode: this.#moveTo(mode) }),
      },
    };
  }

  /** Without a click, an app can leave the thread only once, and only as its call is made. */
  #moveTo(wish: unknown): dialect.DisplayMode {
    const now = this.context.displayMode;
    const mode = MODES.find((mode) => mode === wish && (mode === "inline" || this.#allows(mode)));
    if (!mode || mode === now) return now;
    const isAsked = this.hasGesture;
    if (mode !== "inline" && !isAsked) {
      if (!this.isFresh || this.#movedUnasked) return now;
      this.#movedUnasked = true;
    }
    return this.events?.moveTo(mode, isAsked) ?? now;
  }

  #beginAfter(patienceMs: number): void {
    clearTimeout(this.#patience);
    this.#patience = setTimeout(() => {
      this.#bridge?.begin();
      this.#begin();
    }, patienceMs);
  }

  #begin(): void {
    clearTimeout(this.#patience);
    if (!this.events) return;
    const isFirst = this.#onBegun !== undefined;
    this.ready();
    this.#feed = new CallFeed(
      this.#readBlob,
      (method, params) => this.#bridge?.notify(method, params),
      (error) => this.fail(`Its data could not be loaded. ${describeError(error)}`),
    );
    this.#tellCall();
    if (this.#offersTools) this.#await(this.#listTools());
    this.#onBegun?.();
    this.#onBegun = undefined;
    const measure = (): void => void (this.#size.isReported || this.#script?.peer.notify(dialect.MEASURE));
    if (isFirst) setTimeout(measure, MEASURE_AFTER_MS);
  }

  #tellCall(): void {
    if (this.#feed) this.#await(this.#feed.show(this.call).then(() => pause(DRAW_MS)));
  }

  async #listTools(): Promise<void> {
    const listing = ++this.#listings;
    let offered: JsonValue[] = [];
    try {
      let tools: unknown[] = [];
      for (let params: Params | undefined = {}, pages = 0; params && pages < MOST_TOOLS; pages++) {
        const page: Params = (await this.#bridge?.request(dialect.LIST_TOOLS, params, LIST_TIMEOUT_MS)) ?? {};
        tools = tools.concat(page.tools ?? []).slice(0, MOST_TOOLS);
        params = page.nextCursor && tools.length < MOST_TOOLS ? { cursor: page.nextCursor } : undefined;
      }
      offered = asJson({ tools }, this.spec.session.limits).tools as JsonValue[];
    } catch (error) {
      this.events?.error(
        `Its tools could not be listed. ${dialect.clip(describeError(error), dialect.MAX_ERROR_CHARS)}`,
      );
    }
    if (listing === this.#listings) this.events?.offer(offered);
  }

  #relayChange(frame: ServerFrame): void {
    if (frame.type !== "sourceChanged" || frame.source !== this.spec.view.app?.source || !this.#feed) return;
    if (frame.change !== "state") this.#bridge?.notify(`notifications/${frame.change}/list_changed`, {});
  }

  #await(work: Promise<unknown>): void {
    const forget = (): void => void this.#pending.delete(work);
    this.#pending.add(work);
    work.then(forget, forget);
  }
}

/** The injected script's own talk, which is none of the app's doing. */
function isPlumbing(method: string): boolean {
  return method.startsWith("sidelight/") || PLUMBING.includes(method);
}

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
