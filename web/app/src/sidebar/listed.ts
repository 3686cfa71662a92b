import type { ThreadSummary } from "@sidelight/client";
import { trayOf } from "../attachments/tray";
import { draftOf } from "../composer/draft";
import { navigate, pathOf } from "../router";
import { pinnedIndex, threadIndex } from "../thread/threads";

/** Looking at a coding agent's commands or options makes a thread, which gets its title with its first message. */
export function isUsed({ id, title, status }: ThreadSummary): boolean {
  return title !== "" || status !== "idle" || draftOf(id).get().text !== "" || trayOf(id).get().length > 0;
}

/** Those that the sidebar lists by day, under the pinned ones. */
export function unpinned(threads: ThreadSummary[], openId: string | undefined): ThreadSummary[] {
  return threads.filter((thread) => !thread.pinned && (thread.id === openId || isUsed(thread)));
}

/** Opens the thread above or below this one in the sidebar. From anywhere else, down is the first. */
export function stepThrough(openId: string | undefined, step: 1 | -1): void {
  const pinned = pinnedIndex.state.get().threads ?? [];
  const threads = [...pinned, ...unpinned(threadIndex.state.get().threads ?? [], openId)];
  const next = threads[threads.findIndex(({ id }) => id === openId) + step];
  if (next) navigate(pathOf(next));
}
