// A changing step is planned twice: once to be decided, and once more to run, if it comes out the same.

import type { Risk, StepTarget } from "@sidelight/client";
import { StepError } from "../page/error.ts";
import { brief } from "../page/words.ts";
import { NeedsGrant, type Run } from "./Run.ts";
import { Table } from "./Table.ts";

export interface Plan {
  origin: string;
  /** Of the tab. */
  url: string;
  element: string;
  risk?: Risk;
  /** Whatever else must be the same when it runs. */
  identity: unknown[];
  carryOut(): Promise<string>;
}

const bindings = new Table<{ origin: string; fingerprint: string }>("bindings", 200);

function shownUrl({ url }: Plan): string {
  const { origin, pathname } = new URL(url);
  return brief(origin + pathname, 1000);
}

/** A digest, so that nothing typed is kept. */
async function fingerprintOf({ task }: Run, plan: Plan): Promise<string> {
  const facts = [task.threadId, task.step, plan.origin, plan.url, plan.element, plan.risk, plan.identity];
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify(facts)));
  return btoa(String.fromCharCode(...new Uint8Array(digest)));
}

export async function bind(run: Run, plan: Plan): Promise<StepTarget> {
  const { origin, element, risk } = plan;
  const binding = crypto.randomUUID();
  await bindings.set(binding, { origin, fingerprint: await fingerprintOf(run, plan) });
  return { origin, url: shownUrl(plan), element, risk, binding };
}

export async function runBound(run: Run, binding: string, makePlan: () => Promise<Plan>): Promise<string> {
  const changed = (why: string): StepError => new StepError(`Nothing was done. ${why}`, "TARGET_CHANGED");
  const bound = await bindings.get(binding);
  await bindings.set(binding, undefined);
  if (!bound) throw changed("The browser no longer knows what was approved.");

  const plan = await makePlan().catch((error: unknown) => {
    if (error instanceof NeedsGrant && error.origin !== bound.origin) throw changed("The page is on another site now.");
    const isChange = error instanceof StepError && /SELECTOR_NOT_FOUND|EXECUTION_ERROR/.test(error.code);
    throw isChange ? changed(error.message) : error;
  });
  if ((await fingerprintOf(run, plan)) === bound.fingerprint) return plan.carryOut();
  throw changed(`The page or the element changed after it was inspected. The step would now act on ${plan.element}.`);
}
