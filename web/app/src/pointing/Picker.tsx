import { type CSSProperties, type ReactNode, useEffect, useEffectEvent, useId, useRef, useState } from "react";
import { useStore } from "../ui/useStore";
import { Finder } from "./Finder";
import type { Pick, Pointable, Rect } from "./pointable";
import { PickerBar } from "./PickerBar";
import { Pointing } from "./Pointing";
import "./pointing.css";
import { useGestures } from "./useGestures";
import { announce, KEYS } from "./words";

/** With less room than this over an outline, its name goes under it. */
const TAG_HEIGHT = 24;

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
    const size = () => ({ width: pad.current?.clientWidth ?? 0, height: pad.current?.clientHeight ?? 0 }) as const;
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

  useEffect(() => void mark.current?.scrollIntoView({ block: "nearest" }), [cursor]);

  function retry(): void {
    pointing.reset();
    pad.current?.focus({ preventScroll: true });
  }

  const hovered = state.phase === "aiming" ? state.hovered : undefined;
  const box = state.phase === "aiming" ? undefined : state.box;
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
        {box && <div className="point-box" style={placed(box)} />}
        {state.phase === "found" &&
          state.picks.map(
            ({ rect }, index) => rect && <div key={index} className="point-outline" style={placed(rect)} />,
          )}
        {hovered?.rect && (
          <div className="point-outline" style={placed(hovered.rect)}>
            <span className="point-tag truncate" data-under={hovered.rect.y < TAG_HEIGHT || undefined}>
              {hovered.label}
            </span>
          </div>
        )}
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

function placed({ x, y, width, height }: Rect): CSSProperties {
  return { left: x, top: y, width, height };
}
