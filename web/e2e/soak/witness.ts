import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

/** How long anything may take once the server and its store are there. */
const PATIENCE_MS = 60_000;
const POLL_MS = 15;

export type Check = "lost" | "order" | "twice" | "consent" | "outcome" | "stuck" | "leak" | "crash" | "refused";

/** The instants at which a fault is most likely to do harm. */
export type Moment = "call" | "agent's call" | "tab's call" | "browser step" | "ask" | "answer" | "message";

/** Thrown at whatever still waits when the run is over. */
export class Ended extends Error {}

export function ignoreEnded(error: unknown): void {
  if (!(error instanceof Ended)) throw error;
}

/** Keeps what happened in a run, and what should not have. */
export class Witness {
  readonly violations: string[] = [];
  readonly tally = new Map<string, number>();
  /** The server's output, with the faults between its lines. */
  readonly log: string[] = [];
  private readonly moments = new EventEmitter();
  private recoveredAt = 0;
  private hasEnded = false;

  count(what: string): void {
    this.tally.set(what, this.times(what) + 1);
  }

  times(what: string): number {
    return this.tally.get(what) ?? 0;
  }

  note(text: string): void {
    this.log.push(`${new Date().toISOString()} SOAK ${text}`);
  }

  violated(check: Check, detail: string): void {
    if (this.hasEnded) return;
    this.violations.push(`${check}: ${detail}`);
    this.note(`VIOLATION ${check}: ${detail}`);
  }

  /** For a violation after which the run cannot go on. */
  abandon(check: Check, detail: string): Ended {
    this.violated(check, detail);
    this.end();
    return new Ended(detail);
  }

  end(): void {
    this.hasEnded = true;
  }

  get isOver(): boolean {
    return this.hasEnded;
  }

  reach(moment: Moment): void {
    this.moments.emit(moment);
  }

  /** Returns at the next such moment, or after `patienceMs` without one. */
  async next(moment: Moment, patienceMs: number): Promise<void> {
    await once(this.moments, moment, { signal: AbortSignal.timeout(patienceMs) }).catch(() => undefined);
  }

  /** The server or its store is back, so what waited for it gets its time anew. */
  recovered(): void {
    this.recoveredAt = Date.now();
  }

  /** Polls for a truthy value. If none comes in time, the run is abandoned. */
  async until<T>(what: () => string, look: () => T | Promise<T>, check: Check = "stuck"): Promise<NonNullable<T>> {
    for (const began = Date.now(); !this.hasEnded; await sleep(POLL_MS)) {
      const found = await look();
      if (found) return found;
      if (Date.now() > Math.max(began, this.recoveredAt) + PATIENCE_MS)
        throw this.abandon(check, `waited ${PATIENCE_MS / 1000} seconds for ${what()}`);
    }
    throw new Ended(what());
  }

  /** Awaits `work` within the same bound. */
  async within<T>(what: string, work: Promise<T>): Promise<T> {
    let isSettled = false;
    const watched = work.finally(() => (isSettled = true));
    const bound = this.until(
      () => what,
      () => isSettled,
    );
    return Promise.race([watched, bound.then(() => watched)]);
  }
}
