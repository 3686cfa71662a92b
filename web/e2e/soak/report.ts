import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Outcome } from "./runner.ts";
import { WORKLOADS } from "./workloads.ts";

const ARTIFACTS = join(import.meta.dirname, "../artifacts");
const GROUPS = ["fault", "hit", "thread", "message", "turn", "ask", "effect", "reader"];
const VIOLATIONS_SHOWN = 20;

function row(label: string, ...cells: (string | number)[]): string {
  return label.padEnd(36) + cells.map((cell) => String(cell).padStart(10)).join("");
}

/** What was done, and what went wrong. After a violation it also saves the log. */
export function report(seed: number, { witness, usage }: Outcome): string {
  const lines = [row(`Seed ${seed}`, "whole", "disturbed")];
  for (const { name } of WORKLOADS)
    lines.push(row(name, witness.times(`whole: ${name}`), witness.times(`disturbed: ${name}`)));
  lines.push("");
  for (const group of GROUPS) {
    const entries = [...witness.tally].filter(([what]) => what.startsWith(`${group}: `)).sort();
    lines.push(group.padEnd(9) + entries.map(([what, times]) => `${what.slice(group.length + 2)} ${times}`).join("; "));
  }
  if (usage.length > 0) {
    lines.push("", row("At rest, after", "anon. MiB", "files", "threads", "children"));
    for (const [index, { anonymousKiB, descriptors, threads, children }] of usage.entries())
      lines.push(row(`round ${index + 1}`, (anonymousKiB / 1024).toFixed(1), descriptors, threads, children));
  }
  const { violations, log } = witness;
  if (violations.length === 0) return [...lines, "", "Every check held."].join("\n");

  const path = join(ARTIFACTS, `soak-${seed}.log`);
  mkdirSync(ARTIFACTS, { recursive: true });
  writeFileSync(path, log.join("\n"));
  const verdict = `Violations: ${violations.length}. The log is in ${path}`;
  return [...lines, "", ...violations.slice(0, VIOLATIONS_SHOWN), verdict].join("\n");
}
