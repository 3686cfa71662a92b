import { type Excerpt, excerptOf } from "./excerpt.ts";
import type { Line, Part } from "./lines.ts";
import { describe, headingLevel, statesOf } from "./names.ts";
import { DOCUMENT, type Key } from "./key.ts";
import { elementOf, refOf } from "./refs.ts";
import { isVisible } from "./sight.ts";
import { is, own } from "./tree.ts";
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

function nextOf(element: Element): Element | null {
  return own(element, "nextElementSibling");
}

/** Wikis and READMEs wrap a heading together with its links. This is the level of a heading or of such a wrapper. */
function levelOf(element: Element): number {
  const first = element instanceof HTMLDivElement ? element.firstElementChild : null;
  if (!first || is(element, ":has(> :not(:first-child, a, span, button))")) return headingLevel(element);
  return headingLevel(element) || headingLevel(first);
}

/** A heading stands for its section. */
function sectionOf(root: Element): Element[] {
  const level = headingLevel(root);
  const start = level && root.parentElement && levelOf(root.parentElement) === level ? root.parentElement : root;
  const section = [start];
  for (let next = nextOf(start); level && next && (levelOf(next) || Infinity) > level; next = nextOf(next)) {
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
