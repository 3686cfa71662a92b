import type { TextFilter } from "@sidelight/client";
import { maskCards } from "./cards.ts";
import { type Excerpt, excerptOf } from "./excerpt.ts";
import type { Line, Part } from "./lines.ts";
import { isToggle } from "./names.ts";
import type { Key } from "./key.ts";
import { elementOf } from "./refs.ts";
import { isField, shownValue } from "./secrets.ts";
import { HIDDEN } from "./secretWords.ts";

const SKIPPED: Record<TextFilter, string | undefined> = {
  all: undefined,
  no_nav: "nav,header,footer,aside,[role=navigation],[role=banner],[role=contentinfo],[role=complementary]",
  no_ads: "aside,[role=banner]",
};

function writePart(part: Part): string {
  if (part.kind !== "element") return part.kind === "text" ? part.text : " | ";
  const { element, role, name } = part;
  if (isToggle(element)) return element.checked ? " [checked] " : " [not checked] ";
  if (role === "button" || !isField(element)) return ` ${name} `;
  const value = shownValue(element);
  return value === HIDDEN ? ` ${HIDDEN} ` : ` [${value}] `;
}

function writeLine({ parts }: Line): string {
  const text = parts.map(writePart).join("");
  // Spaces that indent a line of code are kept.
  const tidy = text.replace(/(?<=\S) {2,}/g, " ").trim();
  return maskCards(tidy.endsWith("|") && parts.at(-1)?.kind === "cellEnd" ? tidy.slice(0, -1).trimEnd() : tidy);
}

export function visibleText(key: Key, length: number, filter: TextFilter): Excerpt {
  const root = elementOf(key);
  if (isField(root) && !isToggle(root)) return { pieces: [maskCards(shownValue(root))], ending: "whole" };
  return excerptOf([root], { structure: false, skip: SKIPPED[filter] }, length, writeLine);
}
