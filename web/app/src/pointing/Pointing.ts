import { Store } from "@sidelight/client";
import { ELEMENT_AT } from "@sidelight/frames/dialect";
import type { Finder } from "./Finder";
import type { Point } from "./geometry";
import type { Pick, Rect } from "./pointable";

const HOVER_PAUSE_MS = 40;
/** A hover that is made of box queries costs many messages. */
const SLOW_HOVER_PAUSE_MS = 250;

export type PointingState =
  /** `hovered` is null once it is known that nothing is there. */
  | { phase: "aiming"; hovered?: Pick | null }
  | { phase: "drawing"; box: Rect }
  | { phase: "looking"; box?: Rect }
  | { phase: "found"; box: Rect; picks: Pick[] }
  | { phase: "empty" | "failed"; box?: Rect };

/** One spell in pointing mode, by pointer or by keyboard. Each step gives up the lookups of the one before. */
export class Pointing {
  readonly state = new Store<PointingState>({ phase: "aiming" });
  readonly #finder: Finder;
  readonly #onPick: (pick: Pick) => void;
  #step = new AbortController();
  /** Where the cursor has gone since the hover lookup in flight began. */
  #nextHover?: Point;
  #isHovering = false;

  constructor(finder: Finder, onPick: (pick: Pick) => void) {
    this.#finder = finder;
    this.#onPick = onPick;
  }

  /** Back to the start. No answer that is still on its way will count. */
  reset(): void {
    this.#enter({ phase: "aiming" });
  }

  hover(point: Point): void {
    const { phase, box } = { box: undefined, ...this.state.get() };
    if (phase === "empty" && !box) this.reset();
    else if (phase !== "aiming" || !this.#finder.canFind) return;
    this.#nextHover = point;
    if (!this.#isHovering) void this.#followCursor(this.#step.signal);
  }

  draw(box: Rect): void {
    this.#enter({ phase: "drawing", box });
  }

  pickAt(point: Point): Promise<void> {
    return this.#look(undefined, async (signal) => {
      const pick = await this.#finder.at(point, signal);
      if (signal.aborted) return;
      if (pick) this.#onPick(pick);
      else this.#enter({ phase: "empty" });
    });
  }

  pickWithin(box: Rect): Promise<void> {
    return this.#look(box, async (signal) => {
      const picks = await this.#finder.within(box, signal);
      if (!signal.aborted) this.#enter(picks.length > 0 ? { phase: "found", box, picks } : { phase: "empty", box });
    });
  }

  async #look(box: Rect | undefined, lookUp: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const signal = this.#enter({ phase: "looking", box });
    await lookUp(signal).catch(() => signal.aborted || this.#enter({ phase: "failed", box }));
  }

  async #followCursor(signal: AbortSignal): Promise<void> {
    this.#isHovering = true;
    while (this.#nextHover) {
      const point = this.#nextHover;
      this.#nextHover = undefined;
      const hovered = await this.#finder.at(point, signal).then(
        (pick) => pick ?? null,
        () => undefined,
      );
      if (signal.aborted) return;
      this.state.set({ phase: "aiming", hovered });
      const pause = this.#finder.mayAnswer(ELEMENT_AT) ? HOVER_PAUSE_MS : SLOW_HOVER_PAUSE_MS;
      await new Promise((resolve) => setTimeout(resolve, pause));
      if (signal.aborted) return;
    }
    this.#isHovering = false;
  }

  #enter(state: PointingState): AbortSignal {
    this.#step.abort();
    this.#step = new AbortController();
    this.#nextHover = undefined;
    this.#isHovering = false;
    this.state.set(state);
    return this.#step.signal;
  }
}
