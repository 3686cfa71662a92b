import { expect, test } from "vitest";
import { parsePartial } from "./partialJson";

test.each([
  ["", undefined],
  ["[1]", undefined],
  ["{]", undefined],
  [`{"a`, {}],
  [`{"a":`, {}],
  [`{"a":"b`, { a: "b" }],
  [`{"a":"b\\`, { a: "b" }],
  [`{"a":"b\\u00e`, { a: "b" }],
  [`{"a":"b\\\\`, { a: "b\\" }],
  [`{"a":[1,23`, { a: [1] }],
  [`{"a":[{"b":true,"c":tr`, { a: [{ b: true }] }],
  [`{"a":[[],"x`, { a: [[], "x"] }],
  [`{"a":oops,`, undefined],
])("%s holds %j so far", (text, expected) => {
  expect(parsePartial(text)).toEqual(expected);
});

function isBeginningOf(part: unknown, whole: unknown): boolean {
  if (typeof part === "string") return typeof whole === "string" && whole.startsWith(part);
  if (typeof part !== "object" || part === null) return part === whole;
  return Object.entries(part).every(([key, item]) => isBeginningOf(item, (whole as Record<string, unknown>)[key]));
}

test("each beginning of an object's JSON gives a beginning of that object", () => {
  let seed = 7;
  const below = (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
  const some = <T>(make: () => T) => Array.from({ length: below(4) }, make);
  const word = () => some(() => [...`a"\\\n\u0001{}[],:é😀`][below(13)]).join("");
  const object = (depth: number) => Object.fromEntries(some(() => [word(), value(depth + 1)]));
  const value = (depth: number): unknown =>
    [word, () => below(2000) / 8 - 9, () => null, () => true, () => some(() => value(depth + 1)), () => object(depth)][
      below(depth < 4 ? 6 : 4)
    ]?.();

  for (let round = 0; round < 300; round++) {
    const whole = object(0);
    const text = JSON.stringify(whole, null, below(2));
    for (let end = 1; end < text.length; end++) {
      const part = parsePartial(text.slice(0, end));
      expect(part && isBeginningOf(part, whole), text.slice(0, end)).toBe(true);
    }
    expect(parsePartial(text)).toEqual(whole);
  }
});
