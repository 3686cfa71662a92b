import type { BrowserStep } from "@sidelight/client";
import { webUrl } from "../sites";
import { isObject } from "./frames";

type Check = (value: unknown) => boolean;

const text: Check = (value) => typeof value === "string";
const whole: Check = (value) => typeof value === "number" && Number.isInteger(value) && value >= 0 && value < 2 ** 32;
const address: Check = (value) => typeof value === "string" && webUrl(value) !== undefined;

function oneOf(...choices: unknown[]): Check {
  return (value) => choices.includes(value);
}

function optional(check: Check): Check {
  return (value) => value === undefined || check(value);
}

const locator = { selector: optional(text), ref: optional(text) };
const page = optional((value) => whole(value) && value !== 0);

/** The compiler holds this to the protocol: every type, and every field of each. */
const LANGUAGE: { [Step in BrowserStep as Step["type"]]: Record<Exclude<keyof Step, "type">, Check> } = {
  extract: { ...locator, label: optional(text) },
  read_dom: { ...locator, page },
  summarize_visible_text: { filter: optional(oneOf("all", "no_nav", "no_ads")), page },
  outline: { ...locator, page },
  find: { text },
  screenshot: {},
  list_tabs: {},
  list_page_tools: {},
  open_tab: { url: address },
  navigate: { url: address },
  focus_tab: { host: optional(text), tabId: optional(whole) },
  scroll: { ...locator, direction: oneOf("up", "down"), pixels: optional(whole) },
  wait: { ...locator, text: optional(text), ms: optional(whole) },
  click: { ...locator, label: optional(text) },
  fill_field: { ...locator, value: text },
  select: { ...locator, value: text },
  press_key: { ...locator, key: text },
  close_tab: { tabId: optional(whole) },
  call_page_tool: { name: text, arguments: isObject },
  answer_dialog: { accept: oneOf(true, false), value: optional(text) },
};

const NEED_AN_ELEMENT = ["extract", "read_dom", "click", "fill_field", "select"];

export function stepType(written: unknown): BrowserStep["type"] | undefined {
  const type = isObject(written) ? written.type : undefined;
  return typeof type === "string" && Object.hasOwn(LANGUAGE, type) ? (type as BrowserStep["type"]) : undefined;
}

export function readStep(written: unknown): { step: BrowserStep } | { fault: string } {
  const type = stepType(written);
  if (!type || !isObject(written)) return { fault: "The extension knows no such step. It may need an update." };
  const checks: Record<string, Check> = LANGUAGE[type];
  const wrong =
    Object.keys(checks).find((name) => !checks[name]?.(written[name])) ??
    Object.keys(written).find((name) => name !== "type" && !Object.hasOwn(checks, name));
  // As JSON, which escapes half of a surrogate pair. The server would close the socket for one.
  const fault =
    wrong === undefined ? faultInChoice(type, written) : `has a missing or wrong ${JSON.stringify(wrong.slice(0, 40))}`;
  return fault ? { fault: `The step ${type} ${fault}.` } : { step: written as BrowserStep };
}

function faultInChoice(type: string, step: Record<string, unknown>): string | undefined {
  const given = (...names: string[]): number => names.filter((name) => step[name] !== undefined).length;
  if (given("ref", "selector") > 1) return "takes ref or selector, not both";
  if (NEED_AN_ELEMENT.includes(type) && given("ref", "selector") === 0) return "needs ref or selector";
  if (type === "focus_tab" && given("host", "tabId") !== 1) return "needs either host or tabId";
  if (type === "wait" && given("ref", "selector", "text", "ms") === 0) return "needs ref, selector, text or ms";
  return undefined;
}
