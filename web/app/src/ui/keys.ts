export const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

export const SEARCH_SHORTCUT = IS_APPLE ? "⌘K" : "Ctrl K";

/** Safari ends a composition before the key that confirms it, and marks that key only by its code. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}
