import type { FromDevice } from "@sidelight/client";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { seeded } from "../../../frames/src/charts/seeded.testing";
import { Connection } from "./Connection";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A socket whose far end the test plays. */
class Wire {
  onopen: (() => void) | null = null;
  onclose: (() => void) | null = null;
  onmessage: ((event: { data: string }) => void) | null = null;
  state: "dialling" | "open" | "closed" = "dialling";
  unread: FromDevice[] = [];

  send(text: string) {
    if (this.state !== "open") throw new Error(`Sent while ${this.state}`);
    this.unread.push(JSON.parse(text));
  }

  close() {
    this.state = "closed";
  }

  say(frame: object) {
    if (this.state === "open") this.onmessage?.({ data: JSON.stringify(frame) });
  }

  drop() {
    this.close();
    this.onclose?.();
  }
}

function setUp() {
  const wires: Wire[] = [];
  const read: FromDevice[] = [];
  const own = { name: "A", paused: false, sleeps: false, running: [] as string[] };
  const [onFrame, onRevoked] = [vi.fn(), vi.fn()];
  const connection = new Connection(
    { chatUrl: "http://localhost/", credential: "secret" },
    {
      open: () => wires[wires.push(new Wire()) - 1] as unknown as WebSocket,
      settings: () => ({ name: own.name, paused: own.paused }),
      running: () => own.running,
      maySleep: () => own.sleeps,
      onLink: () => {},
      onFrame,
      onRevoked,
    },
  );
  const wire = () => wires[wires.length - 1];

  /** The server does one thing. False if it has nothing to do. */
  function turn(): boolean {
    if (wire().state === "dialling") {
      wire().state = "open";
      wire().onopen?.();
      return true;
    }
    const frame = wire().state === "open" && wire().unread.shift();
    if (!frame) return false;
    read.push(frame);
    if (frame.type === "auth")
      wire().say({
        type: "ready",
        vapidKey: "k",
        device: { id: "d", name: "A", state: "connected", pairedAt: 1, lastSeenAt: 2 },
      });
    if (frame.type === "ping") wire().say({ type: "pong" });
    return true;
  }

  function serve() {
    while (turn());
  }

  connection.wake();
  serve();
  return { connection, wires, wire, read, own, turn, serve, onFrame, onRevoked };
}

const DONE = { kind: "done", text: "" } as const;
const TASK = { type: "task", task: { id: "t", threadId: "h", summary: "", timeLeftMs: 1, offLimits: [] } };

it("sends a data frame every 20 seconds, and keeps a socket that answers", () => {
  const { wires, read, serve } = setUp();
  for (let round = 0; round < 10; round++) {
    vi.advanceTimersByTime(20_000);
    serve();
  }
  expect([wires.length, read.filter(({ type }) => type === "ping").length]).toEqual([1, 10]);
});

it("replaces a socket that has gone silent", () => {
  const { connection, wires } = setUp();
  vi.advanceTimersByTime(61_000);
  expect(connection.link).toEqual({ state: "offline", reason: "The server stopped answering." });
  expect(wires.map(({ state }) => state)).toEqual(["closed", "dialling"]);
});

it("after the machine slept, replaces its socket at once and takes no task from it", () => {
  const woken = setUp();
  const spokenTo = setUp();
  vi.setSystemTime(Date.now() + 8 * 3_600_000);
  woken.connection.wake();
  expect(woken.wires.map(({ state }) => state)).toEqual(["closed", "dialling"]);
  spokenTo.wire().say(TASK);
  expect(spokenTo.onFrame).not.toHaveBeenCalledWith(TASK);
});

it("makes its socket prove itself when a push comes", () => {
  const { connection, wires, serve } = setUp();
  connection.wakeByPush();
  serve();
  vi.advanceTimersByTime(4_000);
  expect(wires).toHaveLength(1);
  connection.wakeByPush();
  vi.advanceTimersByTime(4_000);
  expect(wires).toHaveLength(2);
});

it("backs off to 8 seconds, and in the end leaves trying to the alarm", () => {
  const { connection, wire, wires } = setUp();
  const waits: number[] = [];
  for (wire().drop(); vi.getTimerCount() > 0; wire().drop()) {
    const since = Date.now();
    vi.advanceTimersToNextTimer();
    waits.push(Date.now() - since);
  }
  expect(waits[0]).toBeLessThanOrEqual(500);
  expect(waits.slice(4).every((ms) => ms >= 4_000 && ms <= 8_000)).toBe(true);
  connection.wake();
  expect([waits.length, wires.length]).toEqual([40, 42]);
});

