import { type Excerpt, excerptOf } from "./excerpt.ts";
import type { Line, Part } from "./lines.ts";
import { describe, headingLevel, statesOf } from "./names.ts";
import { DOCUMENT, type Key } from "./key.ts";
import { elementOf, refOf } from "./refs.ts";
import { isVisible } from "./sight.ts";
import { brief } from "./words.ts";

const LONGEST_TEXT = 200;

export function writePart(part: Part, letters: string): string {
  if (part.kind === "cellEnd") return "|";
  if (part.kind === "text") {
    const text = brief(part.text, LONGEST_TEXT);
    return text.length >= LONGEST_TEXT - 1 && text.endsWith("…") ? `${text} ${refOf(part.holder, letters)}` : text;
  }
  const { element, role, name } = part;
  const stateful = (element instanceof HTMLLabelElement && element.control) || element;
  return [describe(element, role, name), ...statesOf(stateful), refOf(element, letters)].join(" ");
}

export function writeLine({ parts, heading }: Line, letters: string): string {
  const written = parts.map((part) => writePart(part, letters)).filter(Boolean);
  while (written.at(-1) === "|") written.pop();
  if (!heading || written.length === 0) return written.join(" ");
  return `${"#".repeat(headingLevel(heading))} ${written.join(" ")} ${refOf(heading, letters)}`;
}

/** A heading stands for its section. */
function sectionOf(root: Element): Element[] {
  const section = [root];
  const level = headingLevel(root);
  for (let next = root.nextElementSibling; level && next; next = next.nextElementSibling) {
    if ((headingLevel(next) || Infinity) <= level) break;
    section.push(next);
  }
  return section;
}

export function outline(key: Key, length: number, letters: string): Excerpt {
  const roots = sectionOf(elementOf(key));
  const excerpt = excerptOf(roots, { structure: true }, length, (line) => writeLine(line, letters));
  // It is usually last in the document, and nothing else can be used until it is closed.
  const modal = key === DOCUMENT && [...document.querySelectorAll("dialog:modal,[aria-modal=true]")].find(isVisible);
  if (modal) excerpt.pieces.unshift(`In front of the page: ${describe(modal)} ${refOf(modal, letters)}`);
  return excerpt;
}
