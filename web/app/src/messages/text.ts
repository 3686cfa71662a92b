import type { Message, Quote } from "@sidelight/client";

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
