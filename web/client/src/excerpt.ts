// A stretch of a thread that is read apart from its newest messages, so that all between need not be loaded.

import { fold } from "./fold";
import type { Event, Message, MessagePage, Thread } from "./generated/protocol";

export interface Excerpt {
  messages: Message[];
  /** Earlier messages exist. */
  hasMore: boolean;
  /** If false, it has ended without reaching the newest messages: an edit or a retry has replaced it. */
  hasLater: boolean;
}

export interface Reading {
  thread: Thread;
  excerpt?: Excerpt;
}

/** Adds a page that was fetched from the excerpt's last message, unless that is no longer its last. */
export function appendLater(excerpt: Excerpt, page: MessagePage): Excerpt {
  if (excerpt.messages.at(-1)?.id !== page.messages[0]?.id) return excerpt;
  return { ...excerpt, messages: [...excerpt.messages, ...page.messages.slice(1)], hasLater: page.hasMore };
}

/** An excerpt that has reached the thread's loaded messages becomes part of them. */
export function join(thread: Thread, excerpt: Excerpt | undefined): Reading {
  if (!excerpt) return { thread };
  const joint = excerpt.messages.findIndex((message) => message.id === thread.messages[0]?.id);
  if (joint >= 0) {
    const messages = [...excerpt.messages.slice(0, joint), ...thread.messages];
    return { thread: { ...thread, messages, hasMore: excerpt.hasMore } };
  }
  return holds(thread, excerpt.messages[0]?.id) ? { thread } : { thread, excerpt };
}

/** Only a part can change in an old message, as when a button is pressed. */
export function foldExcerpt({ thread, excerpt }: Reading, event: Event): Excerpt | undefined {
  if (!excerpt || event.type !== "part.set" || !holds(excerpt, event.messageId)) return excerpt;
  return { ...excerpt, messages: fold({ ...thread, messages: excerpt.messages }, event).messages };
}

export function holds({ messages }: { messages: Message[] }, messageId: string | undefined): boolean {
  return messages.some((message) => message.id === messageId);
}
