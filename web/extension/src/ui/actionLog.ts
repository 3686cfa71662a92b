import type { LoggedAction } from "../view";
import { button, element, type Part } from "./dom";
import { tell } from "./worker";

const STEPS: Record<LoggedAction["step"], string> = {
  extract: "Read an element",
  read_dom: "Read the HTML",
  summarize_visible_text: "Read the text",
  outline: "Outline the page",
  find: "Search the page",
  screenshot: "Take a screenshot",
  list_tabs: "List the tabs",
  list_page_tools: "List the page's tools",
  open_tab: "Open a tab",
  navigate: "Go to a page",
  focus_tab: "Switch tabs",
  scroll: "Scroll",
  wait: "Wait",
  click: "Click",
  fill_field: "Type in a field",
  select: "Choose an option",
  press_key: "Press a key",
  close_tab: "Close a tab",
  call_page_tool: "Run a page's tool",
  answer_dialog: "Answer a dialog",
  unknown: "Unknown step",
};

const OUTCOMES: Partial<Record<LoggedAction["outcome"], [words: string, tone: string]>> = {
  done: ["Done", "neutral"],
  cancelled: ["Cancelled", "warning"],
  needsGrant: ["Asked for access", "warning"],
  HOST_PERMISSION_REQUIRED: ["Not granted", "warning"],
  EXTENSION_PAUSED: ["Stopped", "warning"],
  HOST_NOT_ALLOWED: ["Off limits", "danger"],
  SELECTOR_NOT_FOUND: ["Not found", "danger"],
  TARGET_CHANGED: ["Page changed", "danger"],
  EXECUTION_TIMEOUT: ["Timed out", "danger"],
};

function row({ at, step, site, outcome }: LoggedAction): HTMLElement {
  const date = new Date(at);
  const day = date.toDateString() === new Date().toDateString() ? {} : ({ month: "short", day: "numeric" } as const);
  const when = date.toLocaleString(undefined, { ...day, hour: "numeric", minute: "2-digit" });
  const [words, tone] = OUTCOMES[outcome] ?? ["Failed", "danger"];
  return element(
    "li",
    {},
    element("span", {}, STEPS[step]),
    element("span", { class: "badge", "data-tone": tone }, words),
    element("small", { class: "origin" }, site ?? ""),
    element("small", {}, element("time", { datetime: date.toISOString(), title: date.toLocaleString() }, when)),
  );
}

export function actionLog(length: number): Part {
  const heading = element("h2", { tabindex: "-1" }, "Recent actions");
  const list = element("ul", { class: "log", "aria-label": "Recent actions" });
  const empty = element(
    "p",
    { class: "field-hint" },
    "Each step that an agent takes here is listed, without what it typed.",
  );
  const clear = button("button button-ghost button-sm", () => (heading.focus(), tell({ type: "clearLog" })), "Clear");
  let shown = "";
  return {
    node: element("section", {}, element("div", { class: "section-heading" }, heading, clear), empty, list),
    update({ log }) {
      if (JSON.stringify(log) === shown) return;
      shown = JSON.stringify(log);
      list.replaceChildren(...log.slice(0, length).map(row));
      list.hidden = clear.hidden = log.length === 0;
      empty.hidden = log.length > 0;
    },
  };
}
