import { ApiError, type NewCall } from "@sidelight/client";
import { api } from "../api";
import { createComposedThread, moveComposerTo } from "../composer/newThread";
import { isOpen, navigate, openAppId, threadPath } from "../router";
import { createThread, deleteThread } from "../thread/threads";

/** Runs the call in the given thread, or else in a new one, which it then opens. `title` is for a new one. */
export async function runTool(threadId: string | undefined, call: NewCall, title?: string): Promise<void> {
  if (threadId) return void (await api.call(threadId, call));
  const composed = isOpen(undefined);
  const created = await (composed ? createComposedThread(openAppId()) : createThread(undefined));
  // A thread that cannot have this title is named after the call.
  if (title) await api.updateThread(created, { title }).catch(() => undefined);
  try {
    await api.call(created, call);
  } catch (error) {
    // Only a refusal proves that nothing ran, and that the thread is empty.
    const refused = error instanceof ApiError && error.status >= 400 && error.status < 500;
    if (refused) await deleteThread(created).catch(() => undefined);
    throw error;
  }
  if (composed) moveComposerTo(created);
  if (!isOpen(created)) navigate(threadPath(created));
}
