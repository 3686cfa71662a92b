// Each document has letters of its own, which start its refs. So a ref can never name an element of another document.

import { Table } from "./Table.ts";

const COUNT_KEY = "steps.documentCount";

const known = new Table<string>("letters", 1000);
let turn: Promise<unknown> = Promise.resolve();

/** 1 is `a`, 26 is `z` and 27 is `aa`. */
export function spell(count: number): string {
  return count === 0 ? "" : spell(Math.floor((count - 1) / 26)) + String.fromCharCode(97 + ((count - 1) % 26));
}

export function knownLetters(documentId: string): Promise<string | undefined> {
  return known.get(documentId);
}

async function assign(documentId: string): Promise<string> {
  let letters = await known.get(documentId);
  if (letters === undefined) {
    // The count outlives the browser, as the refs in a thread do.
    const count = ((await chrome.storage.local.get<Record<string, number>>(COUNT_KEY))[COUNT_KEY] ?? 0) + 1;
    await chrome.storage.local.set({ [COUNT_KEY]: count });
    letters = spell(count);
  }
  await known.set(documentId, letters);
  return letters;
}

export function lettersOf(documentId: string): Promise<string> {
  const letters = turn.then(() => assign(documentId));
  turn = letters.catch(() => undefined);
  return letters;
}
