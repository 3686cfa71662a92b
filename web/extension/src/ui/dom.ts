import { createElement, type IconNode } from "lucide";
import type { View } from "../view";

/** A piece of the page. It is made once and updated in place, so that focus and typing survive. */
export interface Part {
  node: HTMLElement;
  update(view: View): void;
}

/** Children that are strings stay text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function button(className: string, onClick: () => unknown, ...children: (Node | string)[]): HTMLButtonElement {
  const made = element("button", { type: "button", class: className }, ...children);
  made.addEventListener("click", onClick);
  return made;
}

export function icon(shape: IconNode): SVGElement {
  return createElement(shape, { width: 16, height: 16, class: "lucide", "aria-hidden": "true" });
}

/** Leaves equal text alone, so that a live region does not repeat itself. */
export function setText(node: HTMLElement, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** Keeps the rows of keys that stay. If the focused row goes, `focusInstead` takes the focus. */
export function keyedRows(
  list: HTMLElement,
  focusInstead: () => HTMLElement | null,
): (keys: string[], make: (key: string) => HTMLElement) => void {
  const rows = new Map<string, HTMLElement>();
  return (keys, make) => {
    for (const [key, row] of rows) {
      if (keys.includes(key)) continue;
      if (row.contains(document.activeElement)) focusInstead()?.focus();
      row.remove();
      rows.delete(key);
    }
    keys.forEach((key, index) => {
      const row = rows.get(key) ?? make(key);
      rows.set(key, row);
      if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
    });
  };
}
