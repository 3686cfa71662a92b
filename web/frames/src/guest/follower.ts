export interface Measure {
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
  /** The content moved just as the frame did. `keep` is the height to settle on if that was no accident. */
  | { kind: "suspecting" | "probing"; keep: number }
  | { kind: "returning"; to: number };

/**
 * Asks for a frame as tall as the content.
 *
 * Content sized in `vh` moves whenever the frame does, and following it would never end. When the two move together,
 * this waits for quiet and asks for one pixel less. If the content moves again, it depends on the frame: it keeps the
 * height if that helped (`min-height: 100vh` around tall content), and otherwise goes back, to `fillHeight` or more.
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

  /** False while it is finding out whether the content depends on the frame. */
  get isSure(): boolean {
    return this.#state.kind === "following";
  }

  /** Call it whenever the content or the frame may have changed. */
  check(): void {
    const [last, now, state] = [this.#last, this.#page.measure(), this.#state];
    this.#last = now;
    if (!last) return this.#follow(now);

    const resized = now.frameHeight !== last.frameHeight;
    const moved = Math.abs(now.content - last.content) > EPSILON;
    if (!resized) {
      if (moved) this.#follow(now);
    } else if (state.kind === "returning") {
      if (now.frameHeight === state.to) this.#enter({ kind: "following" });
    } else if (state.kind === "probing") {
      if (!moved) this.#follow(now);
      else this.#returnTo(state.keep);
    } else if (moved) {
      const helped = now.content - now.frameHeight < last.content - last.frameHeight - 1;
      const keep = helped ? now.frameHeight : Math.max(last.frameHeight, this.#fillHeight);
      this.#enter({ kind: "suspecting", keep }, QUIET_MS, () => this.#probe(now, keep));
    }
  }

  #follow({ content }: Measure): void {
    this.#enter({ kind: "following" });
    this.#page.requestHeight(Math.ceil(content));
  }

  #probe(now: Measure, keep: number): void {
    this.#enter({ kind: "probing", keep }, RESIZE_TIMEOUT_MS, () => {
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
