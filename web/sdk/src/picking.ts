/** The hit test of point and ask, and the watch on selected text. See docs/point-and-ask.md. It ships in the SDK, so keep it small. */

import { valueOf } from "./fields.ts";

/** CSS pixels in the frame's viewport. */
export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Item {
  id: string;
  label: string;
  text: string;
  data?: unknown;
  rect: Rect;
}

const MAX_ITEMS = 50;
const MAX_TEXT_CHARS = 5000;
const MAX_SELECTION_CHARS = 20_000;
const LABEL_CHARS = 40;
const SHARE_INSIDE = 0.6;
const TALLEST_CARD = 300;
const SELECTION_PAUSE_MS = 180;

const ROW = "tr,[role=row]";
const MARKED = `[data-sidelight-select],[data-tb-select],${ROW}`;
const PROSE = "li,blockquote,figure,p,h1,h2,h3,h4,h5,h6,pre";
const FIELD = "input,textarea,select";
const PICTURE = "img,canvas,video";

// How much of a whole an element is. Zero is a mere wrapper.
const WORDS = 1;
const BLOCK = 2;
const CARD = 3;
const PASSAGE = 4;
const RECORD = 5;

/** The most meaningful whole element at a point, and the innermost of equals. */
export function elementAt(x: number, y: number): Item | null {
  let element = document.elementFromPoint(x, y);
  for (let inner; (inner = element?.shadowRoot?.elementFromPoint(x, y)) && inner !== element;) element = inner;
  let best: Element | undefined;
  for (let most = 0; element; element = parentOf(element)) {
    const rank = rankOf(element);
    if (!isShown(element)) [best, most] = [undefined, 0];
    else if (rank > most) [best, most] = [element, rank];
  }
  return best ? itemOf(best) : null;
}

/** The whole elements that are mostly inside a box, and the outermost of nested ones. */
export function itemsIn(box: Rect): Item[] {
  const items: Item[] = [];
  const visit = (element: Node, sight: Rect, least: number): void => {
    if (items.length >= MAX_ITEMS || !(element instanceof Element) || !isShown(element)) return;
    const isInside = (rect: Rect): boolean =>
      area(overlap(overlap(rect, sight), box)) > SHARE_INSIDE * area(overlap(rect, sight));
    const rect = rectOf(element);
    const rank = area(overlap(rect, box)) && rankOf(element);
    // The cells of a long table are most of its page.
    if (!rank && rect.height && element.matches(ROW)) return;
    if (rank >= least) {
      // A short heading is as wide as the page, but a person draws the box around its words.
      const contents = new Range();
      contents.selectNodeContents(element);
      const item = (isInside(rect) || isInside(rectOf(contents))) && itemOf(element);
      if (item) return void items.push(item);
      if (rank !== CARD) least = Math.min(rank, PASSAGE);
    }
    if (element !== document.body && getComputedStyle(element).overflow !== "visible") sight = overlap(rect, sight);
    for (const child of childrenOf(element)) visit(child, sight, least);
  };
  visit(document.body, { x: 0, y: 0, width: innerWidth, height: innerHeight }, WORDS);
  return items;
}

/** Reports the selected text when it settles or moves. */
export function watchSelection(report: (selection: { text: string; rect?: Rect } | null) => void): void {
  let timer: ReturnType<typeof setTimeout>;
  let last = "null";
  const read = (): void => {
    const selection = getSelection() as Selection;
    let focused = document.activeElement;
    while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
    // Text that is selected in a field is being edited.
    const isOff = document.documentElement.dataset.sidelightSelection === "off" || focused?.matches(FIELD);
    const text = isOff ? "" : String(selection).trim().slice(0, MAX_SELECTION_CHARS);
    const now = text ? { text, rect: rectOf(selection.getRangeAt(0)) } : null;
    if (last !== (last = JSON.stringify(now))) report(now);
  };
  const readSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(read, SELECTION_PAUSE_MS);
  };
  for (const type of ["selectionchange", "scroll", "resize"]) addEventListener(type, readSoon, true);
}

function rankOf(element: Element): number {
  if (element.matches(MARKED)) return RECORD;
  if (element.matches(PROSE)) return PASSAGE;
  if (element.matches(`${PICTURE},svg,label`)) return BLOCK;
  if (element.matches(FIELD)) return WORDS;
  const { display, borderBottomWidth } = getComputedStyle(element);
  // In a page of divs, a card or a row is a small group that has a border or is one of a run.
  const kindOf = (one: Element): unknown => one.classList[0] ?? one.tagName + one.childElementCount;
  const isTwin = (other: Element | null): unknown => other && kindOf(other) === kindOf(element);
  const isCard =
    element.childElementCount > 1 &&
    (borderBottomWidth !== "0px" || isTwin(element.previousElementSibling) || isTwin(element.nextElementSibling)) &&
    rectOf(element).height < TALLEST_CARD &&
    !element.querySelector(MARKED);
  if (isCard) return CARD;
  const hasWords = childrenOf(element).some((node) => node instanceof Text && node.data.trim());
  return hasWords ? (display === "inline" ? WORDS : BLOCK) : 0;
}

