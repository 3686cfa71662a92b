import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { nextFrame, Store } from "../src/store";

let frames: (() => void)[];

beforeEach(() => {
  frames = [];
  vi.useFakeTimers();
  vi.stubGlobal("requestAnimationFrame", (callback: () => void) => frames.push(callback));
});

afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
});

it.each([
  ["at the next frame", () => frames[0]()],
  ["in a hidden tab, which gets no frames", () => undefined],
])("notifies once for many changes %s", (_, drawFrame) => {
  const store = new Store(0, nextFrame);
  const seen: number[] = [];
  store.subscribe(() => seen.push(store.get()));
  for (let value = 1; value <= 100; value++) store.set(value);
  expect([seen, frames.length]).toEqual([[], 1]);
  drawFrame();
  vi.runAllTimers();
  expect(seen).toEqual([100]);
});
