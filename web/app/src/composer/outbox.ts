import { ApiError, type Attachment, type Quote, Store, type Thread } from "@sidelight/client";
import { useEffect } from "react";
import { api, describeError, newClientId } from "../api";
import { returnFiles } from "../attachments/tray";
import { isOpen, openAppId } from "../router";
import { useStore } from "../ui/useStore";
import { draftOf, NEW_THREAD, newThreadPlace, paragraphs, placeOf } from "./draft";
import { createComposedThread, moveComposerTo } from "./newThread";
import { joinQuotes } from "./quotes";

/** A message that has left the composer and has not yet come back as an event. */
export interface Outgoing {
  /** A thread's id, or a new thread's place until it has one. */
  threadId: string;
  clientId: string;
  text: string;
  quotes: Quote[];
  files: Attachment[];
  /** It was said in a voice conversation. */
  spoken?: boolean;
  /** The server has it. */
  accepted?: boolean;
}

/** A proxy's or Sidelight's answers while an instance or the database is away. */
const PASSING_FAILURES = [502, 503, 504];

/** Together a little longer than another instance takes to stand in for a lost one. */
const RETRY_DELAYS_MS = [250, 1_000, 2_000, 4_000, 4_000, 4_000];

const outbox = new Store<Outgoing[]>([]);

/** By thread. A send may fail after it arrived, so the same message goes again under the same id. */
const lastFailed = new Map<string, Outgoing>();

/** One at a time, so that messages arrive in the order they were written. */
let deliveries = Promise.resolve();

/** The last message that had to be sent again. If the page goes before it is accepted, it becomes a draft. */
let waiting: Outgoing | undefined;
addEventListener("pagehide", () => {
  if (waiting && outbox.get().includes(waiting)) giveBack(waiting, "The page was left.");
});

/** By place. */
const openings = new Map<string, Promise<string>>();

/** Shows the message at once. If it cannot be delivered, it returns to the composer. */
export function send(
  threadId: string,
  text: string,
  quotes: Quote[] = [],
  files: Attachment[] = [],
  spoken?: boolean,
): void {
  const [place, appId] = [placeOf(threadId), openAppId()];
  const failed = lastFailed.get(place);
  lastFailed.delete(place);
  const isRetry =
    failed?.text === text && JSON.stringify([failed.quotes, failed.files]) === JSON.stringify([quotes, files]);
  const clientId = isRetry ? failed.clientId : newClientId();
  outbox.update((all) => [...all, { threadId: place, clientId, text, quotes, files, spoken }]);
  deliveries = deliveries.then(() => deliver(clientId, appId));
}

export function useOutbox(threadId: string, thread: Thread | undefined): Outgoing[] {
  const outgoing = useStore(outbox).filter((entry) => entry.threadId === placeOf(threadId));
  const arrived = outgoing.filter((entry) => thread && holds(thread, entry.clientId));

  useEffect(() => {
    for (const entry of arrived) remove(entry.clientId);
  });

  // What the server has accepted will be in the thread when it is next opened, perhaps pages back.
  useEffect(() => () => outbox.update((all) => all.filter((entry) => !entry.accepted)), [threadId]);

  return outgoing.filter((entry) => !arrived.includes(entry));
}

function holds(thread: Thread, clientId: string): boolean {
  return [thread.queued, thread.messages].some((list) => list.findLast((message) => message.clientId === clientId));
}

async function deliver(clientId: string, appId: string | undefined): Promise<void> {
  try {
    if (find(clientId)?.threadId === newThreadPlace(appId)) await openThreadFor(appId);
    const entry = find(clientId);
    if (!entry) return;
    await sendPatiently(entry);
    if (!isOpen(entry.threadId)) remove(clientId);
    outbox.update((all) => all.map((other) => (other === entry ? { ...entry, accepted: true } : other)));
  } catch (error) {
    // If it is gone from the outbox, its event came and only the answer was lost.
    const entry = find(clientId);
    if (entry) giveBack(entry, describeError(error));
  }
}

/** The server takes a `clientId` only once, so sending again is safe even if the first try arrived. */
async function sendPatiently(entry: Outgoing): Promise<void> {
  const { threadId, text, quotes, spoken, clientId } = entry;
  const attachments = entry.files.map(({ id }) => id);
  for (const delay of [...RETRY_DELAYS_MS, undefined]) {
    try {
      return void (await api.send(threadId, { text, quotes, attachments, spoken, clientId }));
    } catch (error) {
      if (!(error instanceof ApiError) || !PASSING_FAILURES.includes(error.status)) throw error;
      if (delay === undefined) throw new Error("Sidelight is not answering just now. Try again.", { cause: error });
      waiting = entry;
      await new Promise((done) => setTimeout(done, delay));
      if (!find(clientId)) return;
    }
  }
}

/** Turns the new-thread page into a thread. All who ask meanwhile get the same one. */
export function openNewThread(): Promise<string> {
  return openThreadFor(openAppId());
}

/** The thread that the new-thread page is turning into, if it is. */
export async function openingThread(): Promise<string | undefined> {
  return openings.get(placeOf(NEW_THREAD))?.catch(() => undefined);
}

function openThreadFor(appId: string | undefined): Promise<string> {
  const place = newThreadPlace(appId);
  const opening = openings.get(place) ?? moveToNewThread(appId).finally(() => openings.delete(place));
  openings.set(place, opening);
  return opening;
}

async function moveToNewThread(appId: string | undefined): Promise<string> {
  const threadId = await createComposedThread(appId);
  const place = newThreadPlace(appId);
  outbox.update((all) => all.map((entry) => (entry.threadId === place ? { ...entry, threadId } : entry)));
  moveComposerTo(threadId);
  return threadId;
}

/** Later messages to the same thread return too: sent without the first, they would be out of order. */
function giveBack(failed: Outgoing, problem: string): void {
  const returned = outbox.get().filter((entry) => entry.threadId === failed.threadId && !entry.accepted);
  outbox.update((all) => all.filter((entry) => !returned.includes(entry)));
  lastFailed.set(failed.threadId, failed);
  returnFiles(
    failed.threadId,
    returned.flatMap((entry) => entry.files),
  );
  const texts = returned.map((entry) => entry.text);
  draftOf(failed.threadId).update((draft) => ({
    text: paragraphs(...texts, draft.text),
    quotes: joinQuotes(...returned.map((entry) => entry.quotes), draft.quotes ?? []),
    problem,
  }));
}

function find(clientId: string): Outgoing | undefined {
  return outbox.get().find((entry) => entry.clientId === clientId);
}

function remove(clientId: string): void {
  outbox.update((all) => all.filter((entry) => entry.clientId !== clientId));
}
