// What a process has used, from Linux's /proc.

import { readFileSync } from "node:fs";
import { sum } from "./figures.ts";

const TICK_MS = 10;

type Pid = number | string | undefined;

/** User and system time: the process's own, then that of its children that have ended. */
function ticks(pid: Pid): number[] {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  return stat.slice(stat.lastIndexOf(") ")).split(" ").slice(12, 16).map(Number);
}

export function cpuMs(pid: Pid): number {
  return sum(ticks(pid).slice(0, 2)) * TICK_MS;
}

export function cpuMsWithChildren(pid: Pid): number {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
  try {
    return sum([pid, ...children].flatMap(ticks)) * TICK_MS;
  } catch {
    // A child has just ended, and its time has gone to the parent.
    return cpuMsWithChildren(pid);
  }
}

/** `VmRSS` is resident now, `VmHWM` is its peak, and `RssAnon` leaves out the program's code and other files. */
export function memoryMiB(pid: Pid, field: "VmRSS" | "VmHWM" | "RssAnon"): number {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}
