import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { type Shelf, ThreadIndex, type ThreadList, type ThreadSummary } from "../src/index";
import { atOnce, connect } from "./support";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function summary(id: string, updatedAt: number): ThreadSummary {
  return { id, title: id, agent: null, status: "idle", createdAt: 0, updatedAt };
}

function indexOver(threads: (query?: { cursor?: string }) => Promise<ThreadList>, shelf?: Shelf) {
  const { connection, socket } = connect();
  const index = new ThreadIndex({ threads }, connection, { shelf, schedule: atOnce });
  return { index, socket, ids: () => index.state.get().threads?.map(({ id }) => id) };
}

it("keeps changes that arrive while the list is being fetched", async () => {
  const { socket, ids } = indexOver(async () => ({ threads: [summary("b", 2), summary("a", 1)] }));
  socket().welcome();
  socket().deliver({ type: "threadDeleted", threadId: "b" });
  socket().deliver({ type: "threadChanged", thread: summary("c", 3) });
  await vi.advanceTimersByTimeAsync(0);
  expect(ids()).toEqual(["c", "a"]);
  socket().deliver({ type: "threadChanged", thread: summary("a", 4) });
  expect(ids()).toEqual(["a", "c"]);
});

it.each([
  [undefined, ["pinned", "plain"]],
  ["pinned", ["pinned"]],
  ["archived", ["archived"]],
] as const)("holds only the threads of the shelf %s", async (shelf, expected) => {
  const { socket, ids } = indexOver(async () => ({ threads: [summary("pinned", 2), summary("archived", 3)] }), shelf);
  socket().welcome();
  socket().deliver({ type: "threadChanged", thread: { ...summary("archived", 3), archived: true } });
  await vi.advanceTimersByTimeAsync(0);
  socket().deliver({ type: "threadChanged", thread: { ...summary("pinned", 2), pinned: true } });
  socket().deliver({ type: "threadChanged", thread: summary("plain", 1) });
  expect(ids()).toEqual(expected);
});

it("refreshes as far down as it had been loaded", async () => {
  let all = ["e", "d", "c", "b", "a"].map((id, position) => summary(id, -position));
  const { index, ids } = indexOver(async (query) => {
    const start = Number(query?.cursor ?? 0);
    return { threads: all.slice(start, start + 2), nextCursor: start + 2 < all.length ? `${start + 2}` : undefined };
  });
  await index.refresh();
  await index.loadMore();
  expect(ids()).toEqual(["e", "d", "c", "b"]);
  all = all.filter(({ id }) => id !== "c");
  await index.refresh();
  expect(ids()).toEqual(["e", "d", "b", "a"]);
});
