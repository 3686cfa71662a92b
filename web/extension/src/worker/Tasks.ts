import type { BrowserCode, BrowserTask, StepOutcome } from "@sidelight/client";
import type { Guard, Verdict } from "../guard";
import { webUrl } from "../sites";
import type { LoggedAction } from "../view";
import { readStep, stepType } from "./language";

/** How long a stopped step has to say whether its input went out. One that hangs must not hold up the next. */
const WIND_DOWN_MS = 1_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const STOPS = {
  cancelled: ["EXECUTION_ERROR", "The step was cancelled."],
  paused: ["EXTENSION_PAUSED", "The user has paused the extension. Only they can resume it, in its side panel."],
  late: ["EXECUTION_TIMEOUT", "The step did not end in time, and was stopped."],
  ungranted: ["HOST_PERMISSION_REQUIRED", "The user took away access to this site during the step."],
  offline: ["EXTENSION_OFFLINE", "The browser lost its connection before this step began."],
} satisfies Record<string, [BrowserCode, string]>;

type Stop = keyof typeof STOPS;

export interface TasksOwner {
  runStep(task: BrowserTask, guard: Guard, signal: AbortSignal): Promise<StepOutcome>;
  endSession(leavesDialogs?: boolean): Promise<void>;
  judge(url: string, task: BrowserTask): Promise<Verdict>;
  /** Records the id for good. False if it was recorded before. */
  claim(id: string): Promise<boolean>;
  isPaused(): boolean;
  reply(id: string, outcome: StepOutcome): void;
  log(action: LoggedAction): void;
}

interface Job {
  task: BrowserTask;
  deadline: number;
  controller: AbortController;
  begun: boolean;
  stop?: Stop;
  /** The origins that it was let into. */
  origins: Set<string>;
}

function failed(code: BrowserCode, message: string, mayHaveRun: boolean): StepOutcome {
  return { kind: "failed", code, message, mayHaveRun };
}

/** Runs steps one at a time, each at most once. */
export class Tasks {
  #queue: Promise<unknown> = Promise.resolve();
  readonly #jobs = new Map<string, Job>();
  readonly #owner: TasksOwner;

  constructor(owner: TasksOwner) {
    this.#owner = owner;
  }

  ids(): string[] {
    return [...this.#jobs.keys()];
  }

  take(task: BrowserTask): void {
    if (this.#jobs.has(task.id)) return;
    const deadline = Date.now() + task.timeLeftMs;
    const job: Job = { task, deadline, controller: new AbortController(), begun: false, origins: new Set() };
    const timer = setTimeout(() => this.#stop(job, "late"), Math.min(task.timeLeftMs, LONGEST_TIMER_MS));
    this.#jobs.set(task.id, job);
    if (this.#owner.isPaused()) this.#stop(job, "paused");
    this.#enqueue(async () => {
      const outcome = await this.#attempt(job).catch((error: unknown) =>
        failed("EXECUTION_ERROR", `The extension failed: ${String(error)}`, job.begun && task.binding !== undefined),
      );
      clearTimeout(timer);
      this.#jobs.delete(task.id);
      if (job.stop !== "cancelled") this.#owner.reply(task.id, outcome);
      if (outcome.kind !== "inspected") this.#owner.log(logged(job, outcome));
    });
  }

  cancel(id: string): void {
    const job = this.#jobs.get(id);
    if (job) this.#stop(job, "cancelled");
  }

  stopAll(why: "paused" | "cancelled"): void {
    for (const job of this.#jobs.values()) this.#stop(job, why);
    // At once, and again afterwards, in case a step was attaching the debugger just then.
    void this.#owner.endSession(true);
    this.endSession();
  }

  grantRemoved(origin: string): void {
    for (const job of this.#jobs.values()) if (job.origins.has(origin)) this.#stop(job, "ungranted");
    this.endSession();
  }

  /** The running step goes on. Those that wait do not begin, since a cancel could no longer reach them. */
  connectionLost(): void {
    for (const job of this.#jobs.values()) if (!job.begun) this.#stop(job, "offline");
    this.endSession();
  }

  /** After the steps that it has now. */
  endSession(): void {
    this.#enqueue(() => this.#owner.endSession());
  }

  #enqueue(work: () => Promise<void>): void {
    this.#queue = this.#queue.then(work).catch(console.error);
  }

  #stop(job: Job, why: Stop): void {
    job.stop ??= why;
    job.controller.abort();
  }

  /** Timers stand still while the machine sleeps, so the deadline is also read from the clock. */
  #stopOf(job: Job): Stop | undefined {
    if (Date.now() >= job.deadline) this.#stop(job, "late");
    return job.stop;
  }

  async #attempt(job: Job): Promise<StepOutcome> {
    const { task, controller } = job;
    const reading = readStep(task.step);
    if ("fault" in reading) return failed("EXECUTION_ERROR", reading.fault, false);
    if (!(await this.#owner.claim(task.id))) {
      return failed(
        "EXECUTION_ERROR",
        "This step was delivered before, and is not run again.",
        task.binding !== undefined,
      );
    }
    const early = this.#stopOf(job);
    if (early) return failed(STOPS[early][0], STOPS[early][1], false);

    job.begun = true;
    const givenUp = new Promise<undefined>((resolve) => {
      controller.signal.addEventListener("abort", () => setTimeout(() => resolve(undefined), WIND_DOWN_MS));
    });
    const outcome = await Promise.race([this.#owner.runStep(task, this.#guard(job), controller.signal), givenUp]);
    if (outcome && !job.stop) return outcome;
    // Whatever a stopped step has read stays here.
    const mayHaveRun =
      outcome?.kind === "failed" ? outcome.mayHaveRun : task.binding !== undefined && outcome?.kind !== "needsGrant";
    const [code, message] = STOPS[job.stop ?? "late"];
    return failed(code, message, mayHaveRun);
  }

  #guard(job: Job): Guard {
    return {
      judge: async (url) => {
        const verdict = await this.#owner.judge(url, job.task);
        if (this.#stopOf(job)) return "offLimits";
        if (verdict === "granted") job.origins.add(new URL(url).origin);
        return verdict;
      },
    };
  }
}

/** Nothing that was typed, and not the agent's summary either, which may repeat it. */
function logged({ task, origins, stop }: Job, outcome: Exclude<StepOutcome, { kind: "inspected" }>): LoggedAction {
  const step = stepType(task.step) ?? "unknown";
  const asked = step === "unknown" || !("url" in task.step) ? undefined : task.step.url;
  // After a click, the tab may be on another site than the one that was clicked.
  const after = outcome.kind === "done" && task.binding === undefined ? outcome.activeUrl : undefined;
  const address = outcome.kind === "needsGrant" ? outcome.origin : (asked ?? after ?? [...origins][0]);
  const site = step === "list_tabs" ? undefined : webUrl(address ?? "")?.origin;
  return {
    at: Date.now(),
    step,
    site,
    outcome: stop === "cancelled" ? stop : outcome.kind === "failed" ? outcome.code : outcome.kind,
  };
}
