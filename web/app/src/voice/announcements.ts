// What is said aloud besides the agent's own words.

import type { Ask, CallState, ToolPart } from "@sidelight/client";
import { speakable } from "./speakable";

const LONGEST_QUOTATION = 200;

const OUTCOMES: Partial<Record<CallState, string>> = {
  done: "it is done.",
  failed: "it failed.",
  denied: "it was denied.",
  cancelled: "it was stopped.",
};

export const TAP_REMINDER = "That needs a tap on the screen. A spoken answer does not count.";
export const TURN_FAILED = "The answer failed. The reason is in the thread.";

function quoted(text: string): string {
  return speakable(text.slice(0, LONGEST_QUOTATION)).replace(/[.:]$/, "");
}

function summaryOf({ arguments: { actionSummary } }: ToolPart): string {
  return (typeof actionSummary === "string" && quoted(actionSummary)) || "Use the page";
}

export function taskBegun(call: ToolPart): string {
  return `Working in your browser: ${summaryOf(call)}. I am still listening.`;
}

export function taskGoesOn(call: ToolPart): string {
  return `Still in your browser: ${summaryOf(call)}.`;
}

export function aboutTask(call: ToolPart, words: string): string {
  return `About “${summaryOf(call)}”: ${words}`;
}

export function taskOutcome(call: ToolPart): string {
  return aboutTask(call, OUTCOMES[call.state] ?? "it ended, and the outcome is not known.");
}

export function askOpened(ask: Ask): string {
  return `${subjectOf(ask).replace(/(?<![?!])$/, ".")} Please answer on the screen.`;
}

function subjectOf(ask: Ask): string {
  switch (ask.kind) {
    case "approval":
      return `This needs your approval: ${quoted(ask.summary)}`;
    case "permission":
      return `This needs your approval: ${quoted(ask.title)}`;
    case "grant":
      return "Your browser needs access to a site";
    case "confirm":
    case "select":
    case "input":
    case "editor":
      return `A question for you: ${quoted(ask.title)}`;
    default:
      return "A tool needs something from you";
  }
}
