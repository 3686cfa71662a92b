import { createElement, type IconNode } from "lucide";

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

export function button(onClick: () => void, ...children: (Node | string)[]): HTMLButtonElement {
  const made = element("button", { type: "button" }, ...children);
  made.addEventListener("click", onClick);
  return made;
}

export function icon(shape: IconNode): SVGElement {
  return createElement(shape, { width: 14, height: 14, "aria-hidden": "true" });
}

export function swatch(color: string): HTMLElement {
  const made = element("span", { class: "swatch" });
  made.style.color = color;
  return made;
}

export function place(target: HTMLElement, box: Partial<Record<"left" | "top" | "width" | "height", number>>): void {
  for (const [side, pixels] of Object.entries(box)) target.style.setProperty(side, `${pixels}px`);
}
