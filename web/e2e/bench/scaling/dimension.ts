import type { Server } from "../../support/server.ts";
import type { Store } from "../lib/command.ts";
import type { Figures } from "../lib/figures.ts";
import { memoryMiB } from "../lib/usage.ts";

/** Each time is the median of this many. */
export const RUNS = 15;
/** For what takes about a millisecond, which a few runs would not tell from noise. */
export const QUICK_RUNS = 201;

/** Something that grows. */
export interface Dimension {
  unit: string;
  sizes: number[];
  measure(store: Store, size: number): Promise<Figures>;
}

/** Much of the RSS is the program's code, which would hide growth, so the heap is given too. */
export function memoryOf({ pid }: Server): Figures {
  return { "peak RSS, MiB": memoryMiB(pid, "VmHWM"), "heap afterwards, MiB": memoryMiB(pid, "RssAnon") };
}
