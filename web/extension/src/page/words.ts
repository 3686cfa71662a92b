import riskyWords from "../riskyWords.json";
import { maskCards } from "./cards.ts";

const RISKY = [...riskyWords.words.map((word) => ` ${word} `), ...riskyWords.fragments].map((needle) =>
  needle.normalize("NFKC"),
);

/** Lower-case words with one space before and after each. The server does the same. */
export function normalise(text: string): string {
  const split = text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase();
  return ` ${split} `.replace(/(?:\s|[^a-z0-9\u0080-\uffff])+/g, " ");
}

export function soundsRisky(text: string): boolean {
  // Soft hyphens, marks such as “…” and an icon that touches the word would all hide it.
  const plain = text.normalize("NFKC").replace(/\p{Cf}/gu, "");
  const words = normalise(plain.replace(/[\p{P}\p{S}\p{Co}\ufe0f]/gu, " "));
  return RISKY.some((needle) => words.includes(needle));
}

/** Emoji, crosses and the glyphs of icon fonts say nothing that a list of words can judge. */
export function isWordless(name: string): boolean {
  return !/[^\s\p{Extended_Pictographic}\p{Co}\p{Cf}\p{Mn}×✕✗✓]/u.test(name);
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Never cuts a surrogate pair, half of which the server would refuse. */
export function cut(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}

/** Masks first, because a card number that has been cut is no longer recognised. */
export function brief(text: string, length: number): string {
  const line = maskCards(oneLine(text));
  return line.length <= length ? line : `${cut(line, length - 1)}…`;
}

export function quoted(text: string, length = 100): string {
  return JSON.stringify(brief(text, length));
}
