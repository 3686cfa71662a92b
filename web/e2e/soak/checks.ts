// What must hold between two states of a thread, and of one whose turns have ended.

import type { CallRecord, CallState, Message, Part, Thread } from "../../client/src/generated/protocol.ts";
import { answerTo, CLOSING, type Job, textOf } from "./job.ts";
import type { Witness } from "./witness.ts";

const FINAL: CallState[] = ["done", "failed", "denied", "cancelled", "unknown"];

/** Where two JSON values first differ. */
export function difference(left: unknown, right: unknown, path = ""): string | undefined {
  if (left === right) return undefined;
  if (typeof left !== "object" || typeof right !== "object" || !left || !right) {
    const [one, other] = [left, right].map((value) => JSON.stringify(value)?.slice(-200));
    return `${path}: ${one} against ${other}`;
  }
  for (const key of new Set([...Object.keys(left), ...Object.keys(right)])) {
    const found = difference(Reflect.get(left, key), Reflect.get(right, key), `${path}/${key}`);
    if (found) return found;
  }
  return undefined;
}

/** Something that `shown` had, and that `later` no longer has. */
export function lossBetween(shown: Thread, later: Thread): string | undefined {
  const kept = [...later.messages, ...later.queued];
  const unqueued = shown.queued.find(({ id }) => !kept.some((message) => message.id === id));
  if (unqueued) return `the queued message ${unqueued.id}`;
  return shown.messages.map((message, index) => lossIn(message, later.messages[index])).find(Boolean);
}

function lossIn(shown: Message, later: Message | undefined): string | undefined {
  if (later?.id !== shown.id) return `the message ${shown.id}`;
  if (!shown.open) return difference(shown, later, shown.id);
  const index = shown.parts.findIndex((part, index) => !grewInto(part, later.parts[index]));
  return index < 0 ? undefined : difference(shown.parts[index], later.parts[index], `${shown.id}/parts/${index}`);
}

function grewInto(shown: Part, later: Part | undefined): boolean {
  if (shown.kind === "text") return later?.kind === "text" && later.text.startsWith(shown.text);
  if (shown.kind !== "tool") return !difference(shown, later);
  return (
    later?.kind === "tool" && later.id === shown.id && (!FINAL.includes(shown.state) || later.state === shown.state)
  );
}

/** The job's message is there once, and its answer is what the agent wrote: all of it, or its beginning. */
export function checkJob(witness: Witness, job: Job, thread: Thread, isForAcp: boolean): void {
  const where = `${job.id} in ${thread.id}`;
  const sent = thread.messages.filter(({ clientId }) => clientId === job.id);
  if (sent.length > 1) witness.violated("twice", `${where} is stored ${sent.length} times`);
  if (sent[0]?.id !== job.messageId) return witness.violated("lost", `${where} was accepted as ${job.messageId}`);
  const answers = thread.messages.filter((one) => one.role === "assistant" && textOf(one).startsWith(`${job.id}:`));
  if (answers.length > 1) witness.violated("twice", `${where} was answered ${answers.length} times`);
  const answer = answerTo(job, thread.messages);
  if (!answer?.ending) return witness.violated("stuck", `${where} has no answer that ended`);

  const words = job.words.join("");
  // The ACP agent goes on to say what its steps gave.
  const [written, stored] = isForAcp
    ? [words, textOf(answer).slice(0, words.length)]
    : [words + (job.call ? CLOSING : ""), textOf(answer)];
  if (answer.ending.reason === "done" ? stored !== written : !written.startsWith(stored))
    witness.violated("lost", `${where} is not what its agent wrote${difference(stored, written)}`);
}

export function checkCallsEnded(witness: Witness, thread: Thread, records: CallRecord[]): void {
  const parts = thread.messages.flatMap(({ parts }) => parts.filter((part) => part.kind === "tool"));
  const steps = parts.flatMap(({ id, steps }) => steps?.list.map(({ state }) => ({ id, state })) ?? []);
  for (const { id, state } of [...parts, ...steps, ...records])
    if (!FINAL.includes(state)) witness.violated("stuck", `the call ${id} in ${thread.id} is still ${state}`);
  for (const { id, state, result } of parts) {
    const recorded = records.find((record) => record.id === id)?.state ?? state;
    if (recorded !== state)
      witness.violated("outcome", `${id} in ${thread.id} shows ${state}; its record, ${recorded}`);
    if (!result) witness.violated("outcome", `the call ${id} in ${thread.id} has no result`);
  }
}
