// Trusted input goes to a place or to the focus, not to an element, and the page can change while it is on its way.
// The gate judges it as it arrives, and swallows it if it is about to reach something else.

import { CONTROLS } from "./names.ts";
import { is } from "./tree.ts";

const POINTER = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];
const KEYBOARD = ["keydown", "keypress", "beforeinput", "keyup"];
/** The rest of a click or a key, which must not set off a control that its start has put in the way. */
const SETS_OFF = /^(pointerup|mouseup|keypress)$/;
/** The person's own input must not be judged if the worker never comes back. */
const LIFETIME_MS = 5000;

export interface Passage {
  wasBlocked: boolean;
  /** The document has started to leave. */
  isLeaving: boolean;
}

interface Gate extends Passage {
  listening: AbortController;
}

let gate: Gate | undefined;

function isAtControl(event: Event): boolean {
  return event.composedPath().some((each) => each instanceof Element && is(each, CONTROLS));
}

interface Check {
  kind: "pointer" | "keyboard";
  /** Whether the event is about to reach the approved element. */
  isOnIt: (event: Event) => boolean;
}

/** Without a check, it only notes whether the document leaves. */
export function openGate(check?: Check): AbortSignal {
  gate?.listening.abort();
  const own: Gate = { wasBlocked: false, isLeaving: false, listening: new AbortController() };
  gate = own;
  const { signal } = own.listening;
  let isAdmitted: boolean | undefined;
  const judge = (event: Event): void => {
    if (!check || !event.isTrusted) return;
    // The first event decides, because the page may well move things in answer to it.
    own.wasBlocked = !(isAdmitted ??= check.isOnIt(event));
    if (isAdmitted && !(SETS_OFF.test(event.type) && isAtControl(event) && !check.isOnIt(event))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const types = check ? { pointer: POINTER, keyboard: KEYBOARD }[check.kind] : [];
  for (const type of types) addEventListener(type, judge, { capture: true, signal });

  const noteLeaving = (event: Event): void => {
    const { destination } = event as Event & { destination: { sameDocument: boolean } };
    // The page's own listeners may yet keep the navigation within the document.
    if (!destination.sameDocument) own.isLeaving = true;
  };
  const { navigation } = window as { navigation?: EventTarget };
  navigation?.addEventListener("navigate", noteLeaving, { signal });
  navigation?.addEventListener("currententrychange", () => (own.isLeaving = false), { signal });
  setTimeout(() => own.listening.abort(), LIFETIME_MS);
  return signal;
}

/** Lets the page answer the input and draw once, and then tells what became of it. */
export async function closeGate(): Promise<Passage> {
  const own = gate;
  gate = undefined;
  await new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 50);
  });
  own?.listening.abort();
  return { wasBlocked: own?.wasBlocked ?? false, isLeaving: own?.isLeaving ?? false };
}
