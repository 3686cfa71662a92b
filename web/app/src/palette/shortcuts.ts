import { focusComposer } from "../composer/draft";
import { openThreadId } from "../router";
import { openDialog } from "../shell/dialogs";
import { showSidebar, sidebarOpen } from "../shell/layout";
import { stepThrough } from "../sidebar/listed";
import { startNewThread } from "../thread/threads";
import { IS_APPLE, isComposing } from "../ui/keys";

export interface Shortcut {
  label: string;
  /** `Mod` is Ctrl or Cmd. The last is a value of `KeyboardEvent.key`. */
  keys: string[];
  run: () => void;
}

export const SHORTCUTS = {
  palette: { label: "Search and commands", keys: ["Mod", "K"], run: () => openDialog.set({ kind: "search" }) },
  newThread: { label: "New thread", keys: ["Mod", "Shift", "O"], run: startNewThread },
  previous: { label: "Previous thread", keys: ["Alt", "ArrowUp"], run: () => stepThrough(openThreadId(), -1) },
  next: { label: "Next thread", keys: ["Alt", "ArrowDown"], run: () => stepThrough(openThreadId(), 1) },
  sidebar: { label: "Show or hide the sidebar", keys: ["Mod", "B"], run: toggleSidebar },
  sheet: { label: "Keyboard shortcuts", keys: ["Mod", "/"], run: () => openDialog.set({ kind: "shortcuts" }) },
} satisfies Record<string, Shortcut>;

function toggleSidebar(): void {
  if (document.activeElement?.closest(".sidebar")) focusComposer();
  showSidebar(!sidebarOpen.get());
}

export function runShortcut(event: KeyboardEvent): void {
  const shortcut = Object.values(SHORTCUTS).find(({ keys }) => isPressed(keys, event));
  if (!shortcut || isComposing(event) || belongsToField(event)) return;
  event.preventDefault();
  event.stopPropagation();
  const kind = openDialog.get()?.kind;
  if (kind === "search" || kind === "shortcuts") {
    openDialog.set(undefined);
    if (shortcut !== (kind === "search" ? SHORTCUTS.palette : SHORTCUTS.sheet)) shortcut.run();
  } else if (kind === undefined && !document.querySelector(".dialog-overlay")) {
    // Any other dialog may hold something that would be lost.
    shortcut.run();
  }
}

function isPressed(keys: string[], event: KeyboardEvent): boolean {
  // Filling in a form makes Chromium send a `keydown` with no key.
  if (!(event instanceof KeyboardEvent)) return false;
  // On a layout without Latin letters, the key's place counts.
  const key = /^[^\p{ASCII}]$/u.test(event.key) ? event.code.replace("Key", "") : event.key;
  // On a Mac, Ctrl with a letter edits text, and only K is taken from it.
  const mod = event.metaKey || (event.ctrlKey && (!IS_APPLE || keys.includes("K")));
  return (
    key.toLowerCase() === keys.at(-1)?.toLowerCase() &&
    mod === keys.includes("Mod") &&
    event.altKey === keys.includes("Alt") &&
    // Many layouts need Shift for a slash.
    (event.shiftKey === keys.includes("Shift") || key === "/")
  );
}

/** Alt with an arrow opens a list, and on a Mac moves the caret by a paragraph. */
function belongsToField({ altKey, target }: KeyboardEvent): boolean {
  const movesCaret = IS_APPLE && target instanceof HTMLTextAreaElement && target.value !== "";
  return altKey && (movesCaret || target instanceof HTMLSelectElement);
}
