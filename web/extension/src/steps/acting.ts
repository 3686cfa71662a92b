import { StepError } from "../page/error.ts";
import type { Bound, Deed } from "../page/inspect.ts";
import { DOCUMENT } from "../page/key.ts";
import { parseKey } from "../page/keys.ts";
import { Aftermath } from "./aftermath.ts";
import type { Plan } from "./changing.ts";
import { attach } from "./debugging.ts";
import { type Frame, ignoreStepError } from "./Frame.ts";
import { choose, click, fill, press } from "./input.ts";
import { frameAt, isNamed, locate, locateFocus } from "./locating.ts";
import type { StepOf } from "./reading.ts";
import { DialogIsOpen, NeedsGrant, type Run } from "./Run.ts";
import { tabWithId, workingPage } from "./workingTab.ts";

const FALLBACK = "The debugger could not attach, so this was done by script. Some pages ignore that: check the result.";
const SETTLE_MS = 3000;
const GATE_MS = 500;

type ElementStep = StepOf<"click" | "fill_field" | "select" | "press_key">;

function deedOf(step: ElementStep): Deed {
  if (step.type === "press_key") return { type: "press", stroke: parseKey(step.key) };
  if (step.type === "click") return { type: "click" };
  return { type: step.type === "select" ? "select" : "fill", value: step.value };
}

function headline(step: ElementStep, element: string): string {
  if (step.type === "press_key") return `Pressed ${step.key} in ${element}`;
  return `${{ click: "Clicked", fill_field: "Filled", select: "Chose in" }[step.type]} ${element}`;
}

function perform(frame: Frame, bound: Bound, isTrusted: boolean): Promise<void> {
  const { deed } = bound;
  if (deed.type === "click") return click(frame, bound, isTrusted);
  if (deed.type === "press") return press(frame, bound, deed.stroke, isTrusted);
  return deed.type === "fill" ? fill(frame, bound, deed.value, isTrusted) : choose(frame, bound, deed.value);
}

/** Whether an error, once input has been sent, only means that the page answered it by stopping or leaving. */
export async function isReaction(frame: Frame, error: unknown): Promise<boolean> {
  if (!frame.run.mayHaveRun) return false;
  if (error instanceof DialogIsOpen) return true;
  const now = await chrome.webNavigation.getFrame({ tabId: frame.tabId, frameId: frame.id }).catch(() => null);
  return now?.documentId !== frame.documentId;
}

/** Gives the page its turn, and tells the element's state afterwards. */
export async function settle(frame: Frame, aftermath: Aftermath, key = DOCUMENT): Promise<string> {
  const answer = frame.callWithin(SETTLE_MS, "settle", key).catch((error: unknown) => {
    return error instanceof DialogIsOpen || error instanceof NeedsGrant ? undefined : ignoreStepError(error);
  });
  const settled = await Promise.race([answer, aftermath.replaced]);
  if (settled?.wasBlocked) {
    throw new StepError("The page moved something else in the way, so the input was held back.", "TARGET_CHANGED");
  }
  if (settled?.isLeaving) aftermath.expectLoad();
  return settled?.states ?? "";
}

async function carryOut(step: ElementStep, frame: Frame, bound: Bound): Promise<string> {
  const { run, tabId } = frame;
  const isTrusted = await attach(run, tabId);
  const frameIds = frame.lineage.map(({ id }) => id);
  const { text } = await Aftermath.of(run, tabId, frameIds, async (aftermath) => {
    await perform(frame, bound, isTrusted).catch(async (error: unknown) => {
      if (await isReaction(frame, error)) return;
      // The gate would go on judging, and swallow the person's own input.
      await frame.callWithin(GATE_MS, "closeGate").catch(() => undefined);
      throw error;
    });
    const states = await settle(frame, aftermath, bound.inspection.key);
    const done = `${headline(step, bound.inspection.description)}.${states && ` Now: ${states}`}`;
    return isTrusted || step.type === "select" ? done : `${done}\n${FALLBACK}`;
  });
  return text;
}

export async function planInFrame(frame: Frame): Promise<Pick<Plan, "origin" | "url">> {
  // The tab's address follows a page that changes it by script.
  const url = (await tabWithId(frame.tabId))?.url ?? "";
  return { origin: frame.origin, url: url.startsWith(`${frame.top.origin}/`) ? url : frame.top.url };
}

export async function planElementStep(run: Run, step: ElementStep): Promise<Plan> {
  const deed = deedOf(step);
  const page = await workingPage(run);
  const place = isNamed(step) ? await locate(page, step) : await locateFocus(page);
  const { frame } = place;
  const inner = await frameAt(place);
  if (inner) await run.require(inner.url);

  const inspection = await frame.call("inspect", place.key, deed);
  return {
    ...(await planInFrame(frame)),
    element: inspection.description,
    risk: inspection.risk,
    identity: [frame.tabId, frame.documentId, frame.url, inspection.signature, inspection.row],
    carryOut: () => carryOut(step, frame, { deed, inspection }),
  };
}
