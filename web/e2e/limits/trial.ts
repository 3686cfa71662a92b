import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Limits, Session, Thread } from "../../client/src/generated/protocol.ts";
import { scriptedConfig, Server } from "../support/index.ts";
import { type Case, keyOf } from "./case.ts";
import { capMemory, memoryOf } from "./memory.ts";
import { startPeers } from "./peers.ts";
import { words } from "./pieces.ts";
import { assertDone, Rig, textOf } from "./Rig.ts";

const UNDER_SECONDS = 60;
/** "At once", with time to send as much as the limit lets through. */
const OVER_SECONDS = 5;
const OUT_OF_MEMORY = /memory allocation of \d+ bytes failed/;

export interface Settings {
  program: string;
  capMib: number;
  /** Multiplies every deadline. */
  slowness: number;
}

export interface Outcome {
  seconds?: number;
  peakMib?: number;
  said?: string;
  fault?: string;
}

type Needs = Pick<Case, "config" | "thread">;

async function withRig<T>(needs: Needs, program: string, use: (rig: Rig, limits: Limits) => Promise<T>): Promise<T> {
  const ended = new AbortController();
  const peers = await startPeers(ended.signal);
  const usual = `${scriptedConfig(peers.model.url, "find_agents = false")}[policy]\nallow = ["*"]\n`;
  const server = await Server.start({ config: usual + (needs.config?.(peers) ?? ""), program });
  try {
    const { limits } = await server.api<Session>("GET", "/api/session");
    const { id } = await server.api<Thread>("POST", "/api/threads", needs.thread ?? {});
    return await use(new Rig(server, peers, id), limits);
  } finally {
    await server.stop();
    ended.abort();
  }
}

function within<T>(seconds: number, what: string, work: Promise<T>): Promise<T> {
  const late = sleep(seconds * 1000, undefined, { ref: false });
  return Promise.race([work, late.then(() => assert.fail(`${what} within ${seconds} s.`))]);
}

async function assertUsable(rig: Rig): Promise<void> {
  rig.peers.model.answers.length = 0;
  rig.peers.agent.plans.clear();
  const answer = await rig.turn();
  assertDone(answer);
  assert.ok(textOf(answer) === "OK", "The next turn had another answer.");
}

function attempt(each: Case, side: "under" | "over", seconds: number, settings: Settings): Promise<Outcome> {
  return withRig(each, settings.program, async (rig, limits) => {
    const outcome: Outcome = {};
    capMemory(rig.server, settings.capMib);
    try {
      const start = performance.now();
      const work: Promise<unknown> = each[side](rig, limits[each.limit]);
      const said = await within(seconds * settings.slowness, "No outcome", work);
      outcome.seconds = (performance.now() - start) / 1000;
      if (typeof said === "string") outcome.said = said;
      await within(UNDER_SECONDS * settings.slowness, "The thread took no further turn", assertUsable(rig));
    } catch (error) {
      outcome.fault = error instanceof Error ? error.message : String(error);
    }
    outcome.peakMib = memoryOf(rig.server, "VmHWM");
    if (outcome.peakMib !== undefined) return outcome;
    // Its last words may still be in the pipe.
    await rig.server.kill();
    return {
      ...outcome,
      fault: `The server died: ${OUT_OF_MEMORY.exec(rig.server.log) ?? rig.server.log.slice(-300)}`,
    };
  });
}

export function tryUnder(each: Case, settings: Settings): Promise<Outcome> {
  return attempt(each, "under", UNDER_SECONDS, settings);
}

export async function tryOver(each: Case, settings: Settings): Promise<Outcome> {
  const outcome = await attempt(each, "over", each.seconds ?? OVER_SECONDS, settings);
  const says = each.says ?? new RegExp(`limits\\.${keyOf(each.limit)}\\b`);
  if (!says.test(outcome.said ?? "")) outcome.fault ??= `It does not name the limit: ${outcome.said?.slice(0, 300)}`;
  return outcome;
}

/** Shows that a cap bites here, by setting one that leaves no room for a file. Returns the keys of the server's limits. */
export function proveCap({ program }: Settings): Promise<string[]> {
  return withRig({}, program, async (rig, limits) => {
    capMemory(rig.server, (memoryOf(rig.server, "VmData") ?? 0) + 2);
    await rig.post("/api/uploads", words(limits.attachmentBytes)).catch(() => undefined);
    await rig.server.kill();
    assert.match(rig.server.log, OUT_OF_MEMORY, "This system does not enforce prlimit --data.");
    return Object.keys(limits);
  });
}
