import { speakable } from "./speakable";

/** A run without a full stop is cut here, so that speech still starts. */
const LONGEST_SENTENCE = 400;

const LINE_MARKS = /^(?:\s|>|#{1,6}\s|[-*+]\s|\d{1,3}[.)]\s|\[[ xX]\]\s)*/;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,}|\$\$(?!.*\$\$)|\\\[(?!.*\\\]))/;
const TABLE_ROW = /^\||\s\|\s|^:?-+:?\|/;
/** A formula by itself, or a link's definition. */
const UNSPOKEN_LINE = /^(?:\$\$.*\$\$\s*$|\\\[.*\\\]\s*$|\[[^\]]+\]:\s)/;
/** Until its line is whole, one cannot tell what it is. */
const MAYBE_BLOCK = /^(?:```|~~~|\||\$\$|\\\[|\[[^\]]+\]:)/;
/** Code and links' labels are matched to be passed over, whether or not they have been closed yet. */
const SPAN_OR_STOP = /`[^`]*`?|\[[^\]]*\]?|(?<stop>[.!?…]+["'”’)*_]*(?=\s)|[。！？؟।])/g;
const ABBREVIATION =
  /(?:^|[^\p{L}\p{N}'’])(?:\p{Lu}|(?:\p{L}\.)+\p{L}|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Inc|Ltd|Co|[Ff]ig|vs|etc|cf|ca|approx|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)$/u;

const CODE_NOTE = "The code is in the thread.";
const FORMULA_NOTE = "The formula is in the thread.";
const TABLE_NOTE = "The table is in the thread.";

/** Gives each sentence of streaming Markdown, fit to be spoken, as soon as it is whole. */
export class Sentences {
  /** What is left of the current line. */
  #rest = "";
  #midLine = false;
  /** What closes the block that is being passed over. */
  #fence: string | undefined;
  readonly #noted = new Set<string>();

  push(text: string): string[] {
    const [first = "", ...others] = text.split("\n");
    this.#rest += first;
    const found: string[] = [];
    for (const line of others) {
      found.push(...this.end());
      this.#rest = line;
    }
    return [...found, ...this.#take(false)];
  }

  /** The line, or the whole text, has ended. */
  end(): string[] {
    const found = this.#take(true);
    this.#rest = "";
    this.#midLine = false;
    return found;
  }

  #take(whole: boolean): string[] {
    let text = this.#midLine ? this.#rest : this.#rest.replace(LINE_MARKS, "");
    if (!this.#midLine) {
      if (!whole && (this.#fence !== undefined || MAYBE_BLOCK.test(text) || TABLE_ROW.test(text))) return [];
      const notes = whole ? this.#passOver(text) : undefined;
      if (notes) return notes;
    }
    const sentences: string[] = [];
    for (let length = sentenceLength(text); length > 0; length = sentenceLength(text)) {
      sentences.push(text.slice(0, length));
      this.#rest = text = text.slice(length);
      this.#midLine = true;
    }
    if (whole) sentences.push(text);
    return sentences.map(speakable).filter(Boolean);
  }

  /** What to say in place of a line that is not prose. Undefined for prose. */
  #passOver(line: string): string[] | undefined {
    if (this.#fence !== undefined) {
      const closes = /^[`~]/.test(this.#fence) ? line.startsWith(this.#fence) : line.includes(this.#fence);
      if (closes) this.#fence = undefined;
      return [];
    }
    this.#fence = FENCE.exec(line)?.[0].replace("[", "]");
    if (this.#fence !== undefined) return this.#once(/^[`~]/.test(line) ? CODE_NOTE : FORMULA_NOTE);
    if (UNSPOKEN_LINE.test(line)) return line.startsWith("[") ? [] : this.#once(FORMULA_NOTE);
    return TABLE_ROW.test(line) ? this.#once(TABLE_NOTE) : undefined;
  }

  #once(note: string): string[] {
    if (this.#noted.has(note)) return [];
    this.#noted.add(note);
    return [note];
  }
}

/** Zero while the first sentence is unfinished. */
function sentenceLength(text: string): number {
  const head = text.slice(0, LONGEST_SENTENCE);
  for (const { groups, index } of head.matchAll(SPAN_OR_STOP)) {
    const stop = groups?.stop;
    if (stop && !(stop === "." && ABBREVIATION.test(head.slice(0, index)))) return index + stop.length;
  }
  if (head.length < LONGEST_SENTENCE) return 0;
  return head.lastIndexOf(", ") + 1 || head.lastIndexOf(" ") + 1 || head.length;
}
