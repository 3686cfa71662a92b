// JavaScript dialogs, which stop their page until they are answered. They are seen only through the debugger.

import { Table } from "./Table.ts";

export interface Dialog {
  id: string;
  type: string;
  message: string;
  defaultPrompt?: string;
  /** Of the frame that opened it. */
  url: string;
}

const dialogs = new Table<Dialog>("dialogs", 100);

/** Has an `open` event and a `close` event for each tab, such as `open:12`. */
export const dialogEvents = new EventTarget();

export function dialogIn(tabId: number): Promise<Dialog | undefined> {
  return dialogs.get(tabId);
}

export async function noteDialog(tabId: number, opened: Omit<Dialog, "id"> | undefined): Promise<void> {
  const dialog = opened && {
    id: crypto.randomUUID(),
    type: opened.type,
    defaultPrompt: opened.defaultPrompt?.slice(0, 20_000),
    message: opened.message.slice(0, 2000),
    url: opened.url.slice(0, 2000),
  };
  await dialogs.set(tabId, dialog);
  dialogEvents.dispatchEvent(new Event(`${dialog ? "open" : "close"}:${tabId}`));
}

/** Leaves alone a dialog that has opened since. */
export async function forgetDialog(tabId: number, id: string): Promise<void> {
  if ((await dialogIn(tabId))?.id === id) await noteDialog(tabId, undefined);
}
