import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Limits } from "../../client/src/generated/protocol.ts";
import { type Case, keyOf } from "./case.ts";
import { FROM_AN_AGENT } from "./cases/agent.ts";
import { FROM_A_CLIENT } from "./cases/client.ts";
import { OF_FILES } from "./cases/files.ts";
import { FROM_AN_MCP_SERVER } from "./cases/mcp.ts";
import { FROM_THE_MODEL } from "./cases/model.ts";
import { OF_PACE } from "./cases/pace.ts";
import { OVER_SOCKETS } from "./cases/sockets.ts";
import { OF_TIME } from "./cases/time.ts";

export const CASES: Case[] = [
  FROM_A_CLIENT,
  OF_FILES,
  OF_PACE,
  OVER_SOCKETS,
  FROM_THE_MODEL,
  FROM_AN_MCP_SERVER,
  FROM_AN_AGENT,
  OF_TIME,
].flat();

export interface Held {
  limit: keyof Limits;
  file: string;
  test: string;
}

/** Limits that the browser enforces, or that refuse nothing, with the test that holds each. */
export const HELD_ELSEWHERE: Held[] = [
  {
    limit: "frameMessagesPerSecond",
    file: "web/e2e/mini-apps-bridge.test.ts",
    test: "version 3 also changes its tools, saves files and is asked who it is",
  },
  {
    limit: "appTokenSeconds",
    file: "web/e2e/mini-apps-sdk.test.ts",
    test: "refuses another app's and an expired one",
  },
  {
    limit: "longTurnSeconds",
    file: "web/e2e/away.test.ts",
    test: "offers notifications during a long turn, tells of its end",
  },
  {
    limit: "awaySeconds",
    file: "crates/sidelight/tests/it/company/people.rs",
    test: "one_who_is_away_gives_up_their_processes_and_can_come_back",
  },
  {
    limit: "leaseSeconds",
    file: "crates/sidelight/tests/it/instances.rs",
    test: "a_dead_instances_turns_are_closed_or_resumed_with_nobody_asking",
  },
  {
    limit: "drainSeconds",
    file: "crates/sidelight/tests/it/instances.rs",
    test: "sigterm_lets_a_turn_finish_and_hands_over_what_waits",
  },
];

function exists({ limit, file, test }: Held): boolean {
  const path = resolve(import.meta.dirname, "../../..", file);
  return existsSync(path) && [test, keyOf(limit)].every((words) => readFileSync(path, "utf8").includes(words));
}

/** Given the limits that the server has, says which nothing tries. */
export function gapsIn(limits: string[]): string[] {
  const covered = new Set<string>([...CASES, ...HELD_ELSEWHERE.filter(exists)].map(({ limit }) => limit));
  const gaps = limits.filter((limit) => !covered.has(limit));
  return gaps.map((limit) => `${keyOf(limit)} has no case, and no test that is named for it exists`);
}
