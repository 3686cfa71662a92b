import { expect, it } from "vitest";
import { decodeElement, decodeItems } from "./picks";
import { decodeSelection } from "./pointable";

const RECT = { x: 1, y: 2, width: 3, height: 4 };
const withData = (data) => decodeElement({ element: { id: "a", label: "A", text: "Text", data } });

it("a bad item costs only itself, and a bad rect only the rect", () => {
  const items = [null, "text", { text: 5 }, { label: "Name only" }, { text: "Text only", rect: { ...RECT, x: NaN } }];
  expect(decodeItems({ items: [...items, { id: "a", label: "A\nB", text: "Text", rect: RECT, data: [1] }] })).toEqual([
    { id: "", label: "Name only", text: "Name only" },
    { id: "", label: "Text only", text: "Text only" },
    { id: "a", label: "A B", text: "Text", rect: RECT, data: [1] },
  ]);
  expect(decodeItems({ items: Array(80).fill({ text: "Same" }) })).toHaveLength(50);
});

it("data that the server would refuse or hide is left out, and the text says so", () => {
  const cycle = { self: {} };
  cycle.self = cycle;
  const deep = JSON.parse("[".repeat(40) + "]".repeat(40));
  for (const data of [cycle, deep, 1n, "x".repeat(2000), Array(2 ** 31)]) {
    expect(withData(data)).toEqual({ id: "a", label: "A", text: expect.stringMatching(/^Text\n\[Its data is left/) });
  }
  expect(withData({ "\ud83d": "😀\ude00", path: "C:\\ud83d" })?.data).toEqual({ "�": "😀�", path: "C:\\ud83d" });
});

it("whatever a frame sends, the result is bounded, well-formed JSON", () => {
  let seed = 7;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const leaves = [null, undefined, true, -1, NaN, "", " ", "word", "\ud83d", "😀".repeat(10_001), RECT];
  const record = (depth) =>
    Object.fromEntries(["id", "label", "text", "data", "rect"].map((key) => [key, anything(depth - 1)]));
  const anything = (depth) =>
    depth > 0 && random(4) === 0 ? (random(2) ? record(depth) : [anything(depth - 1)]) : leaves[random(leaves.length)];

  let kept = 0;
  for (let round = 0; round < 300; round++) {
    for (const pick of decodeItems({ items: [record(3), anything(3)] })) {
      kept++;
      expect(pick.label).toMatch(/^.{1,200}$/);
      expect(pick.text.length).toBeLessThan(20_100);
      expect(JSON.stringify(pick.data ?? 0).length).toBeLessThanOrEqual(2000);
      expect(/\\ud[89a-f]/.test(JSON.stringify(pick))).toBe(false);
    }
    expect(decodeSelection({ selection: record(2) })?.text.length ?? 0).toBeLessThanOrEqual(20_000);
  }
  expect(kept).toBeGreaterThan(50);
});
