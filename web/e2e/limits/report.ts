import { type Case, keyOf } from "./case.ts";
import type { Held } from "./coverage.ts";
import type { Outcome } from "./trial.ts";

const WIDTHS = [25, 42, 22, 22];
const SAID_CHARS = 140;

function print(...cells: string[]): void {
  console.log(cells.map((cell, index) => cell.padEnd(WIDTHS[index] ?? 0)).join(" "));
}

function cost({ seconds, peakMib, fault }: Outcome): string {
  return `${seconds?.toFixed(2) ?? "-"} s, ${peakMib ?? "-"} MiB${fault ? " FAULT" : ""}`;
}

export function printHeading(capMib: number): void {
  console.log(`Each cell is a new server, capped at ${capMib} MiB: the time taken, and its peak resident memory.\n`);
  print("Limit", "Way", "Just under", "Far over", "What was said");
}

export function printRow({ limit, way }: Case, under: Outcome, over: Outcome): void {
  print(keyOf(limit), way, cost(under), cost(over), (over.said ?? "").replace(/\s+/g, " ").slice(0, SAID_CHARS));
}

export function printHeld({ limit, file, test }: Held): void {
  print(keyOf(limit), `held by ${file}: ${test}`);
}
