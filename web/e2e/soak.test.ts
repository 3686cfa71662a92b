import { expect, it } from "vitest";
import { report } from "./soak/report.ts";
import { soak } from "./soak/runner.ts";
import { WORKLOADS } from "./soak/workloads.ts";
import { World } from "./soak/world.ts";

const PLAN = { seed: 1, kills: 3, rounds: 0, minutes: 5 };

it(
  "keeps the invariants under every workload, and every fault that needs no privilege",
  { timeout: 360_000 },
  async () => {
    const outcome = await soak(await World.create({ store: "folder", release: false }), PLAN);
    const { witness, faults } = outcome;
    const table = report(PLAN.seed, outcome);
    expect(witness.violations, table).toEqual([]);

    const wanted = [
      ...faults.flatMap(({ name, proof }) => [`fault: ${name}`, proof]),
      ...WORKLOADS.map(({ name }) => `whole: ${name}`),
      ...["done", "denied", "cancelled", "unknown"].map((state) => `effect: reported ${state}`),
      "reader: snapshots",
    ];
    const missing = wanted.filter((what) => witness.times(what) === 0);
    expect(missing, table).toEqual([]);
  },
);
