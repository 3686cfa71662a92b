import type { Message } from "../../client/src/generated/protocol.ts";

/** What the model says after a call's result. */
export const CLOSING = "That is all.";

/** One message, and all that the agent, the tools and the person will do about it. */
export interface Job {
  id: string;
  /** The agent streams these, and then makes its call. */
  words: string[];
  paceMs: number;
  call?: { name: string; arguments: object };
  /** The names of the call's side effects: one, or one for each step in a browser. */
  effects: string[];
  /** What the person does about each ask. */
  reply: "accept" | "refuse" | "ignore";
  /** Its turn goes on until the person stops it. */
  isStopped: boolean;
  /** Known once the server has accepted it. */
  messageId?: string;
}

/** `test-acp-agent` plays its prompt as a script. The model looks the job up. */
export function promptOf(job: Job, isForAcp: boolean): string {
  if (!isForAcp) return `Play ${job.id}`;
  const words = job.words.map((text) => ({ text }));
  if (job.call)
    return JSON.stringify([...words, { spawn: true }, { call: job.call.name, arguments: job.call.arguments }]);
  return JSON.stringify(job.isStopped ? [...words, { gate: "never" }] : words);
}

export function answerTo(job: Job, messages: Message[]): Message | undefined {
  const asked = messages.findIndex(({ id }) => id === job.messageId);
  const next = asked < 0 ? undefined : messages[asked + 1];
  return next?.role === "assistant" ? next : undefined;
}

export function textOf(message: Message | undefined): string {
  return (message?.parts ?? []).map((part) => (part.kind === "text" ? part.text : "")).join("");
}
