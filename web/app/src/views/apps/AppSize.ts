import { type DisplayMode, MAX_HEIGHT } from "@sidelight/frames/dialect";
import { HeightGovernor } from "./HeightGovernor";

/** Reports of the enlarged page can still arrive for so long after it is back in the thread. */
const RETURN_INLINE_MS = 200;

export type Dimensions = { width: number; maxHeight: number } | { width: number; height: number };

/** The height that an app asks for, and the room that it has. */
export class AppSize {
  /** True once the app has reported a height. Until then the injected script measures it. */
  isReported = false;
  readonly #governor: HeightGovernor;
  readonly #observer: ResizeObserver;
  #mode: DisplayMode = "inline";
  #following = true;
  #latest?: number;
  #resume?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly container: HTMLElement,
    height: number,
    private readonly resize: (height: number) => void,
    onRoomChange: () => void,
  ) {
    this.#governor = new HeightGovernor(height, resize);
    this.#observer = new ResizeObserver(onRoomChange);
    this.#observer.observe(container);
  }

  get room(): Dimensions {
    const { clientWidth: width, clientHeight: height } = this.container;
    return this.#mode === "inline" ? { width, maxHeight: MAX_HEIGHT } : { width, height };
  }

  reported(height: number): void {
    this.isReported = true;
    if (this.#following) this.#governor.report(height);
    else if (this.#mode === "inline") this.#latest = height;
  }

  measured(height: number): void {
    if (!this.isReported) this.resize(height);
  }

  setMode(mode: DisplayMode): void {
    if (mode === this.#mode) return;
    [this.#mode, this.#following, this.#latest] = [mode, false, undefined];
    clearTimeout(this.#resume);
    if (mode !== "inline") return;
    this.#resume = setTimeout(() => {
      this.#following = true;
      if (this.#latest !== undefined) this.#governor.report(this.#latest);
    }, RETURN_INLINE_MS);
  }

  stop(): void {
    this.#observer.disconnect();
  }
}
