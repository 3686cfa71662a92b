/** A message between windows can hold what the server would refuse unread, or close the socket for. */

import type { JsonValue, Limits } from "@sidelight/client";

export type SocketLimits = Pick<Limits, "bodyBytes" | "jsonDepth">;

/** The server's parser stops at 128 levels whatever is configured, and a frame adds a few. */
const MAX_DEPTH = 100;
/** Room for the frame around a value. */
const ENVELOPE_BYTES = 512;
/** `JSON.stringify` escapes a surrogate only if it is alone. */
const BACKSLASH_OR_HALF_PAIR = /\\(?:\\|ud[89a-f][\da-f]{2})/g;

type Problem = "too large" | "nested too deeply" | "not JSON";

export type Copy = { json: JsonValue; problem?: undefined } | { json?: undefined; problem: Problem };

/** Gives up early, since a small message can stand for a huge text: an empty array of any length, say. */
export function copyAsJson(value: unknown, maxChars: number, { jsonDepth }: SocketLimits): Copy {
  const depths = new Map<unknown, number>();
  let room = maxChars;
  let problem: Problem = "not JSON";

  function refuse(why: Problem): never {
    problem = why;
    throw new RangeError(why);
  }
  function measure(this: unknown, key: string, item: unknown): unknown {
    if (item === undefined && !Array.isArray(this)) return item;
    room -= (Array.isArray(this) ? 0 : key.length) + (typeof item === "string" ? item.length : 0) + 1;
    const isList = Array.isArray(item) || ArrayBuffer.isView(item);
    if (room < 0 || (isList && (item as unknown[]).length > room)) refuse("too large");
    if (typeof item !== "object" || item === null) return item;
    const depth = (depths.get(this) ?? 0) + 1;
    if (depth > Math.min(jsonDepth, MAX_DEPTH)) refuse("nested too deeply");
    depths.set(item, depth);
    return item;
  }

  try {
    const text = JSON.stringify(value ?? null, measure).replace(BACKSLASH_OR_HALF_PAIR, (found) =>
      found === "\\\\" ? found : "\uFFFD",
    );
    return text.length > maxChars ? { problem: "too large" } : { json: JSON.parse(text) as JsonValue };
  } catch {
    return { problem };
  }
}

export function bytesOf(value: unknown): number {
  return new TextEncoder().encode(JSON.stringify(value)).length;
}

/** What one frame on the socket can carry. */
export function socketRoom({ bodyBytes }: SocketLimits): number {
  return bodyBytes - ENVELOPE_BYTES;
}
