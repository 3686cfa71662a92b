import { setTimeout as sleep } from "node:timers/promises";
import type { ConnectionList } from "../../client/src/generated/protocol.ts";
import { type Usage, usageOf } from "./processes.ts";
import type { Witness } from "./witness.ts";
import type { World } from "./world.ts";

/** How far each may rise between the earlier and the later rounds. Pools and the allocator keep some of what they had. */
const SLACK = { anonymousKiB: 8 * 1024, descriptors: 4, threads: 4 };
const LONGEST_BACK_OFF_MS = 10_000;
const BUSY = /^sidelight_(connections|open_turns)\b.* (?!0$)\S+$/gm;

/** The least of several looks, since the sockets of the looks themselves take a moment to close. */
export async function usageWhenNew(world: World): Promise<Usage> {
  await usageAtRest(world);
  const looks: Usage[] = [];
  while (looks.length < 10) looks.push(await sleep(10).then(() => usageOf(world.subject.pid)));
  return looks.reduce((least, usage) => (usage.plainDescriptors < least.plainDescriptors ? usage : least));
}

/** With no client left, waits until the server holds no more than a new one did, and measures it. */
export async function usageAtRest({ rest, subject, witness }: World, fresh?: Usage): Promise<Usage> {
  let held = "";
  const look = async (): Promise<Usage | undefined> => {
    // Before the requests, which have sockets too.
    const usage = usageOf(subject.pid);
    const { connections } = await rest.json<ConnectionList>("GET", "/api/connections");
    // After many kills a server's next start is minutes away. A person would press Restart.
    for (const { id, retryAt = 0 } of connections)
      if (retryAt > Date.now() + LONGEST_BACK_OFF_MS) await rest.answer("POST", `/api/connections/${id}/restart`);
    const busy = (await rest.answer("GET", "/metrics")).body.match(BUSY) ?? [];
    const unready = connections.filter(({ state }) => state !== "ready").map(({ id, state }) => `${id} ${state}`);
    const excess = (["children", "plainDescriptors"] as const)
      .filter((key) => fresh && usage[key] > fresh[key])
      .map((key) => `${usage[key]} ${key} against ${fresh?.[key]}`);
    held = [...busy, ...unready, ...excess].join(", ");
    return held ? undefined : usage;
  };
  return witness.until(() => `the server to come to rest; it has ${held}`, look, "leak");
}

/** The first third of the rounds warms the server up. A leak raises the floor, so the least of the other thirds are compared. */
export function checkLevelling(witness: Witness, rounds: Usage[]): void {
  const third = Math.floor(rounds.length / 3);
  for (const key of ["anonymousKiB", "descriptors", "threads"] as const) {
    const values = rounds.map((usage) => usage[key]);
    const rise = Math.min(...values.slice(-third)) - Math.min(...values.slice(third, -third));
    if (rise > SLACK[key]) witness.violated("leak", `${key} does not level off: ${values.join(", ")}`);
  }
}
