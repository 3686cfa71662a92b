import type { ToolPart } from "@sidelight/client";
import { type RefObject, useEffectEvent, useLayoutEffect, useState } from "react";
import { draftMessage } from "../composer/draft";
import { useSession } from "../session/session";
import { useTheme } from "../theme/theme";
import type { Placement } from "./placement";
import { surfaces } from "./surfaces";
import { type CardControls, initialState, type ViewState, ViewSurface } from "./ViewSurface";

/** How far outside the screen a view counts as near. */
const NEAR = "100% 0px";
const NO_CODE = "Part of Sidelight could not be fetched. Reload the page.";

interface ViewOptions {
  threadId: string;
  part: ToolPart;
  /** The card's place in the thread. */
  slot: RefObject<HTMLElement | null>;
  container: RefObject<HTMLElement | null>;
  placement: Placement;
}

/** Registers the view as a surface, and keeps it told of where it is and how it should look. */
export function useView(options: ViewOptions): { surface?: ViewSurface; state?: ViewState } {
  const { threadId, part, slot, container, placement } = options;
  const { view } = part;
  const { mode: displayMode, pinned, shrink, moveTo } = placement;
  const session = useSession();
  const theme = useTheme();
  const [surface, setSurface] = useState<ViewSurface>();
  const [state, setState] = useState<ViewState>();

  /** Returns the function that undoes it. */
  const attach = useEffectEvent((Kind: typeof ViewSurface) => {
    if (!view || !container.current || !slot.current) return undefined;
    const draft = (text: string): void => {
      shrink();
      draftMessage(threadId, text);
    };
    const card: CardControls = { draft, shrink, moveTo };
    const spec = { container: container.current, session, threadId, view };
    const created = new Kind(spec, { theme, displayMode, pinned, part }, card);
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
      created.remove();
    };
  });
  const giveUp = useEffectEvent(() => setState(view && { ...initialState(view), phase: "failed", failure: NO_CODE }));

  // A view never changes, though a new snapshot of the thread gives it a new object.
  const viewId = view?.app?.failure === undefined ? view?.id : undefined;
  const isApp = view?.app !== undefined;
  // A layout effect, because it is undone while the frame is still in the page, and so can be told to tidy up.
  useLayoutEffect(() => {
    if (viewId === undefined) return undefined;
    let wanted = true;
    let detach: (() => void) | undefined;
    const kind = isApp
      ? import("./apps/AppSurface").then(({ AppSurface }) => AppSurface)
      : Promise.resolve(ViewSurface);
    surfaces.expect(kind.then((Kind) => (detach = wanted ? attach(Kind) : undefined), giveUp));
    return () => {
      wanted = false;
      detach?.();
    };
  }, [viewId, isApp]);

  useLayoutEffect(
    () => surface?.update({ theme, displayMode, pinned, part }),
    [surface, theme, displayMode, pinned, part],
  );

  return { surface, state: state ?? (view && initialState(view)) };
}

/** An observer's margin widens only its root, so the root must be what clips. */
function scrollParent({ parentElement }: Element): Element | Document {
  if (!parentElement) return document;
  return /auto|scroll/.test(getComputedStyle(parentElement).overflowY) ? parentElement : scrollParent(parentElement);
}
