import { type ReactNode, useEffect, useRef } from "react";
import { Button } from "../ui/Button";
import { Spinner } from "../ui/Spinner";
import { Floating } from "./Floating";
import type { Pick } from "./pointable";
import type { PointingState } from "./Pointing";
import { countOf, namesOf, setbackOf } from "./words";

const touchScreen = matchMedia("(pointer: coarse)");

interface PickerBarProps {
  state: PointingState;
  source: string;
  canFind: boolean;
  byKey: boolean;
  onAttach: (picks: Pick[]) => void;
  onRetry: () => void;
  onLeave: () => void;
}

/** Says what to do next, and offers it. */
export function PickerBar({ state, source, canFind, byKey, onAttach, onRetry, onLeave }: PickerBarProps): ReactNode {
  const first = useRef<HTMLButtonElement>(null);
  const choice = canFind ? state.phase : "none";
  useEffect(() => first.current?.focus({ preventScroll: true }), [choice]);

  if (!canFind) {
    return (
      <Floating className="point-bar">
        <p>{source} offers nothing to point at.</p>
        <Button ref={first} size="sm" onClick={onLeave}>
          Close
        </Button>
      </Floating>
    );
  }
  switch (state.phase) {
    case "aiming":
      return (
        <Floating className="point-hint" avoid={state.hovered?.rect} aria-hidden>
          {state.hovered && !state.hovered.rect ? state.hovered.label : hint(byKey)}
        </Floating>
      );
    case "drawing":
      return (
        byKey && (
          <Floating className="point-hint" anchor={state.box} aria-hidden>
            Enter finds what is in the box
          </Floating>
        )
      );
    case "looking":
      return (
        <Floating key="looking" className="point-hint point-wait" anchor={state.box}>
          <Spinner /> Looking…
        </Floating>
      );
    case "found":
      return (
        <Floating className="point-bar" anchor={state.box} role="group" aria-label="Picks in the box">
          <p>
            <strong>{countOf(state.picks)}</strong>
            <small className="truncate">{namesOf(state.picks)}</small>
          </p>
          <Button size="sm" variant="ghost" onClick={onRetry}>
            Try again
          </Button>
          <Button ref={first} size="sm" variant="primary" onClick={() => onAttach(state.picks)}>
            Attach
          </Button>
        </Floating>
      );
    default:
      if (state.phase === "empty" && !state.box) {
        return (
          <Floating className="point-hint" aria-hidden>
            {setbackOf(state, source)}
          </Floating>
        );
      }
      return (
        <Floating className="point-bar" anchor={state.box}>
          <p>{setbackOf(state, source)}</p>
          <Button size="sm" variant="ghost" onClick={onLeave}>
            Cancel
          </Button>
          <Button ref={first} size="sm" onClick={onRetry}>
            Try again
          </Button>
        </Floating>
      );
  }
}

function hint(byKey: boolean): string {
  if (byKey) return "Arrows move · Shift draws a box · Enter picks";
  return touchScreen.matches ? "Tap something, or drag a box" : "Click something, or drag a box · Esc cancels";
}
