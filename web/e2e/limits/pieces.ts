// Inputs are made as they are sent, so that any size can be `Infinity`.

import { Readable, type Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setImmediate } from "node:timers/promises";

export type Piece = string | Buffer;
export type Pieces = Iterable<Piece> | AsyncIterable<Piece>;

const PIECE_CHARS = 65_536;
const CHAIN_LEVELS = 19;
/** An object counts as three values, and its key as one. */
const VALUES_PER_LEVEL = 4;
/** Room for the message that holds them. */
const VALUES_AROUND = 100;
/** Many different words, which cost the search index what real text does. */
const WORDS = times(8000, (index) => `${(index ** 2).toString(36)} `).join("");

/** `unit` over and over, cut to this length. */
export function* repeated(unit: string, chars: number): Generator<string> {
  const block = unit.repeat(Math.ceil(PIECE_CHARS / unit.length));
  for (let left = chars; left > 0; left -= block.length) yield block.slice(0, left);
}

/** ASCII that needs no escape in JSON. */
export function words(chars: number): Generator<string> {
  return repeated(WORDS, chars);
}

export function text(chars: number): string {
  return `${[...words(chars - 1)].join("")}.`;
}

/** A JSON string of about this size. */
export function quoted(bytes: number): Generator<string> {
  return between('"', words(bytes), '"');
}

/** A JSON array of this many values, in the fewest bytes. */
export function zeros(values: number): Generator<string> {
  return between("[", repeated("0,", 2 * values), "0]");
}

/** Just under this many values, nearly all of them objects with one field: the dearest to hold in memory. */
export function objects(values: number): string[] {
  const chain = `${'{"a":'.repeat(CHAIN_LEVELS)}0${"}".repeat(CHAIN_LEVELS)}`;
  return [
    `[${times(Math.floor((values - VALUES_AROUND) / (VALUES_PER_LEVEL * CHAIN_LEVELS + 1)), () => chain).join()}]`,
  ];
}

export function nested(levels: number): string {
  return "[".repeat(levels) + "]".repeat(levels);
}

export function* between(start: string, middle: Iterable<string>, end: string): Generator<string> {
  yield start;
  yield* middle;
  yield end;
}

export function joined(pieces: Iterable<string>): string {
  return [...pieces].join("");
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Writes as fast as the reader takes it. A reader that hangs up is what many cases hope for, so that is no error. */
export async function pour(pieces: Pieces, into: Writable, end = true): Promise<void> {
  async function* paced(): AsyncGenerator<Piece> {
    for await (const piece of pieces) {
      if (into.destroyed) return;
      yield piece;
      await setImmediate();
    }
  }
  into.setMaxListeners(0);
  await pipeline(Readable.from(paced(), { objectMode: false }), into, { end }).catch(() => undefined);
}
