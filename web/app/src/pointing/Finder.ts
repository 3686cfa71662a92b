import { ELEMENT_AT, SELECTION_QUERY } from "@sidelight/frames/dialect";
import { area, around, clamp, holds, overlap, type Point, type Size } from "./geometry";
import { decodeElement, decodeItems, MAX_PICKS } from "./picks";
import type { Pick, PickMethod, Pointable, Rect } from "./pointable";

const SHARE_INSIDE = 0.6;
/** A box takes only what is mostly inside it, so one that stands for a click grows until it holds something. */
const BOX_HEIGHTS = [12, 18, 26, 36, 50, 72, 110, 170, 260];
// Every answer counts towards the frame's 200 messages a second.
const GRID = { columns: 4, rows: 20, spacing: 14 };

/** Finds what is at a point or in a box. If a frame lacks one of the two methods, it makes do with the other. */
export class Finder {
  readonly #pointable: Pointable;
  readonly #frameSize: () => Size;
  /** Found out by trying, of a frame that does not say what it offers. */
  #lacking?: PickMethod;

  constructor(pointable: Pointable, frameSize: () => Size) {
    this.#pointable = pointable;
    this.#frameSize = frameSize;
  }

  get canFind(): boolean {
    return this.mayAnswer(ELEMENT_AT) || this.mayAnswer(SELECTION_QUERY);
  }

  mayAnswer(method: PickMethod): boolean {
    return this.#pointable.offers(method) !== "no" && this.#lacking !== method;
  }

  at(point: Point, signal: AbortSignal): Promise<Pick | undefined> {
    const direct = (): Promise<Pick | undefined> => this.#elementAt(point, signal);
    return this.#either(ELEMENT_AT, direct, () => this.#atByBoxes(point, signal), signal);
  }

  within(box: Rect, signal: AbortSignal): Promise<Pick[]> {
    const direct = (): Promise<Pick[]> => this.#itemsIn(box, signal);
    return this.#either(SELECTION_QUERY, direct, () => this.#withinByPoints(box, signal), signal);
  }

  async #either<T>(
    method: PickMethod,
    direct: () => Promise<T>,
    indirect: () => Promise<T>,
    signal: AbortSignal,
  ): Promise<T> {
    if (this.mayAnswer(method)) {
      try {
        return await direct();
      } catch (error) {
        if (signal.aborted || this.#pointable.offers(method) === "yes") throw error;
      }
    }
    const found = await indirect();
    this.#lacking = method;
    return found;
  }

  async #elementAt({ x, y }: Point, signal: AbortSignal): Promise<Pick | undefined> {
    return decodeElement(await this.#pointable.ask(ELEMENT_AT, { x, y }, signal));
  }

  async #itemsIn(rect: Rect, signal: AbortSignal): Promise<Pick[]> {
    return decodeItems(await this.#pointable.ask(SELECTION_QUERY, { rect }, signal));
  }

  async #atByBoxes(point: Point, signal: AbortSignal): Promise<Pick | undefined> {
    const frame = { x: 0, y: 0, ...this.#frameSize() };
    for (const height of BOX_HEIGHTS) {
      for (const width of [4 * height, 2 * frame.width]) {
        const picks = await this.#itemsIn(overlap(around(point, width, height), frame), signal);
        const found = picks.filter(({ rect }) => !rect || holds(rect, point));
        // Of several that do not say where they are, the middle one is the likeliest.
        if (found.length > 0) return found[(found.length - 1) >> 1];
      }
    }
    return undefined;
  }

  async #withinByPoints(box: Rect, signal: AbortSignal): Promise<Pick[]> {
    const steps = (start: number, length: number, most: number): number[] => {
      const count = clamp(Math.ceil(length / GRID.spacing), 1, most);
      return Array.from({ length: count }, (_, step) => start + ((step + 0.5) * length) / count);
    };
    const xs = steps(box.x, box.width, GRID.columns);
    const points = steps(box.y, box.height, GRID.rows).flatMap((y) => xs.map((x) => ({ x, y })));
    const found = await Promise.all(points.map((point) => this.#elementAt(point, signal)));
    const distinct = new Map(found.flatMap((pick) => (pick ? [[JSON.stringify(pick), pick] as const] : [])));

    const frame = { x: 0, y: 0, ...this.#frameSize() };
    const inside = [...distinct.values()].filter(
      ({ rect }) => !rect || area(overlap(rect, box)) >= SHARE_INSIDE * area(overlap(rect, frame)),
    );
    return inside.filter((pick) => !inside.some((other) => encloses(other.rect, pick.rect))).slice(0, MAX_PICKS);
  }
}

function encloses(outer: Rect | undefined, inner: Rect | undefined): boolean {
  return (
    outer !== undefined &&
    inner !== undefined &&
    area(outer) > area(inner) &&
    area(overlap(outer, inner)) > area(inner) - 1
  );
}
