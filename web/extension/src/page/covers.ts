// What a screenshot must not show.

import { cardSpans, cardSpansAcross } from "./cards.ts";
import { CELLS } from "./cardText.ts";
import { frameIdIn, placeOf } from "./frames.ts";
import { isField, secretOf, shownValue } from "./secrets.ts";
import { NEVER_READ } from "./sight.ts";
import { StepError } from "./error.ts";
import { descendantsOf, FRAMES, is, lineageOf, MAX_NODES, type Point } from "./tree.ts";

export interface Box extends Point {
  width: number;
  height: number;
}

export interface FrameBox {
  box: Box;
  /** Absent if the frame is unknown, or is drawn so that places in it cannot be worked out. */
  inner?: Point & { scale: number; frameId: number };
}

export interface Covers {
  /** The part of the document's viewport that is on screen. */
  view: Point & { width: number };
  secrets: Box[];
  frames: FrameBox[];
}

function isInView({ width, height, left, top, right, bottom }: DOMRect): boolean {
  return width > 0 && height > 0 && right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
}

function boxesOf(thing: Element | Range): Box[] {
  return [...thing.getClientRects()].filter(isInView).map(({ x, y, width, height }) => ({ x, y, width, height }));
}

function isUpright(element: Element): boolean {
  return lineageOf(element).every((each) => {
    const { transform, rotate, scale } = getComputedStyle(each);
    const { is2D, a, b, c, d } = new DOMMatrix(transform);
    return is2D && a > 0 && a === d && b === 0 && c === 0 && rotate === "none" && scale === "none";
  });
}

export function covers(): Covers {
  const secrets: Box[] = [];
  const frames: FrameBox[] = [];
  /** A gap stands where a cell begins. */
  const texts: (Text | undefined)[] = [];
  let count = 0;
  for (const node of descendantsOf(document.documentElement)) {
    if (++count === MAX_NODES) throw new StepError("The page is too large to check for secrets, so it is not shown.");
    if (node instanceof Text && /\S/.test(node.data) && !NEVER_READ.test(node.parentElement?.localName ?? "")) {
      texts.push(node);
    }
    if (!(node instanceof HTMLElement)) continue;
    if (is(node, CELLS)) texts.push(undefined);
    if (isField(node) && (secretOf(node) || cardSpans(shownValue(node)).length > 0)) secrets.push(...boxesOf(node));
    if (!is(node, FRAMES) || getComputedStyle(node).visibility !== "visible") continue;
    const frameId = frameIdIn(node);
    const inner = frameId !== undefined && isUpright(node) ? { ...placeOf(node), frameId } : undefined;
    frames.push(...boxesOf(node).map((box) => ({ box, inner })));
  }
  cardSpansAcross(texts.map((text) => text?.data ?? "|")).forEach((spans, index) => {
    for (const [start, end] of spans) {
      const range = new Range();
      range.setStart(texts[index] as Text, start);
      range.setEnd(texts[index] as Text, end);
      secrets.push(...boxesOf(range));
    }
  });
  const { offsetLeft: x = 0, offsetTop: y = 0, scale = 1 } = visualViewport ?? {};
  return { view: { x, y, width: innerWidth / scale }, secrets, frames };
}
