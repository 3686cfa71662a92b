import type { BrowserTask, StepOutcome } from "@sidelight/client";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import type { Guard } from "../guard";
import type { LoggedAction } from "../view";
import { Tasks } from "./Tasks";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const DONE = { kind: "done", text: "private text" } as const;
const CLICK = { step: { type: "click", ref: "e1" }, binding: "b" } as const;
const settle = (ms = 0) => vi.advanceTimersByTimeAsync(ms);

function setUp() {
  const runs: { id: string; guard: Guard; signal: AbortSignal; end(outcome: StepOutcome): void }[] = [];
  const [replies, log, claimed] = [new Map<string, StepOutcome>(), [] as LoggedAction[], new Set<string>()];
  const own = { paused: false };
  const endSession = vi.fn(async () => {});
  const tasks = new Tasks({
    runStep: ({ id }, guard, signal) => new Promise((end) => runs.push({ id, guard, signal, end })),
    endSession,
    judge: async () => "granted",
    claim: async (id) => claimed.size < claimed.add(id).size,
    isPaused: () => own.paused,
    reply: (id, outcome) => replies.set(id, outcome),
    log: (action) => log.push(action),
  });
  function take(id: string, rest: Partial<BrowserTask> = {}) {
    tasks.take({
      id,
      threadId: "h",
      summary: "",
      step: { type: "outline" },
      timeLeftMs: 30_000,
      offLimits: [],
      ...rest,
    });
    return settle();
  }
  return { tasks, take, runs, replies, log, own, endSession };
}

it("runs one step at a time, and no id twice", async () => {
  const { take, runs, replies } = setUp();
  for (const id of ["a", "a", "b"]) await take(id);
  expect(runs).toHaveLength(1);
  for (const index of [0, 1]) {
    runs[index].end(DONE);
    await settle();
  }
  expect(Object.fromEntries(replies)).toEqual({ a: DONE, b: DONE });
  await take("a");
  expect(runs.map(({ id }) => id)).toEqual(["a", "b"]);
  expect(replies.get("a")).toMatchObject({ code: "EXECUTION_ERROR" });
});

it("runs nothing outside the language, and nothing while paused", async () => {
  const { take, runs, replies, own } = setUp();
  await take("a", { step: { type: "navigate", url: "javascript:1" } });
  await take("b", { step: undefined });
  own.paused = true;
  await take("c", CLICK);
  expect(runs).toEqual([]);
  expect([...replies.values()]).toMatchObject(
    ["EXECUTION_ERROR", "EXECUTION_ERROR", "EXTENSION_PAUSED"].map((code) => ({ code, mayHaveRun: false })),
  );
});

it("pauses at once, and sends nothing that the step had read", async () => {
  const { tasks, take, runs, replies, endSession } = setUp();
  await take("a");
  await take("b", CLICK);
  tasks.stopAll("paused");
  expect([runs[0].signal.aborted, endSession.mock.calls.length]).toEqual([true, 1]);
  expect(await runs[0].guard.judge("https://shop.example")).toBe("offLimits");
  runs[0].end(DONE);
  await settle();
  expect(runs).toHaveLength(1);
  expect([...replies.values()]).toMatchObject(Array(2).fill({ code: "EXTENSION_PAUSED", mayHaveRun: false }));
});

it.each([
  [DONE, true],
  [{ kind: "failed", code: "EXECUTION_ERROR", message: "", mayHaveRun: false }, false],
  [undefined, true],
] as const)("says of a click that is stopped and gives %j whether it may have run", async (outcome, mayHaveRun) => {
  const { take, runs, replies } = setUp();
  await take("a", CLICK);
  await settle(30_000);
  if (outcome) runs[0].end(outcome);
  await settle(1_000);
  expect(replies.get("a")).toMatchObject({ code: "EXECUTION_TIMEOUT", mayHaveRun });
});

it("stops a step whose deadline passed while the machine slept", async () => {
  const { take, runs } = setUp();
  await take("a", CLICK);
  vi.setSystemTime(Date.now() + 60_000);
  expect([await runs[0].guard.judge("https://shop.example"), runs[0].signal.aborted]).toEqual(["offLimits", true]);
});

it("does not reply to a cancelled step, or let one that hangs hold up the next", async () => {
  const { tasks, take, runs, replies, log } = setUp();
  for (const id of ["a", "b", "c"]) await take(id);
  tasks.cancel("a");
  tasks.cancel("b");
  await settle(1_000);
  expect([runs.map(({ id }) => id), tasks.ids(), replies.size]).toEqual([["a", "c"], ["c"], 0]);
  expect(log.map(({ outcome }) => outcome)).toEqual(["cancelled", "cancelled"]);
});

it("stops a step when its own site's grant is removed", async () => {
  const { tasks, take, runs } = setUp();
  await take("a");
  await runs[0].guard.judge("https://shop.example/cart");
  tasks.grantRemoved("https://news.example");
  expect(runs[0].signal.aborted).toBe(false);
  tasks.grantRemoved("https://shop.example");
  expect(runs[0].signal.aborted).toBe(true);
});

it("without a connection finishes the running step, begins no other, and then detaches", async () => {
  const { tasks, take, runs, replies, endSession } = setUp();
  await take("a");
  await take("b", CLICK);
  tasks.connectionLost();
  await settle();
  expect(endSession).not.toHaveBeenCalled();
  runs[0].end(DONE);
  await settle();
  expect([...replies.values()]).toMatchObject([DONE, { code: "EXTENSION_OFFLINE", mayHaveRun: false }]);
  expect(endSession).toHaveBeenCalledOnce();
});

it("logs the site that was typed in, and no value, path or summary", async () => {
  const { take, runs, log } = setUp();
  await take("a", { summary: "Type hunter2", step: { type: "fill_field", ref: "e1", value: "hunter2" }, binding: "b" });
  await runs[0].guard.judge("https://shop.example/login?token=1");
  runs[0].end({ ...DONE, activeUrl: "https://next.example/" });
  await settle();
  expect(log).toEqual([{ at: Date.now(), step: "fill_field", site: "https://shop.example", outcome: "done" }]);
});
