import { ApiError } from "@sidelight/client";
import { api } from "../api";
import { trayOf } from "../attachments/tray";
import { draftOf, newThreadPlace, threadOfPlace } from "./draft";
import { forgetPlace, keptPlaces } from "./Kept";

export function forgetDraft(threadId: string): void {
  const files = trayOf(threadId).get();
  draftOf(threadId).set({ text: "" });
  trayOf(threadId).set([]);
  forgetPlace(threadId);
  if (files.length === 0) return;
  import("../attachments/upload").then(({ discard }) => files.forEach(discard)).catch(() => undefined);
}

/** For the threads that were deleted on another device while this one was away. */
export async function forgetOrphanedDrafts(): Promise<void> {
  for (const place of keptPlaces()) {
    if (place.startsWith(newThreadPlace())) continue;
    await api.thread(threadOfPlace(place), { limit: 1 }).catch((error: unknown) => {
      if (error instanceof ApiError && error.status === 404 && error.code !== "unexpected_answer") forgetDraft(place);
    });
  }
}
