import { Store } from "@sidelight/client";
import type { DisplayMode } from "@sidelight/frames/dialect";
import { type RefObject, use, useCallback, useLayoutEffect, useState } from "react";
import { PartHome } from "../parts/home";
import { useSelected, useStore } from "../ui/useStore";

const PINNED_WIDTH = "clamp(360px, 36vw, 720px)";

const wideWindow = matchMedia("(min-width: 1024px)");
export const hasRoomToPin = new Store(wideWindow.matches);
wideWindow.addEventListener("change", () => hasRoomToPin.set(wideWindow.matches));

const pinnedView = new Store<string | undefined>(undefined);

export interface Placement {
  mode: DisplayMode;
  /** It stays so while the card is enlarged. */
  pinned: boolean;
  canPin: boolean;
  /** The room to keep in the thread while the card is enlarged, so that nothing behind it moves. */
  heldHeight?: number;
  togglePin: () => void;
  enlarge: () => void;
  /** Returns the mode that it will be in, which is another if there is no room to pin it. Keeps its identity. */
  moveTo: (mode: DisplayMode) => DisplayMode;
  shrink: () => void;
}

/** Where a card is: in the thread, at the side, or over everything. Only CSS puts it there. */
export function usePlacement(viewId: string | undefined, card: RefObject<HTMLElement | null>): Placement {
  const replaced = use(PartHome)?.replaced;
  const canPin = useStore(hasRoomToPin) && !replaced;
  const pinned = useSelected(pinnedView, (id) => id !== undefined && id === viewId) && canPin;
  const [heldHeight, setHeldHeight] = useState<number>();
  const enlarged = heldHeight !== undefined;
  const shrink = useCallback(() => setHeldHeight(undefined), []);
  const enlarge = useCallback(
    () => setHeldHeight((held) => held ?? card.current?.parentElement?.offsetHeight ?? 0),
    [card],
  );
  const moveTo = useCallback(
    (wish: DisplayMode) => {
      const mode = wish === "pip" && !hasRoomToPin.get() ? "inline" : wish;
      if (mode === "fullscreen") enlarge();
      else shrink();
      if (mode === "pip") pinnedView.set(viewId);
      else if (mode === "inline" && pinnedView.get() === viewId) pinnedView.set(undefined);
      return mode;
    },
    [viewId, enlarge, shrink],
  );

  useLayoutEffect(() => {
    if (!pinned) return undefined;
    const { style } = document.documentElement;
    style.setProperty("--pinned-width", PINNED_WIDTH);
    return () => void style.removeProperty("--pinned-width");
  }, [pinned]);

  useLayoutEffect(() => {
    if (!enlarged || !card.current) return undefined;
    const closeOnEscape = (event: KeyboardEvent): void => {
      if (event.key !== "Escape" || event.defaultPrevented) return;
      event.preventDefault();
      if (!event.repeat) shrink();
    };
    const silenced = surroundings(card.current.parentElement).filter((element) => !element.inert);
    for (const element of silenced) element.inert = true;
    // Not on the window, where pointing mode takes Escape first.
    document.addEventListener("keydown", closeOnEscape, true);
    return () => {
      for (const element of silenced) element.inert = false;
      document.removeEventListener("keydown", closeOnEscape, true);
    };
  }, [enlarged, card, shrink]);

  return {
    mode: enlarged ? "fullscreen" : pinned ? "pip" : "inline",
    pinned,
    canPin,
    heldHeight,
    togglePin: () => pinnedView.set(pinned ? undefined : viewId),
    enlarge,
    moveTo,
    shrink,
  };
}

/** Everything in the page that is neither inside `element` nor around it. */
function surroundings(element: HTMLElement | null): HTMLElement[] {
  if (!element?.parentElement || element === document.body) return [];
  const siblings = [...element.parentElement.children].filter((other) => other !== element);
  return [...siblings.flatMap(withoutAsks), ...surroundings(element.parentElement)];
}

/** An enlarged app can raise an ask, which must stay within reach. */
function withoutAsks(element: Element): HTMLElement[] {
  if (!(element instanceof HTMLElement) || element.matches(".asks")) return [];
  return element.querySelector(".asks") ? [...element.children].flatMap(withoutAsks) : [element];
}
