import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { HeightGovernor } from "./HeightGovernor";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A page that reports its height whenever that has changed. `settle` runs it until nothing moves. */
function pageOf(content: (frame: number) => number) {
  let [frame, reported] = [360, 0];
  const governor = new HeightGovernor(frame, (height) => (frame = height));
  return function settle(): number {
    for (let round = 0; round < 20; round++) {
      if (Math.ceil(content(frame)) !== reported) governor.report((reported = Math.ceil(content(frame))));
      else if (vi.getTimerCount() > 0) vi.runAllTimers();
      else return frame;
    }
    throw new Error("The height did not settle");
  };
}

test.each<[string, (frame: number) => number, number]>([
  ["100vh", (frame) => frame, 360],
  ["100vh and a margin", (frame) => frame + 16, 360],
  ["100vh and a pixel", (frame) => frame + 1, 360],
  ["100vh less a bar", (frame) => frame - 40, 360],
  ["50vh", (frame) => frame / 2, 360],
  ["90vh and a margin", (frame) => frame * 0.9 + 16, 360],
  ["120vh", (frame) => frame * 1.2, 360],
  ["min-height: 100vh around more", (frame) => Math.max(frame, 600) + 16, 616],
  ["more than the clamp", () => 9000, 2000],
])("a page of %s settles", (_, content, expected) => {
  expect(pageOf(content)()).toBe(expected);
});

test("a page that is sized by its content always gets its height, also in equal steps", () => {
  let [seed, content] = [11, 360];
  const below = (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
  const settle = pageOf(() => content);
  for (let run = 0; run < 200; run++) {
    const step = below(81) - 40;
    for (let repeats = below(5); repeats >= 0; repeats--) {
      content = Math.min(2000, Math.max(60, content + step));
      expect(settle()).toBe(content);
    }
  }
});

test("a page that was held is followed again when its content outgrows the frame", () => {
  let content = 100;
  const settle = pageOf((frame) => Math.max(frame, content) + 16);
  expect(settle()).toBe(360);
  content = 900;
  expect(settle()).toBe(916);
});
