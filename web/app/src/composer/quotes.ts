import type { Quote } from "@sidelight/client";

/** As many as the server takes in one message. */
export const MAX_QUOTES = 50;

/** In order, each only once. */
export function joinQuotes(...lists: Quote[][]): Quote[] {
  return [...new Map(lists.flat().map((quote) => [keyOf(quote), quote])).values()];
}

export function keyOf({ source, label, text, data }: Quote): string {
  return JSON.stringify([source, label, text, data]);
}

/** From the browser's storage, which another version may have written. */
export function parseQuotes(json = "[]"): Quote[] {
  try {
    const isSound = ({ source, label, text }: Quote): boolean =>
      [source, label, text].every((v) => typeof v === "string");
    return (JSON.parse(json) as Quote[]).filter(isSound);
  } catch {
    return [];
  }
}
