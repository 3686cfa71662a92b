import { expect, it } from "vitest";
import { type Change, LiveThread } from "../src/index";
import { atOnce, connect, message, thread } from "./support";

const all = Array.from({ length: 1_000 }, (_, index) => message(String(index)));
const range = (from: number, to: number) => all.slice(from, to).map(({ id }) => id);

function open() {
  const { connection, socket } = connect();
  const api = {
    thread: async (_: string, { before = "1000" } = {}) =>
      thread({ messages: all.slice(Math.max(0, +before - 50), +before), hasMore: +before > 50 }),
    messages: async (_: string, { from, limit = 50 }: { from: string; limit?: number }) => ({
      messages: all.slice(+from, +from + limit),
      hasMore: +from + limit < all.length,
    }),
  };
  const initial = thread({ messages: all.slice(-50), hasMore: true });
  const live = new LiveThread("t", { api, connection, initial, schedule: atOnce });
  live.follow();
  socket().welcome();
  const ready = () => live.state.get() as Extract<ReturnType<typeof live.state.get>, { phase: "ready" }>;
  const shown = () => (ready().excerpt ?? ready().thread).messages.map(({ id }) => id);
  const emit = (change: Change) =>
    socket().deliver({ type: "event", threadId: "t", event: { ...change, seq: ready().thread.seq + 1 } });
  return { live, ready, shown, emit };
}

it("loads only a message's neighbours, grows both ways, and joins the newest messages with no hole", async () => {
  const { live, ready, shown, emit } = open();
  await live.reveal("830");
  expect(shown()).toEqual(range(780, 880));
  emit({ type: "message.added", message: message("new") });
  await Promise.all([live.loadEarlier(), live.loadLater(), live.loadLater()]);
  expect(shown()).toEqual(range(730, 930));
  await live.loadLater();
  expect(ready().excerpt).toBeUndefined();
  expect([shown(), ready().thread.hasMore]).toEqual([[...range(730, 1_000), "new"], true]);
});

it("follows a change to an old message, and is dropped by a rewind", async () => {
  const { live, ready, emit } = open();
  await live.reveal("0");
  emit({ type: "part.set", messageId: "0", index: 0, part: { kind: "text", text: "Pressed" } });
  expect(ready().excerpt?.messages[0].parts).toEqual([{ kind: "text", text: "Pressed" }]);
  emit({ type: "thread.rewound", messageId: "10" });
  expect(ready().excerpt).toBeUndefined();
});

it("lets the reader's last jump win", async () => {
  const { live, shown } = open();
  await Promise.all([live.reveal("100"), live.reveal("990")]);
  expect(shown()).toEqual(range(950, 1_000));
});
