import { route } from "../router";
import { inbox } from "./inbox";
import { looking } from "./presence";
import { findWorker } from "./worker";

let waitingThreads: string[] = [];

/** Closes a thread's notifications when it is looked at, or waits no longer. Calling it again adds nothing. */
export function closeStaleNotifications(): void {
  route.subscribe(closeSeen);
  looking.subscribe(closeSeen);
  inbox.subscribe(closeSettled);
  closeSeen();
  closeSettled();
}

function closeSeen(): void {
  const current = route.get();
  if (looking.get() && "threadId" in current && current.threadId) closeAbout([current.threadId]);
}

function closeSettled(): void {
  const before = waitingThreads;
  waitingThreads = inbox.get().value?.map(({ thread }) => thread.id) ?? [];
  closeAbout(before.filter((id) => !waitingThreads.includes(id)));
}

function closeAbout(threadIds: string[]): void {
  if (threadIds.length > 0) void closeNotifications((path) => threadIds.some((id) => path.includes(id)));
}

export async function closeNotifications(isStale: (path: string) => boolean): Promise<void> {
  const shown = await (await findWorker())?.getNotifications().catch(() => []);
  for (const notification of shown ?? []) if (isStale(String(notification.data))) notification.close();
}
