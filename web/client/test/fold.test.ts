import { describe, expect, it } from "vitest";
import { fold } from "../src/fold";
import type { Change, Thread } from "../src/index";
import { prependEarlier } from "../src/pages";
import { ask, message, thread, tool } from "./support";

const after = (start: Thread, ...changes: Change[]) =>
  changes.reduce((state, change) => fold(state, { ...change, seq: state.seq + 1 }), start);
const running = () =>
  after(thread({ messages: [message("old")] }), { type: "turn.started", message: message("m", [], true) });
const ids = (state: Thread) => state.messages.map(({ id }) => id);

describe("fold", () => {
  it("extends the last part only if it is of the same kind", () => {
    const state = after(
      running(),
      { type: "reasoning.delta", messageId: "m", text: "a" },
      { type: "reasoning.delta", messageId: "m", text: "b" },
      { type: "text.delta", messageId: "m", text: "c" },
      { type: "text.delta", messageId: "m", text: "d" },
      { type: "part.set", messageId: "m", index: 9, part: tool("c1") },
      { type: "text.delta", messageId: "m", text: "e" },
      { type: "arguments.delta", messageId: "m", callId: "c1", text: "{" },
      { type: "arguments.delta", messageId: "m", callId: "c1", text: "}" },
    );
    expect(state.messages[1].parts).toEqual([
      { kind: "reasoning", text: "ab" },
      { kind: "text", text: "cd" },
      { ...tool("c1"), partialArguments: "{}" },
      { kind: "text", text: "e" },
    ]);
  });

  it("keeps the identity of what an event does not touch, and changes nothing in place", () => {
    const before = after(running(), { type: "part.set", messageId: "m", index: 0, part: tool("c1") });
    const copy = structuredClone(before);
    const state = after(before, { type: "text.delta", messageId: "m", text: "x" });
    expect(before).toEqual(copy);
    expect(state.messages[0]).toBe(before.messages[0]);
    expect(state.messages[1].parts[0]).toBe(before.messages[1].parts[0]);
    expect(state.queued).toBe(before.queued);
  });

  it("waits while any ask is open, and is idle only after turn.ended", () => {
    let state = after(running(), { type: "ask.opened", ask: ask("a") }, { type: "ask.opened", ask: ask("b") });
    const steps: [Change, string][] = [
      [{ type: "ask.closed", askId: "a", outcome: "answered" }, "waiting"],
      [{ type: "ask.closed", askId: "b", outcome: "denied" }, "running"],
      [{ type: "message.ended", messageId: "m", ending: { reason: "done" } }, "running"],
      [{ type: "turn.ended", reason: "done" }, "idle"],
    ];
    for (const [change, status] of steps) {
      state = after(state, change);
      expect(state.status).toBe(status);
    }
  });

  it("takes a message out of the queue when it is added or withdrawn", () => {
    const state = after(
      thread(),
      ...["a", "b", "c"].map((id): Change => ({ type: "message.queued", message: message(id) })),
      { type: "message.withdrawn", messageId: "b" },
      { type: "message.added", message: message("a") },
    );
    expect([state.queued, state.messages]).toEqual([[message("c")], [message("a")]]);
  });

  it("ends a retry at the next change to a message", () => {
    const retrying = after(running(), {
      type: "turn.retrying",
      retry: { attempt: 2, maxAttempts: 4, at: 0, cause: "" },
    });
    expect(retrying.retry?.attempt).toBe(2);
    expect(after(retrying, { type: "text.delta", messageId: "m", text: "x" })).not.toHaveProperty("retry");
  });

  it("only counts an event that it does not know", () => {
    const before = running();
    expect(after(before, { type: "from.the.future" } as unknown as Change)).toEqual({ ...before, seq: before.seq + 1 });
  });
});

describe("a rewind", () => {
  const loaded = thread({ messages: [message("a"), message("b"), message("c")], hasMore: true, seq: 4 });

  it("takes the message and all later ones, and notes its number", () => {
    const state = after(loaded, { type: "thread.rewound", messageId: "b" });
    expect([ids(state), state.rewoundAt, state.hasMore]).toEqual([["a"], 5, true]);
    expect(state.messages[0]).toBe(loaded.messages[0]);
  });

  it("takes all that is loaded if the message is older", () => {
    expect(ids(after(loaded, { type: "thread.rewound", messageId: "older" }))).toEqual([]);
  });

  it.each([
    [
      ["b", "new"],
      ["a", "b", "new"],
    ],
    [
      ["older", "new"],
      ["older", "new"],
    ],
  ])("that was missed leaves no replaced message behind a snapshot of %j", (page, expected) => {
    const fresh = thread({ seq: 9, rewoundAt: 6, messages: page.map((id) => message(id)) });
    expect(ids(fold(loaded, { type: "snapshot", seq: 9, thread: fresh }))).toEqual(expected);
  });
});

it("files a thread as a snapshot would give it", () => {
  const pinned = after(thread(), { type: "thread.filed", pinned: true, archived: false });
  expect(pinned).toStrictEqual(thread({ seq: 1, pinned: true }));
  const archived = after(pinned, { type: "thread.filed", pinned: false, archived: true });
  expect(archived).toStrictEqual(thread({ seq: 2, archived: true }));
});

describe("pages", () => {
  const loaded = thread({ messages: [message("a"), message("b"), message("c", [tool("c1")], true)] });
  const snapshot = (...messages: Thread["messages"]) =>
    fold(loaded, { type: "snapshot", seq: 9, thread: thread({ seq: 9, messages, hasMore: true }) });

  it("keeps older messages that join up with a snapshot, and reuses equal messages and parts", () => {
    const state = snapshot(message("b"), message("c", [tool("c1"), { kind: "text", text: "x" }]), message("d"));
    expect([ids(state), state.hasMore, state.seq]).toEqual([["a", "b", "c", "d"], false, 9]);
    expect(state.messages[1]).toBe(loaded.messages[1]);
    expect(state.messages[2].open).toBe(false);
    expect(state.messages[2].parts[0]).toBe(loaded.messages[2].parts[0]);
  });

  it("drops older messages that would leave a hole", () => {
    const state = snapshot(message("y"), message("z"));
    expect([ids(state), state.hasMore]).toEqual([["y", "z"], true]);
  });

  it("ignores an earlier page that no longer fits", () => {
    const page = thread({ messages: [message("first")] });
    expect(ids(prependEarlier(loaded, "a", page))).toEqual(["first", "a", "b", "c"]);
    expect(prependEarlier(loaded, "gone", page)).toBe(loaded);
  });
});