function itemOf(element: Element): Item | null {
  const attribute = (name: string): string | null => element.getAttribute(name);
  const isRow = element.matches(ROW);
  const name = attribute("data-sidelight-label") || attribute("data-tb-label") || attribute("aria-label");
  const text = ((isRow && pairsOf(element)) || textOf(element) || name)?.slice(0, MAX_TEXT_CHARS);
  if (!text) return null;
  const words = (isRow && [...element.children].map(textOf).find(Boolean)) || text;
  const label = name || words.replace(/\s+/g, " ").replace(RegExp(`(.{${LABEL_CHARS}}).+`, "u"), "$1…");
  // A form's `id` property can be one of its fields.
  const item: Item = { id: attribute("id") || label, label, text, rect: rectOf(element) };
  try {
    item.data = JSON.parse(attribute("data-sidelight-data") ?? "");
  } catch {
    // It has no data, or none that is JSON.
  }
  return item;
}

/** One line for each cell, named by the headers above it. Cells may span rows and columns. */
function pairsOf(row: Element): string {
  const table = row.closest<HTMLTableElement>("table,[role=table],[role$=grid]");
  const rows = [...(table?.rows ?? table?.querySelectorAll(ROW) ?? [])];
  const index = rows.indexOf(row);
  const firstOfBody = rows.findIndex((row) => !row.lastElementChild?.matches("thead *,th,[role=columnheader]"));
  const hasSpans = table?.querySelector("tbody [rowspan]");
  const grid: Element[][] = [];
  rows.slice(0, index + 1).forEach((other, y) => {
    // Other rows of the body matter only if their cells can reach down.
    if (y >= firstOfBody && y < index && !hasSpans) return;
    let x = 0;
    for (const cell of other.children as Iterable<HTMLTableCellElement>) {
      while (grid[y]?.[x]) x++;
      for (let down = cell.rowSpan || 1; down--;) {
        for (let across = cell.colSpan || 1; across--;) (grid[y + down] ??= [])[x + across] = cell;
      }
    }
  });
  const heads = index < firstOfBody ? [] : grid.slice(0, Math.max(0, firstOfBody));
  const cells = grid[index] ?? [];
  const pairOf = (cell: Element): string => {
    const above = heads.flatMap((head) => head.filter((_, x) => cells[x] === cell));
    const header = [...new Set(above)].map(textOf).filter(Boolean).join(" / ");
    const value = textOf(cell);
    return header && value ? `${header}: ${value}` : value;
  };
  return [...new Set(cells)].filter(Boolean).map(pairOf).filter(Boolean).join("\n");
}

/** What a person can read in an element, with the values of its fields. */
function textOf(element: Element): string {
  const read = (node: Node): string => {
    if (node instanceof Text) return node.data.replace(/\s+/g, " ");
    if (!(node instanceof Element) || !isShown(node)) return "";
    const { alt, ariaLabel, localName } = node as HTMLImageElement;
    if (node.matches(PICTURE)) return alt === "" ? "" : ` [${alt || ariaLabel || localName}] `;
    if (node.matches(FIELD)) return ` ${valueOf(node as HTMLInputElement)} `;
    const { display } = getComputedStyle(node);
    const gap = /cell/.test(display) ? " " : localName === "br" || !/inline|contents/.test(display) ? "\n" : "";
    return gap + childrenOf(node).map(read).join("") + gap;
  };
  return read(element)
    .replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " "))
    .trim();
}

function isShown(element: Element): boolean {
  const { display, overflow } = getComputedStyle(element);
  if (display === "contents" || element.matches("html,body")) return true;
  const { width, height } = rectOf(element);
  // Text for screen readers alone is clipped to a pixel.
  const isClipped = overflow !== "visible" && Math.min(width, height) <= 1;
  return !isClipped && element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

export function childrenOf(element: Element): Node[] {
  if (element.matches("details:not([open])")) return [...element.children];
  const slotted = (element as Partial<HTMLSlotElement>).assignedNodes?.({ flatten: true });
  return slotted ?? [...(element.shadowRoot ?? element).childNodes];
}

function parentOf({ assignedSlot, parentElement, parentNode }: Element): Element | null {
  return assignedSlot ?? parentElement ?? (parentNode as ShadowRoot).host;
}

function rectOf(thing: Element | Range): Rect {
  const { x, y, width, height } = thing.getBoundingClientRect();
  return { x, y, width, height };
}

function overlap(a: Rect, b: Rect): Rect {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x);
  return { x, y, width, height: Math.max(0, Math.min(a.y + a.height, b.y + b.height) - y) };
}

function area({ width, height }: Rect): number {
  return width * height;
}
