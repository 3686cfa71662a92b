import type { BrowserStep } from "@sidelight/client";
import { maskCards } from "../page/cards.ts";
import type { Excerpt } from "../page/excerpt.ts";
import type { Match } from "../page/find.ts";
import { DOCUMENT, type Key } from "../page/key.ts";
import type { Ending } from "../page/lines.ts";
import { brief, oneLine } from "../page/words.ts";
import { StepError } from "../page/error.ts";
import { describeTab } from "./aftermath.ts";
import { type Frame, ignoreStepError } from "./Frame.ts";
import { frameAt, frameNotice, locate, type Locator, type Place } from "./locating.ts";
import { lengthFor, OUTLINE_PAGE, pageOf, TEXT_PAGE } from "./paging.ts";
import type { Run } from "./Run.ts";
import { workingPage } from "./workingTab.ts";

const MOST_MATCHES = 25;

export type StepOf<Type> = Extract<BrowserStep, { type: Type }>;
type Reader = (frame: Frame, key: Key, length: number) => Promise<Excerpt>;

interface Gathered {
  lines: string[];
  ending: Ending;
}

/** Reads an element, and puts what its frames say in their places. */
async function gather({ frame, key }: Place, length: number, read: Reader, hasNotices = true): Promise<Gathered> {
  const { pieces, ending } = await read(frame, key, length);
  const children = await frame.childrenIn(pieces.filter((piece) => typeof piece !== "string"));
  const gathered: Gathered = { lines: [], ending };
  const add = (line: string): void => {
    gathered.lines.push(line);
    length -= line.trimStart().length;
  };
  for (const piece of pieces) {
    if (length <= 0) return { ...gathered, ending: "enough" };
    if (typeof piece === "string") {
      add(piece);
      continue;
    }
    const child = children.shift();
    if (child && (await child.verdict()) !== "granted") {
      if (hasNotices) add(piece.indent + (await frameNotice(child)));
      continue;
    }
    const inner =
      child && (await gather({ frame: child, key: DOCUMENT }, length, read, hasNotices).catch(ignoreStepError));
    if (hasNotices)
      add(`${piece.indent}frame ${inner ? `${child.origin} [${await child.letters()}${DOCUMENT}]` : "(unreadable)"}`);
    for (const line of inner?.lines ?? []) add(`${piece.indent}  ${line}`);
    if (inner?.ending === "enough") return { ...gathered, ending: "enough" };
    if (inner?.ending === "tooLarge") gathered.ending = "tooLarge";
  }
  return gathered;
}

/** A frame's element stands for the document in it. */
async function placeToRead(run: Run, at: Locator): Promise<Place> {
  const place = await locate(await workingPage(run), at);
  const inner = await frameAt(place);
  return inner ? { frame: inner, key: DOCUMENT } : place;
}

async function readPage(place: Place, page: number, size: number, read: Reader, advice: string): Promise<string> {
  const { lines, ending } = await gather(place, lengthFor(page, size), read);
  return pageOf(maskCards(lines.join("\n")), ending, page, size, advice) || "(Nothing is shown here.)";
}

function again(page: number): string {
  return `repeat the step with "page": ${page + 1}`;
}

export async function outline(run: Run, step: StepOf<"outline">): Promise<string> {
  const { page = 1 } = step;
  const place = await placeToRead(run, step);
  const read: Reader = async (frame, key, length) => frame.call("outline", key, length, await frame.letters());
  const body = await readPage(place, page, OUTLINE_PAGE, read, `${again(page)}, or use find, or outline one ref.`);
  return `${await describeTab(run, place.frame.tabId)}\n${body}`;
}

export async function summarize(run: Run, step: StepOf<"summarize_visible_text">): Promise<string> {
  const { page = 1, filter = "all" } = step;
  const read: Reader = (frame, key, length) => frame.call("visibleText", key, length, filter);
  return readPage(await placeToRead(run, {}), page, TEXT_PAGE, read, `${again(page)}.`);
}

const readText: Reader = (frame, key, length) => frame.call("visibleText", key, length, "all");

export async function extract(run: Run, step: StepOf<"extract">): Promise<string> {
  const advice = "extract a smaller element, or use summarize_visible_text.";
  const text = await readPage(await placeToRead(run, step), 1, TEXT_PAGE, readText, advice);
  return step.label ? `${brief(step.label, 100)}: ${text}` : text;
}

export async function readDom(run: Run, step: StepOf<"read_dom">): Promise<string> {
  const { page = 1 } = step;
  const read: Reader = (frame, key, length) => frame.call("markup", key, length);
  return readPage(await locate(await workingPage(run), step, true), page, TEXT_PAGE, read, `${again(page)}.`);
}

/** Whether the text can be seen in the element, or in a granted frame in it. */
export async function showsText(place: Place, text: string): Promise<boolean> {
  const { lines } = await gather(place, 2_000_000, readText, false);
  return maskCards(oneLine(lines.join(" ")))
    .toLowerCase()
    .includes(oneLine(text).toLowerCase());
}

export async function find(run: Run, { text }: StepOf<"find">): Promise<string> {
  if (oneLine(text) === "") throw new StepError("find needs some text to look for.");
  const matches: Match[] = [];
  const notes: string[] = [];
  let count = 0;
  const search = async (frame: Frame): Promise<void> => {
    const findings = await frame.call("find", text, MOST_MATCHES, await frame.letters());
    matches.push(...findings.matches);
    count += findings.count;
    if (findings.ending === "tooLarge") notes.push("The page is too large, and only its start was searched.");
    for (const child of await frame.childrenIn(findings.frames)) {
      if (child && (await child.verdict()) === "granted") await search(child).catch(ignoreStepError);
      else if (child) notes.push(`Not searched: ${await frameNotice(child)}`);
    }
  };
  await search(await workingPage(run));

  const best = matches.sort((a, b) => a.rank - b.rank).slice(0, MOST_MATCHES);
  const total = count === 0 ? "No match" : count === 1 ? "1 match" : `${count} matches`;
  const heading =
    count > best.length ? `${total}. These are the best ${best.length}; longer text gives fewer.` : `${total}.`;
  return [heading, ...best.map((match) => match.text), ...notes.slice(0, 10)].join("\n");
}
