import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { ApiError, type Change, type Event, LiveThread, type Message, type Thread } from "../src/index";
import { ask, atOnce, connect, message, thread, tool } from "./support";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const PAGE = 3;

function seeded(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1);
  return (below: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** A random conversation, with the thread after each event worked out by mutation, without the fold under test. */
function conversation(random: (below: number) => number) {
  const truth = thread();
  const events: Event[] = [];
  const states = [structuredClone(truth)];
  const emit = (change: Change, effect: () => unknown) => {
    events.push(structuredClone({ ...change, seq: ++truth.seq }));
    effect();
    states.push(structuredClone(truth));
  };

  for (let turn = 0, turns = 2 + random(4); turn < turns; turn++) {
    const question: Message = { ...message(`q${turn}`, [{ kind: "text", text: "?" }]), role: "user" };
    emit({ type: "message.queued", message: question }, () => truth.queued.push(question));
    emit({ type: "message.added", message: question }, () => truth.messages.push(...truth.queued.splice(0)));
    const answer = message(`a${turn}`, [], true);
    const messageId = answer.id;
    emit({ type: "turn.started", message: answer }, () => (truth.messages.push(answer), (truth.status = "running")));

    for (let round = 0, rounds = 1 + random(3); round < rounds; round++) {
      for (const kind of ["reasoning", "text"] as const) {
        const part = { kind, text: "" };
        for (let count = random(6); count > 0; count--) {
          const text = `<${truth.seq}>`;
          emit(
            { type: `${kind}.delta`, messageId, text },
            () => (part.text || answer.parts.push(part), (part.text += text)),
          );
        }
      }
      const call = tool(`c${turn}.${round}`);
      emit({ type: "part.set", messageId, index: answer.parts.length, part: call }, () => answer.parts.push(call));
      for (let count = random(4); count > 0; count--) {
        const text = `<${truth.seq}>`;
        const extend = () => (call.partialArguments = (call.partialArguments ?? "") + text);
        emit({ type: "arguments.delta", messageId, callId: call.id, text }, extend);
      }
      if (random(2)) continue;
      emit({ type: "ask.opened", ask: ask(call.id) }, () =>
        Object.assign(truth, { asks: [ask(call.id)], status: "waiting" }),
      );
      emit({ type: "ask.closed", askId: call.id, outcome: "answered" }, () =>
        Object.assign(truth, { asks: [], status: "running" }),
      );
    }
    const ending = { reason: "done" } as const;
    emit({ type: "message.ended", messageId, ending }, () => Object.assign(answer, { open: false, ending }));
    emit({ type: "turn.ended", reason: "done" }, () => (truth.status = "idle"));
  }
  return { events, states };
}

function pageOf(state: Thread, before?: string): Thread {
  const end = before ? state.messages.findIndex(({ id }) => id === before) : state.messages.length;
  return structuredClone({
    ...state,
    messages: state.messages.slice(Math.max(0, end - PAGE), end),
    hasMore: end > PAGE,
  });
}

it("shows the exact thread wherever its stream is cut, repeated or skipped", async () => {
  for (let seed = 1; seed <= 200; seed++) {
    const random = seeded(seed);
    const { events, states } = conversation(random);
    let head = random(events.length);
    const { connection, socket } = connect();
    const api = { thread: async (_: string, query?: { before?: string }) => pageOf(states[head], query?.before) };
    const live = new LiveThread("t", { api, connection, schedule: atOnce });
    const shown = () => (live.state.get() as { thread: Thread }).thread;

    live.state.subscribe(() => {
      const whole = states[shown().seq];
      const messages = whole.messages.slice(whole.messages.length - shown().messages.length);
      expect(shown(), `seed ${seed}`).toEqual({ ...whole, messages, hasMore: messages.length < whole.messages.length });
    });
    live.follow();
    await vi.advanceTimersByTimeAsync(0);
    socket().welcome();

    /** What the server has sent on this subscription. */
    let cursor = 0;
    const deliver = (event: Event) => socket().deliver({ type: "event", threadId: "t", event });
    for (let steps = 0; shown().seq < events.length; steps++) {
      expect(steps, `seed ${seed} stalled`).toBeLessThan(5_000);
      for (const frame of socket().received.splice(0)) {
        if (frame.type !== "subscribe") continue;
        // The fragments of a message that has ended are gone, so a snapshot stands for them.
        const ended = events.slice(frame.after, head).findLast(({ type }) => type === "message.ended");
        cursor = ended?.seq ?? frame.after;
        if (ended) deliver({ type: "snapshot", seq: cursor, thread: pageOf(states[cursor]) });
      }
      head = Math.min(events.length, head + random(3));
      const fault = random(20);
      if (fault === 0 || (cursor === events.length && shown().seq < cursor)) {
        socket().cut(random(2) ? 1000 : 1006);
        head = Math.min(events.length, head + random(30));
        connection.check();
        socket().welcome();
      } else if (fault === 1 && cursor > 0) deliver(events[random(cursor)]);
      else if (fault === 2 && cursor < head) cursor++;
      else if (fault === 3 && shown().hasMore) await live.loadEarlier();
      else if (cursor < head) deliver(events[cursor++]);
    }

    while (shown().hasMore) await live.loadEarlier();
    expect(shown(), `seed ${seed}`).toEqual(states.at(-1));
    connection.stop();
  }
}, 120_000);

function following(fetchThread: () => Promise<Thread>) {
  const { connection, socket } = connect();
  socket().welcome();
  const live = new LiveThread("t", { api: { thread: fetchThread }, connection, initial: thread(), schedule: atOnce });
  return { live, socket, stop: live.follow() };
}

it("subscribes again, once, when it sees a gap", () => {
  const { socket } = following(async () => thread());
  socket().received.length = 0;
  for (const seq of [2, 3, 4])
    socket().deliver({ type: "event", threadId: "t", event: { type: "turn.ended", reason: "done", seq } });
  expect(socket().received).toEqual([{ type: "subscribe", threadId: "t", after: 0 }]);
});

it("fetches the thread again when the server ends its subscription", async () => {
  const { socket } = following(async () => thread({ seq: 7 }));
  socket().deliver({ type: "error", threadId: "t", error: { code: "internal", message: "" } });
  await vi.advanceTimersToNextTimerAsync();
  expect(socket().received.at(-1)).toEqual({ type: "subscribe", threadId: "t", after: 7 });
});

it("learns that a thread was deleted while it was away", async () => {
  const { live, socket } = following(() => Promise.reject(new ApiError(404, "not_found", "")));
  socket().deliver({ type: "error", threadId: "t", error: { code: "not_found", message: "" } });
  await vi.advanceTimersToNextTimerAsync();
  expect(live.state.get()).toEqual({ phase: "missing" });
});

it("does not resume a thread that it has left", () => {
  const { socket, stop } = following(async () => thread());
  stop();
  expect(socket().received.at(-1)).toEqual({ type: "unsubscribe", threadId: "t" });
  socket().cut();
  vi.advanceTimersToNextTimer();
  socket().welcome();
  expect(socket().received.map(({ type }) => type)).toEqual(["hello"]);
});
