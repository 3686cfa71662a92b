import {
  HOST_CONTEXT_CHANGED,
  INITIALIZE,
  INITIALIZED,
  type Launch,
  PING,
  PROTOCOL_VERSION,
  TEARDOWN,
} from "../dialect.ts";
import { type Handlers, isRecord, type Params, Peer } from "../rpc.ts";

export const HOST_TIMEOUT_MS = 30_000;

export interface HostLink {
  peer: Peer;
  launch: Launch;
  /** The host context as it is now. It raises `change`. */
  context: EventTarget & { displayMode: unknown };
}

export interface Host extends HostLink {
  /** Resolves once the handshake is over. */
  connected: Promise<void>;
  /** Holds the page in the light theme whatever the host's is, or lets it follow again. */
  keepLight(lightOnly: boolean): void;
}

/** Shakes hands with the host and follows its theme. There is no host if the page was opened by itself. */
export function connect(handlers: Handlers): Host | undefined {
  const launch = takeLaunch();
  if (!launch) return undefined;
  // Kept now, because a page's own `var parent` replaces the global.
  const hostWindow = window.parent;
  const context: Host["context"] = Object.assign(new EventTarget(), { displayMode: "inline" });

  let hostTheme = launch.theme;
  let heldLight = false;
  const keepLight = (lightOnly: boolean): void => {
    heldLight = lightOnly;
    document.documentElement.dataset.theme = lightOnly ? "light" : hostTheme;
  };
  const applyContext = ({ theme, displayMode }: Params): void => {
    if (theme === "light" || theme === "dark") hostTheme = theme;
    keepLight(heldLight);
    context.displayMode = displayMode ?? context.displayMode;
    context.dispatchEvent(new Event("change"));
  };
  keepLight(false);

  const send = (message: Params): void =>
    hostWindow.postMessage({ ...message, sidelightNonce: launch.nonce }, launch.hostOrigin);
  const peer = new Peer(send, {
    requests: { [PING]: () => ({}), [TEARDOWN]: () => ({}), ...handlers.requests },
    notifications: { [HOST_CONTEXT_CHANGED]: applyContext, ...handlers.notifications },
  });
  addEventListener("message", ({ source, origin, data }) => {
    if (source === hostWindow && origin === launch.hostOrigin) peer.receive(data);
  });

  const hello = {
    protocolVersion: PROTOCOL_VERSION,
    appInfo: { name: "sidelight-view", version: "1" },
    appCapabilities: {},
  };
  const connected = new Promise<void>((resolve) => {
    const finish = async ({ hostContext }: Params): Promise<void> => {
      if (isRecord(hostContext)) {
        applyContext(hostContext);
        await adoptFonts(hostContext.styles);
      }
      peer.notify(INITIALIZED);
      resolve();
    };
    // The host tells the person about a frame that never connects.
    peer.request(INITIALIZE, hello, HOST_TIMEOUT_MS).then(finish, () => {});
  });
  return { peer, launch, connected, context, keepLight };
}

/** Waits for them to load, so that the page is measured as it will look. */
async function adoptFonts(styles: unknown): Promise<void> {
  const fonts = isRecord(styles) && isRecord(styles.css) ? styles.css.fonts : undefined;
  if (typeof fonts !== "string") return;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(fonts);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  await Promise.allSettled([...document.fonts].map((font) => font.load()));
}

export function takeLaunch(): Launch | undefined {
  const text = window.name;
  // Pages use `name` as a variable. It goes back for the next document, should this one reload.
  window.name = "";
  addEventListener("pagehide", () => (window.name = text));
  try {
    const launch: unknown = JSON.parse(text);
    return isRecord(launch) && typeof launch.hostOrigin === "string" ? (launch as unknown as Launch) : undefined;
  } catch {
    return undefined;
  }
}
