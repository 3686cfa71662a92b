import type { Message } from "@sidelight/client";

const GROUP_SIZE = 50;

/** Loaded messages, numbered so that each keeps its number as pages come and go. */
export interface Numbered {
  messages: Message[];
  /** The first one's number. Earlier pages make it negative. */
  first: number;
}

export interface Group {
  key: number;
  messages: Message[];
}

export function renumber(known: Numbered, messages: Message[]): Numbered {
  const added = messages.findIndex(({ id }) => id === known.messages[0]?.id);
  if (added >= 0) return { messages, first: known.first - added };
  const dropped = known.messages.findIndex(({ id }) => id === messages[0]?.id);
  return { messages, first: dropped >= 0 ? known.first + dropped : 0 };
}

/** A message never changes its group: moving it would load its frames again. */
export function groupsOf({ messages, first }: Numbered): Group[] {
  const groups: Group[] = [];
  for (let key = Math.floor(first / GROUP_SIZE); key * GROUP_SIZE < first + messages.length; key++) {
    const start = key * GROUP_SIZE - first;
    groups.push({ key, messages: messages.slice(Math.max(0, start), start + GROUP_SIZE) });
  }
  return groups;
}
