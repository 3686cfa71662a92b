import { StepError } from "./error.ts";
import { DOCUMENT, type Key } from "./key.ts";
import { own } from "./tree.ts";

const keys = new WeakMap<Element, Key>();
const elements = new Map<Key, WeakRef<Element>>();
const collected = new FinalizationRegistry<Key>((key) => elements.delete(key));
let lastKey = DOCUMENT;

export function keyOf(element: Element): Key {
  let key = keys.get(element);
  if (key === undefined) {
    keys.set(element, (key = ++lastKey));
    elements.set(key, new WeakRef(element));
    collected.register(element, key);
  }
  return key;
}

export function refOf(element: Element, letters: string): string {
  return `[${letters}${keyOf(element)}]`;
}

export function findElement(key: Key): Element | undefined {
  const element = key === DOCUMENT ? (document.body ?? document.documentElement) : elements.get(key)?.deref();
  return element && own(element, "isConnected") && own(element, "ownerDocument") === document ? element : undefined;
}

export function elementOf(key: Key): Element {
  const element = findElement(key);
  if (element) return element;
  throw new StepError("That ref is stale: its element has left the page. Take a new outline.", "SELECTOR_NOT_FOUND");
}
