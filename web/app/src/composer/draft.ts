import { Store } from "@sidelight/client";
import { recall, remember } from "../storage";

/** Stands for the thread id until the first message has made one. */
export const NEW_THREAD = "new";

export interface Draft {
  text: string;
  /** Why the last send failed. */
  problem?: string;
}

const drafts = new Map<string, Store<Draft>>();

/** Counts requests to put the caret in the composer. */
export const focusRequests = new Store(0);

/** A thread's unsent text. It survives a change of thread and a reload. */
export function draftOf(threadId: string): Store<Draft> {
  const known = drafts.get(threadId);
  if (known) return known;
  const key = `draft.${threadId}`;
  const draft = new Store<Draft>({ text: recall("sessionStorage", key) ?? "" });
  draft.subscribe(() => remember("sessionStorage", key, draft.get().text));
  drafts.set(threadId, draft);
  return draft;
}

/** Puts text in the composer, after anything already typed. It never sends. */
export function draftMessage(threadId: string, text: string): void {
  draftOf(threadId).update((draft) => (draft.text.endsWith(text) ? draft : { text: paragraphs(draft.text, text) }));
  focusComposer();
}

/** Why a send failed may no longer be true. Its text stays in the composer. */
export function forgetProblems(): void {
  for (const draft of drafts.values()) if (draft.get().problem) draft.update(({ text }) => ({ text }));
}

export function focusComposer(): void {
  focusRequests.update((count) => count + 1);
}

export function paragraphs(...texts: string[]): string {
  return texts.filter((text) => text.trim()).join("\n\n");
}
