// Limits of time, set low. Under, the other side answers shortly before the end; over, it never does.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { type Case, keyOf } from "../case.ts";
import { mcpOver, type Peers } from "../peers.ts";
import { joined, type Piece } from "../pieces.ts";
import { assertDone, assertRan, callsOf, failureOf, type Rig } from "../Rig.ts";
import { resultOf, type RpcMessage } from "../RpcPeer.ts";
import {
  browserSteps,
  MINI_APP,
  openDeviceSocket,
  openMiniApp,
  pairDevice,
  replyOfApp,
  replyOfDevice,
} from "../sockets.ts";
import { event, FINISH } from "../StreamingModel.ts";

const SECONDS = 2;
const IN_TIME_MS = 1500;
const REPORT_EVERY_MS = 100;

/** `wait` is the other side's delay. Returns what was said if the work failed, and nothing if it succeeded. */
type Work = (rig: Rig, wait: () => Promise<void>) => Promise<string | undefined>;

function timed(limit: Case["limit"], way: string, more: Partial<Case> & { also?: string }, work: Work): Case {
  return {
    limit,
    way: `${way}, set to ${SECONDS}`,
    ...more,
    config: (peers: Peers) => `${more.config?.(peers) ?? ""}[limits]\n${keyOf(limit)} = ${SECONDS}\n${more.also ?? ""}`,
    under: async (rig) => assert.equal(await work(rig, () => sleep(IN_TIME_MS)), undefined),
    async over(rig) {
      const start = performance.now();
      const said = await work(rig, () => new Promise(() => undefined));
      assert.ok(performance.now() - start > IN_TIME_MS, `It ended early: ${said}`);
      return said ?? "It was not refused.";
    },
  };
}

async function outcomeOf(
  rig: Rig,
  name: string,
  args?: string[],
  meanwhile?: () => Promise<void>,
): Promise<string | undefined> {
  // If it fails, so does the call.
  meanwhile?.().catch(() => undefined);
  const answer = await rig.turnCalling(name, args);
  return callsOf(answer)[0]?.state === "done" ? undefined : failureOf(answer);
}

function willWork({ peers }: Rig, wait: () => Promise<void>, reports = false): void {
  peers.mcp.plans.set("tools/call", async function* (request: RpcMessage): AsyncGenerator<Piece> {
    const done = wait().then(() => true);
    for (let progress = 1; reports && !(await Promise.race([done, sleep(REPORT_EVERY_MS)])); progress++) {
      const params = { progressToken: request.params?._meta?.progressToken, progress };
      yield `${JSON.stringify({ jsonrpc: "2.0", method: "notifications/progress", params })}\n`;
    }
    await done;
    yield* resultOf(request, ['{"content":[{"type":"text","text":"Done"}]}']);
  });
}

export const OF_TIME: Case[] = [
  timed("callSeconds", "silent MCP server", { config: mcpOver("HTTP") }, (rig, wait) => {
    willWork(rig, wait);
    return outcomeOf(rig, "peer_work");
  }),
  timed("longCallSeconds", "endless progress", { config: mcpOver("stdio"), also: "call_seconds = 1" }, (rig, wait) => {
    willWork(rig, wait, true);
    return outcomeOf(rig, "peer_work");
  }),
  // This refuses nothing: the caller is told how to collect the result.
  timed(
    "pendingSeconds",
    "client of /mcp",
    { config: mcpOver("HTTP"), says: /pending.*wait_for_call/ },
    async (rig, wait) => {
      willWork(rig, wait);
      const said = /"text":"(.*)"/.exec((await rig.callAsMcpClient("peer_work", ["{}"])).body)?.[1] ?? "No result.";
      return said.includes("Done") ? undefined : said;
    },
  ),
  timed("stallSeconds", "silent model", {}, async (rig, wait) => {
    async function* slow(): AsyncGenerator<string> {
      yield event({ content: "Well" });
      await wait();
      yield FINISH;
    }
    rig.peers.model.answers.push(slow());
    const answer = await rig.turn();
    return answer.ending?.reason === "done" ? undefined : failureOf(answer);
  }),
  // This refuses no input, and the dialog shows its own deadline.
  timed("askSeconds", "unanswered dialog", { says: /expired/ }, async (rig, wait) => {
    rig.peers.model.willCall("ask_user", ['{"kind":"input","title":"Which colour?"}']);
    await rig.send({ text: "Go" });
    const { ask } = await rig.event("ask.opened");
    const answering = wait().then(() => rig.server.api("POST", `/api/asks/${ask.id}/answer`, { value: "Ochre" }));
    // If it fails, the dialog goes unanswered.
    answering.catch(() => undefined);
    const answer = await rig.answer();
    const [call] = callsOf(answer);
    assertDone(answer);
    if (!call?.result?.text.includes("Ochre")) return call?.result?.text ?? "No result.";
    return void assertRan(call);
  }),
  timed(
    "appCallSeconds",
    "silent mini app",
    { config: () => MINI_APP, thread: { appId: "plan" } },
    async (rig, wait) => {
      const tab = await openMiniApp(rig);
      return outcomeOf(rig, "plan_read", undefined, async () => {
        const reply = await replyOfApp(tab, ['{"content":"Read"}']);
        await wait();
        tab.send(joined(reply));
      });
    },
  ),
  timed("browserStepSeconds", "silent device", {}, async (rig, wait) => {
    const device = await pairDevice(rig);
    return outcomeOf(rig, "browser_action", browserSteps(1), async () => {
      const reply = await replyOfDevice(device);
      await wait();
      device.send(joined(reply));
    });
  }),
  timed("browserWakeSeconds", "absent device", {}, async (rig, wait) => {
    const first = await pairDevice(rig);
    const { credential } = await first.next("paired");
    await first.close();
    return outcomeOf(rig, "browser_action", browserSteps(1), async () => {
      await wait();
      const device = await openDeviceSocket(rig);
      device.send({ type: "auth", version: 1, credential, settings: { name: "Laptop", paused: false }, running: [] });
      device.send(joined(await replyOfDevice(device)));
    });
  }),
];
