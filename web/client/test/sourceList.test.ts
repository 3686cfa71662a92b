import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { type SourceChange, SourceList } from "../src/index";
import { connect } from "./support";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const settle = () => vi.advanceTimersByTimeAsync(0);

async function watchTools() {
  const { connection, socket } = connect();
  const fetches: { resolve: (tools: string[]) => void; reject: (error: Error) => void }[] = [];
  const fetch = () => new Promise<string[]>((resolve, reject) => fetches.push({ resolve, reject }));
  const list = new SourceList(fetch, connection, ["tools"]);
  const listener = vi.fn();
  const unsubscribe = list.subscribe(listener);
  await settle();
  const change = (change: SourceChange) => socket().deliver({ type: "sourceChanged", source: "s", change });
  return { list, fetches, listener, unsubscribe, change, socket };
}

it("answers a burst of changes during a fetch with one more fetch", async () => {
  const { list, fetches, change } = await watchTools();
  for (let count = 0; count < 50; count++) change("tools");
  await settle();
  expect(fetches).toHaveLength(1);
  fetches[0]?.resolve(["old"]);
  await settle();
  fetches[1]?.resolve(["new"]);
  await settle();
  expect([fetches.length, list.get()]).toEqual([2, { value: ["new"] }]);
});

it("keeps its value through a failure, and tells nobody of an equal answer", async () => {
  const { list, fetches, listener, change, socket } = await watchTools();
  fetches[0]?.resolve(["a"]);
  change("tools");
  await settle();
  fetches[1]?.resolve(["a"]);
  change("tools");
  await settle();
  expect(listener).toHaveBeenCalledTimes(1);
  fetches[2]?.reject(new Error("offline"));
  await settle();
  expect(list.get()).toEqual({ value: ["a"], error: new Error("offline") });
  socket().welcome();
  await settle();
  fetches[3]?.resolve(["a"]);
  await settle();
  expect(list.get()).toEqual({ value: ["a"] });
});

it("ignores other changes, and all of them once nobody watches", async () => {
  const { fetches, unsubscribe, change } = await watchTools();
  fetches[0]?.resolve([]);
  change("prompts");
  unsubscribe();
  change("tools");
  await settle();
  expect(fetches).toHaveLength(1);
});
