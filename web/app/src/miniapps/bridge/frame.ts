import type { MiniApp } from "@sidelight/client";
import type { Params } from "@sidelight/frames/rpc";
import { openChannel } from "../../views/frame/channel";
import { hasGesture } from "../../views/frame/element";

const LOOK_EVERY_MS = 250;

export interface FrameEvents {
  message(message: Params): void;
  flood(): void;
  load(): void;
  used(): void;
}

export interface AppFrame {
  post(message: Params): void;
  remove(): void;
}

export function openFrame(
  app: MiniApp,
  container: HTMLElement,
  messagesPerSecond: number,
  events: FrameEvents,
): AppFrame {
  const element = document.createElement("iframe");
  element.sandbox.value = "allow-scripts allow-same-origin allow-forms allow-popups";
  // Without it the browser's own `document.modelContext` throws in the frame. No device is granted.
  element.allow = "tools";
  element.referrerPolicy = "no-referrer";
  element.title = app.name;
  element.src = app.url;

  // An app always has an origin, so it needs no nonce.
  const channel = openChannel(element, { origin: app.origin, nonce: "", messagesPerSecond });
  const removed = new AbortController();
  // A guest sends its handshake once, so the host listens before the frame is in the page.
  channel.listen(
    (message) => events.message(message),
    () => events.flood(),
  );
  element.addEventListener("load", () => events.load(), { signal: removed.signal });
  watchUse(element, () => events.used(), removed.signal);
  container.append(element);

  return {
    post: (message) => channel.post(message),
    remove() {
      removed.abort();
      channel.close();
      element.remove();
    },
  };
}

/**
 * The page sees no click in the frame, only that the frame has the focus. It gets no event at all when the focus comes
 * from another frame or window, so it also looks at intervals.
 */
function watchUse(element: HTMLIFrameElement, onUse: () => void, signal: AbortSignal): void {
  let [hadFocus, hadGesture] = [false, false];
  const look = (): void => {
    const focus = document.activeElement === element && document.hasFocus();
    const gesture = focus && hasGesture(element);
    if ((focus && !hadFocus) || (gesture && !hadGesture)) onUse();
    [hadFocus, hadGesture] = [focus, gesture];
  };
  const timer = setInterval(look, LOOK_EVERY_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  addEventListener("focus", () => (hadFocus = false), { signal });
  document.addEventListener("visibilitychange", look, { signal });
  // The frame is not yet the active element during `blur`.
  addEventListener("blur", () => setTimeout(look), { signal });
}
