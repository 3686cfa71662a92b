import { execFileSync } from "node:child_process";

export interface Process {
  pid: number;
  parent: number;
  program: string;
}

/** Leaves out those that have ended and only wait to be reaped. */
function running(): Process[] {
  const lines = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat=,comm="], { encoding: "utf8" }).trim().split("\n");
  return lines.flatMap((line) => {
    const [pid, parent, state, ...program] = line.trim().split(/\s+/);
    return state?.startsWith("Z") ? [] : [{ pid: Number(pid), parent: Number(parent), program: program.join(" ") }];
  });
}

export function descendants(pid: number | undefined, all = running()): Process[] {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendants(child.pid, all)]);
}

export function survivors(processes: Process[]): Process[] {
  return running().filter((now) => processes.some(({ pid }) => pid === now.pid));
}
