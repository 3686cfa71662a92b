// The long soak test. See docs/faults.md.

import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import { report } from "./soak/report.ts";
import { soak } from "./soak/runner.ts";
import { World } from "./soak/world.ts";

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: String(randomInt(1_000_000)) },
    kills: { type: "string", default: "200" },
    rounds: { type: "string", default: "9" },
    minutes: { type: "string", default: "20" },
    postgres: { type: "boolean", default: false },
    release: { type: "boolean", default: false },
  },
});

function wholeNumber(name: "seed" | "kills" | "rounds" | "minutes"): number {
  if (/^\d+$/.test(values[name])) return Number(values[name]);
  console.error(`--${name} takes a whole number, not "${values[name]}".`);
  process.exit(2);
}

const [seed, kills, rounds] = [wholeNumber("seed"), wholeNumber("kills"), wholeNumber("rounds")];
const plan = { seed, kills, rounds, minutes: wholeNumber("minutes") };
console.log(`Seed ${seed}: ${kills} kills on ${values.postgres ? "PostgreSQL" : "SQLite"}\n`);
const began = Date.now();
const world = await World.create({ store: values.postgres ? "postgres" : "disk", release: values.release });
for (const signal of ["SIGINT", "SIGTERM"])
  process.on(signal, () => world.witness.abandon("stuck", `the run was ended by ${signal}`));
const outcome = await soak(world, plan);
console.log(`${report(seed, outcome)}\nIt took ${Math.round((Date.now() - began) / 1000)} seconds.`);
process.exitCode = outcome.witness.violations.length > 0 ? 1 : 0;
