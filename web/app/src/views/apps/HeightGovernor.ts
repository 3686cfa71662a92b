import { clampHeight } from "@sidelight/frames/dialect";

const PROBE_PX = 4;
const PROBE_TIMEOUT_MS = 300;

/** A report, and the frame's height when it came. */
interface Step {
  frame: number;
  wish: number;
}

/**
 * Obeys the heights that an app reports, unless they only echo the frame's own.
 *
 * A page of `100vh` and a margin asks for a little more each time that it gets more. When two reports in a row overshoot
 * alike, this moves the frame the other way. If the report turns with it, the frame goes back to where the chase began.
 */
export class HeightGovernor {
  #frame: number;
  #last?: Step;
  #chaseBegan?: Step;
  #probe?: { step: Step; timer: ReturnType<typeof setTimeout> };
  /** What the page reports at the height where it was settled. */
  #echo?: number;

  constructor(
    frame: number,
    private readonly resize: (height: number) => void,
  ) {
    this.#frame = frame;
  }

  report(wish: number): void {
    const probed = this.#probe?.step;
    clearTimeout(this.#probe?.timer);
    this.#probe = undefined;
    if (probed) {
      const turn = (probed.wish - wish) * Math.sign(probed.wish - probed.frame);
      const start = this.#chaseBegan;
      if (!start || turn <= 0 || turn > 4 * PROBE_PX) return this.#obey({ frame: probed.frame, wish });
      [this.#echo, this.#last, this.#chaseBegan] = [start.wish, undefined, undefined];
      return this.#set(start.frame);
    }
    if (wish === this.#echo || wish === this.#last?.wish || clampHeight(wish) === this.#frame) return;

    const step = { frame: this.#frame, wish };
    if (!this.#last || !overshootAlike(this.#last, step)) {
      this.#chaseBegan = step;
      return this.#obey(step);
    }
    const timer = setTimeout(() => {
      this.#probe = undefined;
      this.#obey(step);
    }, PROBE_TIMEOUT_MS);
    this.#probe = { step, timer };
    this.#set(step.frame - PROBE_PX * Math.sign(wish - step.frame));
  }

  #obey(step: Step): void {
    [this.#last, this.#echo] = [step, undefined];
    this.#set(step.wish);
  }

  #set(height: number): void {
    this.#frame = clampHeight(height);
    this.resize(this.#frame);
  }
}

/** By the same number of pixels, or in the same proportion. */
function overshootAlike(before: Step, now: Step): boolean {
  const byPixels = now.frame + before.wish - before.frame;
  const inProportion = (now.frame * before.wish) / before.frame;
  return now.wish >= Math.min(byPixels, inProportion) - 2 && now.wish <= Math.max(byPixels, inProportion) + 2;
}
