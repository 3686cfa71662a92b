import { type Quote, Store } from "@sidelight/client";
import { openAppId } from "../router";
import { toast } from "../ui/toast";
import { Kept } from "./Kept";
import { joinQuotes, MAX_QUOTES, parseQuotes } from "./quotes";

/** Stands for the thread id until the first message has made one. */
export const NEW_THREAD = "new";

/** Where a thread's unsent messages are kept. Each app has a new thread of its own, and so has the chat by itself. */
export function placeOf(threadId: string): string {
  return threadId === NEW_THREAD ? newThreadPlace(openAppId()) : threadId;
}

export function newThreadPlace(appId = ""): string {
  return `${NEW_THREAD}:${appId}`;
}

/** Where the files that are added to an edit are kept. */
export function editPlace(threadId: string, messageId: string): string {
  return `${threadId}/${messageId}`;
}

export function threadOfPlace(place: string): string {
  return place.split("/")[0] ?? place;
}

/** An editor looks after its own focus. */
export function focusComposerOf(place: string): void {
  if (threadOfPlace(place) === place) focusComposer();
}

export interface Draft {
  text: string;
  /** What the person has pointed at. */
  quotes?: Quote[];
  /** Why the last send failed. */
  problem?: string;
  /** It goes as soon as its files are uploaded. */
  waiting?: boolean;
}

const drafts = new Map<string, Store<Draft>>();

/** Counts requests to put the caret in the composer. */
export const focusRequests = new Store(0);

/** A thread's unsent message. It survives a change of thread, a reload and the closing of its tab. */
export function draftOf(threadId: string): Store<Draft> {
  const place = placeOf(threadId);
  const known = drafts.get(place);
  if (known) return known;
  const keptText = new Kept(place, "text", (text) => draft.update(({ quotes }) => ({ text, quotes })));
  const keptQuotes = new Kept(place, "quotes", (json) =>
    draft.update(({ text }) => ({ text, quotes: parseQuotes(json) })),
  );
  let stored: Quote[] | undefined = parseQuotes(keptQuotes.value);
  const draft = new Store<Draft>({ text: keptText.value, quotes: stored });
  draft.subscribe(() => {
    const { text, quotes } = draft.get();
    keptText.write(text);
    if (quotes !== stored) keptQuotes.write(quotes?.length ? JSON.stringify(quotes) : "");
    stored = quotes;
  });
  drafts.set(place, draft);
  return draft;
}

/** Replaces the text, and keeps the quotes. */
export function setDraftText(threadId: string, text: string): void {
  draftOf(threadId).update(({ quotes }) => ({ text, quotes }));
}

/** Puts text in the composer, after anything already typed. It never sends. */
export function draftMessage(threadId: string, text: string): void {
  const typed = draftOf(threadId).get().text;
  if (!typed.endsWith(text)) setDraftText(threadId, paragraphs(typed, text));
  focusComposer();
}

/** Adds chips to the composer, but for those that it has. It never sends. */
export function draftQuotes(threadId: string, added: Quote[]): void {
  const { text, quotes = [] } = draftOf(threadId).get();
  const all = joinQuotes(quotes, added);
  const over = all.length - MAX_QUOTES;
  if (over > 0) toast(`A message takes ${MAX_QUOTES} picks at most. ${over} ${over > 1 ? "were" : "was"} left out.`);
  draftOf(threadId).set({ text, quotes: all.slice(0, MAX_QUOTES) });
  focusComposer();
}

/** Why a send failed may no longer be true. Its text stays in the composer. */
export function forgetProblems(): void {
  for (const draft of drafts.values()) if (draft.get().problem) draft.update(({ text, quotes }) => ({ text, quotes }));
}

export function focusComposer(): void {
  focusRequests.update((count) => count + 1);
}

export function paragraphs(...texts: string[]): string {
  return texts.filter((text) => text.trim()).join("\n\n");
}
