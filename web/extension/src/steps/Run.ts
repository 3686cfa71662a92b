import type { BrowserTask } from "@sidelight/client";
import type { Guard, Verdict } from "../guard.ts";
import { StepError } from "../page/error.ts";
import { dialogEvents, dialogIn } from "./dialogs.ts";

export const PATIENCE_MS = 10_000;
/** Kept back from the task's time, so that a step can still say how far it got. */
const REPLY_MS = 1000;

export class NeedsGrant extends Error {
  constructor(readonly origin: string) {
    super(`${origin} is not granted.`);
  }
}

export class DialogIsOpen extends Error {
  constructor(readonly tabId: number) {
    super("A dialog is open.");
  }
}

export interface Result {
  text: string;
  screenshot?: string;
}

export function isWebUrl(url: string): boolean {
  return /^https?:\/\//i.test(url) && URL.canParse(url);
}

export function originOf(url: string): string {
  return isWebUrl(url) ? new URL(url).origin : "a page that is not a website";
}

/** One step's consent and time. */
export class Run {
  /** Set just before anything is sent that could change a page. */
  mayHaveRun = false;
  readonly #deadline: number;

  constructor(
    readonly task: BrowserTask,
    private readonly guard: Guard,
    private readonly signal: AbortSignal,
  ) {
    this.#deadline = Date.now() + Math.max(task.timeLeftMs - REPLY_MS, task.timeLeftMs / 2);
  }

  /** At most `ms`, and never past the step's end. */
  within(ms: number): number {
    return Math.max(0, Math.min(ms, this.#deadline - Date.now()));
  }

  check(): void {
    if (this.signal.aborted) throw new StepError("The step was stopped.");
  }

  beginEffect(): void {
    this.check();
    this.mayHaveRun = true;
  }

  async judge(url: string): Promise<Verdict> {
    return isWebUrl(url) ? this.guard.judge(url) : "offLimits";
  }

  async require(url: string): Promise<void> {
    const verdict = await this.judge(url);
    this.check();
    if (verdict === "ungranted") throw new NeedsGrant(originOf(url));
    if (verdict === "offLimits") throw new StepError(`Off limits: ${originOf(url)}.`, "HOST_NOT_ALLOWED");
  }

  async pause(ms: number): Promise<void> {
    await this.#race(() => undefined, ms);
    this.check();
  }

  /** Waits for something that a tab must answer, which it does not while it hangs or shows a dialog. */
  async inTab<Value>(tabId: number, start: () => Promise<Value>, ms = PATIENCE_MS): Promise<Value> {
    if (await dialogIn(tabId)) throw new DialogIsOpen(tabId);
    this.check();
    const answer = await this.#race<{ value: Value }>((resolve, reject, signal) => {
      dialogEvents.addEventListener(`open:${tabId}`, () => reject(new DialogIsOpen(tabId)), { signal });
      start().then((value) => resolve({ value }), reject);
    }, this.within(ms));
    if (answer) return answer.value;
    this.check();
    const why = "The page does not answer. It is busy, or shows a dialog that only the user can close.";
    throw new StepError(why, "EXECUTION_TIMEOUT");
  }

  /** Gives nothing once the time is up or the step is stopped. */
  #race<Value>(
    start: (resolve: (value: Value) => void, reject: (error: Error) => void, over: AbortSignal) => void,
    ms: number,
  ): Promise<Value | undefined> {
    const over = new AbortController();
    return new Promise<Value | undefined>((resolve, reject) => {
      const timer = setTimeout(() => resolve(undefined), this.signal.aborted ? 0 : ms);
      over.signal.addEventListener("abort", () => clearTimeout(timer));
      this.signal.addEventListener("abort", () => resolve(undefined), { signal: over.signal });
      start(resolve, reject, over.signal);
    }).finally(() => over.abort());
  }
}
