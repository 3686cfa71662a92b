import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Server } from "../support/index.ts";

/** Past it an allocation fails, and the server aborts. It counts the heap and stacks, whether touched or not. */
export function capMemory({ pid }: Server, mib: number): void {
  execFileSync("prlimit", [`--pid=${pid}`, `--data=${mib * 2 ** 20}`, "--core=0"]);
}

/** Its peak resident memory, or what the cap counts, in MiB. Undefined once it has died. */
export function memoryOf({ pid }: Server, measure: "VmHWM" | "VmData"): number | undefined {
  try {
    const kib = new RegExp(`^${measure}:\\s*(\\d+)`, "m").exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
    return kib === undefined ? undefined : Math.ceil(Number(kib) / 1024);
  } catch {
    return undefined;
  }
}
