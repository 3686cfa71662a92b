import { Store } from "@sidelight/client";
import { afterEach, expect, it, vi } from "vitest";
import { Finder } from "./Finder";
import { area, holds, overlap } from "./geometry";
import { Pointing } from "./Pointing";

const FRAME = { width: 600, height: 400 };
const ROWS = Array.from({ length: 10 }, (_, row) => ({
  id: `row-${row}`,
  label: `Row ${row}`,
  text: `Row ${row}`,
  rect: { x: 20, y: 40 + row * 32, width: 560, height: 32 },
}));
const ANSWERS = {
  "ui/element-at": (point) => ({ element: ROWS.find(({ rect }) => holds(rect, point)) ?? null }),
  // Items of version 2 do not say where they are.
  "ui/selection-query": ({ rect: box }) => ({
    items: ROWS.filter(({ rect }) => area(overlap(rect, box)) >= 0.6 * area(rect)).map((row) => ({
      ...row,
      rect: undefined,
    })),
  }),
};
const { signal } = new AbortController();

const finderOf = (ask, offers) => new Finder({ selection: new Store(undefined), ask, offers }, () => FRAME);

afterEach(() => vi.useRealTimers());

it.each(Object.keys(ANSWERS))("a frame that has only %s, and does not say so, gets both gestures", async (known) => {
  let refusals = 0;
  const ask = async (method, params) => {
    if (method === known) return ANSWERS[method](params);
    refusals++;
    throw new Error("Method not found");
  };
  const finder = finderOf(ask, () => "maybe");
  for (const { label, rect } of ROWS) {
    for (const down of [5, 16, 27]) expect((await finder.at({ x: 90, y: rect.y + down }, signal))?.label).toBe(label);
  }
  const picks = await finder.within({ x: 0, y: 62, width: 500, height: 112 }, signal);
  expect(picks.map(({ label }) => label)).toEqual(["Row 1", "Row 2", "Row 3"]);
  expect(await finder.within({ x: 0, y: 62, width: 100, height: 112 }, signal)).toEqual([]);
  expect(refusals).toBe(1);
});

it("in any order of steps and answers, only the answer to the latest step counts", async () => {
  vi.useFakeTimers();
  let seed = 11;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const waiting = [];
  const picked = [];
  // This frame answers even what was given up. Each answer is named after the step that asked.
  const ask = (_method, { x, rect }) =>
    new Promise((resolve, reject) => {
      const item = { text: String(x ?? rect.x) };
      waiting.push(() => (random(5) === 0 ? reject(new Error()) : resolve({ element: item, items: [item] })));
    });
  const pointing = new Pointing(
    finderOf(ask, () => "yes"),
    ({ text }) => picked.push(text),
  );

  let latest = { kind: "reset", step: -1 };
  const phases = new Set();
  for (let step = 0; step < 2000; step++) {
    const [point, box] = [
      { x: step, y: 0 },
      { x: step, y: 0, width: 9, height: 9 },
    ];
    const kind = ["reset", "draw", "pickAt", "pickWithin", "hover", "answer", "answer", "answer"][random(8)];
    if (kind === "answer") waiting.splice(-1 - random(2), 1)[0]?.();
    else void pointing[kind](kind === "pickAt" || kind === "hover" ? point : box);
    if (kind !== "answer" && kind !== "hover") latest = { kind, step };
    await vi.advanceTimersByTimeAsync(20);

    const state = pointing.state.get();
    phases.add(state.phase);
    for (const text of picked.splice(0)) expect(latest).toEqual({ kind: "pickAt", step: Number(text) });
    if (state.phase === "found") expect(latest).toEqual({ kind: "pickWithin", step: Number(state.picks[0].text) });
    if (state.phase === "failed") expect(latest.kind).toMatch(/^pick/);
    if (state.phase === "aiming") expect(latest.kind).toBe("reset");
    if (state.hovered) expect(Number(state.hovered.text)).toBeGreaterThan(latest.step);
  }
  expect([...phases].sort()).toEqual(["aiming", "drawing", "failed", "found", "looking"]);
});
