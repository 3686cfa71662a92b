import { type LiveThread, type Readable, Store, type Thread, type ThreadState } from "@sidelight/client";
import { useEffect, useMemo } from "react";
import { useSelected, useStore } from "../ui/useStore";
import { liveThread } from "./threads";

const noThread: Readable<undefined> = new Store(undefined);

/** All three are undefined for a new thread. */
export interface FollowedThread {
  live: LiveThread | undefined;
  state: ThreadState | undefined;
  thread: Thread | undefined;
}

/** Reads from a thread that something else follows. `select` must not build a new object. */
export function useLoadedThread<T>(threadId: string | undefined, select: (thread: Thread) => T): T | undefined {
  const live = useMemo(() => (threadId === undefined ? undefined : liveThread(threadId)), [threadId]);
  return useSelected<ThreadState | undefined, T | undefined>(live?.state ?? noThread, (state) =>
    state?.phase === "ready" ? select(state.thread) : undefined,
  );
}

/** Follows a thread while mounted. A thread has one follower at a time. */
export function useThread(threadId: string | undefined): FollowedThread {
  const live = useMemo(() => (threadId === undefined ? undefined : liveThread(threadId)), [threadId]);
  useEffect(() => live?.follow(), [live]);
  const state = useStore<ThreadState | undefined>(live?.state ?? noThread);
  return { live, state, thread: state?.phase === "ready" ? state.thread : undefined };
}
