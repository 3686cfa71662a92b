import { describeError, newClientId } from "../api";
import { focusComposerOf } from "../composer/draft";
import { currentSession } from "../session/session";
import { toast } from "../ui/toast";
import { changeFile, type DraftFile, trayOf } from "./tray";

const FOLDER = "This is a folder. Open it, and attach the files in it.";

/** Puts files in the composer and starts to upload them. `folders` are only named, to say why they cannot go. */
export function attach(threadId: string, files: File[], folders: string[] = []): void {
  const tray = trayOf(threadId);
  const limit = currentSession().limits.attachmentsPerMessage;
  const room = Math.max(0, limit - tray.get().filter(({ problem }) => problem === undefined).length);
  const over = files.length - room;
  if (over > 0) toast(`A message takes ${limit} files at most. ${over} ${over > 1 ? "were" : "was"} left out.`);

  const refused = folders.map((name): DraftFile => ({ key: newClientId(), name, problem: FOLDER }));
  const taken = files.slice(0, room).map((file) => ({ key: newClientId(), file, stop: new AbortController() }));
  const chips = taken.map(({ key, file, stop }) => ({ key, name: file.name, cancel: () => stop.abort() }));
  tray.update((before) => [...before, ...chips, ...refused]);
  for (const { key, file, stop } of taken) {
    import("./upload")
      .then(({ upload }) => upload(key, file, stop.signal))
      .catch((error: unknown) => changeFile(key, { problem: describeError(error) }));
  }
  focusComposerOf(threadId);
}
