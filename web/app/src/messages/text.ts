import type { Attachment, Message, Quote } from "@sidelight/client";

/** The text parts, and the text that stands for rich ones, as paragraphs. */
export function textOf(message: Message): string {
  return message.parts
    .flatMap((part) => ((part.kind === "text" || part.kind === "rich") && part.text ? [part.text] : []))
    .join("\n\n");
}

export function quotesOf(message: Message): Quote[] {
  return message.parts
    .filter((part) => part.kind === "quote")
    .map(({ source, label, text, data }) => ({ source, label, text, data }));
}

export function filesOf(message: Message): Attachment[] {
  return message.parts.filter((part) => part.kind === "file");
}

/** The person wrote or said it, as opposed to running a tool by hand. */
export function isTyped({ role, guest, parts }: Message): boolean {
  return role === "user" && guest === undefined && parts.every(({ kind }) => ["text", "quote", "file"].includes(kind));
}

/** A turn wrote it and has ended, so it can be retried. */
export function isAnswer({ role, guest, ending }: Message): boolean {
  return role === "assistant" && guest === undefined && ending !== undefined;
}

/** As Markdown: its quotes, then its text. */
export function copyOf(message: Message): string {
  const quoted = quotesOf(message).map(({ source, text }) => `From ${source}:\n${text}`.replace(/^/gm, "> "));
  return [...quoted, textOf(message)].filter(Boolean).join("\n\n");
}

/** A command's output comes with the codes that colour it in a terminal. */
export function withoutTerminalCodes(output: string): string {
  // eslint-disable-next-line no-control-regex
  return output.replace(/\u001b\[[\d;?]*[a-zA-Z]/g, "");
}
