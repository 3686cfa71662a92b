import { createHash } from "node:crypto";

/** Seeded choices. Each actor has a fork of its own, so that its choices do not depend on the others' timing. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: string) {}

  fork(name: string): Random {
    return new Random(`${this.seed}/${name}`);
  }

  /** Both ends are included. */
  between(least: number, most: number): number {
    const bits = createHash("sha256").update(`${this.seed}#${this.draws++}`).digest().readUInt32BE();
    return least + (bits % (most - least + 1));
  }

  oneIn(count: number): boolean {
    return this.between(1, count) === 1;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)] as T;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.between(0, left.length - 1), 1));
  }
}
