import { StepError } from "./error.ts";
import { type FrameSlot, slotOf } from "./excerpt.ts";
import { isToggle } from "./names.ts";
import { DOCUMENT, type Key } from "./key.ts";
import { elementOf, keyOf } from "./refs.ts";
import { copyMasker, PLAIN_ATTRIBUTES } from "./secrets.ts";
import { isVisible } from "./sight.ts";
import { descendantsOf, focusedElement, FRAMES, is, shadowOf } from "./tree.ts";
import { labelsOf } from "./labels.ts";

const MOST_CANDIDATES = 5000;

export interface Located {
  key: Key;
  isVisible: boolean;
  /** If the element holds a frame. */
  slot?: FrameSlot;
}

function located(element: Element, isVisible: boolean): Located {
  return { key: keyOf(element), isVisible, slot: is(element, FRAMES) ? slotOf(element) : undefined };
}

function check(selector: string): void {
  const sheet = new CSSStyleSheet();
  try {
    document.createDocumentFragment().querySelector(selector);
    sheet.insertRule(`${selector} {}`);
  } catch {
    throw new StepError("That is not a valid CSS selector. To search by text, use find.");
  }
  // The browser's own spelling of the selector has no escapes to hide behind.
  const tests = (sheet.cssRules[0]?.cssText ?? "").matchAll(/\[(?:\*?\|)?([^\]=~|^$*]+)([~|^$*]?)=/g);
  for (const [, name = "", part] of tests) {
    if ((part && /value$|^content$/i.test(name)) || holdsSecrets(name)) {
      throw new StepError(`A selector cannot match that in ${name}, because that could spell out a secret.`);
    }
  }
}

/** Whether a secret is in any attribute of that name. The answer must not depend on what the selector guesses. */
function holdsSecrets(attribute: string): boolean {
  if (PLAIN_ATTRIBUTES.test(attribute)) return false;
  const mask = copyMasker();
  for (const node of descendantsOf(document.documentElement)) {
    const value = node instanceof Element && node.getAttribute(attribute);
    if (value && mask(value) !== value) return true;
  }
  return false;
}

function* matchesOf(selector: string): Generator<Element> {
  yield* document.querySelectorAll(selector);
  for (const node of descendantsOf(document.documentElement)) {
    if (node instanceof Element) yield* shadowOf(node)?.querySelectorAll(selector) ?? [];
  }
}

/** A hidden checkbox is seen in its label. */
function canBeSeen(element: Element): boolean {
  return isVisible(element) || (isToggle(element) && labelsOf(element).some(isVisible));
}

/** The first visible match, or else the first hidden one. */
export function locate(selector: string): Located | undefined {
  check(selector);
  let hidden: Element | undefined;
  let left = MOST_CANDIDATES;
  for (const element of matchesOf(selector)) {
    if (canBeSeen(element)) return located(element, true);
    hidden ??= element;
    if (--left === 0) break;
  }
  return hidden && located(hidden, false);
}

export function locateKey(key: Key): Located {
  const element = elementOf(key);
  return key === DOCUMENT ? { key, isVisible: true } : located(element, canBeSeen(element));
}

export function locateFocus(): Located {
  return located(focusedElement() ?? elementOf(DOCUMENT), true);
}
