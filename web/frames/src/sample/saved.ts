import { type Assumptions, BASELINE, withChanges } from "./assumptions.ts";

const KEY = "assumptions";

export function load(): Assumptions {
  try {
    return withChanges(BASELINE, JSON.parse(localStorage.getItem(KEY) ?? "{}") as Record<string, unknown>);
  } catch {
    return BASELINE;
  }
}

export function save(assumptions: Assumptions): void {
  try {
    localStorage.setItem(KEY, JSON.stringify(assumptions));
  } catch {
    // A browser may refuse storage to a frame. The plan then lasts as long as the page.
  }
}
