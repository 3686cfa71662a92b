// A card is often drawn with an element for each group of digits, and a reader can be asked for just one of them.

import { maskAcross } from "./cards.ts";
import { closest } from "./tree.ts";

/** Numbers in neighbouring cells are a table of figures, and a tenth of their runs would pass for cards. */
export const CELLS = "td,th,[role=cell],[role=gridcell]";

const REACH = 30;
const ONLY_DIGITS = /^[\d\s\u200b\u2010-\u2015-]*$/;

function cellOf({ parentElement }: Node): Element | null {
  return parentElement && closest(parentElement, CELLS);
}

/** The text on one side of the node, as far as a number could run on. */
function beside(node: Text, side: "previousNode" | "nextNode"): string {
  const walker = document.createTreeWalker(node.getRootNode(), NodeFilter.SHOW_TEXT);
  walker.currentNode = node;
  const cell = cellOf(node);
  let text = "";
  while (text.length < REACH && ONLY_DIGITS.test(text) && walker[side]()) {
    const next = (walker.currentNode as Text).data.trim();
    if (!next) continue;
    if (cellOf(walker.currentNode) !== cell) break;
    text = side === "nextNode" ? `${text} ${next.slice(0, REACH)}` : `${next.slice(-REACH)} ${text}`;
  }
  return text;
}

/** The node's text, without its share of a card number that goes on in other nodes. */
export function textOf(node: Text): string {
  const { data } = node;
  const trimmed = data.trim();
  if (!/\d/.test(trimmed.slice(0, 3) + trimmed.slice(-3))) return data;
  return maskAcross([beside(node, "previousNode"), data, beside(node, "nextNode")])[1] ?? "";
}
