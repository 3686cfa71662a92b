// Which messages are being edited. Like a draft, an edit survives a change of thread and a reload.

import { Store } from "@sidelight/client";
import { flushSync } from "react-dom";
import { recall, remember } from "../storage";
import { loadedThread, liveThread } from "../thread/threads";
import { isTyped } from "./text";

/** Their ids. */
export const openEdits = new Store(recall("sessionStorage", "edits")?.split(" ") ?? []);
openEdits.subscribe(() => remember("sessionStorage", "edits", openEdits.get().join(" ")));

/** The edit that was last asked for. Only that one takes the focus, and gives it back to its opener. */
export const wantedEdit = new Store<{ messageId: string; opener: Element | null } | undefined>(undefined);

export function openEdit(messageId: string): void {
  wantedEdit.set({ messageId, opener: document.activeElement });
  openEdits.update((ids) => (ids.includes(messageId) ? ids : [...ids, messageId]));
}

/** False if the person has sent nothing that could be edited. */
export function editLastMessage(threadId: string): boolean {
  const last = loadedThread(threadId)?.messages.findLast(isTyped);
  if (!last) return false;
  liveThread(threadId).closeExcerpt();
  openEdit(last.id);
  return true;
}

export function closeEdit(messageId: string): void {
  remember("sessionStorage", `edit.${messageId}`, "");
  openEdits.update((ids) => ids.filter((id) => id !== messageId));
}

export function cancelEdit(messageId: string): void {
  const wanted = wantedEdit.get();
  // The Edit button is hidden until the editor has gone.
  flushSync(() => closeEdit(messageId));
  if (wanted?.messageId === messageId && wanted.opener instanceof HTMLElement) wanted.opener.focus();
}
