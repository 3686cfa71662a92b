import { api } from "../api";
import { formatBytes } from "../format";
import { navigate, route, threadPath } from "../router";
import { currentSession } from "../session/session";
import { liveThread } from "../thread/threads";
import { confirmToast, currentToast, toastOnFailure } from "../ui/toast";

/** Asks for a file that "Export as JSON" wrote, and makes a thread of it. */
export function pickImport(): void {
  const input = Object.assign(document.createElement("input"), { type: "file", accept: ".json,application/json" });
  input.addEventListener("change", () => input.files?.[0] && toastOnFailure(importThread(input.files[0])));
  input.click();
}

async function importThread(file: File): Promise<void> {
  const { importBytes } = currentSession().limits;
  if (file.size > importBytes) {
    throw new Error(`${file.name} is ${formatBytes(file.size)}. An import can be ${formatBytes(importBytes)} at most.`);
  }
  const startedAt = route.get();
  currentToast.set({ text: `Importing ${file.name}…`, kind: "busy" });
  const thread = await api.importThread(file);
  confirmToast("Thread imported");
  // A large file takes a while, and the person may have moved on.
  if (route.get() === startedAt) navigate(threadPath(liveThread(thread.id, thread).id));
}
