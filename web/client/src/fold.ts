// How each event changes a thread: the twin of crates/protocol/src/fold.rs.
// Whatever an event does not touch keeps its identity, so a renderer can skip it.

import type { Change, Event, Message, Part, Thread } from "./generated/protocol";
import { replaceNewest } from "./pages";

export function fold(thread: Thread, event: Event): Thread {
  return event.type === "snapshot" ? replaceNewest(thread, event.thread) : { ...apply(thread, event), seq: event.seq };
}

function apply(thread: Thread, change: Change & { seq: number }): Thread {
  switch (change.type) {
    case "thread.updated":
      return { ...thread, title: change.title, agent: change.agent };
    case "thread.moved":
      return moved(thread, change.folder);
    case "thread.filed":
      return filed(thread, change.pinned, change.archived);
    case "thread.rewound":
      return { ...thread, messages: before(thread.messages, change.messageId), rewoundAt: change.seq };
    case "message.queued":
      return { ...thread, queued: [...thread.queued, change.message] };
    case "message.withdrawn":
      return { ...thread, queued: without(thread.queued, change.messageId) };
    case "message.added":
      return add(thread, change.message);
    case "turn.started":
      return settleStatus(add(thread, change.message));
    case "text.delta":
      return editParts(thread, change.messageId, (parts) => extend(parts, "text", change.text));
    case "reasoning.delta":
      return editParts(thread, change.messageId, (parts) => extend(parts, "reasoning", change.text));
    case "arguments.delta":
      return editParts(thread, change.messageId, (parts) => extendArguments(parts, change.callId, change.text));
    case "part.set":
      return editParts(thread, change.messageId, (parts) =>
        change.index < parts.length ? parts.with(change.index, change.part) : [...parts, change.part],
      );
    case "turn.retrying":
      return { ...thread, retry: change.retry };
    case "ask.opened":
      return { ...thread, asks: [...thread.asks, change.ask], status: "waiting" };
    case "ask.closed":
      return settleStatus({ ...thread, asks: without(thread.asks, change.askId) });
    case "message.ended":
      return edit(thread, change.messageId, (message) => ({ ...message, open: false, ending: change.ending }));
    case "turn.ended":
      return settleStatus(thread);
    default:
      // A newer server's event.
      return thread;
  }
}

function moved(thread: Thread, folder: string | null): Thread {
  const next: Thread = { ...thread, folder: folder ?? "" };
  if (folder === null) delete next.folder;
  return next;
}

/** As on the wire, a flag that is off is absent. */
function filed(thread: Thread, pinned: boolean, archived: boolean): Thread {
  const next: Thread = { ...thread, pinned, archived };
  if (!pinned) delete next.pinned;
  if (!archived) delete next.archived;
  return next;
}

/** A message that is not loaded is older than all that are. */
function before(messages: Message[], messageId: string): Message[] {
  const index = messages.findLastIndex((message) => message.id === messageId);
  return messages.slice(0, Math.max(0, index));
}

function without<T extends { id: string }>(items: T[], id: string): T[] {
  return items.some((item) => item.id === id) ? items.filter((item) => item.id !== id) : items;
}

function add(thread: Thread, message: Message): Thread {
  return { ...thread, queued: without(thread.queued, message.id), messages: [...thread.messages, message] };
}

/** Any change to a message shows that a retry is over. */
function edit(thread: Thread, messageId: string, change: (message: Message) => Message): Thread {
  const edited = { ...thread };
  delete edited.retry;
  const index = thread.messages.findLastIndex((message) => message.id === messageId);
  const message = thread.messages[index];
  if (message) edited.messages = thread.messages.with(index, change(message));
  return edited;
}

function editParts(thread: Thread, messageId: string, change: (parts: Part[]) => Part[]): Thread {
  return edit(thread, messageId, (message) => ({ ...message, parts: change(message.parts) }));
}

function extend(parts: Part[], kind: "text" | "reasoning", text: string): Part[] {
  const last = parts.at(-1);
  return last?.kind === kind ? parts.with(-1, { kind, text: last.text + text }) : [...parts, { kind, text }];
}

function extendArguments(parts: Part[], callId: string, text: string): Part[] {
  const index = parts.findLastIndex((part) => part.kind === "tool" && part.id === callId);
  const part = parts[index];
  if (part?.kind !== "tool") return parts;
  return parts.with(index, { ...part, partialArguments: (part.partialArguments ?? "") + text });
}

function settleStatus(thread: Thread): Thread {
  if (thread.asks.length > 0) return { ...thread, status: "waiting" };
  return { ...thread, status: thread.messages.some((message) => message.open) ? "running" : "idle" };
}
