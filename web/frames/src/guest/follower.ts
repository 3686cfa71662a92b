export interface Measure {
  frameWidth: number;
  frameHeight: number;
  content: number;
}

export interface Page {
  measure(): Measure;
  requestHeight(height: number): void;
}

const QUIET_MS = 100;
const RESIZE_TIMEOUT_MS = 500;
const EPSILON = 0.1;

type State =
  | { kind: "following" }
  /** The content moved just as the frame did. `grewInVain` if it overflows no less than before. */
  | { kind: "suspecting" | "probing"; grewInVain: boolean }
  | { kind: "returning"; to: number };

/**
 * Asks for a frame as tall as the content.
 *
 * Content sized in `vh` moves whenever the frame does, and following it would never end. When the two move together,
 * this waits for quiet and asks for one pixel less. If the content moves again, it depends on the frame: it keeps the
 * height if that helped (`min-height: 100vh` around tall content), and otherwise gets `fillHeight`.
 */
export class HeightFollower {
  readonly #page: Page;
  readonly #fillHeight: number;
  #state: State = { kind: "following" };
  #last?: Measure;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(page: Page, fillHeight: number) {
    this.#page = page;
    this.#fillHeight = fillHeight;
  }

  /** Forgets what it has seen, so that the next `check` reports afresh. */
  reset(): void {
    this.#last = undefined;
    this.#enter({ kind: "following" });
  }

  /** Call it whenever the content or the frame may have changed. */
  check(): void {
    const [last, now, state] = [this.#last, this.#page.measure(), this.#state];
    this.#last = now;
    if (last?.frameWidth !== now.frameWidth) return this.#follow(now);

    const resized = now.frameHeight !== last.frameHeight;
    const moved = Math.abs(now.content - last.content) > EPSILON;
    if (!resized) {
      if (moved) this.#follow(now);
    } else if (state.kind === "returning") {
      if (now.frameHeight === state.to) this.#enter({ kind: "following" });
    } else if (state.kind === "probing") {
      if (!moved) this.#follow(now);
      else this.#returnTo(state.grewInVain ? this.#fillHeight : now.frameHeight + 1);
    } else if (moved) {
      const grewInVain = now.content - now.frameHeight >= last.content - last.frameHeight - 1;
      this.#enter({ kind: "suspecting", grewInVain }, QUIET_MS, () => this.#probe(now, grewInVain));
    }
  }

  #follow({ content }: Measure): void {
    this.#enter({ kind: "following" });
    this.#page.requestHeight(Math.ceil(content));
  }

  #probe(now: Measure, grewInVain: boolean): void {
    this.#enter({ kind: "probing", grewInVain }, RESIZE_TIMEOUT_MS, () => {
      // A frame that is off screen hears of no resize, and one at the host's least height gets none.
      this.check();
      if (this.#state.kind === "probing") this.#follow(now);
    });
    this.#page.requestHeight(now.frameHeight - 1);
  }

  #returnTo(height: number): void {
    this.#enter({ kind: "returning", to: height });
    this.#page.requestHeight(height);
  }

  #enter(state: State, afterMs?: number, then?: () => void): void {
    clearTimeout(this.#timer);
    this.#state = state;
    if (then) this.#timer = setTimeout(then, afterMs);
  }
}
