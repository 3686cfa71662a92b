import { ApiError, type NewCall } from "@sidelight/client";
import { api } from "../api";
import { navigate, threadPath } from "../router";
import { createThread, deleteThread } from "../thread/threads";

/** Runs the call in the given thread, or else in a new one, which it then opens. */
export async function runTool(threadId: string | undefined, call: NewCall): Promise<void> {
  if (threadId) return void (await api.call(threadId, call));
  const created = await createThread(undefined);
  try {
    await api.call(created, call);
  } catch (error) {
    // Only a refusal proves that nothing ran, and that the thread is empty.
    const refused = error instanceof ApiError && error.status >= 400 && error.status < 500;
    if (refused) await deleteThread(created).catch(() => undefined);
    throw error;
  }
  navigate(threadPath(created));
}
