/** Plain MCP Apps, so that a chart runs in any host. */

import { HOST_CONTEXT_CHANGED, INITIALIZE, INITIALIZED, PING, PROTOCOL_VERSION } from "../dialect.ts";
import { REQUEST_DISPLAY_MODE, SIZE_CHANGED, TEARDOWN, UPDATE_MODEL_CONTEXT } from "../dialect.ts";
import { isRecord, type Params, Peer } from "../rpc.ts";

const ANSWER_MS = 30_000;
/** A host may ask the person first. */
const DOWNLOAD_MS = 30 * 60_000;

export interface HostEvents {
  contextChanged(changes: Params): void;
  result(result: Params): void;
  cancelled(): void;
}

export type ExportedFile = { name: string; mimeType: string } & ({ text: string } | { blob: string });

export class Host {
  context: Params = {};
  #capabilities: Params = {};
  #isSidelight = false;
  readonly #peer: Peer;
  readonly #events: HostEvents;

  constructor(events: HostEvents) {
    this.#events = events;
    // An app is not told its host's origin. The window is what identifies it.
    this.#peer = new Peer((message) => parent.postMessage(message, "*"), {
      requests: { [PING]: () => ({}), [TEARDOWN]: () => ({}) },
      notifications: {
        [HOST_CONTEXT_CHANGED]: (changes) => this.#change(changes),
        "ui/notifications/tool-result": (result) => events.result(result),
        "ui/notifications/tool-cancelled": () => events.cancelled(),
      },
    });
    addEventListener("message", ({ source, data }) => {
      if (source === parent) this.#peer.receive(data);
    });
  }

  async connect(): Promise<void> {
    const hello = {
      protocolVersion: PROTOCOL_VERSION,
      appInfo: { name: "sidelight-chart", version: "1" },
      appCapabilities: { availableDisplayModes: ["inline", "fullscreen", "pip"] },
    };
    const { hostInfo, hostCapabilities, hostContext } = await this.#peer.request(INITIALIZE, hello, ANSWER_MS);
    this.#isSidelight = isRecord(hostInfo) && /^sidelight$/i.test(String(hostInfo.name));
    if (isRecord(hostCapabilities)) this.#capabilities = hostCapabilities;
    if (isRecord(hostContext)) this.#change(hostContext);
    this.#peer.notify(INITIALIZED);
  }

  /** Whether the host sets the height, and not the content. */
  get fixesHeight(): boolean {
    const { displayMode, containerDimensions: size } = this.context;
    return displayMode === "fullscreen" || (isRecord(size) && typeof size.height === "number");
  }

  /** Sidelight's card has a button of its own. Other hosts leave that to the app. */
  get needsFullscreenButton(): boolean {
    const modes = this.context.availableDisplayModes;
    return !this.#isSidelight && Array.isArray(modes) && modes.includes("fullscreen");
  }

  reportHeight(height: number): void {
    if (!this.fixesHeight) this.#peer.notify(SIZE_CHANGED, { height });
  }

  requestMode(wanted: "inline" | "fullscreen"): void {
    this.#peer.request(REQUEST_DISPLAY_MODE, { mode: wanted }, ANSWER_MS).then(
      ({ mode }) => this.#change({ displayMode: mode }),
      () => {},
    );
  }

  saveState(state: Params): void {
    const capability = this.#capabilities.viewState;
    if (isRecord(capability) && capability.readOnly !== true) this.#offer("ui/set-view-state", { state });
  }

  tellModel(text: string): void {
    if (this.#capabilities.updateModelContext) this.#offer(UPDATE_MODEL_CONTEXT, { content: [{ type: "text", text }] });
  }

  /** False if the host cannot download. A person who declines has had their say, so that counts as handled. */
  async download({ name, ...contents }: ExportedFile): Promise<boolean> {
    if (!this.#capabilities.downloadFile) return false;
    const resource = { uri: `file:///${encodeURIComponent(name)}`, ...contents };
    return this.#peer.request("ui/download-file", { contents: [{ type: "resource", resource }] }, DOWNLOAD_MS).then(
      () => true,
      () => false,
    );
  }

  /** The chart works the same if the host refuses. */
  #offer(method: string, params: Params): void {
    this.#peer.request(method, params, ANSWER_MS).catch(() => {});
  }

  #change(changes: Params): void {
    this.context = { ...this.context, ...changes };
    this.#events.contextChanged(changes);
  }
}
