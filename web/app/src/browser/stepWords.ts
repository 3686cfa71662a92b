import type { Approval, Risk } from "@sidelight/client";

const RISKS: Record<Risk, string> = {
  intent: "The agent’s own words speak of sending, buying, deleting or the like.",
  label: "The element’s words speak of sending, buying, deleting or the like.",
  unlabelled: "The element has no label that tells what it does.",
  submit: "It submits a form.",
  password: "It involves a password.",
  payment: "It involves a payment or card details.",
  closeTab: "It closes a tab that you opened, and anything unsaved in it.",
  pageAction: "The page decides what this does, and it may not be possible to undo.",
};

export function describeRisk(risk: Risk): string {
  return RISKS[risk] ?? "It may not be possible to undo.";
}

interface StepWords {
  /** Completes "The agent wants to …". It holds nothing that a page or a model wrote. */
  wish: string;
  /** What the step acts on. */
  target: string;
  /** What goes into the page, by name. */
  inputs: [name: string, text: string][];
}

export function describeStep(step: Approval["arguments"]): StepWords {
  const input = (name: string, field: string): StepWords["inputs"] => {
    const value = step[field];
    return value === undefined ? [] : [[name, typeof value === "string" ? value : JSON.stringify(value, null, 2)]];
  };
  switch (step.type) {
    case "click":
      return { wish: "click", target: "Element", inputs: [] };
    case "fill_field":
      return { wish: "type", target: "Field", inputs: input("Text", "value") };
    case "select":
      return { wish: "choose an option", target: "Field", inputs: input("Option", "value") };
    case "press_key":
      return { wish: "press a key", target: "Element", inputs: input("Key", "key") };
    case "close_tab":
      return { wish: "close a tab", target: "Tab", inputs: [] };
    case "call_page_tool":
      return { wish: "run a page’s tool", target: "Tool", inputs: input("Arguments", "arguments") };
    case "answer_dialog":
      return {
        wish: `${step.accept ? "accept" : "dismiss"} a dialog`,
        target: "Dialog",
        inputs: input("Text", "value"),
      };
    default:
      // A newer server's step.
      return { wish: "act", target: "Element", inputs: [["Step", JSON.stringify(step, null, 2)]] };
  }
}
