// Chrome does not say which element holds which frame. So a granted frame sends its parent a word that only the worker
// knows, and the message's source tells. A frame that is not granted is never asked.

import { describe } from "./names.ts";
import { StepError } from "./error.ts";
import type { Key } from "./key.ts";
import { elementOf } from "./refs.ts";
import { isVisible } from "./sight.ts";
import { descendantsOf, elementAt, focusedElement, type Point } from "./tree.ts";

const GREETING_MS = 1000;

const frameIds = new WeakMap<object, number>();
const greetings = new Map<number, Promise<void>>();
const greeted = new Set<number>();

/** False if the frame is known already. */
export function expectGreeting(frameId: number, word: string): boolean {
  if (greeted.has(frameId)) return false;
  const done = new AbortController();
  const greeting = new Promise<void>((resolve) => {
    const listen = (event: MessageEvent): void => {
      if (event.data !== word || !event.source) return;
      event.stopImmediatePropagation();
      frameIds.set(event.source, frameId);
      greeted.add(frameId);
      done.abort();
      resolve();
    };
    addEventListener("message", listen, { capture: true, signal: done.signal });
  });
  greetings.set(frameId, greeting);
  return true;
}

export function greetParent(word: string): void {
  parent.postMessage(word, "*");
}

export async function awaitGreeting(frameId: number): Promise<void> {
  await Promise.race([greetings.get(frameId), new Promise((resolve) => setTimeout(resolve, GREETING_MS))]);
  greetings.delete(frameId);
}

export function frameIdIn(element: Element | null): number | undefined {
  const window = (element as Partial<HTMLIFrameElement> | null)?.contentWindow;
  return window ? frameIds.get(window) : undefined;
}

export function frameIdsOf(keys: Key[]): (number | null)[] {
  return keys.map((key) => frameIdIn(elementOf(key)) ?? null);
}

function holderOf(frameId: number): HTMLElement | undefined {
  const holds = (node: Node): node is HTMLElement => node instanceof HTMLElement && frameIdIn(node) === frameId;
  const plain = [...document.querySelectorAll("iframe,frame")].find(holds);
  if (plain) return plain;
  for (const node of descendantsOf(document.documentElement)) if (holds(node)) return node;
  return undefined;
}

export function showsFrame(frameId: number): boolean {
  const holder = holderOf(frameId);
  return holder !== undefined && holder.clientWidth > 1 && holder.clientHeight > 1 && isVisible(holder);
}

export function focusIsInFrame(frameId: number): boolean {
  return frameIdIn(focusedElement()) === frameId;
}

/** Where a frame's own origin is in this document, and by how much it is scaled. */
export function placeOf(holder: HTMLElement): Point & { scale: number } {
  const { left, top, width } = holder.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(holder);
  const scale = width / (holder.offsetWidth || 1);
  const x = left + (holder.clientLeft + parseFloat(paddingLeft)) * scale;
  return { x, y: top + (holder.clientTop + parseFloat(paddingTop)) * scale, scale };
}

/** Turns a point in a frame into one in this document, provided that the frame is uppermost there. */
export function pointThroughFrame(frameId: number, inner: Point): Point {
  const holder = holderOf(frameId);
  if (!holder) throw new StepError("The element's frame cannot be found in the page.");
  const { x, y, scale } = placeOf(holder);
  const point = { x: x + inner.x * scale, y: y + inner.y * scale };
  const hit = elementAt(point);
  if (hit === holder) return point;
  throw new StepError(hit ? `Its frame is covered by ${describe(hit)}.` : "Its frame cannot be scrolled into view.");
}
