// What /proc says about the server and its descendants.

import { readdirSync, readFileSync, readlinkSync } from "node:fs";

export interface Process {
  pid: number;
  parent: number;
  /** At most 15 characters. */
  program: string;
  /** Tells it from a later process with the same id. */
  startedAt: string;
  isZombie: boolean;
}

export interface Usage {
  anonymousKiB: number;
  threads: number;
  descriptors: number;
  /** The descriptors that are not the store's, whose pool grows with the load. */
  plainDescriptors: number;
  children: number;
}

/** A process or a descriptor can go between being listed and being read. */
function ifPresent<T>(read: () => T): T[] {
  try {
    return [read()];
  } catch {
    return [];
  }
}

function describe(pid: number): Process {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  const end = stat.lastIndexOf(")");
  const fields = stat.slice(end + 2).split(" ");
  const program = stat.slice(stat.indexOf("(") + 1, end);
  return { pid, program, isZombie: fields[0] === "Z", parent: Number(fields[1]), startedAt: fields[19] ?? "" };
}

function all(): Process[] {
  const ids = readdirSync("/proc").map(Number).filter(Number.isInteger);
  return ids.flatMap((pid) => ifPresent(() => describe(pid)));
}

export function descendants(pid: number, among: Process[] = all()): Process[] {
  return among.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendants(child.pid, among)]);
}

export function isRunning({ pid, startedAt }: Process): boolean {
  return ifPresent(() => describe(pid)).some((now) => now.startedAt === startedAt && !now.isZombie);
}

/** Finds also a child that was started so late that nobody saw it under its parent. */
export function workingIn(folder: string): Process[] {
  const isInside = (path: string): boolean => `${path}/`.startsWith(`${folder}/`);
  return all().filter(({ pid }) => ifPresent(() => readlinkSync(`/proc/${pid}/cwd`)).some(isInside));
}

/** Returns whether it was still there. */
export function kill(target: Process): boolean {
  return isRunning(target) && ifPresent(() => process.kill(target.pid, "SIGKILL")).length > 0;
}

export function usageOf(pid: number): Usage {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const field = (name: string): number => Number(RegExp(`^${name}:\\s*(\\d+)`, "m").exec(status)?.[1]);
  const folder = `/proc/${pid}/fd`;
  const targets = readdirSync(folder).flatMap((name) => ifPresent(() => readlinkSync(`${folder}/${name}`)));
  // PostgreSQL is reached through a Unix socket.
  const rows = readFileSync(`/proc/${pid}/net/unix`, "utf8").split("\n");
  const unixSockets = new Set(rows.map((row) => `socket:[${row.split(/\s+/)[6]}]`));
  return {
    anonymousKiB: field("RssAnon"),
    threads: field("Threads"),
    descriptors: targets.length,
    plainDescriptors: targets.filter((target) => !target.includes("sidelight.db") && !unixSockets.has(target)).length,
    children: descendants(pid).length,
  };
}
