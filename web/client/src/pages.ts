// Joins pages of messages to those already loaded.

import type { Message, Thread } from "./generated/protocol";

type Page = Pick<Thread, "messages" | "hasMore">;

/**
 * Takes `snapshot` as the truth. It carries only the newest page, so older messages stay if they join up with it.
 * That holds after a missed rewind too: one that spared the joint spared all before it.
 */
export function replaceNewest(loaded: Thread, snapshot: Thread): Thread {
  const known = new Map(loaded.messages.map((message) => [message.id, message]));
  const newest = snapshot.messages.map((message) => reuse(known.get(message.id), message));
  const joint = loaded.messages.findIndex((message) => message.id === newest[0]?.id);
  if (joint <= 0) return { ...snapshot, messages: newest };
  return { ...snapshot, messages: [...loaded.messages.slice(0, joint), ...newest], hasMore: loaded.hasMore };
}

/** Adds the page that was fetched with `before`, unless a snapshot has since moved the start of the thread. */
export function prependEarlier<T extends Page>(loaded: T, before: string, page: Page): T {
  if (loaded.messages[0]?.id !== before) return loaded;
  return { ...loaded, messages: [...page.messages, ...loaded.messages], hasMore: page.hasMore };
}

function reuse(known: Message | undefined, fresh: Message): Message {
  if (!known) return fresh;
  if (sameJson(known, fresh)) return known;
  const parts = fresh.parts.map((part, index) => {
    const knownPart = known.parts[index];
    return knownPart && sameJson(knownPart, part) ? knownPart : part;
  });
  return { ...fresh, parts };
}

export function sameJson(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (typeof left !== "object" || typeof right !== "object" || !left || !right) return false;
  if (Array.isArray(left) !== Array.isArray(right)) return false;
  const entries = Object.entries(left);
  return (
    entries.length === Object.keys(right).length &&
    entries.every(([key, value]) => sameJson(value, (right as Record<string, unknown>)[key]))
  );
}
