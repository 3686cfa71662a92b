import type { BrowserStep } from "@sidelight/client";

/** One of each. */
export const STEPS: BrowserStep[] = [
  { type: "extract", selector: "h1", label: "title" },
  { type: "read_dom", ref: "e1", page: 2 },
  { type: "summarize_visible_text", filter: "no_nav", page: 1 },
  { type: "outline" },
  { type: "find", text: "Total" },
  { type: "screenshot" },
  { type: "list_tabs" },
  { type: "list_page_tools" },
  { type: "open_tab", url: "https://shop.example" },
  { type: "navigate", url: "http://shop.example/a" },
  { type: "focus_tab", tabId: 4 },
  { type: "scroll", direction: "down", pixels: 100 },
  { type: "wait", ms: 10 },
  { type: "click", ref: "e1" },
  { type: "fill_field", ref: "e1", value: "" },
  { type: "select", selector: "select", value: "a" },
  { type: "press_key", key: "Enter" },
  { type: "close_tab" },
  { type: "call_page_tool", name: "add", arguments: {} },
  { type: "answer_dialog", accept: false },
];
