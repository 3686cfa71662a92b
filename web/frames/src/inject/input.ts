import { REQUEST_DISPLAY_MODE, USED } from "../dialect.ts";
import { type HostLink, HOST_TIMEOUT_MS } from "../guest/connect.ts";

const USED_EVERY_MS = 500;
const SCROLL_KEYS = ["ArrowUp", "ArrowDown", " "];
const CONTROLS = "input, textarea, select, button, summary, video, audio, [contenteditable]";

/** The host sees no event inside a frame, so this tells it of those that it needs. */
export function relayInput({ peer, context }: HostLink): void {
  let usedAt = -Infinity;
  const noteUse = (event: Event): void => {
    if (!event.isTrusted || event.timeStamp - usedAt < USED_EVERY_MS) return;
    usedAt = event.timeStamp;
    peer.notify(USED);
  };
  for (const type of ["pointerdown", "keydown", "input"]) addEventListener(type, noteUse, true);

  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.defaultPrevented || context.displayMode !== "fullscreen") return;
    if (document.querySelector("dialog:modal")) return;
    peer.request(REQUEST_DISPLAY_MODE, { mode: "inline" }, HOST_TIMEOUT_MS).catch(() => {});
  });

  keepKeysFromScrollingChat();

  // A page that focuses its first field as it loads would take the keyboard from someone typing a message.
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called with the element as `this`
  const focus = HTMLElement.prototype.focus;
  HTMLElement.prototype.focus = function (options) {
    if (document.hasFocus() || navigator.userActivation?.isActive) focus.call(this, options);
  };
}

/** A key that scrolls nothing in the page would scroll the chat, and slide a game away from its player. */
function keepKeysFromScrollingChat(): void {
  let clicked: EventTarget[] = [];
  addEventListener("pointerdown", (event) => (clicked = event.composedPath()), true);
  addEventListener("keydown", (event) => {
    if (!SCROLL_KEYS.includes(event.key)) return;
    const focused = event.composedPath();
    const isControl = focused.some((node) => node instanceof Element && node.matches(CONTROLS));
    if (!isControl && ![...focused, ...clicked].some(canScroll)) event.preventDefault();
  });
}

function canScroll(node: EventTarget): boolean {
  if (!(node instanceof Element) || node.scrollHeight <= node.clientHeight) return false;
  return node === document.documentElement || ["auto", "scroll"].includes(getComputedStyle(node).overflowY);
}
