import { type Attachment, Store } from "@sidelight/client";
import { newClientId } from "../api";
import { placeOf } from "../composer/draft";
import { Kept } from "../composer/Kept";

/** A file in the composer. With neither an attachment nor a problem, it is on its way to the server. */
export interface DraftFile {
  key: string;
  name: string;
  attachment?: Attachment;
  problem?: string;
  /** From 0 to 1. */
  progress?: number;
  /** The picture as it is uploaded, which saves fetching it back. */
  preview?: Blob;
  cancel?: () => void;
  /** Set if the problem may pass. */
  retry?: () => void;
}

const INTERRUPTED = "The upload was interrupted. Attach it again.";

const trays = new Map<string, Store<DraftFile[]>>();

/** The files of a thread's draft. They are kept as its text is. */
export function trayOf(threadId: string): Store<DraftFile[]> {
  const place = placeOf(threadId);
  const known = trays.get(place);
  if (known) return known;
  const kept = new Kept(place, "files", (json) => tray.set(parse(json).filter((file) => file.attachment)));
  const tray = new Store(parse(kept.value));
  tray.subscribe(() => {
    const files = tray.get().map(({ key, name, attachment, problem }) => ({ key, name, attachment, problem }));
    kept.write(files.length > 0 ? JSON.stringify(files) : "");
  });
  trays.set(place, tray);
  return tray;
}

export function isUploading({ attachment, problem }: DraftFile): boolean {
  return attachment === undefined && problem === undefined;
}

/** Wherever it is by now: a new thread's files move when the thread is made. */
export function changeFile(key: string, change: Partial<DraftFile>): void {
  for (const tray of trays.values()) {
    if (tray.get().some((file) => file.key === key))
      tray.update((files) => files.map((file) => (file.key === key ? { ...file, ...change } : file)));
  }
}

/** For the files of a message that could not be sent. */
export function returnFiles(threadId: string, attachments: Attachment[]): void {
  const returned = attachments.map((attachment) => ({ key: newClientId(), name: attachment.name, attachment }));
  trayOf(threadId).update((files) => [...returned, ...files]);
}

/** From the browser's storage, which another version may have written. */
function parse(json: string): DraftFile[] {
  try {
    return (JSON.parse(json) as DraftFile[])
      .filter(({ key, name }) => typeof key === "string" && typeof name === "string")
      .map((file) => (isUploading(file) ? { ...file, problem: INTERRUPTED } : file));
  } catch {
    return [];
  }
}
