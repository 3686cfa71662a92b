/** A frame's answers to the two picking methods, parsed and bounded. A bad item costs only itself. */

import type { JsonValue } from "@sidelight/client";
import { clip } from "@sidelight/frames/dialect";
import { isRecord } from "@sidelight/frames/rpc";
import { decodeRect, MAX_TEXT_CHARS, type Pick } from "./pointable";

export const MAX_PICKS = 50;
const MAX_NAME_CHARS = 200;
const LABEL_CHARS = 40;
/** The server shows the model no more than this. */
const MAX_DATA_CHARS = 2000;
const MAX_DATA_DEPTH = 32;
const DATA_LEFT_OUT = "\n[Its data is left out: it is not JSON, or is over 2,000 characters or 32 levels.]";

export function decodeElement(reply: unknown): Pick | undefined {
  return decodePick(isRecord(reply) ? reply.element : undefined);
}

export function decodeItems(reply: unknown): Pick[] {
  const items: unknown[] = isRecord(reply) && Array.isArray(reply.items) ? reply.items : [];
  return items.slice(0, MAX_PICKS).flatMap((item) => decodePick(item) ?? []);
}

function decodePick(item: unknown): Pick | undefined {
  if (!isRecord(item)) return undefined;
  const words = (value: unknown, max: number): string => (typeof value === "string" ? clip(value, max).trim() : "");
  const name = words(item.label, MAX_NAME_CHARS);
  const text = words(item.text, MAX_TEXT_CHARS) || name;
  if (text === "") return undefined;
  const label = (name || clip(text, LABEL_CHARS)).replace(/\s+/g, " ");
  const pick: Pick = { id: words(item.id, MAX_NAME_CHARS), label, text, rect: decodeRect(item.rect) };
  if (item.data === undefined || item.data === null) return pick;
  const data = asJson(item.data);
  return data === undefined ? { ...pick, text: text + DATA_LEFT_OUT } : { ...pick, data };
}

function asJson(value: unknown): JsonValue | undefined {
  let room = MAX_DATA_CHARS;
  const depths = new Map<unknown, number>();
  // It stops early, since a few bytes of message can stand for an array of billions.
  function withinLimits(this: unknown, _key: string, inner: unknown): unknown {
    const depth = (depths.get(this) ?? 0) + 1;
    if (--room < 0 || depth > MAX_DATA_DEPTH) throw new RangeError();
    depths.set(inner, depth);
    return inner;
  }
  try {
    const json = JSON.stringify(value, withinLimits);
    if (json.length > MAX_DATA_CHARS) return undefined;
    // Only half of a surrogate pair is written as an escape, and the server refuses one.
    return JSON.parse(json.replace(/\\(?:(ud[89a-f]..)|.)/g, (all, half) => (half ? "\uFFFD" : all))) as JsonValue;
  } catch {
    return undefined;
  }
}
