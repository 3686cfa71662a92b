// What an MCP App's tab, a mini app's tab and a paired browser send.

import assert from "node:assert/strict";
import { assertWhole, type Case, ENVELOPE } from "../case.ts";
import { mcpOver, valueGiven } from "../peers.ts";
import { between, joined, nested, objects, quoted, repeated, text, zeros } from "../pieces.ts";
import type { Rig } from "../Rig.ts";
import {
  browserSteps,
  MINI_APP,
  openMiniApp,
  openTab,
  pairDevice,
  replyOfApp,
  replyOfDevice,
  type Tab,
} from "../sockets.ts";

const BESIDE_MINI_APP = { config: () => MINI_APP, thread: { appId: "plan" } };

/** Opens an app, and has it make a request in one frame. */
async function askAsApp(rig: Rig, method: string, params: string): Promise<Tab> {
  const viewId = (await rig.call("peer_open")).view?.id;
  const tab = await openTab(rig);
  const start = JSON.stringify({ type: "appRequest", requestId: "1", threadId: rig.threadId, viewId, method });
  tab.send(`${start.slice(0, -1)},"params":${params}}`);
  return tab;
}

function callAsApp(rig: Rig, value: string): Promise<Tab> {
  return askAsApp(rig, "tools/call", `{"name":"work","arguments":{"value":${value}}}`);
}

async function assertAnswered(tab: Tab): Promise<void> {
  const { outcome } = await tab.next("appResponse");
  assert.ok(outcome.kind === "result", JSON.stringify(outcome));
}

async function assertPassedOn(rig: Rig, value: string): Promise<void> {
  await assertAnswered(await callAsApp(rig, value));
  assertWhole(valueGiven(rig.peers), value);
}

function withValue(value: Iterable<string>): Iterable<string> {
  return between('{"content":"Read","structuredContent":{"value":', value, "}}");
}

async function assertResultKept(rig: Rig, value: string): Promise<void> {
  const tab = await openMiniApp(rig);
  const answering = replyOfApp(tab, withValue([value])).then((reply) => tab.sendInFragments(reply));
  const [call] = await Promise.all([rig.call("plan_read"), answering]);
  assertWhole(await rig.blob(call.result?.full), value);
}

/** The call must end too. Either it or the socket may give the reason. */
async function refusedResult(rig: Rig, value: Iterable<string>): Promise<string> {
  const tab = await openMiniApp(rig);
  const answering = replyOfApp(tab, withValue(value)).then((reply) => tab.sendInFragments(reply));
  const [ofCall] = await Promise.all([rig.refusedCall("plan_read"), answering]);
  return ofCall.includes("limits.") ? ofCall : `${await tab.refusal()} ${ofCall}`;
}

export const OVER_SOCKETS: Case[] = [
  {
    limit: "bodyBytes",
    way: "tab, one frame, 10 times",
    config: mcpOver("HTTP"),
    under: (rig, most) => assertPassedOn(rig, joined(quoted(most - ENVELOPE))),
    over: async (rig, most) => (await callAsApp(rig, joined(quoted(10 * most)))).refusal(),
  },
  {
    limit: "jsonDepth",
    way: "tab, 100 times",
    config: mcpOver("HTTP"),
    under: (rig, most) => assertPassedOn(rig, nested(most - 2)),
    over: async (rig, most) => (await callAsApp(rig, nested(100 * most))).refusal(),
  },
  {
    limit: "appStateBytes",
    way: "tab, 7 times (all that a frame holds)",
    config: mcpOver("HTTP"),
    async under(rig, most) {
      const note = text(most - '{"note":""}'.length);
      const tab = await askAsApp(rig, "ui/set-view-state", JSON.stringify({ state: { note } }));
      await assertAnswered(tab);
      assertWhole((await rig.read(`${rig.path}/export?format=json`)).toString(), note);
    },
    async over(rig, most) {
      const tab = await askAsApp(rig, "ui/set-view-state", JSON.stringify({ state: { note: text(7 * most) } }));
      return tab.refusal();
    },
  },
  {
    limit: "bodyBytes",
    way: "mini app's tab, fragments, endless",
    ...BESIDE_MINI_APP,
    under: (rig, most) => assertResultKept(rig, joined(quoted(most - ENVELOPE))),
    over: (rig) => refusedResult(rig, quoted(Infinity)),
  },
  {
    limit: "jsonValues",
    way: "tab, 4 times (all that a frame holds)",
    config: mcpOver("HTTP"),
    under: (rig, most) => assertPassedOn(rig, joined(objects(most))),
    over: async (rig, most) => (await callAsApp(rig, joined(zeros(4 * most)))).refusal(),
  },
  {
    limit: "jsonValues",
    way: "mini app's tab, 4 times",
    ...BESIDE_MINI_APP,
    under: (rig, most) => assertResultKept(rig, joined(objects(most))),
    over: (rig, most) => refusedResult(rig, zeros(4 * most)),
  },
  {
    limit: "jsonValues",
    way: "device, 4 times",
    async under(rig, most) {
      const device = await pairDevice(rig);
      const replying = replyOfDevice(device, between(',"unknown":', objects(most), ""));
      await Promise.all([
        rig.call("browser_action", browserSteps(1)),
        replying.then((reply) => device.send(joined(reply))),
      ]);
    },
    async over(rig, most) {
      const device = await pairDevice(rig);
      device.send(joined(between('{"type":"ping","unknown":', zeros(4 * most), "}")));
      return device.refusal();
    },
  },
  {
    limit: "bodyBytes",
    way: "device, fragments, endless",
    async under(rig, most) {
      const [device, screenshot] = [await pairDevice(rig), joined(repeated("AAAA", most - ENVELOPE))];
      const replying = replyOfDevice(device, [`,"screenshot":"${screenshot}"`]);
      const answering = replying.then((reply) => device.sendInFragments(reply));
      const [call] = await Promise.all([rig.call("browser_action", browserSteps(1, "screenshot")), answering]);
      assertWhole(await rig.blob(call.steps?.list[0]?.screenshot), screenshot);
    },
    async over(rig) {
      const device = await pairDevice(rig);
      device.sendInFragments(between('{"type":"reply","taskId":', quoted(Infinity), "}"));
      return device.refusal();
    },
  },
  {
    limit: "browserSteps",
    way: "model to device, 100 times",
    async under(rig, most) {
      const device = await pairDevice(rig);
      const answerAll = async (): Promise<void> => {
        for (let step = 0; step < most; step++) device.send(joined(await replyOfDevice(device)));
      };
      const [call] = await Promise.all([rig.call("browser_action", browserSteps(most)), answerAll()]);
      assert.equal(call.steps?.list.filter(({ state }) => state === "done").length, most);
    },
    async over(rig, most) {
      await pairDevice(rig);
      return rig.refusedCall("browser_action", browserSteps(100 * most));
    },
  },
];
