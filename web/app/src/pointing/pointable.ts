/** What point and ask needs of a surface, whatever its dialect. Coordinates are CSS pixels in the frame's viewport. */

import type { JsonValue, Readable } from "@sidelight/client";
import { clip, type ELEMENT_AT, type SELECTION_QUERY } from "@sidelight/frames/dialect";
import { isRecord, type Params } from "@sidelight/frames/rpc";

export const MAX_TEXT_CHARS = 20_000;

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Pick {
  id: string;
  label: string;
  text: string;
  data?: JsonValue;
  rect?: Rect;
}

export interface TextSelection {
  text: string;
  rect?: Rect;
}

export type PickMethod = typeof ELEMENT_AT | typeof SELECTION_QUERY;

export interface Pointable {
  readonly selection: Readable<TextSelection | undefined>;
  /**
   * Raw JSON-RPC to the frame: `ui/element-at {x, y}` gives `{element}`, and `ui/selection-query {rect}` gives
   * `{items}`. It rejects on an error, on abort, and at its deadline.
   */
  ask(method: PickMethod, params: Params, signal: AbortSignal): Promise<unknown>;
  /** Whether the frame answers a method; "maybe" if its protocol does not say. */
  offers(method: PickMethod): "yes" | "no" | "maybe";
}

/** Reads the params of `ui/notifications/selection-changed`. Whatever is not a selection clears it. */
export function decodeSelection(params: unknown): TextSelection | undefined {
  const selection = isRecord(params) ? params.selection : undefined;
  if (!isRecord(selection) || typeof selection.text !== "string") return undefined;
  const text = clip(selection.text, MAX_TEXT_CHARS).trim();
  return text === "" ? undefined : { text, rect: decodeRect(selection.rect) };
}

export function decodeRect(value: unknown): Rect | undefined {
  if (!isRecord(value)) return undefined;
  const { x, y, width, height } = value as unknown as Rect;
  const isSound = [x, y, width, height].every(Number.isFinite) && width >= 0 && height >= 0 && width + height > 0;
  return isSound ? { x, y, width, height } : undefined;
}
