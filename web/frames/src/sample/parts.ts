import type { Assumptions } from "./assumptions.ts";
import type { Formats } from "./format.ts";
import type { Plan } from "./plan.ts";

export interface Scene {
  assumptions: Assumptions;
  plan: Plan;
  baseline: Plan;
  formats: Formats;
}

/** A piece of the page. It is built once and then updated, so that focus, selection and transitions last. */
export interface Part {
  root: HTMLElement;
  update(scene: Scene): void;
}

const shown = new WeakMap<HTMLElement, number>();

/** Highlights `target` for a moment if its value differs from the last. */
export function markChange(target: HTMLElement, value: number): void {
  if ((shown.get(target) ?? value) !== value) {
    for (const animation of target.getAnimations()) animation.cancel();
    const lit = { backgroundColor: "var(--highlight)" };
    target.animate(
      [
        { ...lit, offset: 0 },
        { ...lit, offset: 0.5 },
      ],
      2400,
    );
  }
  shown.set(target, value);
}

export function showFigure(target: HTMLElement, value: number, text: string): void {
  if (target.textContent !== text) target.textContent = text;
  target.classList.toggle("negative", value < 0);
  markChange(target, value);
}

/** Makes `target` one pick for "Point and ask", which carries `data`. */
export function describe(target: HTMLElement, label: string, data: object): void {
  Object.assign(target.dataset, { sidelightSelect: "", sidelightLabel: label, sidelightData: JSON.stringify(data) });
}
