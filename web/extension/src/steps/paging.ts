import { StepError } from "../page/error.ts";
import type { Ending } from "../page/lines.ts";
import { cut } from "../page/words.ts";

/** Of a whole result. */
export const LONGEST_RESULT = 20_000;
/** These leave room for a first and a last line. */
export const OUTLINE_PAGE = 11_500;
export const TEXT_PAGE = 19_000;

/** How much must be read to fill the pages up to `page`, and to see past any card number at their end. */
export function lengthFor(page: number, size: number): number {
  return page * size + 1000;
}

/** Breaks at the end of a line, or else of a word. Each page depends only on the text up to its end. */
export function splitPages(text: string, size: number): string[] {
  const pages = [];
  let from = 0;
  while (text.length - from > size) {
    const most = cut(text.slice(from, from + size + 1), size);
    const end = ["\n", " "].map((gap) => most.lastIndexOf(gap) + 1).find((end) => end > size / 2) ?? most.length;
    pages.push(most.slice(0, end));
    from += end;
  }
  return [...pages, text.slice(from)];
}

/** `advice` says how to get the next page. */
export function pageOf(text: string, ending: Ending, page: number, size: number, advice: string): string {
  const pages = splitPages(text, size);
  const body = pages[page - 1]?.trimEnd();
  if (body === undefined) throw new StepError(`There is no page ${page}. The last is ${pages.length}.`);
  if (page < pages.length || ending === "enough") return `${body}\n[Page ${page}. More follows: ${advice}]`;
  if (ending === "tooLarge") return `${body}\n[The rest is too large to read at once. Name an element by selector.]`;
  return page > 1 ? `${body}\n[Page ${page}, the last.]` : body;
}
