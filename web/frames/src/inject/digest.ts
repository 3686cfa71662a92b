import { clip, MAX_DIGEST_CHARS } from "../dialect.ts";
import { describeControl } from "./controls.ts";

const MAX_NODES = 20_000;
const MAX_DEPTH = 200;
const CUT_NOTE = "\n[The page goes on; the rest is left out.]";

/** What is on screen, in reading order: text, with headings and rows marked, and controls with their state. */
export function digest(): string {
  const lines: string[] = [];
  let line = "";
  let marker = "";
  let room = MAX_DIGEST_CHARS;
  let nodes = MAX_NODES;

  const endLine = (): void => {
    const text = line.replace(/\s+/g, " ").replace(/ \| $/, "").trim();
    line = "";
    if (text === "") return;
    lines.push(marker + text);
    room -= marker.length + text.length + 1;
    marker = "";
  };

  const visit = (node: Node, visible: boolean, inRow: boolean, depth: number): void => {
    if (node instanceof Text) {
      if (visible) line += node.data.slice(0, MAX_DIGEST_CHARS);
      return;
    }
    if (!(node instanceof Element) || depth > MAX_DEPTH) return;
    const { display, visibility, opacity, whiteSpace } = getComputedStyle(node);
    // Custom checkboxes keep the real one out of sight, and its state still counts.
    const isToggle = node.matches("[type=checkbox], [type=radio]");
    if (!isToggle && (display === "none" || (opacity === "0" && node.getAnimations().length === 0))) return;

    const shown = visibility === "visible";
    const control = describeControl(node);
    const isCell = display === "table-cell";
    const isBlock = !/^(inline|contents|none|math|ruby)/.test(display) || node.localName === "br";
    const separate = (): void => {
      if (inRow) line += " ";
      else endLine();
    };

    if (isBlock) separate();
    if (!inRow) marker = markerOf(node) ?? marker;
    if (control !== undefined) {
      if (shown || isToggle) line += ` ${control} `;
    } else if (whiteSpace === "pre" && node instanceof HTMLElement && isBlock && !inRow) {
      const text = node.innerText.slice(0, MAX_DIGEST_CHARS).trimEnd();
      lines.push(text);
      room -= text.length + 1;
    } else {
      for (const child of childrenOf(node)) {
        if (room < line.length || --nodes < 0) break;
        visit(child, shown, inRow || display === "table-row", depth + 1);
      }
    }
    if (isCell) line += " | ";
    else if (isBlock) separate();
    if (markerOf(node)) marker = "";
  };

  if (document.body) visit(document.body, true, false, 0);
  endLine();
  const text = lines.join("\n");
  if (room < 0 || nodes < 0) return clip(text, MAX_DIGEST_CHARS - CUT_NOTE.length) + CUT_NOTE;
  return text || "[The page shows no text and no controls.]";
}

function markerOf({ localName }: Element): string | undefined {
  if (/^h[1-6]$/.test(localName)) return `${"#".repeat(Number(localName[1]))} `;
  return localName === "li" ? "- " : undefined;
}

function childrenOf(element: Element): Iterable<Node> {
  if (element instanceof HTMLDetailsElement && !element.open) return element.querySelectorAll(":scope > summary");
  if (element instanceof HTMLSlotElement) return element.assignedNodes({ flatten: true });
  if (element.matches("noscript, iframe")) return [];
  return (element.shadowRoot ?? element).childNodes;
}
