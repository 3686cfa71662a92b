import {
  clampHeight,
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
}

export interface BridgeOptions extends Handlers {
  hostVersion: string;
  capabilities: Params;
  context: HostContext;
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

    const initialize = async (): Promise<Params> => {
      const styles = { css: { fonts: await fontCss() } };
      this.#told = this.#context;
      return {
        protocolVersion: PROTOCOL_VERSION,
        hostInfo: { name: "Sidelight", version: options.hostVersion },
        hostCapabilities: options.capabilities,
        hostContext: {
          ...this.#context,
          styles,
          containerDimensions: { maxHeight: MAX_HEIGHT },
          locale: navigator.language,
          timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
          platform: "web",
        },
      };
    };
    const initialized = (): void => {
      this.#initialized = true;
      for (const message of this.#held.splice(0)) channel.post(message);
      this.setContext(this.#context);
    };
    const sizeChanged = ({ height }: Params): void => {
      if (typeof height === "number" && Number.isFinite(height)) options.onHeight(clampHeight(height));
    };

    const send = (message: Params): void => {
      if (this.#initialized || !("method" in message)) channel.post(message);
      else this.#held.push(message);
    };
    this.#peer = new Peer(send, {
      requests: { ...options.requests, [INITIALIZE]: initialize, [PING]: () => ({}) },
      notifications: { ...options.notifications, [INITIALIZED]: initialized, [SIZE_CHANGED]: sizeChanged },
    });
    channel.listen(
      (message) => this.#peer.receive(message),
      () => options.onFlood?.(),
    );
  }

  request(method: string, timeoutMs: number): Promise<Params> {
    return this.#peer.request(method, {}, timeoutMs);
  }

  notify(method: string, params: Params): void {
    this.#peer.notify(method, params);
  }

  /** Tells the frame of the fields that changed. */
  setContext(context: HostContext): void {
    this.#context = context;
    if (!this.#initialized) return;
    const changed = Object.entries(context).filter(([key, value]) => this.#told[key as keyof HostContext] !== value);
    this.#told = context;
    if (changed.length > 0) this.#peer.notify(HOST_CONTEXT_CHANGED, Object.fromEntries(changed));
  }

  /** Gives the frame a moment to tidy up. An error or silence counts as done. */
  async close(): Promise<void> {
    if (this.#initialized) await this.request(TEARDOWN, TEARDOWN_TIMEOUT_MS).catch(() => {});
    this.#peer.close();
    this.#channel.close();
  }
}
