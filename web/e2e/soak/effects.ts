import type { CallState } from "../../client/src/generated/protocol.ts";
import type { Moment, Witness } from "./witness.ts";

export interface EffectPlan {
  moment: Moment;
  needsApproval: boolean;
  /** How long its tool takes to answer. Without it, the tool never does. */
  takesMs?: number;
}

interface Effect extends EffectPlan {
  times: number;
  isApproved: boolean;
  /** Why it must not happen, once that is known. */
  ruledOut?: string;
}

/** Every side effect has a name of its own. The tools report it here, whatever the server says of it. */
export class Effects {
  private readonly effects = new Map<string, Effect>();

  constructor(private readonly witness: Witness) {}

  plan(name: string, plan: EffectPlan): void {
    this.effects.set(name, { ...plan, times: 0, isApproved: false });
  }

  /** Call it before the approval is sent. */
  approve(name: string): void {
    this.get(name).isApproved = true;
  }

  hasHappened(name: string): boolean {
    return this.get(name).times > 0;
  }

  /** A tool has been called. `answer` runs when it has taken its time. */
  happen(name: string, answer: () => void): void {
    const effect = this.get(name);
    this.witness.count("effect: happened");
    if (++effect.times > 1) this.witness.violated("twice", `${name} happened ${effect.times} times`);
    if (effect.needsApproval && !effect.isApproved) this.witness.violated("consent", `${name} ran with no approval`);
    if (effect.ruledOut) this.witness.violated("outcome", `${name} happened, though ${effect.ruledOut}`);
    if (effect.takesMs !== undefined) setTimeout(answer, effect.takesMs);
    this.witness.reach(effect.moment);
  }

  ruleOut(name: string, why: string): void {
    this.get(name).ruledOut = why;
    if (this.hasHappened(name)) this.witness.violated("outcome", `${name} happened, though ${why}`);
  }

  /** Compares it with what the server says of its call. The tools never fail, so `failed` means that it did not run. */
  settle(name: string, state: CallState | undefined): void {
    this.witness.count(`effect: reported ${state ?? "never called"}`);
    if (state === "done" && !this.hasHappened(name)) this.witness.violated("outcome", `${name} is done, and never ran`);
    if (state !== "done" && state !== "unknown") this.ruleOut(name, `its call is ${state ?? "not stored"}`);
  }

  private get(name: string): Effect {
    const effect = this.effects.get(name);
    if (!effect) throw new Error(`Nobody planned the effect ${name}.`);
    return effect;
  }
}
