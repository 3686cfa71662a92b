import { Store } from "@sidelight/client";
import { connection } from "../session/connection";

const IDLE_MS = 120_000;
/** Well within the few seconds for which a browser remembers a press in a frame. */
const CHECK_MS = 2_000;

/** Whether this tab is visible, has the focus, and was used lately. */
export const looking = new Store(false);

let usedAt = Date.now();

function check(): void {
  // A frame keeps its events to itself, but a press in it activates this page too.
  const inFrame = document.activeElement instanceof HTMLIFrameElement;
  if (inFrame && navigator.userActivation?.isActive) usedAt = Date.now();
  looking.set(!document.hidden && document.hasFocus() && Date.now() - usedAt < IDLE_MS);
}

function noteUse(): void {
  usedAt = Date.now();
  if (!looking.get()) check();
}

function report(): void {
  connection.send({ type: "presence", looking: looking.get() });
}

export function watchPresence(): void {
  looking.subscribe(report);
  connection.onFrame(({ type }) => type === "welcome" && looking.get() && report());
  for (const type of ["focus", "pointerdown", "pointermove", "keydown", "input", "wheel"]) {
    addEventListener(type, noteUse, { capture: true, passive: true });
  }
  // At once, because a phone stops the timers of a hidden page.
  document.addEventListener("visibilitychange", () => (document.hidden ? check() : noteUse()));
  // No event tells this page that one of its frames has lost the focus.
  setInterval(check, CHECK_MS);
  check();
}
