import { closeGate, type Passage } from "./gate.ts";
import { activatedBy } from "./inspect.ts";
import type { Key } from "./key.ts";
import { statesOf } from "./names.ts";
import { findElement } from "./refs.ts";

/** What became of the input, and the state that it left the element in. */
export async function settle(key: Key): Promise<Passage & { states: string }> {
  const passage = await closeGate();
  const element = findElement(key);
  const states = element ? statesOf(activatedBy(element) ?? element) : [];
  return { ...passage, states: states.filter((state) => !/^(\(options|required$)/.test(state)).join(" ") };
}
