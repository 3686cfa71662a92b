import { MAX_PICKS } from "./picks";
import type { Pick } from "./pointable";
import type { PointingState } from "./Pointing";

const NAMES_SHOWN = 3;

export const KEYS =
  "Arrow keys move the cursor; Home, End, Page Up and Page Down move it further. " +
  "Hold Shift to draw a box. Enter picks. Escape cancels.";

export function countOf(picks: Pick[]): string {
  if (picks.length === MAX_PICKS) return `${MAX_PICKS} picks, the most that a box takes`;
  return picks.length === 1 ? "1 pick" : `${picks.length} picks`;
}

export function namesOf(picks: Pick[]): string {
  const names = picks.slice(0, NAMES_SHOWN).map(({ label }) => label);
  return names.join("; ") + (picks.length > NAMES_SHOWN ? ` and ${picks.length - NAMES_SHOWN} more` : "");
}

export function setbackOf({ phase, box }: PointingState & { phase: "empty" | "failed" }, source: string): string {
  if (phase === "failed") return `${source} did not answer.`;
  return box ? "Nothing whole is inside that box." : "Nothing to pick there.";
}

/** For a screen reader. What is under the cursor is read out only when the keys moved it. */
export function announce(state: PointingState, source: string, byKey: boolean): string {
  switch (state.phase) {
    case "aiming":
      return byKey && state.hovered !== undefined ? (state.hovered?.label ?? "Nothing here") : "";
    case "drawing":
      return byKey ? `Box, ${Math.round(state.box.width)} by ${Math.round(state.box.height)} pixels` : "";
    case "looking":
      return "";
    case "found":
      return `${countOf(state.picks)}: ${namesOf(state.picks)}`;
    default:
      return setbackOf(state, source);
  }
}
