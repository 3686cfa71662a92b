import { inspect } from "node:util";
import { expect, test } from "vitest";
import { seeded } from "../frames/src/charts/seeded.testing.ts";

export type Random = (below: number) => number;

const SHARED = [Object, Array, Function, String].flatMap((kind) => [kind, kind.prototype]);

function whole(name: string, usual: number): number {
  const value = Number(process.env[name] ?? usual);
  if (!Number.isSafeInteger(value) || value < 0) throw new Error(`${name} must be a whole number.`);
  return value;
}

/**
 * A test that checks `cases` inputs, or FUZZ_CASES. Case n has the seed FUZZ_SEED + n, so a failure can be run alone.
 * `check` names what became of the input, and each of `outcomes` must occur, so that no branch of it goes untried.
 */
export function fuzz<Input>(
  name: string,
  { cases, outcomes }: { cases: number; outcomes: string[] },
  make: (random: Random) => Input,
  check: (input: Input, random: Random) => string | Promise<string>,
): void {
  const [first, count] = [whole("FUZZ_SEED", 1), whole("FUZZ_CASES", cases)];
  test(name, { timeout: count > cases ? 0 : 60_000 }, async () => {
    const before = SHARED.map(Reflect.ownKeys);
    const seen = new Set<string>();
    for (let seed = first; seed < first + count; seed++) {
      const random = seeded(seed);
      const input = make(random);
      try {
        seen.add(await check(input, random));
      } catch (cause) {
        const shown = inspect(input, { depth: 6, maxStringLength: 500, maxArrayLength: 20 });
        throw new Error(`FUZZ_SEED=${seed} FUZZ_CASES=1 fails on ${shown}`, { cause });
      }
    }
    expect(SHARED.map(Reflect.ownKeys), "a prototype was polluted").toEqual(before);
    if (count >= cases) expect([...seen].sort()).toEqual(outcomes.toSorted());
  });
}

export function pick<T>(random: Random, choices: readonly T[]): T {
  return choices[random(choices.length)] as T;
}
