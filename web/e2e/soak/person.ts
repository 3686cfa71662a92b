import { setTimeout as sleep } from "node:timers/promises";
import type { Ask, AskOutcome, AskSettled } from "../../client/src/generated/protocol.ts";
import type { Job } from "./job.ts";
import type { Random } from "./random.ts";
import type { Shown } from "./reader.ts";
import { ignoreEnded } from "./witness.ts";
import type { World } from "./world.ts";

/** Answers the asks of one thread, as each job says. */
export class Person {
  private readonly replies = new Map<string, Promise<void>>();
  /** What the server said had become of each ask that it took an answer for. */
  private readonly settled = new Map<string, AskOutcome>();

  constructor(
    private readonly world: World,
    private readonly random: Random,
  ) {}

  notice(ask: Ask, job: Job): void {
    if (this.replies.has(ask.id)) return;
    this.world.witness.reach("ask");
    this.replies.set(ask.id, this.reply(ask, job).catch(ignoreEnded));
  }

  /** An answer that the server took is the one that counted. */
  async check({ askOutcomes }: Shown): Promise<void> {
    const { witness } = this.world;
    await Promise.all(this.replies.values());
    for (const [id, outcome] of askOutcomes) {
      witness.count(`ask: ${outcome}`);
      const told = this.settled.get(id) ?? outcome;
      if (told !== outcome) witness.violated("lost", `${id} was settled as ${told}, and closed as ${outcome}`);
    }
  }

  private async reply(ask: Ask, job: Job): Promise<void> {
    const { effects, rest, witness } = this.world;
    if (job.reply === "ignore") return;
    await sleep(this.random.between(0, 150));
    const accepts = job.reply === "accept";
    const approved = accepts && ask.kind === "approval" ? effectOf(ask, job) : undefined;
    if (approved) effects.approve(approved);
    const answer = await rest.answer("POST", `/api/asks/${ask.id}/answer`, answerFor(ask, accepts));
    if (answer.status === 200) {
      this.settled.set(ask.id, (JSON.parse(answer.body) as AskSettled).outcome);
      witness.reach("answer");
    } else if (answer.status !== 409) {
      witness.violated(answer.status === 404 ? "lost" : "refused", `the answer to ${ask.id}: ${answer.body}`);
    } else if (approved && !answer.wasRepeated) effects.ruleOut(approved, "its approval came too late");
  }
}

function answerFor({ kind }: Ask, accepts: boolean): object {
  // The ACP agent's own request comes through while its tool's server is down. The gateway still decides the call.
  if (kind === "permission") return { optionId: "once" };
  return kind === "approval" ? { decision: accepts ? "allow" : "deny" } : { confirmed: accepts };
}

function effectOf(approval: Extract<Ask, { kind: "approval" }>, job: Job): string | undefined {
  if (approval.viewId) return String(approval.arguments.gate);
  return job.effects[(approval.step?.number ?? 1) - 1];
}
