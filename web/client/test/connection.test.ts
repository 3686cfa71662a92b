import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { connect } from "./support";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

it("says hello under the deployment's path, and sends nothing else before the welcome", () => {
  const { connection, socket } = connect();
  connection.send({ type: "active" });
  socket().welcome();
  expect(socket().url).toBe("wss://example.com/chat/api/socket");
  expect(socket().received).toEqual([{ type: "hello", version: 1, capabilities: ["surfaces"] }]);
  expect(connection.state.get()).toBe("open");
});

it.each([1000, 1001, 1006])("comes back after a close with code %i", (code) => {
  const { connection, sockets, socket } = connect();
  socket().welcome();
  socket().cut(code);
  expect(connection.state.get()).toBe("reconnecting");
  vi.advanceTimersToNextTimer();
  socket().welcome();
  expect([sockets.length, connection.state.get()]).toEqual([2, "open"]);
});

it("pings a quiet socket, and keeps it if it answers", () => {
  const { sockets, socket } = connect();
  socket().welcome();
  vi.advanceTimersByTime(50_000);
  expect(socket().received.at(-1)).toEqual({ type: "ping" });
  socket().deliver({ type: "heartbeat" });
  vi.advanceTimersByTime(40_000);
  expect([sockets.length, socket().closed]).toEqual([1, false]);
});

it("replaces a socket that does not answer, however often it is checked", () => {
  const { connection, sockets, socket } = connect();
  socket().welcome();
  for (let second = 0; second < 11; second++) {
    connection.check();
    vi.advanceTimersByTime(1_000);
  }
  expect([sockets.length, sockets[0].closed]).toEqual([2, true]);
});

it("gives up on a handshake that hangs, and reports the refusal", () => {
  const onRefused = vi.fn();
  const { sockets } = connect(onRefused);
  vi.advanceTimersByTime(11_000);
  expect([sockets.length, onRefused.mock.calls.length]).toEqual([2, 1]);
});

it("skips the wait when it is checked", () => {
  const { connection, sockets, socket } = connect();
  socket().cut();
  connection.check();
  connection.check();
  expect(sockets).toHaveLength(2);
});

it("stays down once stopped, or when the server speaks another version", () => {
  const stopped = connect();
  stopped.socket().cut();
  stopped.connection.stop();
  const outdated = connect();
  outdated.socket().welcome(2);
  vi.advanceTimersByTime(600_000);
  expect([stopped.sockets.length, outdated.sockets.length]).toEqual([1, 1]);
  expect(outdated.connection.state.get()).toBe("outdated");
});

it("makes a thread's standing offers again, in order, with each subscription to it", () => {
  const { connection, socket } = connect();
  const offer = (threadId: string, viewId: string, tools = [{}]) =>
    ({ type: "offer", threadId, viewId, pinned: false, tools }) as const;
  for (const id of ["a", "b", "gone", "a"]) connection.send(offer("t", id));
  connection.send(offer("t", "gone", []));
  connection.send(offer("other", "c"));
  socket().welcome();
  connection.send({ type: "subscribe", threadId: "t", after: 0 });
  expect(socket().received.slice(2)).toEqual([offer("t", "b"), offer("t", "a")]);
});

it("offers a mini app again with each subscription, even with no tools, until it closes", () => {
  const { connection, socket } = connect();
  const offer = (surfaceId: string) => ({ type: "miniAppOffer" as const, threadId: "t", surfaceId, tools: [] });
  for (const id of ["gone", "here"]) connection.send(offer(id));
  connection.send({ type: "miniAppClosed", threadId: "t", surfaceId: "gone" });
  socket().welcome();
  connection.send({ type: "subscribe", threadId: "t", after: 0 });
  expect(socket().received.slice(2)).toEqual([offer("here")]);
});
