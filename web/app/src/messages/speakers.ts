import type { AgentList, Message } from "@sidelight/client";

/** Who writes an answer. */
export interface Speaker {
  agent?: string;
  /** Known once the answer has ended. */
  model?: string;
}

export function speakerOf({ agent, ending }: Message): Speaker {
  return { agent, model: ending?.model };
}

export interface Handovers {
  /** By the id of the first message after the last answer of the speaker before. */
  before: Map<string, Speaker>;
  /** The thread has another agent, and no message since. */
  atEnd?: Speaker;
}

/** Where the agent or the model changes. `nextAgent` is the one that will answer next, if these are the newest messages. */
export function findHandovers(messages: Message[], nextAgent?: string | null): Handovers {
  const before = new Map<string, Speaker>();
  let last: Speaker | undefined;
  let firstSince: Message | undefined;
  for (const message of messages) {
    firstSince ??= message;
    if (message.role !== "assistant" || message.agent === undefined || !(message.ending ?? message.open)) continue;
    const speaker = speakerOf(message);
    if (last && differ(last, speaker)) before.set(firstSince.id, speaker);
    // A failed answer may name no model, and must not hide a change.
    if (speaker.model !== undefined || last?.agent !== speaker.agent) last = speaker;
    firstSince = undefined;
  }
  if (!last || !nextAgent || last.agent === nextAgent) return { before };
  if (!firstSince) return { before, atEnd: { agent: nextAgent } };
  return { before: before.set(firstSince.id, { agent: nextAgent }) };
}

function differ(left: Speaker, right: Speaker): boolean {
  return left.agent !== right.agent || Boolean(left.model && right.model && left.model !== right.model);
}

/** An agent that is no longer configured goes by its id. */
export function speakerName({ agents }: AgentList, { agent, model }: Speaker): string {
  const info = agents.find(({ id }) => id === agent);
  // An agent that is named after its usual model would name two models.
  if (model && info && info.name === info.model) return model;
  const name = info?.name ?? agent;
  return [...new Set([name, model])].filter(Boolean).join(" · ");
}
