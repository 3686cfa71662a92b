import type { Quote } from "@sidelight/client";
import { clip, MAX_TITLE_CHARS } from "@sidelight/frames/dialect";
import { lazy, type ReactNode, useCallback, useEffect, useEffectEvent, useRef, useState } from "react";
import { draftQuotes } from "../composer/draft";
import { LazyOverlay } from "../ui/LazyOverlay";
import { useStore } from "../ui/useStore";
import type { Pointable } from "./pointable";

const AskAboutThis = lazy(() => import("./AskAboutThis"));
const Picker = lazy(() => import("./Picker"));

const FILL = { position: "absolute", inset: 0, overflow: "clip", pointerEvents: "none" } as const;

interface PointAndAskProps {
  pointable: Pointable;
  /** The surface's name. */
  source: string;
  /** Whose draft the picks join. */
  threadId: string;
  /** Whether it is in pointing mode. */
  active: boolean;
  onActiveChange(active: boolean): void;
  /** The composer should now come into sight. */
  onAttached?(): void;
}

/** Lies over a frame, and fills its positioned parent, which must be exactly the frame's box. */
export function PointAndAsk(props: PointAndAskProps): ReactNode {
  const { pointable, threadId, active } = props;
  const source = clip(props.source, MAX_TITLE_CHARS);
  const root = useRef<HTMLDivElement>(null);
  const selection = useStore(pointable.selection);
  const [dismissedText, setDismissedText] = useState<string>();
  if (dismissedText !== undefined && dismissedText !== selection?.text) setDismissedText(undefined);
  const dismiss = useCallback(() => setDismissedText(pointable.selection.get()?.text), [pointable]);

  const leave = useEffectEvent(() => props.onActiveChange(false));
  // Here and not in the picker, so that Escape works while the picker's code is still on its way.
  useEffect(() => {
    if (!active) return undefined;
    const opener = document.activeElement;
    const leaveOnEscape = (event: KeyboardEvent): void => {
      const popup = event.target instanceof Element ? event.target.closest(".dialog, [role=menu]") : null;
      if (event.key !== "Escape" || popup) return;
      event.preventDefault();
      event.stopPropagation();
      if (root.current?.contains(document.activeElement) && opener instanceof HTMLElement) opener.focus();
      leave();
    };
    addEventListener("keydown", leaveOnEscape, true);
    return () => removeEventListener("keydown", leaveOnEscape, true);
  }, [active]);

  function attach(picks: Omit<Quote, "source">[]): void {
    props.onActiveChange(false);
    props.onAttached?.();
    dismiss();
    draftQuotes(
      threadId,
      picks.map(({ label, text, data }) => ({ source, label, text, data })),
    );
  }

  return (
    <div ref={root} style={FILL}>
      {active && (
        <LazyOverlay onClose={() => props.onActiveChange(false)}>
          <Picker pointable={pointable} source={source} onAttach={attach} onLeave={() => props.onActiveChange(false)} />
        </LazyOverlay>
      )}
      {!active && selection && dismissedText === undefined && (
        <LazyOverlay onClose={dismiss}>
          <AskAboutThis selection={selection} onAttach={attach} onDismiss={dismiss} />
        </LazyOverlay>
      )}
    </div>
  );
}
