import type { Message } from "@sidelight/client";

/** The text parts, as paragraphs. */
export function textOf(message: Message): string {
  return message.parts.flatMap((part) => (part.kind === "text" ? [part.text] : [])).join("\n\n");
}
