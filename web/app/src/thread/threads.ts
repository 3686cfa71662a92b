import { LiveThread, type Thread, ThreadIndex } from "@sidelight/client";
import { api } from "../api";
import { focusComposer } from "../composer/draft";
import { forgetDraft } from "../composer/forget";
import { isOpen, navigate, newThreadPath } from "../router";
import { connection } from "../session/connection";

const REMEMBERED_THREADS = 12;

export const threadIndex = new ThreadIndex(api, connection);
/** Apart, because a pinned thread may be older than any that the sidebar has loaded. */
export const pinnedIndex = new ThreadIndex(api, connection, { shelf: "pinned" });

/** Least recently used first. Going back to one shows it at once, and it catches up from its cursor. */
const recent = new Map<string, LiveThread>();

export function liveThread(id: string, initial?: Thread): LiveThread {
  const live = recent.get(id) ?? new LiveThread(id, { api, connection, initial });
  recent.delete(id);
  recent.set(id, live);
  for (const oldest of [...recent.keys()].slice(0, -REMEMBERED_THREADS)) recent.delete(oldest);
  return live;
}

/** The thread as this tab has it now, if it has. */
export function loadedThread(id: string): Thread | undefined {
  const state = recent.get(id)?.state.get();
  return state?.phase === "ready" ? state.thread : undefined;
}

export async function createThread(agent: string | undefined, folder?: string, appId?: string): Promise<string> {
  const thread = await api.createThread({ agent, folder, appId });
  return liveThread(thread.id, thread).id;
}

export async function deleteThread(threadId: string): Promise<void> {
  await api.deleteThread(threadId);
  if (isOpen(threadId)) navigate(newThreadPath(), { replace: true });
  for (const index of [threadIndex, pinnedIndex]) index.apply({ type: "threadDeleted", threadId });
  forgetDraft(threadId);
  recent.delete(threadId);
}

export function startNewThread(): void {
  navigate("");
  focusComposer();
}

/** Beside the open app, if there is one. */
export function startNewThreadHere(): void {
  navigate(newThreadPath());
  focusComposer();
}

export function titleOf(thread: { title: string }): string {
  return thread.title || "Untitled";
}
