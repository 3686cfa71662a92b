// What a changing step would really act on, and why it might have to ask.

import type { Risk } from "@sidelight/client";
import { StepError } from "./error.ts";
import type { Keystroke } from "./keys.ts";
import { CONTROLS, describe, EDITORS, isDisabled, listOptions, nameOf, roleOf, takesText, wordsIn } from "./names.ts";
import { namedBy } from "./labels.ts";
import type { Key } from "./key.ts";
import { elementOf, keyOf } from "./refs.ts";
import { isField, secretOf } from "./secrets.ts";
import { isVisible } from "./sight.ts";
import { closest, descendantsOf, FRAMES, is, lineageOf } from "./tree.ts";
import { isWordless, oneLine, soundsRisky } from "./words.ts";

export type Deed =
  | { type: "click" }
  | { type: "fill"; value: string }
  | { type: "select"; value: string }
  | { type: "press"; stroke: Keystroke };

export interface Inspection {
  /** Of the element that is acted on. */
  key: Key;
  description: string;
  risk?: Risk;
  /** The elements, and where they lead. */
  signature: string;
  /** Of a risky control: the words of its row, which a list can fill with another record. */
  row?: string;
}

/** A deed, with what it was inspected as. */
export interface Bound {
  deed: Deed;
  inspection: Inspection;
  /** The pointer or the focus has been there, and a page may answer that with a tooltip or another placeholder. */
  isTouched?: boolean;
}

/** The control that a click on the element would set off. */
export function activatedBy(element: Element): Element | undefined {
  for (const each of lineageOf(element)) {
    if (is(each, CONTROLS)) return each;
    if (each instanceof HTMLLabelElement && each.control) return each.control;
  }
  return undefined;
}

/** A wrapper, such as a custom element, stands for the one control that it holds. */
function unwrap(element: Element): Element {
  if (activatedBy(element) || element === document.body) return element;
  const controls: Element[] = [];
  for (const node of descendantsOf(element)) {
    if (node instanceof Element && is(node, CONTROLS) && isVisible(node) && controls.push(node) > 1) return element;
  }
  const [only] = controls;
  return only && (isField(only) || wordsIn(only) === wordsIn(element)) ? only : element;
}

/** A component's control belongs to no form, and its script submits the one around it. */
function isInForm(element: Element): boolean {
  const { form } = element as Partial<HTMLInputElement>;
  return form instanceof HTMLFormElement || lineageOf(element).some((each) => each instanceof HTMLFormElement);
}

function submits(element: Element): boolean {
  if (is(element, "[type=submit i]") && isInForm(element)) return true;
  const isButton = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  return isButton && element.form !== null && /^(submit|image)$/.test(element.type);
}

function wordsOn(element: Element): string {
  const written = ["value", "aria-label", "title"].map((name) => element.getAttribute(name));
  const drawn = ["::before", "::after"].map((pseudo) => getComputedStyle(element, pseudo).content);
  const icons = [...element.querySelectorAll("[title]")].slice(0, 50).map((icon) => icon.getAttribute("title"));
  return [nameOf(element), wordsIn(element, 2000), ...written, ...drawn, ...icons].join(" , ");
}

/** A framework's handler leaves no trace but the hand cursor. */
export function hasHand(element: Element): boolean {
  return getComputedStyle(element).cursor === "pointer";
}

function riskOfClick(element: Element, control: Element): Risk | undefined {
  // A click rises through every control around the element.
  const lineage = lineageOf(element);
  const around = lineage.filter((each) => is(each, "a[href],button,label,[role=button],[onclick],[type=submit i]"));
  if (!activatedBy(element)) around.push(...lineage.filter(hasHand));
  const reached = [element, control, ...around.filter((each) => each !== document.body)];
  if (reached.some(submits)) return "submit";
  // An editor can hold buttons and chips.
  const isIsland = element instanceof HTMLElement && !element.isContentEditable;
  const placesCaret = takesText(control) && (isField(control) || (is(control, EDITORS) && !isIsland));
  if (placesCaret || control instanceof HTMLSelectElement) return undefined;
  if (reached.some((each) => soundsRisky(wordsOn(each)))) return "label";
  const isPlainField = isField(control) && roleOf(control) !== "button";
  return !isPlainField && isWordless(nameOf(control)) ? "unlabelled" : undefined;
}

/** A list or a command palette keeps the focus itself, and names the option that Enter takes. */
function activeOptionOf(element: Element): Element | undefined {
  return namedBy(element, "aria-activedescendant")[0];
}

