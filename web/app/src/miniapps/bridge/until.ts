import type { Readable } from "@sidelight/client";

/** Waits until the value passes the test, or for the time. */
export function until<T>(value: Readable<T>, passes: (value: T) => boolean, timeoutMs: number): Promise<void> {
  if (passes(value.get()) || timeoutMs <= 0) return Promise.resolve();
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timer);
      unsubscribe();
      resolve();
    };
    const timer = setTimeout(finish, timeoutMs);
    const unsubscribe = value.subscribe(() => passes(value.get()) && finish());
  });
}