it.each(["replaced", "unsupported_version"])("does not hurry back after %s", (code) => {
  const { connection, wire } = setUp();
  wire().say({ type: "error", error: { code, message: "m" } });
  expect([connection.link.state, vi.getTimerCount()]).toEqual(["offline", 0]);
});

it("never connects again once it is revoked", () => {
  const { connection, wire, wires, onRevoked } = setUp();
  wire().say({ type: "error", error: { code: "unknown_device", message: "m" } });
  connection.wake();
  expect([onRevoked.mock.calls.length, wires.length, vi.getTimerCount()]).toEqual([1, 1, 0]);
});

it("names and sends again a reply that went into a dead socket, and only that one", () => {
  const { connection, wire, read, own, serve } = setUp();
  connection.reply("heard", DONE);
  serve();
  connection.reply("lost", DONE);
  own.running = ["busy"];
  wire().drop();
  read.length = 0;
  connection.wake();
  serve();
  expect(read).toMatchObject([{ running: ["busy", "lost"] }, { type: "reply", taskId: "lost" }, { type: "ping" }]);
});

it("sleeps after a session with no timer left, unless a task comes first", () => {
  const { connection, wire, own, serve } = setUp();
  own.sleeps = true;
  wire().say({ type: "sessionEnd" });
  wire().say(TASK);
  serve();
  expect(connection.link.state).toBe("connected");
  wire().say({ type: "sessionEnd" });
  serve();
  expect([connection.link.state, wire().state, vi.getTimerCount()]).toEqual(["asleep", "closed", 0]);
});

it("sleeps when that is turned on after the session has ended", () => {
  const { connection, wire, own, serve } = setUp();
  wire().say({ type: "sessionEnd" });
  serve();
  expect(connection.link.state).toBe("connected");
  own.sleeps = true;
  connection.settingsChanged();
  serve();
  expect(connection.link.state).toBe("asleep");
});

it("has one socket at most, and loses no reply or setting, whatever the order of events", () => {
  let sleeps = 0;
  for (let seed = 0; seed < 150; seed++) {
    const random = seeded(seed);
    const { connection, wire, wires, read, own, turn, serve } = setUp();
    const replies: string[] = [];
    const expectServerUpToDate = () => {
      expect(read.findLast((frame) => "settings" in frame)?.settings.name, `seed ${seed}`).toBe(own.name);
      expect(new Set(read.flatMap((frame) => (frame.type === "reply" ? frame.taskId : []))), `seed ${seed}`).toEqual(
        new Set(replies),
      );
    };
    const events = [
      ...Array<() => unknown>(6).fill(turn),
      () => wire().drop(),
      () => wire().say({ type: "sessionEnd" }),
      () => wire().say({ type: "sessionEnd" }),
      () => wire().say({ type: "error", error: { code: "store_failed", message: "m" } }),
      () => connection.wake(),
      () => connection.wakeByPush(),
      () => vi.advanceTimersByTime(random(15_000)),
      () => vi.setSystemTime(Date.now() + random(60_000)),
      () => {
        [own.name, own.sleeps] = [`name ${random(1000)}`, random(3) > 0];
        connection.settingsChanged();
      },
      () => {
        if (connection.link.state === "asleep") return;
        replies.push(`task ${replies.length}`);
        connection.reply(replies[replies.length - 1], DONE);
      },
    ];
    for (let count = 0; count < 120; count++) {
      events[random(events.length)]();
      const open = wires.filter(({ state }) => state !== "closed").length;
      expect(open, `seed ${seed}`).toBeLessThanOrEqual(1);
      // Asleep it has nothing going. Awake it always has a timer that moves it on.
      expect(vi.getTimerCount() + open === 0, `seed ${seed}`).toBe(connection.link.state === "asleep");
      if (connection.link.state !== "asleep") continue;
      sleeps++;
      expectServerUpToDate();
    }
    connection.wake();
    serve();
    expectServerUpToDate();
    connection.stop();
  }
  expect(sleeps).toBeGreaterThan(100);
});
