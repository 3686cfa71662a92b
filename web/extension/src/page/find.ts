import { maskCards } from "./cards.ts";
import { type FrameSlot, slotOf } from "./excerpt.ts";
import { type Ending, type Line, type Part, readLines } from "./lines.ts";
import { wordsIn } from "./names.ts";
import { writeLine, writePart } from "./outline.ts";
import { DOCUMENT } from "./key.ts";
import { elementOf, refOf } from "./refs.ts";
import { isField, shownValue } from "./secrets.ts";
import { oneLine, quoted } from "./words.ts";

const LONGEST_LINE = 400;
const CONTEXT = 80;

export interface Match {
  /** 0 is an element or heading of just that name, 1 one that has the text in its name, 2 other text. */
  rank: number;
  text: string;
}

export interface Findings {
  matches: Match[];
  count: number;
  frames: FrameSlot[];
  ending: Ending;
}

/** Masked, so that a secret cannot be guessed at by searching for it. */
function wordsOf(parts: Part[]): string {
  const words = parts.map((part) => {
    if (part.kind !== "element") return part.kind === "text" ? part.text : " ";
    return isField(part.element) ? ` ${part.name} ${shownValue(part.element)} ` : part.name;
  });
  return maskCards(oneLine(words.join("")));
}

/** The best `most` matches of each rank, in reading order. */
export function find(text: string, most: number, letters: string): Findings {
  const needle = oneLine(text).toLowerCase();
  const has = (words: string): boolean => words.toLowerCase().includes(needle);
  const ranks: Match[][] = [[], [], []];
  const frames: FrameSlot[] = [];
  let count = 0;
  let heading: Element | undefined;

  const note = (rank: number, line: Line, write: () => string): void => {
    count++;
    const matches = ranks[rank] ?? [];
    if (matches.length >= most) return;
    const section = heading && !line.heading ? ` (under ${quoted(wordsIn(heading), 60)})` : "";
    matches.push({ rank, text: write() + section });
  };
  /** A short line is given whole, because a row's other cells and buttons are what is wanted. */
  const whole = (line: Line): string | undefined => {
    const written = line.parts.length <= 60 ? writeLine(line, letters) : "";
    return written && written.length <= LONGEST_LINE ? written : undefined;
  };

  const ending = readLines([elementOf(DOCUMENT)], { structure: true }, (line) => {
    if (line.frame) frames.push(slotOf(line.frame));
    heading = line.heading ?? heading;
    const words = wordsOf(line.parts);
    if (!has(words)) return true;

    const named = line.parts.filter((part) => part.kind === "element").filter((part) => has(wordsOf([part])));
    for (const part of named) {
      const isRow = named.length === 1 && line.parts.at(-1)?.kind === "cellEnd";
      const write = (): string => (isRow ? whole(line) : undefined) ?? writePart(part, letters);
      note(part.name.toLowerCase() === needle ? 0 : 1, line, write);
    }
    if (named.length > 0) return true;

    note(line.heading ? Number(words.toLowerCase() !== needle) : 2, line, () => {
      const texts = line.parts.filter((part) => part.kind === "text");
      const holder = (texts.find((part) => has(wordsOf([part]))) ?? texts[0])?.holder;
      const ref = holder ? refOf(holder, letters) : "";
      const written = whole(line);
      if (written && has(written)) return written.includes(ref) ? written : `${written} (in ${ref})`;
      const at = words.toLowerCase().indexOf(needle);
      const [start, end] = [Math.max(0, at - CONTEXT), at + Math.min(needle.length, LONGEST_LINE) + CONTEXT];
      return `${start > 0 ? "…" : ""}${words.slice(start, end)}${end < words.length ? "…" : ""} (in ${ref})`;
    });
    return true;
  });
  return { matches: ranks.flat(), count, frames, ending };
}
