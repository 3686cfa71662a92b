// Tries every key of `[limits]` just under and far over, each time on a new server whose memory is capped. Linux only.
//
// Arguments pick the cases whose key or way contains one of them. `--debug` uses the debug binary, `--program` any other,
// and `--cap` sets the cap in MiB.

import { parseArgs } from "node:util";
import { keyOf } from "./limits/case.ts";
import { CASES, gapsIn, HELD_ELSEWHERE } from "./limits/coverage.ts";
import { printHeading, printHeld, printRow } from "./limits/report.ts";
import { proveCap, type Settings, tryOver, tryUnder } from "./limits/trial.ts";

const { values, positionals: names } = parseArgs({
  allowPositionals: true,
  options: { debug: { type: "boolean" }, program: { type: "string" }, cap: { type: "string", default: "1024" } },
});
const settings: Settings = {
  program: values.program ?? (values.debug ? "sidelight" : "../release/sidelight"),
  capMib: Number(values.cap),
  slowness: values.debug ? 10 : 1,
};

function isPicked(...words: string[]): boolean {
  return names.length === 0 || names.some((name) => words.join(" ").includes(name));
}

const cases = CASES.filter(({ limit, way }) => isPicked(keyOf(limit), way));
const held = HELD_ELSEWHERE.filter(({ limit }) => isPicked(keyOf(limit)));
if (cases.length + held.length === 0) throw new Error(`No case matches ${names.join(" or ")}.`);
if (!Number.isInteger(settings.capMib) || settings.capMib < 1) throw new Error("--cap takes a whole number of MiB.");

const faults = gapsIn(await proveCap(settings));
printHeading(settings.capMib);
for (const each of cases) {
  const outcomes = { under: await tryUnder(each, settings), over: await tryOver(each, settings) };
  printRow(each, outcomes.under, outcomes.over);
  for (const [side, { fault }] of Object.entries(outcomes)) {
    if (fault) faults.push(`${keyOf(each.limit)}, ${each.way}, ${side}: ${fault}`);
  }
}
held.forEach(printHeld);
console.log(`\n${cases.length} cases in ${process.uptime().toFixed(0)} s. Faults: ${faults.length}`);
for (const fault of faults) console.log(`- ${fault}`);
process.exit(faults.length === 0 ? 0 : 1);
