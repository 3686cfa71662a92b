import type { BrowserCode, CallStep, Problem, ToolPart } from "@sidelight/client";

export interface Explanation {
  /** What happened. */
  what: string;
  /** What the person can do about it. */
  next: string;
  /** The server's or the extension's own words, which may quote a page. */
  detail?: string;
  /** The way out is in Settings. */
  needsPairing?: boolean;
}

const CHECK_FIRST = "It may have taken effect, so look at the page before you ask again.";

const WORDS: Record<BrowserCode, (problem: Problem) => Explanation> = {
  NOT_PAIRED: () => ({
    what: "This needs a paired browser.",
    next: "Ask again once there is one.",
    needsPairing: true,
  }),
  EXTENSION_OFFLINE: ({ message }) => ({
    what: "The browser could not be reached.",
    next: "Open it, or pick another at the top of this thread, then ask again.",
    detail: message,
  }),
  EXTENSION_PAUSED: () => ({
    what: "The extension is paused.",
    next: "Turn off Pause in its side panel, then ask again. Closing Chrome’s debugging banner turns Pause on.",
  }),
  HOST_PERMISSION_REQUIRED: () => ({
    what: "The site was not granted.",
    next: "To let the agent use it, add it in the extension’s side panel and ask again.",
  }),
  HOST_NOT_ALLOWED: ({ message }) => ({
    what: "That address is off limits.",
    next: "No grant changes this, so do that part yourself.",
    detail: message,
  }),
  AUTH_DENIED: () => ({ what: "You denied this step.", next: "Tell the agent what to do instead." }),
  AUTH_TIMEOUT: () => ({
    what: "The approval was not answered in time, so this step did not run.",
    next: "Ask again when you are ready.",
  }),
  TARGET_CHANGED: () => ({
    what: "The page changed before this step could run.",
    next: "Ask the agent to look again.",
  }),
  SELECTOR_NOT_FOUND: () => ({
    what: "The element was not found on the page.",
    next: "Check that the right page is open, or ask the agent to look again.",
  }),
  EXECUTION_TIMEOUT: () => ({
    what: "The step took too long, and was stopped.",
    next: "Check that the page has loaded, then ask again.",
  }),
  OUT_OF_CREDITS: ({ message }) => ({
    what: "There are not enough credits for this task, so it did not start.",
    next: "Ask again once the budget is renewed or raised.",
    detail: message,
  }),
  EXECUTION_ERROR: ({ message }) => ({
    what: "The step failed in the browser.",
    next: "Look at the page, then ask again.",
    detail: message,
  }),
};

/** Undefined for a step with nothing to explain. */
export function explain({ state, problem }: Pick<CallStep, "state" | "problem">): Explanation | undefined {
  if (!problem) return state === "unknown" ? { what: "This step was cut short.", next: CHECK_FIRST } : undefined;
  const words = Object.hasOwn(WORDS, problem.code) ? WORDS[problem.code as BrowserCode] : WORDS.EXECUTION_ERROR;
  return state === "unknown" ? { ...words(problem), next: CHECK_FIRST } : words(problem);
}

/** A task that was refused before it had steps tells why only in its result. */
export function refusalOf({ steps, result }: Pick<ToolPart, "steps" | "result">): Explanation | undefined {
  const [, code, message] = /^([A-Z_]+) at step \d+ of \d+ \(.*?\): (.+)/.exec(result?.text ?? "") ?? [];
  return !steps && code && message ? explain({ state: "failed", problem: { code, message } }) : undefined;
}
