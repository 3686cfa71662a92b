import assert from "node:assert/strict";
import { fuzz, type Random } from "../../../fuzz/fuzz";
import { mutateJsonText } from "../../../fuzz/mutate";
import { isPlain, objectIn } from "../../../fuzz/oracles";
import { parsePartial } from "./apps/partialJson";
import { ArgumentDecoder } from "./ArgumentDecoder";

const SAMPLES = [
  { title: 'A "b" 😀', height: 320, html: "<p class='a'>\\n{[é]},:\n</p>", url: null },
  { rows: [{ x: -1.5, ok: true }, [], ["a", 2]], more: { html: "inner", height: 1 }, html: "", wide: false },
];
const make = (random: Random) => mutateJsonText(random, SAMPLES);

function isBeginningOf(part: unknown, whole: unknown): boolean {
  if (typeof part === "string") return typeof whole === "string" && whole.startsWith(part);
  if (typeof part !== "object" || part === null) return Object.is(part, whole);
  if (typeof whole !== "object" || whole === null || Array.isArray(part) !== Array.isArray(whole)) return false;
  const all = new Map(Object.entries(whole));
  return Object.entries(part).every(([key, item]) => all.has(key) && isBeginningOf(item, all.get(key)));
}

fuzz(
  "each prefix of an object's JSON gives more of what JSON.parse gives, and other text gives an object or nothing",
  { cases: 200, outcomes: ["valid", "invalid"] },
  make,
  (text, random) => {
    const whole = objectIn(text);
    let before = {};
    // A parse that fails is slow, and so is each of a long text.
    const stride = whole && text.length < 400 ? 1 : text.length / 8;
    for (let end = 0; end < text.length + stride; end += 1 + random(stride)) {
      const prefix = text.slice(0, end);
      const part = parsePartial(prefix);
      assert.ok(part === undefined || isPlain(part), prefix);
      if (!whole || prefix.trim() === "") continue;
      assert.ok(part && isBeginningOf(part, whole) && isBeginningOf(before, part), prefix);
      before = part;
    }
    if (whole) assert.deepEqual(before, whole);
    return whole ? "valid" : "invalid";
  },
);

function decode(text: string, nextSize: () => number) {
  const fields = new Map<string, string>();
  const decoder = new ArgumentDecoder((key, piece) => fields.set(key, (fields.get(key) ?? "") + piece));
  for (let at = 0; at < text.length;) decoder.push(text.slice(at, (at += nextSize())));
  return fields;
}

fuzz(
  "streamed arguments are the strings and numbers that JSON.parse gives, and no text depends on where it is split",
  { cases: 1500, outcomes: ["valid", "invalid"] },
  make,
  (text, random) => {
    const fields = decode(text, () => 1 + random(8));
    assert.deepEqual(
      fields,
      decode(text, () => text.length),
    );
    const whole = objectIn(text);
    if (!whole) return "invalid";
    const plain = Object.entries(whole).filter(
      ([, value]) => typeof value === "number" || (typeof value === "string" && value),
    );
    const read = [...fields].map(
      ([key, field]) => [key, typeof whole[key] === "number" ? Number(field) : field] as const,
    );
    assert.deepEqual(new Map(read), new Map(plain));
    return "valid";
  },
);
