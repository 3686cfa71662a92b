/** Judgements that share no code with the parsers. */

import assert from "node:assert/strict";

export function isPlain(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  return Object.values(value).reduce((sum: number, item) => sum + countKeys(item) + Number(!Array.isArray(value)), 0);
}

/** What `JSON.parse` makes of it, if that is an object in which no key was given twice. */
export function objectIn(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    const colons = text.replace(/"(?:[^"\\]|\\.)*"|[^:]/gs, "").length;
    return isPlain(value) && countKeys(value) === colons ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The server would read it: JSON with whole characters, within the limits. A field may be undefined. */
export function assertSendable(whole: unknown, limits: { bodyBytes: number; jsonDepth: number }): void {
  const check = (value: unknown, depth: number): void => {
    if (typeof value === "string") return assert.doesNotMatch(value, /\p{Surrogate}/u);
    if (value === null || value === undefined || typeof value === "boolean" || Number.isFinite(value)) return;
    assert.ok(Array.isArray(value) || isPlain(value), "It is not JSON.");
    assert.ok(depth <= limits.jsonDepth, "It nests too deeply.");
    for (const each of Object.entries(value).flat()) check(each, depth + 1);
  };
  check(whole, 1);
  assert.ok(Buffer.byteLength(JSON.stringify(whole)) <= limits.bodyBytes, "It is too large.");
}
