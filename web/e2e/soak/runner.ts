import { setTimeout as sleep } from "node:timers/promises";
import { type Fault, faultsFor } from "./faults.ts";
import { checkLevelling, usageAtRest, usageWhenNew } from "./leaks.ts";
import type { Usage } from "./processes.ts";
import { Random } from "./random.ts";
import { type Place, Visit } from "./visit.ts";
import { Ended, ignoreEnded, type Witness } from "./witness.ts";
import { type Workload, WORKLOADS } from "./workloads.ts";
import type { World } from "./world.ts";

/** One person at work in each. */
const LANES: Place[] = ["chat", "chat", "chat", "chat", "chat", "chat", "coding agent", "coding agent", "mini app"];
/** How long a fault waits for its moment. One that has hit nothing is repeated, and then waits longer. */
const AIM_MS = { planned: 600, repeated: 10_000 };
const ROUNDS_TO_JUDGE_MEMORY = 6;

export interface Plan {
  seed: number;
  /** Plain `kill -9`s of the server. Other faults add some. */
  kills: number;
  /** Rounds of the faults that leave the server alive, with a measurement after each. */
  rounds: number;
  /** The run fails if it takes longer. */
  minutes: number;
}

export interface Outcome {
  witness: Witness;
  faults: Fault[];
  /** Of the server at rest, after each round. */
  usage: Usage[];
}

/** Runs the plan, and clears the world away. */
export async function soak(world: World, plan: Plan): Promise<Outcome> {
  const { witness } = world;
  const run = new Run(world, plan);
  const overdue = (): void => void witness.abandon("stuck", `the run took more than ${plan.minutes} minutes`);
  const deadline = setTimeout(overdue, plan.minutes * 60_000);
  try {
    await run.play().catch(ignoreEnded);
  } finally {
    clearTimeout(deadline);
    await world.stop();
  }
  return { witness, faults: run.faults, usage: run.usage };
}

class Run {
  readonly faults: Fault[];
  readonly usage: Usage[] = [];
  private readonly random: Random;

  constructor(
    private readonly world: World,
    private readonly plan: Plan,
  ) {
    this.faults = faultsFor(world);
    this.random = new Random(String(plan.seed));
  }

  async play(): Promise<void> {
    const { world, plan, faults } = this;
    await world.start();
    const fresh = await usageWhenNew(world);

    const times = ({ share }: Fault): number => Math.max(1, Math.round(share * plan.kills));
    const all = faults.flatMap((fault) => Array<Fault>(times(fault)).fill(fault));
    await this.underLoad("kills", all);

    const sparing = faults.filter(({ endsServer }) => !endsServer);
    for (let round = 1; round <= plan.rounds; round++) {
      await this.underLoad(`round ${round}`, sparing);
      this.usage.push(await usageAtRest(world, fresh));
    }
    if (plan.rounds >= ROUNDS_TO_JUDGE_MEMORY) checkLevelling(world.witness, this.usage);

    world.witness.note("the faults have stopped");
    await world.device.connect();
    await Promise.all(WORKLOADS.map((workload) => this.succeed(workload)));
    world.device.disconnect();
    await usageAtRest(world, fresh);

    // From the store, and not from the memory of the server that wrote it.
    await world.subject.end("SIGKILL");
    await world.subject.start();
    await world.archive.check();
    await world.subject.endForGood();
  }

  /** Inflicts the faults while every lane works, and then lets the lanes finish. */
  private async underLoad(phase: string, faults: Fault[]): Promise<void> {
    const { device, witness } = this.world;
    const random = this.random.fork(phase);
    let isOver = false;
    const inflictAll = async (): Promise<void> => {
      for (const fault of random.shuffled(faults)) await this.inflict(fault, random, AIM_MS.planned);
      for (const fault of faults)
        while (!witness.times(fault.proof)) await this.inflict(fault, random, AIM_MS.repeated);
      isOver = true;
    };
    witness.note(`phase: ${phase}`);
    await device.connect();
    const lanes = LANES.map((place, index) => this.work(place, random.fork(`lane ${index}`), () => isOver));
    await Promise.all([inflictAll(), ...lanes]);
    device.disconnect();
  }

  private async inflict(fault: Fault, random: Random, aimMs: number): Promise<void> {
    const { subject, witness } = this.world;
    const own = random.fork(String(random.between(0, 1e9)));
    await sleep(own.between(0, fault.endsServer ? 500 : 100));
    if (!own.oneIn(4)) await witness.next(own.pick(fault.moments), aimMs);
    if (witness.isOver) throw new Ended(fault.name);
    witness.note(`fault: ${fault.name}`);
    await fault.inflict(this.world, own);
    witness.count(`fault: ${fault.name}`);
    subject.checkOrphans();
  }

  /** Goes through the place's workloads in a random order, up to three to a thread. */
  private async work(place: Place, random: Random, isOver: () => boolean): Promise<void> {
    const deck: Workload[] = [];
    for (let visits = 0; !isOver(); visits++) {
      if (deck.length === 0) deck.push(...random.shuffled(WORKLOADS.filter((workload) => workload.place === place)));
      const hand = deck.splice(0, random.between(1, 3));
      await Visit.pay(this.world, random.fork(`visit ${visits}`), place, async (visit) => {
        for (const workload of hand) if (!isOver()) await this.attempt(workload, visit);
      });
      await sleep(random.between(0, 200));
    }
  }

  /** A restarted MCP server or a busy machine can still spoil an attempt. */
  private async succeed(workload: Workload): Promise<void> {
    const random = this.random.fork(workload.name);
    await this.world.witness.until(
      () => `"${workload.name}" to work once the faults had stopped`,
      () => Visit.pay(this.world, random, workload.place, (visit) => this.attempt(workload, visit)),
    );
  }

  private async attempt(workload: Workload, visit: Visit): Promise<boolean> {
    const wentWell = await workload.run(visit);
    this.world.witness.count(`${wentWell ? "whole" : "disturbed"}: ${workload.name}`);
    return wentWell;
  }
}
