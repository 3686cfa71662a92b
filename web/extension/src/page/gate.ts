// Trusted input goes to a place or to the focus, not to an element, and the page can change while it is on its way.
// The gate judges it as it arrives, and swallows it if it is about to reach something else.

const POINTER = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];
const KEYBOARD = ["keydown", "keypress", "beforeinput", "keyup"];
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

export function openGate(kind: "pointer" | "keyboard", admits: (event: Event) => boolean): AbortSignal {
  gate?.listening.abort();
  const own: Gate = { wasBlocked: false, isLeaving: false, listening: new AbortController() };
  gate = own;
  const { signal } = own.listening;
  let isAdmitted: boolean | undefined;
  const judge = (event: Event): void => {
    // The first event decides, because the page may well move things in answer to it.
    if (!event.isTrusted || (isAdmitted ??= admits(event))) return;
    own.wasBlocked = true;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of kind === "pointer" ? POINTER : KEYBOARD) addEventListener(type, judge, { capture: true, signal });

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
