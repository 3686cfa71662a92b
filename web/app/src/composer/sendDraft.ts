import { type DraftFile, isUploading, trayOf } from "../attachments/tray";
import { draftOf, placeOf } from "./draft";
import { send } from "./outbox";

interface Sent {
  place: string;
  text: string;
  fileKeys: string[];
}

const otherTabs = new BroadcastChannel(`sent ${document.baseURI}`);

/** Sends what is in the composer, once its files are uploaded. Changing the draft meanwhile calls that off. */
export async function sendDraft(threadId: string): Promise<void> {
  const [place, draft, tray] = [placeOf(threadId), draftOf(threadId), trayOf(threadId)];
  const { text, quotes } = draft.get();
  if (isUnderWay(tray.get())) {
    const waiting = { text, quotes, waiting: true };
    draft.set(waiting);
    await new Promise<void>((done) => {
      const stop = tray.subscribe(() => isUnderWay(tray.get()) || done(stop()));
    });
    if (draft.get() !== waiting) return;
    // A new thread is made beside the app that is open, which is now another.
    if (placeOf(threadId) !== place) return draft.set({ text, quotes });
  }

  const files = tray.get();
  const attachments = files.flatMap(({ attachment }) => attachment ?? []);
  if (attachments.length < files.length)
    return draft.set({ text, quotes, problem: "Remove what could not be attached, then send again." });
  draft.set({ text: "" });
  tray.set([]);
  send(threadId, text, quotes, attachments);
  otherTabs.postMessage({ place, text, fileKeys: files.map(({ key }) => key) } satisfies Sent);
}

function isUnderWay(files: DraftFile[]): boolean {
  return files.some(isUploading) && files.every(({ problem }) => problem === undefined);
}

// A draft that was begun here and finished in another tab must not stay, to be sent twice.
otherTabs.onmessage = ({ data: { place, text, fileKeys } }: MessageEvent<Sent>) => {
  const typed = draftOf(place).get().text;
  if (typed !== "" && text.startsWith(typed)) draftOf(place).set({ text: "" });
  trayOf(place).update((files) => files.filter(({ key }) => !fileKeys.includes(key)));
};
