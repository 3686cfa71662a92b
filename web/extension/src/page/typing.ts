import { StepError } from "./error.ts";
import { openGate } from "./gate.ts";
import { type Bound, boundElement, optionOf } from "./inspect.ts";
import type { Keystroke } from "./keys.ts";
import { describe, roleOf, takesText } from "./names.ts";
import type { Key } from "./key.ts";
import { elementOf, findElement } from "./refs.ts";
import { isField } from "./secrets.ts";
import { focusedElement, is } from "./tree.ts";

/** The browser draws a picker for these, so they are set and not typed in. */
const FORMATS = new Map(
  Object.entries({
    date: "a date such as 2030-12-31",
    time: "a time such as 23:59",
    "datetime-local": "a date and time such as 2030-12-31T23:59",
    month: "a month such as 2030-12",
    week: "a week such as 2030-W52",
    color: "a colour such as #336699",
    range: "a number within its range and steps",
  }),
);

export interface Filling {
  /** The value as the field takes it. */
  text: string;
  isTyped: boolean;
}

function hasFocus(element: Element): boolean {
  return (focusedElement() ?? document.body) === element;
}

/** Gives the element the focus, and guards against keys that would reach another. */
export function takeFocus(bound: Bound): void {
  const element = boundElement(bound) as HTMLElement;
  if (element === document.body && !element.isContentEditable) (focusedElement() as HTMLElement | null)?.blur();
  if (!hasFocus(element) || !document.hasFocus()) element.focus();
  if (!hasFocus(element)) throw new StepError(`${describe(element)} does not take or keep the focus.`);
  if (bound.deed.type === "fill") {
    if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) element.select();
    else getSelection()?.selectAllChildren(element);
  }
  openGate({ kind: "keyboard", isOnIt: () => hasFocus(element) });
}

export function keepsFocus(bound: Bound): boolean {
  return hasFocus(boundElement(bound));
}

/** Changes nothing, and refuses a value that the field would drop. */
export function planFilling(key: Key, value: string): Filling {
  const field = elementOf(key);
  if (!(field instanceof HTMLInputElement)) return { text: value.replace(/\r\n?/g, "\n"), isTyped: true };
  // In a field of one line, a line break would submit the form.
  const line = value.replace(/[\r\n]+$/, "").replace(/[\r\n]+/g, " ");
  const format = field.type === "number" ? "a number" : FORMATS.get(field.type);
  if (!format) return { text: line, isTyped: true };

  const trial = document.createElement("input");
  for (const name of ["type", "min", "max", "step"]) trial.setAttribute(name, field.getAttribute(name) ?? "");
  const text = line.trim();
  trial.value = text;
  const isKept = field.type === "range" ? Number(trial.value) === parseFloat(text) : trial.value !== "" || text === "";
  if (!isKept || (field.type === "color" && trial.value !== text.toLowerCase())) {
    throw new StepError(`${describe(field)} takes ${format}.`);
  }
  return { text, isTyped: field.type === "number" };
}

function announce(element: Element, ...types: string[]): void {
  for (const type of types) element.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}

/** This world's setter is the browser's own, so a framework that wraps `value` still sees a change. */
export function setValue(bound: Bound, value: string): void {
  const field = boundElement(bound);
  openGate();
  if (field instanceof HTMLSelectElement) field.selectedIndex = optionOf(field, value).index;
  else if (isField(field)) field.value = value;
  announce(field, "input", "change");
}

export function typeByScript(bound: Bound, text: string): void {
  if (!keepsFocus(bound)) throw new StepError(`${bound.inspection.description} lost the focus.`);
  edit(text ? "insertText" : "delete", text);
}

/** A browser holds `change` back until the focus leaves, and taking the focus away would close suggestions. */
export function finishTyping(key: Key): void {
  const field = findElement(key);
  if (!field || !isField(field)) return;
  announce(field, "change");
  // The browser's own would tell the page of the same value again.
  const { value } = field;
  const over = new AbortController();
  const options = { capture: true, signal: over.signal };
  const dropRepeat = (event: Event): void => {
    if (event.isTrusted && event.target === field && field.value === value) event.stopImmediatePropagation();
  };
  field.getRootNode().addEventListener("change", dropRepeat, options);
  for (const type of ["input", "blur"]) field.addEventListener(type, () => over.abort(), options);
}

function edit(command: string, text?: string): void {
  // Nothing else edits as the user does, with undo and a trusted `input` event.
  document.execCommand(command, false, text);
}

/** A scripted key does nothing by itself, so the commonest effects are made here. */
export function pressByScript(bound: Bound, stroke: Keystroke): void {
  const element = boundElement(bound) as HTMLElement;
  const { key, text, ctrlKey, metaKey } = stroke;
  const init = { ...stroke, which: stroke.keyCode, bubbles: true, cancelable: true, composed: true };
  if (element.dispatchEvent(new KeyboardEvent("keydown", init)) && hasFocus(element)) {
    const isEditing = takesText(element);
    if (key === "Enter" && element instanceof HTMLInputElement && roleOf(element) !== "button") {
      const button = element.form?.querySelector<HTMLElement>("[type=submit],[type=image],button:not([type])");
      if (button) button.click();
      else element.form?.requestSubmit();
    } else if (!isEditing) {
      if (key === "Enter" ? is(element, "a,button,input,summary") : key === " " && is(element, "button,input,summary"))
        element.click();
    } else if (text) edit("insertText", text.replace("\r", "\n"));
    else if (key === "Backspace" || key === "Delete") edit(key === "Delete" ? "forwardDelete" : "delete");
    else if (stroke.code === "KeyA" && (ctrlKey || metaKey)) edit("selectAll");
  }
  element.dispatchEvent(new KeyboardEvent("keyup", init));
}
