import type { ConnectionList } from "../../client/src/generated/protocol.ts";
import { type Usage, usageOf } from "./processes.ts";
import type { Witness } from "./witness.ts";
import type { World } from "./world.ts";

/** How far each may rise between the earlier and the later rounds. Pools and the allocator keep some of what they had. */
const SLACK = { anonymousKiB: 8 * 1024, descriptors: 4, threads: 4 };
const BUSY = /^sidelight_(connections|open_turns)\b.* (?!0$)\S+$/gm;

/** With no client left, waits until the server holds no more than a new one did, and measures it. */
export async function usageAtRest({ rest, subject, witness }: World, fresh?: Usage): Promise<Usage> {
  let held = "";
  const look = async (): Promise<Usage | undefined> => {
    const { connections } = await rest.json<ConnectionList>("GET", "/api/connections");
    const busy = (await rest.answer("GET", "/metrics")).body.match(BUSY) ?? [];
    const unready = connections.filter(({ state }) => state !== "ready").map(({ id, state }) => `${id} ${state}`);
    const usage = usageOf(subject.pid);
    const excess = (["children", "plainDescriptors"] as const)
      .filter((key) => fresh && usage[key] > fresh[key])
      .map((key) => `${usage[key]} ${key} against ${fresh?.[key]}`);
    held = [...busy, ...unready, ...excess].join(", ");
    return held ? undefined : usage;
  };
  return witness.until(() => `the server to come to rest; it has ${held}`, look, "leak");
}

/** The first third of the rounds warms the server up. The least of the last third is held against the most of the second. */
export function checkLevelling(witness: Witness, rounds: Usage[]): void {
  const third = Math.floor(rounds.length / 3);
  for (const key of ["anonymousKiB", "descriptors", "threads"] as const) {
    const values = rounds.map((usage) => usage[key]);
    const rise = Math.min(...values.slice(-third)) - Math.max(...values.slice(third, -third));
    if (rise > SLACK[key]) witness.violated("leak", `${key} does not level off: ${values.join(", ")}`);
  }
}