function riskOfKey(element: Element, { key, ctrlKey, metaKey, altKey }: Keystroke): Risk | undefined {
  const isEditing = takesText(element);
  const isCharacter = [...key].length === 1 && key !== " ";
  // This is how an access key presses some other button.
  if (altKey && isCharacter) return "unlabelled";
  if (/^(Delete|Backspace)$/.test(key) && !isEditing) return "intent";
  if (key === "Enter") {
    // In a larger field it sends a message. Line breaks come with fill_field.
    if (ctrlKey || metaKey || (isEditing && !(element instanceof HTMLInputElement))) return "submit";
    if (isField(element) && roleOf(element) !== "button" && isInForm(element)) return "submit";
  }
  if (element instanceof HTMLSelectElement) {
    const mayChoose = !/^(Tab|Escape)$/.test(key);
    return mayChoose && [...element.options].some(({ label }) => soundsRisky(label)) ? "label" : undefined;
  }
  // Outside a field it is one of the page's shortcuts, which can do anything.
  if (isCharacter && !isEditing) return "unlabelled";
  if (key !== "Enter" && (key !== " " || isEditing)) return undefined;
  const option = activeOptionOf(element);
  if (option && soundsRisky(wordsOn(option))) return "label";
  if (isEditing)
    return soundsRisky(`${nameOf(element)} , ${element.getAttribute("placeholder")}`) ? "label" : undefined;
  return element === document.body ? undefined : riskOfClick(element, activatedBy(element) ?? element);
}

export function optionOf(select: HTMLSelectElement, wanted: string): HTMLOptionElement {
  const options = [...select.options];
  const plain = (text: string): string => oneLine(text).toLowerCase();
  const option =
    options.find(({ value }) => value === wanted) ??
    options.find(({ label }) => label === wanted) ??
    options.find(({ label }) => plain(label) === plain(wanted));
  if (!option) throw new StepError(`No option has that value or label. There are: ${listOptions(select, 100)}.`);
  if (is(option, ":disabled")) throw new StepError("That option is disabled.");
  return option;
}

function riskOf(deed: Deed, element: Element, control: Element): Risk | undefined {
  const description = describe(control);
  switch (deed.type) {
    case "click":
      return riskOfClick(element, control);
    case "press":
      return riskOfKey(control, deed.stroke);
    case "fill":
      if (control instanceof HTMLSelectElement) throw new StepError(`${description} takes select, not fill_field.`);
      if (!takesText(control)) throw new StepError(`${description} does not take text.`);
      if (control.hasAttribute("readonly")) throw new StepError(`${description} is read-only.`);
      return undefined;
    case "select":
      if (control instanceof HTMLSelectElement) {
        return soundsRisky(optionOf(control, deed.value).label) ? "label" : undefined;
      }
      throw new StepError(`${description} is not a <select>. Click it, and then click the option.`);
  }
}

export function inspect(key: Key, deed: Deed): Inspection {
  const named = elementOf(key);
  const wrapped = deed.type === "press" && named.hasAttribute("tabindex") ? named : unwrap(named);
  const keepsKeys = deed.type === "press" && wrapped.hasAttribute("tabindex");
  const control = keepsKeys ? wrapped : (activatedBy(wrapped) ?? wrapped);
  const element = deed.type === "click" ? wrapped : control;
  const description = describe(control);
  if (is(element, FRAMES)) throw new StepError("That is a frame. Name an element inside it.");
  if (is(control, "input[type=file]")) throw new StepError("File inputs are refused: only the user picks files.");
  if (isDisabled(control)) throw new StepError(`${description} is disabled.`);

  const ownRisk = riskOf(deed, element, control);
  const risk = secretOf(control) ?? ownRisk;
  const form = (control as Partial<HTMLInputElement>).form;
  const leadsTo = [control.getAttribute("href"), control.getAttribute("formaction"), form?.getAttribute("action")];
  const option = deed.type === "press" && deed.stroke.key === "Enter" ? activeOptionOf(control) : undefined;
  const signature = JSON.stringify([keyOf(element), keyOf(control), leadsTo, option && describe(option)]);
  const row = risk && closest(control, "tr,li,[role=row],[role=listitem]");
  // Not what is visible, which follows the pointer.
  return { key: keyOf(element), description, risk, signature, row: row?.textContent.slice(0, 500) };
}

/** The element, provided that it is still what was inspected. */
export function boundElement({ deed, inspection, isTouched }: Bound): Element {
  const { key, description, risk, signature } = inspection;
  const now = inspect(key, deed);
  const isSame = now.description === description && now.risk === risk;
  // Another name passes only if it gives no reason to ask, or if the name has just gone.
  const isAsHarmless =
    now.risk === undefined || now.risk === "unlabelled" || (deed.type === "fill" && now.risk === risk);
  if (now.signature === signature && (isSame || (isTouched && isAsHarmless))) return elementOf(key);
  throw new StepError(`${description} changed just before the step.`, "TARGET_CHANGED");
}
