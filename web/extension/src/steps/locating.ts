import { StepError } from "../page/error.ts";
import type { FrameSlot } from "../page/excerpt.ts";
import { DOCUMENT, type Key } from "../page/key.ts";
import { type Frame, ignoreStepError } from "./Frame.ts";
import { knownLetters } from "./letters.ts";

export interface Locator {
  ref?: string;
  selector?: string;
}

export interface Place {
  frame: Frame;
  key: Key;
  slot?: FrameSlot;
}

export function isNamed({ ref, selector }: Locator): boolean {
  return ref !== undefined || selector !== undefined;
}

function notFound(message: string): StepError {
  return new StepError(message, "SELECTOR_NOT_FOUND");
}

/** How a frame that is not read appears to the model. */
export async function frameNotice(frame: Frame): Promise<string> {
  if ((await frame.verdict()) === "offLimits") return "frame (off limits)";
  return `frame ${frame.origin} (not granted; outline it to ask) [${await frame.letters()}${DOCUMENT}]`;
}

async function requireLineage(frame: Frame): Promise<void> {
  for (const each of frame.lineage.reverse()) await each.run.require(each.url);
}

async function byRef(page: Frame, ref: string, mayBeHidden: boolean): Promise<Place> {
  const [, letters, number] = /^\[?([a-z]+)(\d{1,9})\]?$/.exec(ref.trim()) ?? [];
  if (!letters) throw notFound("That is not a ref. Refs come from outline and find, and look like ab12.");
  for (const frame of page.family) {
    if ((await knownLetters(frame.documentId)) !== letters) continue;
    await requireLineage(frame);
    const match = await frame.call("locateKey", Number(number));
    if (mayBeHidden || (match.isVisible && (await frame.isShown()))) return { frame, ...match };
    throw notFound("That ref's element is hidden now.");
  }
  throw notFound("That ref is stale: it is not from the page that is in the working tab now. Take a new outline.");
}

async function bySelector(page: Frame, selector: string, mayBeHidden: boolean): Promise<Place> {
  const granted = await page.grantedFamily();
  let hidden: Place | undefined;
  for (const frame of granted) {
    const search = frame.call("locate", selector);
    const match = await (frame === page ? search : search.catch(ignoreStepError));
    if (match?.isVisible && (await frame.isShown())) return { frame, ...match };
    hidden ??= match && { frame, ...match };
  }
  if (hidden && mayBeHidden) return hidden;
  if (hidden) throw notFound("The selector matches only hidden elements.");
  const unread = granted.flatMap(({ children }) => children).filter((frame) => !granted.includes(frame));
  const notices = await Promise.all(unread.slice(0, 5).map(frameNotice));
  throw notFound(`Nothing matches the selector.${notices.length > 0 ? ` Not searched: ${notices.join(", ")}.` : ""}`);
}

/** The whole page, if nothing is named. */
export async function locate(page: Frame, { ref, selector }: Locator, mayBeHidden = false): Promise<Place> {
  if (ref !== undefined) return byRef(page, ref, mayBeHidden);
  return selector === undefined ? { frame: page, key: DOCUMENT } : bySelector(page, selector, mayBeHidden);
}

/** The frame that an element holds, if it holds one that is granted or can be. */
export async function frameAt({ frame, slot }: Place): Promise<Frame | undefined> {
  return slot && (await frame.childrenIn([slot]))[0];
}

export async function locateFocus(frame: Frame): Promise<Place> {
  const place = { frame, ...(await frame.call("locateFocus")) };
  const inner = await frameAt(place);
  return inner ? locateFocus(inner) : place;
}
