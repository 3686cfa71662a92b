import { isSecret } from "@sidelight/sdk/fields";
import { clip } from "../dialect.ts";

const MAX_NAME_CHARS = 200;
const MAX_VALUE_CHARS = 2000;
const MAX_OPTIONS = 12;
const WIDGET_ROLES = /^(button|checkbox|radio|switch|tab|option|menuitem\w*|slider|spinbutton|progressbar|img)$/;
const ARIA_STATES = ["checked", "pressed", "selected", "expanded", "disabled", "invalid"];

/** One bracketed phrase for a control or a picture, such as `[checkbox "Milk": checked]`; nothing for anything else. */
export function describeControl(element: Element): string | undefined {
  const found = kindAndState(element);
  if (!found) return undefined;
  const [kind, ...state] = found;
  const name = clip(nameOf(element).replace(/\s+/g, " ").trim(), MAX_NAME_CHARS);
  const details = [...state, element.matches(":disabled") && "disabled", ...ariaStates(element)].filter(Boolean);
  if (kind === "image" && name === "") return "";
  return `[${kind}${name && ` ${JSON.stringify(name)}`}${details.length > 0 ? `: ${details.join(", ")}` : ""}]`;
}

function kindAndState(element: Element): [string, ...(string | false)[]] | undefined {
  if (element instanceof HTMLInputElement) return inputState(element);
  if (element instanceof HTMLTextAreaElement) return ["text", quoted(element.value)];
  if (element instanceof HTMLSelectElement) return ["select", ...selectState(element)];
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    return [element.localName, `${element.value} of ${element.max}`];
  }
  if (element instanceof HTMLCanvasElement) return ["canvas", `${element.width}×${element.height}, pixels not read`];
  if (element instanceof HTMLImageElement) return ["image"];
  if (element instanceof HTMLMediaElement) return [element.localName, element.paused ? "paused" : "playing"];
  if (element instanceof SVGSVGElement) {
    const labels = [...element.querySelectorAll("text, * > * > title")]
      .filter((label) => label.parentNode !== element || label.localName === "text")
      .map((label) => label.textContent.trim());
    return labels.length > 0 ? ["svg", quoted(labels.join("; "))] : ["image"];
  }
  const role = element.getAttribute("role") ?? (element instanceof HTMLButtonElement ? "button" : "");
  if (!WIDGET_ROLES.test(role)) return undefined;
  return [role, element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? false];
}

function inputState(input: HTMLInputElement): [string, ...(string | false)[]] {
  const { type, value } = input;
  switch (type) {
    case "checkbox":
    case "radio":
      return [type, input.checked ? "checked" : "not checked"];
    case "range":
      return ["slider", `${value} (${input.min || 0} to ${input.max || 100})`];
    case "button":
    case "submit":
    case "reset":
    case "image":
      return ["button", quoted(value)];
    case "file":
      return [type, `${input.files?.length ?? 0} chosen`];
    default:
      if (isSecret(input)) return ["password", value === "" ? "empty" : "filled in, hidden"];
      return [type, quoted(value), value !== "" && !input.validity.valid && "invalid"];
  }
}

function selectState({ options, selectedOptions }: HTMLSelectElement): string[] {
  const others = [...options].filter((option) => !option.selected).map((option) => option.label);
  const listed = others.slice(0, MAX_OPTIONS).join(" | ") + (others.length > MAX_OPTIONS ? " | …" : "");
  const chosen = quoted([...selectedOptions].map((option) => option.label).join(", "));
  return others.length > 0 ? [chosen, `or ${clip(listed, MAX_VALUE_CHARS)}`] : [chosen];
}

function ariaStates(element: Element): (string | false)[] {
  return ARIA_STATES.map((state) => {
    const value = element.getAttribute(`aria-${state}`);
    return value === "true"
      ? state
      : value === "false" && state !== "disabled" && state !== "invalid" && `not ${state}`;
  });
}

function nameOf(element: Element): string {
  const labelledBy = (element.getAttribute("aria-labelledby") ?? "")
    .split(" ")
    .map((id) => document.getElementById(id));
  const labels = [...labelledBy, ...((element as Partial<HTMLInputElement>).labels ?? [])];
  const holdsItsName = !element.matches("input, textarea, select, progress, meter, svg");
  const ownText = holdsItsName && element instanceof HTMLElement ? element.innerText.trim() : "";
  const named =
    element.getAttribute("aria-label") ||
    labels
      .map((label) => label && labelText(label))
      .join(" ")
      .trim();
  // A button's label and its text may both matter: "Row 1, column 2" and "X".
  if (named && ownText && named !== ownText) return `${named}: ${ownText}`;
  const fallbacks = ["alt", "title", "placeholder", "name"].map((attribute) => element.getAttribute(attribute));
  return named || ownText || element.querySelector(":scope > title")?.textContent || (fallbacks.find(Boolean) ?? "");
}

function labelText(node: Node): string {
  if (node instanceof Text) return node.data;
  if (node instanceof Element && node.matches("select, textarea, script, style")) return "";
  return [...node.childNodes].map(labelText).join("");
}

function quoted(value: string): string {
  return value === "" ? "empty" : JSON.stringify(clip(value, MAX_VALUE_CHARS));
}
