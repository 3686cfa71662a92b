import { type Ending, type Line, type Reading, readLines } from "./lines.ts";
import type { Key } from "./key.ts";
import { keyOf } from "./refs.ts";

/** Where a frame's own excerpt belongs. Only the worker can tell whether it may be read. */
export interface FrameSlot {
  key: Key;
  src: string;
  indent: string;
}

/** The start of what a reader has to say about one document. */
export interface Excerpt {
  pieces: (string | FrameSlot)[];
  ending: Ending;
}

function indentOf(line: Line): string {
  return "  ".repeat(Math.min(line.indent, 6));
}

export function slotOf(frame: Element, indent = ""): FrameSlot {
  return { key: keyOf(frame), src: frame instanceof HTMLIFrameElement ? frame.src.slice(0, 2000) : "", indent };
}

/** Reads no further than it must to fill `length` characters. */
export function excerptOf(roots: Element[], reading: Reading, length: number, write: (line: Line) => string): Excerpt {
  const pieces: Excerpt["pieces"] = [];
  const ending = readLines(roots, reading, (line) => {
    const text = line.frame ? "" : write(line);
    if (line.frame) pieces.push(slotOf(line.frame, indentOf(line)));
    else if (text) pieces.push(indentOf(line) + text.slice(0, length));
    length -= text.length;
    return length > 0;
  });
  return { pieces, ending };
}
