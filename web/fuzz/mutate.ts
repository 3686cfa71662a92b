/** Damages valid samples, in their structure or in their characters. */

import { pick, type Random } from "./fuzz.ts";

const KEYS = ["__proto__", "constructor", "prototype", "toString", "toJSON", "length", "type", "id", "", "\ud83d"];
const CHARS = [...'"\\{}[],: \n\0/-.e0é😀\u2028\u202e', "\ud83d", "\ude00", "\\u", "\\ud83d", "\\u0022", "../", "%2f"];
const TOKENS = ["null", "true", "1e999", "-0", "2.5E+2", "9".repeat(30), '"__proto__":{"polluted":1},'];

function nest(levels: number, wrap: (inner: unknown) => unknown): unknown {
  let value: unknown = 1;
  while (levels-- > 0) value = wrap(value);
  return value;
}

const JSON_VALUES: unknown[] = [
  ...[null, true, false, 0, -1, 1.5, 7, 2 ** 32, 2 ** 53, 1e21, 1e-7, -1e308, "", "7", "\ud83d", "😀".repeat(300)],
  ...[[], [null], ["a"], {}, { toString: 1, valueOf: 1 }, JSON.parse('{"__proto__":{"polluted":1}}'), ...KEYS],
  nest(70, (inner) => [inner]),
  nest(140, (a) => ({ a })),
];

const cycle: Record<string, unknown> = {};
cycle.self = cycle;

/** What `postMessage` can carry and JSON cannot. The last two are small, and stand for terabytes of text. */
const CLONED_VALUES: unknown[] = [
  ...[undefined, NaN, Infinity, 1n, new Date(0), /a/, new Map([[1, 2]]), new Uint8Array(3), new Error("e"), cycle],
  ...[new String("\ud83d"), new Number(1), nest(3000, (inner) => [inner]), "x".repeat(30_000)],
  new Array(2 ** 32 - 1),
  nest(40, (inner) => [inner, inner]),
];

const POOLED = new Set([...JSON_VALUES, ...CLONED_VALUES]);

function mutateOnce(random: Random, value: unknown, pool: unknown[], samples: unknown[]): unknown {
  const other = (): unknown => pick(random, random(6) ? pool : samples);
  if (typeof value === "string" && random(2)) return mutateText(random, value);
  if (typeof value !== "object" || value === null || POOLED.has(value) || random(10) === 0) return other();
  const entries = Object.entries(value);
  const at = random(entries.length);
  const [entry, move] = [entries[at], random(8)];
  if (!entry || move === 0) entries.splice(at, 0, [pick(random, KEYS), other()]);
  else if (move === 1) entries.splice(at, 1);
  else entry[1] = mutateOnce(random, entry[1], pool, samples);
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

function mutate(random: Random, samples: unknown[], pool: unknown[]): unknown {
  let value = pick(random, samples);
  for (let left = random(4); left > 0; left--) value = mutateOnce(random, value, pool, samples);
  return value;
}

/** One of the samples, with up to three changes. It is still JSON. */
export function mutateJson(random: Random, samples: unknown[]): unknown {
  return mutate(random, samples, JSON_VALUES);
}

/** The same, as another window could send it. */
export function mutateMessage(random: Random, samples: unknown[]): unknown {
  return mutate(random, samples, random(2) ? JSON_VALUES : CLONED_VALUES);
}

export function mutateText(random: Random, text: string): string {
  const at = random(text.length + 1);
  const [start, rest] = [text.slice(0, at), text.slice(at)];
  return pick(random, [
    () => start,
    () => start + rest.slice(1 + random(4)),
    () => start + pick(random, CHARS) + rest.slice(random(2)),
    () => start + pick(random, TOKENS) + rest.slice(random(2)),
    () => start + rest.slice(0, random(12)).repeat(1 + random(30)) + rest,
    () => text.replace(/(?<=[:,[]\s*)\d+/, pick(random, TOKENS)),
  ])();
}

/** The JSON text of a mutated sample, in one of its spellings. Half of the time its characters are damaged too. */
export function mutateJsonText(random: Random, samples: unknown[]): string {
  let text = JSON.stringify(mutateJson(random, samples));
  if (text.length < 500) text = JSON.stringify(JSON.parse(text), null, pick(random, ["", " ", "\t"]));
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  if (random(3) === 0) text = text.replace(/[\u0080-\uffffhm]/g, escape);
  for (let left = random(2) * (1 + random(2)); left > 0; left--) text = mutateText(random, text);
  return text;
}
