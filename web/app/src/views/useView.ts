import type { ViewRef } from "@sidelight/client";
import type { DisplayMode } from "@sidelight/frames/dialect";
import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useState } from "react";
import { draftMessage } from "../composer/draft";
import { useSession } from "../session/session";
import { useTheme } from "../theme/theme";
import { initialState, type ViewState, ViewSurface } from "./ViewSurface";

/** How far outside the screen a view counts as near. */
const NEAR = "100% 0px";

interface ViewOptions {
  threadId: string;
  view: ViewRef | undefined;
  /** The card's place in the thread. */
  slot: RefObject<HTMLElement | null>;
  container: RefObject<HTMLElement | null>;
  mode: DisplayMode;
  /** Must keep its identity. */
  returnInline: () => void;
}

/** Registers the view as a surface, and keeps it told of where it is and how it should look. */
export function useView(options: ViewOptions): { surface?: ViewSurface; state?: ViewState } {
  const { threadId, view, slot, container, mode, returnInline } = options;
  const session = useSession();
  const theme = useTheme();
  const [surface, setSurface] = useState<ViewSurface>();
  const [state, setState] = useState<ViewState>();

  const create = useEffectEvent(() => {
    if (!view || !container.current) return undefined;
    const draft = (text: string): void => {
      returnInline();
      draftMessage(threadId, text);
    };
    const spec = { container: container.current, session, threadId, view };
    return new ViewSurface(spec, { theme, displayMode: mode }, { draft, returnInline });
  });

  // A view never changes, though a new snapshot of the thread gives it a new object.
  const viewId = view?.id;
  useEffect(() => {
    const created = create();
    if (!created || !slot.current) return undefined;
    const unsubscribe = created.state.subscribe(() => setState(created.state.get()));
    setSurface(created);
    const observer = new IntersectionObserver(
      (entries) => created.registration.setNear(entries.at(-1)?.isIntersecting ?? false),
      { root: scrollParent(slot.current), rootMargin: NEAR },
    );
    observer.observe(slot.current);
    return () => {
      observer.disconnect();
      unsubscribe();
      created.registration.remove();
    };
  }, [viewId, slot]);

  useLayoutEffect(() => surface?.setContext({ theme, displayMode: mode }), [surface, theme, mode]);

  return { surface, state: state ?? (view && initialState(view)) };
}

/** An observer's margin widens only its root, so the root must be what clips. */
function scrollParent({ parentElement }: Element): Element | Document {
  if (!parentElement) return document;
  return /auto|scroll/.test(getComputedStyle(parentElement).overflowY) ? parentElement : scrollParent(parentElement);
}
