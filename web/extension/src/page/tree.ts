// The tree as it is drawn: shadow roots, open or closed, stand in for their hosts' children, and slots are filled.

import { briefly } from "./briefly.ts";

/** No reader visits more nodes than this in one document. */
export const MAX_NODES = 300_000;
export const MAX_DEPTH = 600;
export const FRAMES = "iframe,frame,object,embed,fencedframe";

const HOSTS = /-|^(div|span|p|h[1-6]|article|aside|blockquote|body|footer|header|main|nav|section)$/;

/** A form's own properties give way to its fields of the same name, even in the extension's world. */
export function own<Holder extends Node, Name extends keyof Holder>(node: Holder, name: Name): Holder[Name] {
  if (!(node instanceof HTMLFormElement)) return node[name];
  return Reflect.get(HTMLFormElement.prototype, name, node);
}

export function tagOf(element: Element): string {
  return own(element, "localName");
}

export function is(element: Element, selector: string): boolean {
  return Element.prototype.matches.call(element, selector);
}

export function closest(element: Element, selector: string): Element | null {
  return Element.prototype.closest.call(element, selector);
}

/** As they are written, whatever is drawn. */
export function* childNodesOf(parent: Node): Generator<Node> {
  for (let child = own(parent, "firstChild"); child; child = own(child, "nextSibling")) yield child;
}

export function shadowOf(element: Element): ShadowRoot | null {
  // The extension's call is slow, so it is kept for elements that can have a shadow root.
  if (!(element instanceof HTMLElement) || !HOSTS.test(tagOf(element))) return null;
  return element.shadowRoot ?? chrome.dom.openOrClosedShadowRoot(element) ?? null;
}

export function childrenOf(element: Element): IterableIterator<Node> {
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return slotted.length > 0 ? slotted.values() : childNodesOf(shadowOf(element) ?? element);
}

/** An element's own `assignedSlot` does not tell of closed roots. */
const slotsIn = briefly((root: ShadowRoot) => {
  const slots = [...root.querySelectorAll("slot")];
  return new Map(slots.flatMap((slot) => slot.assignedElements().map((element) => [element, slot] as const)));
});

function parentOf(element: Element): Element | null {
  const parent = own(element, "parentNode");
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const shadow = shadowOf(parent);
  return (shadow && slotsIn(shadow).get(element)) ?? parent;
}

/** The element, and then its ancestors. */
export function lineageOf(element: Element): Element[] {
  const lineage = [];
  for (let next: Element | null = element; next; next = parentOf(next)) lineage.push(next);
  return lineage;
}

/** Every node under `root`, in reading order. */
export function* descendantsOf(root: Element): Generator<Node> {
  const stack = [childrenOf(root)];
  for (let left = MAX_NODES; left > 0 && stack.length > 0;) {
    const next = stack.at(-1)?.next();
    if (!next || next.done) {
      stack.pop();
      continue;
    }
    left--;
    yield next.value;
    if (next.value instanceof Element) stack.push(childrenOf(next.value));
  }
}

function innermost(pick: (root: DocumentOrShadowRoot) => Element | null): Element | null {
  let element = pick(document);
  for (;;) {
    const root = element && shadowOf(element);
    const inner = root && pick(root);
    if (!inner || inner.getRootNode() !== root) return element;
    element = inner;
  }
}

export function focusedElement(): Element | null {
  return innermost((root) => root.activeElement);
}

export interface Point {
  x: number;
  y: number;
}

export function elementAt({ x, y }: Point): Element | null {
  return innermost((root) => root.elementFromPoint(x, y));
}
