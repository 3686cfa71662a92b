export interface Readable<T> {
  readonly get: () => T;
  /** Returns the function that ends the subscription. */
  readonly subscribe: (listener: () => void) => () => void;
}

export type Scheduler = (notify: () => void) => void;

const HIDDEN_TAB_DELAY_MS = 100;

/** Waits for the next animation frame. A hidden tab gets none but must still load views, so a timer stands by. */
export const nextFrame: Scheduler = (notify) => {
  const frame = globalThis.requestAnimationFrame?.(run);
  const timer = setTimeout(run, HIDDEN_TAB_DELAY_MS);
  function run(): void {
    globalThis.cancelAnimationFrame?.(frame);
    clearTimeout(timer);
    notify();
  }
};

/** An immutable value that can be watched. Changes made before the scheduler fires share one notification. */
export class Store<T> implements Readable<T> {
  #value: T;
  #scheduled = false;
  readonly #schedule: Scheduler;
  readonly #listeners = new Set<() => void>();

  constructor(value: T, schedule: Scheduler = (notify) => notify()) {
    this.#value = value;
    this.#schedule = schedule;
  }

  readonly get = (): T => this.#value;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  set(value: T): void {
    if (Object.is(value, this.#value)) return;
    this.#value = value;
    if (this.#scheduled) return;
    this.#scheduled = true;
    this.#schedule(() => {
      this.#scheduled = false;
      for (const listener of [...this.#listeners]) listener();
    });
  }

  update(change: (value: T) => T): void {
    this.set(change(this.#value));
  }
}
