import type { Message, Part, Thread, ToolPart } from "@sidelight/client";

export function isBrowserCall(part: Part): part is Part & ToolPart {
  return part.kind === "tool" && !part.own && (part.tool ?? `sidelight.${part.name}`) === "sidelight.browser_action";
}

export function isUnderWay({ state }: ToolPart): boolean {
  return state === "pending" || state === "waiting" || state === "running";
}

export function runningTurn(thread: Thread): Message | undefined {
  return thread.messages.findLast((message) => message.open);
}

export function isBrowsing(thread: Thread): boolean {
  return runningTurn(thread)?.parts.filter(isBrowserCall).some(isUnderWay) ?? false;
}

/** A turn that has called a tool may be between two steps of its work, which a word must not end. */
export function turnThatOnlyWrites(thread: Thread): Message | undefined {
  const turn = runningTurn(thread);
  return thread.asks.length > 0 || turn?.parts.some((part) => part.kind === "tool") ? undefined : turn;
}
