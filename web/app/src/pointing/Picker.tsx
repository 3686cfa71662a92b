import { type ReactNode, useEffect, useEffectEvent, useId, useRef, useState } from "react";
import { useStore } from "../ui/useStore";
import { Finder } from "./Finder";
import type { Size } from "./geometry";
import { Outlines } from "./Outlines";
import type { Pick, Pointable } from "./pointable";
import { PickerBar } from "./PickerBar";
import { Pointing } from "./Pointing";
import "./pointing.css";
import { useGestures } from "./useGestures";
import { announce, KEYS } from "./words";

interface PickerProps {
  pointable: Pointable;
  source: string;
  onAttach: (picks: Pick[]) => void;
  onLeave: () => void;
}

/** Pointing mode. It takes the pointer and the keys, so nothing in the frame is pressed by accident. */
export default function Picker({ pointable, source, onAttach, onLeave }: PickerProps): ReactNode {
  const pad = useRef<HTMLDivElement>(null);
  const mark = useRef<HTMLDivElement>(null);
  const keysId = useId();
  const [picked, setPicked] = useState<Pick>();
  const [{ finder, pointing }] = useState(() => {
    const size = (): Size => ({ width: pad.current?.clientWidth ?? 0, height: pad.current?.clientHeight ?? 0 });
    const finder = new Finder(pointable, size);
    return { finder, pointing: new Pointing(finder, setPicked) };
  });
  const state = useStore(pointing.state);
  const { cursor, handlers } = useGestures(pointing);
  const [openedByKey] = useState(() => document.activeElement?.matches(":focus-visible") ?? false);

  const attach = useEffectEvent(onAttach);
  useEffect(() => picked && attach([picked]), [picked]);

  const leave = useEffectEvent(onLeave);
  useEffect(() => {
    pad.current?.focus({ preventScroll: true });
    // Escape cannot be heard from inside a frame.
    const leaveForFrame = (): void => void setTimeout(() => document.activeElement?.matches("iframe") && leave());
    addEventListener("blur", leaveForFrame);
    return () => {
      removeEventListener("blur", leaveForFrame);
      pointing.reset();
    };
  }, [pointing]);

  useEffect(() => {
    // A quick drag would otherwise start a fling, and Chromium would spend the tap on Attach on ending it.
    const consume = (event: TouchEvent): void => {
      if (pointing.state.get().phase === "drawing") event.preventDefault();
    };
    const element = pad.current;
    element?.addEventListener("touchmove", consume, { passive: false });
    return () => element?.removeEventListener("touchmove", consume);
  }, [pointing]);

  useEffect(() => void mark.current?.scrollIntoView({ block: "nearest" }), [cursor]);

  function retry(): void {
    pointing.reset();
    pad.current?.focus({ preventScroll: true });
  }

  return (
    <>
      <div
        className="point-pad"
        ref={pad}
        role="application"
        aria-label={`Point at ${source}`}
        aria-describedby={keysId}
        tabIndex={0}
        data-phase={state.phase}
        {...handlers}
      >
        <Outlines state={state} />
        {cursor && <div className="point-cursor" ref={mark} style={{ left: cursor.x, top: cursor.y }} />}
      </div>
      <PickerBar
        state={state}
        source={source}
        canFind={finder.canFind}
        byKey={openedByKey || cursor !== undefined}
        onAttach={onAttach}
        onRetry={retry}
        onLeave={onLeave}
      />
      <p id={keysId} hidden>
        {KEYS}
      </p>
      <p className="visually-hidden" role="status">
        {announce(state, source, cursor !== undefined)}
      </p>
    </>
  );
}
