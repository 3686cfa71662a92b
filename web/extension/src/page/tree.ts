// The tree as it is drawn: shadow roots, open or closed, stand in for their hosts' children, and slots are filled.

/** No reader visits more nodes than this in one document. */
export const MAX_NODES = 300_000;
export const MAX_DEPTH = 600;
export const FRAMES = "iframe,frame,object,embed,fencedframe";

const HOSTS = /-|^(div|span|p|h[1-6]|article|aside|blockquote|body|footer|header|main|nav|section)$/;

/** A form's own `matches` gives way to a field of that name. */
export function is(element: Element, selector: string): boolean {
  return Element.prototype.matches.call(element, selector);
}

export function shadowOf(element: Element): ShadowRoot | null {
  // The extension's call is slow, so it is kept for elements that can have a shadow root.
  if (!(element instanceof HTMLElement) || !HOSTS.test(element.localName)) return null;
  return element.shadowRoot ?? chrome.dom.openOrClosedShadowRoot(element) ?? null;
}

export function* childrenOf(element: Element): Generator<Node> {
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (slotted.length > 0) yield* slotted;
  else for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) yield child;
}

function parentOf(element: Element): Element | null {
  const parent = element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  // `assignedSlot` does not tell of closed roots.
  const slots = [...(shadowOf(parent)?.querySelectorAll("slot") ?? [])];
  return element.assignedSlot ?? slots.find((slot) => slot.assignedElements().includes(element)) ?? parent;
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
