import {
  type DisplayMode,
  HOST_CONTEXT_CHANGED,
  INITIALIZE,
  INITIALIZED,
  MAX_HEIGHT,
  PING,
  PROTOCOL_VERSION,
  SIZE_CHANGED,
  TEARDOWN,
  type Theme,
} from "@sidelight/frames/dialect";
import { type Handlers, type Params, Peer } from "@sidelight/frames/rpc";
import type { Channel } from "./channel";
import { fontCss } from "./fonts";

const TEARDOWN_TIMEOUT_MS = 300;

export interface HostContext {
  theme: Theme;
  displayMode: DisplayMode;
  styles?: { variables: Record<string, string> };
  availableDisplayModes?: DisplayMode[];
  containerDimensions?: Params;
}

export interface BridgeOptions extends Handlers {
  hostVersion: string;
  capabilities: Params;
  context: HostContext;
  /** Hears the frame's `ui/initialize`, and gives the context that is sent only in its answer. */
  onHello?(params: Params): Params;
  onInitialized?(): void;
  /** The height is as the frame gave it. */
  onHeight(height: number): void;
  onFlood?(): void;
}

/** The host's side of MCP Apps: the handshake, context, size and teardown. Its owner supplies every other method. */
export class AppBridge {
  readonly #channel: Channel;
  readonly #peer: Peer;
  #context: HostContext;
  /** What the frame was last told. */
  #told: HostContext;
  #initialized = false;
  /** The host may start nothing before the handshake is over. */
  #held: Params[] = [];

  constructor(channel: Channel, options: BridgeOptions) {
    this.#channel = channel;
    this.#context = this.#told = options.context;

    const initialize = async (params: Params): Promise<Params> => {
      this.#initialized = false;
      const once = options.onHello?.(params);
      const fonts = await fontCss();
      const touch = matchMedia("(pointer: coarse)").matches;
      this.#told = this.#context;
      return {
        protocolVersion: PROTOCOL_VERSION,
        hostInfo: { name: "Sidelight", version: options.hostVersion },
        hostCapabilities: options.capabilities,
        hostContext: {
          containerDimensions: { maxHeight: MAX_HEIGHT },
          ...this.#context,
          ...once,
          styles: { ...this.#context.styles, css: { fonts } },
          locale: navigator.language,
          timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
          userAgent: `Sidelight/${options.hostVersion}`,
          platform: "web",
          deviceCapabilities: { touch, hover: matchMedia("(hover: hover)").matches },
          // No `safeAreaInsets`: the official apps take them for their padding, so zeros would remove it.
        },
      };
    };
    const initialized = (): void => {
      if (this.#initialized) return;
      this.begin();
      options.onInitialized?.();
    };
    const sizeChanged = ({ height }: Params): void => {
      if (typeof height === "number" && Number.isFinite(height)) options.onHeight(height);
    };

    const send = (message: Params): void => {
      if (this.#initialized || !("method" in message)) channel.post(message);
      else this.#held.push(message);
    };
    this.#peer = new Peer(send, {
      // The specification's own examples use the names of core MCP.
      requests: { ...options.requests, [INITIALIZE]: initialize, initialize, [PING]: () => ({}) },
      notifications: {
        ...options.notifications,
        [INITIALIZED]: initialized,
        "notifications/initialized": initialized,
        [SIZE_CHANGED]: sizeChanged,
      },
    });
    channel.listen(
      (message) => this.#peer.receive(message),
      () => options.onFlood?.(),
    );
  }

  /** Ends the handshake, also for a frame that will never end it. */
  begin(): void {
    this.#initialized = true;
    for (const message of this.#held.splice(0)) this.#channel.post(message);
    this.setContext(this.#context);
  }

  request(method: string, params: Params, limit: number | AbortSignal): Promise<Params> {
    return this.#peer.request(method, params, limit);
  }

  notify(method: string, params: Params): void {
    this.#peer.notify(method, params);
  }

  /** Tells the frame of the fields that changed. */
  setContext(context: HostContext): void {
    this.#context = context;
    if (!this.#initialized) return;
    const changed = Object.entries(context).filter(
      ([key, value]) => JSON.stringify(this.#told[key as keyof HostContext]) !== JSON.stringify(value),
    );
    this.#told = context;
    if (changed.length > 0) this.#peer.notify(HOST_CONTEXT_CHANGED, Object.fromEntries(changed));
  }

  /** Gives the frame a moment to tidy up. An error or silence counts as done. */
  async close(patienceMs = TEARDOWN_TIMEOUT_MS): Promise<void> {
    if (this.#initialized) await this.request(TEARDOWN, {}, patienceMs).catch(() => {});
    this.#peer.close();
    this.#channel.close();
  }
}
