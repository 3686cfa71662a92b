import type { Message, Part, Thread } from "@sidelight/client";
import { expect, it } from "vitest";
import { Narrator } from "./Narrator";
import { turnThatOnlyWrites } from "./turns";

const text = (text: string): Part => ({ kind: "text", text });
const call = (id: string, state: string) =>
  ({ kind: "tool", id, name: "browser_action", state, arguments: { actionSummary: `Step ${id}` } }) as Part;
const answer = (parts: Part[], more: Partial<Message> = {}): Message => ({
  id: "answer",
  role: "assistant",
  createdAt: 10,
  open: true,
  parts,
  ...more,
});
const threadOf = (...messages: Message[]) => ({ messages, queued: [], asks: [] }) as unknown as Thread;

function narrate(initial = threadOf()) {
  const narrator = new Narrator(initial);
  const read = (thread: Thread, now = 0, talking = false) =>
    narrator.read(thread, { now, talking }).map((line) => line.text);
  return { narrator, read };
}

it("reads neither what was there before, nor earlier pages, nor what is left after Stop", () => {
  const old = answer([text("Old.")], { id: "old", open: false, createdAt: 5 });
  const older = answer([text("Older.")], { id: "older", open: false, createdAt: 1 });
  const { narrator, read } = narrate(threadOf(old, answer([text("Seen. Half ")])));
  const lines = narrator.read(threadOf(older, old, answer([text("Seen. Half way. And")])), { now: 0, talking: false });
  expect(lines.map((line) => [line.text, narrator.isStale(line)])).toEqual([["Half way.", false]]);
  const stopped = answer([text("Seen. Half way. And th")], { open: false, ending: { reason: "interrupted" } });
  expect(read(threadOf(older, old, stopped))).toEqual([]);
  expect(narrator.isStale(lines[0])).toBe(true);
});

it("mentions a task's first call at once and a later one when it is slow, and names the call that was spoken over", () => {
  const { read } = narrate();
  expect(read(threadOf(answer([call("a", "running")])))).toEqual([
    "Working in your browser: Step a. I am still listening.",
  ]);
  const second = threadOf(answer([call("a", "done"), call("b", "running")]));
  expect(read(second, 1_000)).toEqual([]);
  expect(read(second, 5_000)).toEqual(["Still in your browser: Step b."]);
  expect(read(second, 6_000, true)).toEqual([]);
  const done = answer([call("a", "done"), call("b", "done"), call("c", "done"), text("Sent. Bye.")], { open: false });
  expect(read(threadOf(done), 7_000)).toEqual(["About “Step b”: Sent.", "Bye."]);
});

it("is hushed for the passage that was interrupted, and not for what follows a later call", () => {
  const { narrator, read } = narrate();
  expect(read(threadOf(answer([text("One. Tw")])))).toEqual(["One."]);
  narrator.hush(() => false);
  const later = threadOf(answer([text("One. Two."), call("a", "done"), text("Three. ")]));
  expect(read(later)).toEqual(["Three."]);
  expect(turnThatOnlyWrites(later)).toBeUndefined();
});
