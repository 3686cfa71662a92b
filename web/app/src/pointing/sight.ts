import { overlap } from "./geometry";
import type { Rect } from "./pointable";

/** The part of an element that has not been scrolled away, in its own coordinates. All of it, if none is in sight. */
export function sightOf(element: Element): Rect {
  const whole = element.getBoundingClientRect();
  let sight = overlap(whole, { x: 0, y: 0, width: innerWidth, height: innerHeight });
  for (let outer: Element | null = element; outer; outer = outer.parentElement) {
    const { overflowY, position } = getComputedStyle(outer);
    if (overflowY !== "visible") sight = overlap(sight, outer.getBoundingClientRect());
    if (position === "fixed") break;
  }
  if (sight.height === 0) sight = overlap(whole, whole);
  return { ...sight, x: sight.x - whole.x, y: sight.y - whole.y };
}
