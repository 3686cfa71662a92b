// Carries out one step. docs/browser-steps.md describes each.

import type { BrowserTask, StepOutcome } from "@sidelight/client";
import type { Guard } from "../guard.ts";
import { maskCards } from "../page/cards.ts";
import { StepError } from "../page/error.ts";
import { maskAddress } from "../page/secretWords.ts";
import { brief, cut } from "../page/words.ts";
import { planElementStep } from "./acting.ts";
import { describeDialog } from "./aftermath.ts";
import { bind, type Plan, runBound } from "./changing.ts";
import { planAnswer, planCloseTab } from "./closing.ts";
import { focusTab, listTabs, navigate, openTab, scroll, wait } from "./moving.ts";
import { listPageTools, planPageTool } from "./pageTools.ts";
import { LONGEST_RESULT } from "./paging.ts";
import { extract, find, outline, readDom, summarize } from "./reading.ts";
import { DialogIsOpen, NeedsGrant, originOf, type Result, Run } from "./Run.ts";
import { screenshot } from "./screenshot.ts";
import { ownTab } from "./workingTab.ts";

export { detachEverywhere as endSession, listenToDebugger as onDebuggingDismissed } from "./debugging.ts";

/** A changing step gives a plan, and has done nothing yet. */
function begin(run: Run): Promise<string | Result | Plan> {
  const { step } = run.task;
  switch (step.type) {
    case "outline":
      return outline(run, step);
    case "find":
      return find(run, step);
    case "extract":
      return extract(run, step);
    case "summarize_visible_text":
      return summarize(run, step);
    case "read_dom":
      return readDom(run, step);
    case "screenshot":
      return screenshot(run);
    case "list_tabs":
      return listTabs(run);
    case "list_page_tools":
      return listPageTools(run);
    case "open_tab":
      return openTab(run, step);
    case "navigate":
      return navigate(run, step);
    case "focus_tab":
      return focusTab(run, step);
    case "scroll":
      return scroll(run, step);
    case "wait":
      return wait(run, step);
    case "click":
    case "fill_field":
    case "select":
    case "press_key":
      return planElementStep(run, step);
    case "close_tab":
      return planCloseTab(run, step);
    case "call_page_tool":
      return planPageTool(run, step);
    case "answer_dialog":
      return planAnswer(run, step);
  }
}

function isPlan(begun: string | Result | Plan): begun is Plan {
  return typeof begun === "object" && "carryOut" in begun;
}

/** The last check on all that leaves. The server refuses half a surrogate pair, which a page can hold. */
function clean(text: string): string {
  return cut(maskCards(text), LONGEST_RESULT).replace(/\p{Cs}|\0/gu, "\ufffd");
}

async function activeUrlOf(run: Run): Promise<string | undefined> {
  const url = (await ownTab(run))?.url ?? "";
  const verdict = await run.judge(url);
  if (verdict === "offLimits") return undefined;
  return verdict === "granted" ? brief(maskAddress(url), 2000) : originOf(url);
}

async function attempt(run: Run): Promise<StepOutcome> {
  const { binding } = run.task;
  const replan = async (): Promise<Plan> => {
    const begun = await begin(run);
    if (isPlan(begun)) return begun;
    throw new StepError("Only a changing step takes a binding.");
  };
  run.check();
  const begun = await (binding === undefined ? begin(run) : runBound(run, binding, replan));
  if (isPlan(begun))
    return { kind: "inspected", target: { ...(await bind(run, begun)), element: clean(begun.element) } };
  const result = typeof begun === "string" ? { text: begun } : begun;
  return { kind: "done", ...result, text: clean(result.text), activeUrl: await activeUrlOf(run) };
}

async function explain(run: Run, error: unknown): Promise<StepOutcome> {
  const { mayHaveRun } = run;
  if (error instanceof NeedsGrant) {
    // Asking for a grant brings the step back, which must not happen to one that has begun.
    if (!mayHaveRun) return { kind: "needsGrant", origin: error.origin };
    return { kind: "failed", code: "HOST_PERMISSION_REQUIRED", message: error.message, mayHaveRun };
  }
  let message = error instanceof Error ? error.message : String(error);
  if (error instanceof DialogIsOpen) message = await describeDialog(run, error.tabId).catch(() => message);
  const code = error instanceof StepError ? error.code : "EXECUTION_ERROR";
  return { kind: "failed", code, message: clean(message), mayHaveRun };
}

export function runStep(task: BrowserTask, guard: Guard, signal: AbortSignal): Promise<StepOutcome> {
  const run = new Run(task, guard, signal);
  return attempt(run).catch((error: unknown) => explain(run, error));
}
