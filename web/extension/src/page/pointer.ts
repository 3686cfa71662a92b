import { StepError } from "./error.ts";
import { openGate } from "./gate.ts";
import { activatedBy, type Bound, boundElement, hasHand } from "./inspect.ts";
import { describe } from "./names.ts";
import { isField } from "./secrets.ts";
import { elementAt, FRAMES, is, lineageOf, type Point } from "./tree.ts";
import { labelsOf } from "./labels.ts";

/** Fractions of a box, from its middle outwards. */
const SPOTS = [0.5, 0.25, 0.75, 0.05, 0.95];

let isHovered = false;

/** Where a click sets the element off: on itself, or on one of its labels. */
function surfacesOf(element: Element): Element[] {
  return [element, ...(isField(element) ? labelsOf(element) : [])];
}

function landsOn(element: Element, point: Point): boolean {
  const hit = elementAt(point);
  if (!hit || is(hit, FRAMES)) return false;
  const control = activatedBy(element);
  // A button inside the element is not the element.
  if (activatedBy(hit) !== control) return false;
  return control !== undefined || lineageOf(hit).includes(element);
}

/** Whether the point is on something in the element that may have a handler of its own, such as a row's icon. */
function isOnPart(element: Element, point: Point): boolean {
  const lineage = lineageOf(elementAt(point) ?? element);
  const parts = lineage.slice(0, Math.max(0, lineage.indexOf(element)));
  return parts.some((part) => is(part, "[onclick],[title],[aria-label],svg") || (hasHand(part) && !hasHand(element)));
}

function* pointsOn(surface: Element): Generator<Point> {
  const contents = new Range();
  contents.selectNodeContents(surface);
  for (const box of [...surface.getClientRects(), ...contents.getClientRects()].slice(0, 6)) {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    if (right - left < 1 || bottom - top < 1) continue;
    for (const down of SPOTS) {
      for (const across of SPOTS) yield { x: left + (right - left) * across, y: top + (bottom - top) * down };
    }
  }
}

function pointOn(element: Element, mustScroll: boolean): Point {
  const search = (surface: Element): Point | undefined => {
    const points = [...pointsOn(surface)];
    const isOnIt = (at: Point): boolean => landsOn(element, at);
    const isPlain = (at: Point): boolean => isOnIt(at) && !isOnPart(element, at);
    return (activatedBy(element) ? undefined : points.find(isPlain)) ?? points.find(isOnIt);
  };
  for (const surface of surfacesOf(element)) {
    const inView = mustScroll ? undefined : search(surface);
    if (inView) return inView;
    surface.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    const point = search(surface);
    if (point) return point;
  }
  const [middle] = pointsOn(element);
  const cover = middle && elementAt(middle);
  const why = cover ? `is covered by ${describe(activatedBy(cover) ?? cover)}` : "cannot be scrolled into view";
  throw new StepError(`${describe(element)} ${why}.`);
}

/** Finds a point at which a click lands on the element, and guards against one that does not. */
export function aim(bound: Bound, mustScroll: boolean): Point {
  const element = boundElement(bound);
  const point = pointOn(element, mustScroll);
  const isOnIt = (event: Event): boolean => {
    // Only pointer events keep the fractions of a pixel.
    return landsOn(element, event instanceof PointerEvent ? { x: event.clientX, y: event.clientY } : point);
  };
  const signal = openGate({ kind: "pointer", isOnIt });
  isHovered = false;
  addEventListener("pointermove", (event) => (isHovered = event.isTrusted && isOnIt(event)), { capture: true, signal });
  return point;
}

/** Whether the real pointer has arrived, which proves that the browser routes input at that point to this element. */
export function isUnderPointer(bound: Bound, point: Point): boolean {
  return isHovered && landsOn(boundElement(bound), point);
}

export function clickByScript(bound: Bound, point: Point): void {
  const element = boundElement(bound);
  const hit = (landsOn(element, point) && elementAt(point)) || element;
  const init = { bubbles: true, cancelable: true, composed: true, view: window, clientX: point.x, clientY: point.y };
  const pointer = { ...init, pointerType: "mouse", isPrimary: true };
  hit.dispatchEvent(new PointerEvent("pointerdown", { ...pointer, buttons: 1 }));
  const control = activatedBy(element);
  const mayFocus = hit.dispatchEvent(new MouseEvent("mousedown", { ...init, buttons: 1 }));
  if (mayFocus && control instanceof HTMLElement) control.focus();
  hit.dispatchEvent(new PointerEvent("pointerup", pointer));
  hit.dispatchEvent(new MouseEvent("mouseup", init));
  hit.dispatchEvent(new PointerEvent("click", { ...pointer, detail: 1 }));
}
