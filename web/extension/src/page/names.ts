// What an element is, what it is called and what state it is in.

import { textOf } from "./cardText.ts";
import { isField, shownValue } from "./secrets.ts";
import { HIDDEN } from "./secretWords.ts";
import { NEVER_READ } from "./sight.ts";
import { childrenOf, closest, is, tagOf } from "./tree.ts";
import { oneLine, quoted } from "./words.ts";
import { labelsOf, namedBy } from "./labels.ts";

const WIDGETS =
  "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem combobox textbox searchbox slider spinbutton";
export const EDITORS = "[contenteditable]:not([contenteditable=false])";
export const CONTROLS = `a[href],area[href],button,input,select,textarea,summary,${EDITORS},${WIDGETS.split(" ")
  .map((role) => `[role=${role}]`)
  .join()}`;

const LANDMARK =
  /^(main|navigation|banner|contentinfo|complementary|search|form|dialog|alertdialog|alert|table|grid|menu|listbox|tablist)$/;
const TAG_ROLES = new Map(
  Object.entries({
    a: "link",
    area: "link",
    summary: "button",
    textarea: "textbox",
    img: "image",
    nav: "navigation",
    header: "banner",
    footer: "contentinfo",
    aside: "complementary",
    fieldset: "group",
  }),
);

export function roleOf(element: Element): string {
  if (element instanceof HTMLInputElement) {
    if (/^(submit|reset|image)$/.test(element.type)) return "button";
    return /^(text|email|tel|url|search|password)$/.test(element.type) ? "textbox" : element.type;
  }
  const written = /^[a-z]{1,20}(?= |$)/.exec(element.getAttribute("role") ?? "")?.[0];
  if (written && !/^(none|presentation)$/.test(written)) return written;
  if (is(element, EDITORS)) return "textbox";
  if (headingLevel(element)) return "heading";
  return TAG_ROLES.get(tagOf(element)) ?? tagOf(element).slice(0, 40);
}

export function headingLevel(element: Element): number {
  if (/^h[1-6]$/.test(tagOf(element))) return Number(tagOf(element)[1]);
  if (element.getAttribute("role") !== "heading") return 0;
  return Number(/^[1-6]$/.exec(element.getAttribute("aria-level") ?? "")?.[0] ?? 2);
}

export function isLandmark(element: Element): boolean {
  if (is(element, "header,footer") && closest(element, "article,section,main")) return false;
  return tagOf(element) === "fieldset" || LANDMARK.test(roleOf(element));
}

export function isToggle(element: Element | null): element is HTMLInputElement & { type: "checkbox" | "radio" } {
  return element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type);
}

/** Whether text is typed into it. */
export function takesText(element: Element): boolean {
  if (element instanceof HTMLInputElement) return !/^(button|checkbox|radio|file|hidden)$/.test(roleOf(element));
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLElement && element.isContentEditable);
}

/** The words in an element, with those of its icons and those meant for screen readers. It stops soon after `enough`. */
export function wordsIn(root: Element, enough = 200): string {
  let words = "";
  let nodes = 500;
  const visit = (element: Element): void => {
    for (const child of childrenOf(element)) {
      if (words.length > enough || --nodes < 0) return;
      if (child instanceof Text) words += textOf(child).slice(0, 5000).replace(/\s+/g, " ");
      if (!(child instanceof Element) || isField(child) || NEVER_READ.test(tagOf(child))) continue;
      const { display, visibility } = getComputedStyle(child);
      if (!(child instanceof SVGTitleElement) && (display === "none" || visibility !== "visible")) continue;
      const label = child.getAttribute("aria-label") ?? child.getAttribute("alt");
      const gap = label || display !== "inline" || tagOf(child) === "br" ? " " : "";
      words += gap;
      if (label) words += label;
      else visit(child);
      words += gap;
    }
  };
  visit(root);
  return oneLine(words);
}

function givenName(element: Element): string {
  const labels = namedBy(element, "aria-labelledby").filter((label) => !isField(label));
  return oneLine(labels.map((label) => wordsIn(label)).join(" ")) || oneLine(element.getAttribute("aria-label") ?? "");
}

function ownName(element: Element): string | null | undefined {
  if (element instanceof HTMLInputElement && roleOf(element) === "button") {
    return element.value || element.alt || (/^(submit|reset)$/.test(element.type) ? element.type : "");
  }
  const labelled = (): string =>
    labelsOf(element)
      .map((label) => wordsIn(label))
      .join(" ");
  if (isField(element)) return labelled();
  // A switch or a checkbox is often an empty button with a label.
  if (element instanceof HTMLButtonElement) return wordsIn(element) || labelled();
  if (is(element, EDITORS)) return element.getAttribute("aria-placeholder");
  if (!isLandmark(element)) return element.getAttribute("alt") ?? wordsIn(element);
  const caption = element.querySelector(":scope > caption, :scope > legend");
  return caption && wordsIn(caption);
}

export function nameOf(element: Element): string {
  const spare = isField(element) ? ["placeholder", "title", "name"] : ["title"];
  const name = givenName(element) || ownName(element)?.trim();
  return name || (spare.map((attribute) => element.getAttribute(attribute)).find(Boolean) ?? "");
}

/** Such as `button "Place order"`. It holds no state, so that it stays the same while an approval waits. */
export function describe(element: Element, role = roleOf(element), name = nameOf(element)): string {
  if (element === document.body) return "the page";
  return name ? `${role} ${quoted(name)}` : role;
}

export function isDisabled(element: Element): boolean {
  return is(element, ":disabled") || closest(element, "[aria-disabled=true]") !== null;
}

export function listOptions(select: HTMLSelectElement, most: number): string {
  const { length } = select.options;
  const labels = [...select.options].slice(0, most).map(({ label }) => quoted(label, 60));
  return labels.join(", ") + (length > most ? ` and ${length - most} more` : "");
}

export function statesOf(element: Element): string[] {
  const states: string[] = [];
  if (isToggle(element)) states.push(element.indeterminate ? "mixed" : element.checked ? "checked" : "unchecked");
  else if (isField(element) || is(element, EDITORS)) {
    const value = isField(element) ? shownValue(element) : wordsIn(element);
    if (value && roleOf(element) !== "button") states.push(`= ${value === HIDDEN ? HIDDEN : quoted(value)}`);
  } else if (element.hasAttribute("aria-valuenow")) {
    states.push(`= ${quoted(element.getAttribute("aria-valuenow") ?? "")}`);
  }
  if (element instanceof HTMLSelectElement) states.push(`(options: ${listOptions(element, 8)})`);
  if (tagOf(element) === "summary") states.push(is(element, "[open] > *") ? "expanded" : "collapsed");
  for (const state of ["checked", "expanded", "pressed", "selected", "invalid", "required"]) {
    const value = element.getAttribute(`aria-${state}`);
    if (value === "true") states.push(state);
    else if (value === "false" && state === "checked") states.push("unchecked");
    else if (value === "false" && state === "expanded") states.push("collapsed");
  }
  if (is(element, ":required")) states.push("required");
  if (is(element, ":user-invalid")) states.push("invalid");
  if (element.hasAttribute("readonly")) states.push("read-only");
  if (isDisabled(element)) states.push("disabled");
  return [...new Set(states)];
}
