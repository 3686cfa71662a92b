// JSON that a program sends over HTTP.

import assert from "node:assert/strict";
import type { Session, Thread } from "../../../client/src/generated/protocol.ts";
import { assertWhole, type Case, ENVELOPE } from "../case.ts";
import { accepted, type Answer, refusal } from "../http.ts";
import { mcpOver, valueGiven } from "../peers.ts";
import { between, joined, nested, objects, quoted, text, times, zeros } from "../pieces.ts";
import { assertDone, type Rig, textOf } from "../Rig.ts";
import { event, FINISH } from "../StreamingModel.ts";

const CALL = ['{"name":"peer.work","arguments":{"value":', "}}"] as const;

function callByHand(rig: Rig, value: Iterable<string>, headers?: Record<string, string>): Promise<Answer> {
  return rig.post(`${rig.path}/calls`, between(CALL[0], value, CALL[1]), headers);
}

function lengthOf(valueBytes: number): Record<string, string> {
  return { "content-length": String(CALL.join("").length + valueBytes) };
}

async function assertPassedOn(rig: Rig, value: string, headers?: Record<string, string>): Promise<void> {
  accepted(await callByHand(rig, [value], headers));
  assertDone(await rig.answer());
  assertWhole(valueGiven(rig.peers), value);
}

/** Sends messages while a turn is held, then lets all their turns run. */
async function queue(rig: Rig, count: number): Promise<Answer[]> {
  let release = (): void => undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  async function* held(): AsyncGenerator<string> {
    yield event({ content: "Held" });
    await released;
    yield FINISH;
  }
  rig.peers.model.answers.push(held());
  accepted(await rig.send({ text: "First" }));
  await rig.event("text.delta");
  const answers = await Promise.all(times(count, (index) => rig.send({ text: `Queued ${index}.` })));
  release();
  for (let left = answers.filter(({ status }) => status === 202).length; left >= 0; left--)
    await rig.event("turn.ended");
  return answers;
}

async function instruct(rig: Rig, instructions: string): Promise<Answer> {
  const request = { method: "PATCH", headers: rig.credential, body: JSON.stringify({ instructions }) };
  const response = await fetch(`${rig.server.url}/api/settings`, request);
  return { status: response.status, body: await response.text() };
}

export const FROM_A_CLIENT: Case[] = [
  {
    limit: "messageChars",
    way: "client, 8 times (all that a body holds)",
    async under(rig, most) {
      // Characters count, not bytes or UTF-16 units.
      const message = "😀".repeat(1000) + text(most - 1000);
      assertDone(await rig.turn({ text: message }));
      assertWhole(rig.peers.model.heard.toString(), message);
      assertWhole((await rig.server.api<Thread>("GET", rig.path)).messages.map(textOf)[0], message);
    },
    over: async (rig, most) => refusal(await rig.send({ text: text(8 * most) })),
  },
  {
    limit: "queuedMessages",
    way: "client, 10 times",
    async under(rig, most) {
      (await queue(rig, most)).forEach(accepted);
      times(most, (index) => assertWhole(rig.peers.model.heard.toString(), `Queued ${index}.`));
    },
    async over(rig, most) {
      const refusals = (await queue(rig, 10 * most)).filter(({ status }) => status !== 202).map(refusal);
      assert.equal(refusals.length, 9 * most);
      return [...new Set(refusals)].join(" ");
    },
  },
  {
    limit: "bodyBytes",
    way: "client, with a length, 100 times",
    config: mcpOver("HTTP"),
    under(rig, most) {
      const value = joined(quoted(most - CALL.join("").length - 2));
      return assertPassedOn(rig, value, lengthOf(value.length));
    },
    over: async (rig, most) => refusal(await callByHand(rig, quoted(100 * most), lengthOf(100 * most + 2))),
  },
  {
    limit: "bodyBytes",
    way: "client, with no length, endless",
    config: mcpOver("HTTP"),
    under: (rig, most) => assertPassedOn(rig, joined(quoted(most - ENVELOPE))),
    over: async (rig) => refusal(await callByHand(rig, quoted(Infinity))),
  },
  {
    limit: "jsonValues",
    way: "client, 4 times (all that a body holds)",
    config: mcpOver("HTTP"),
    under: (rig, most) => assertPassedOn(rig, joined(objects(most))),
    over: async (rig, most) => refusal(await callByHand(rig, zeros(4 * most))),
  },
  {
    limit: "jsonValues",
    way: "client of /mcp, 4 times",
    config: mcpOver("HTTP"),
    async under(rig, most) {
      accepted(await rig.callAsMcpClient("peer_work", between('{"value":', objects(most), "}")));
      assertWhole(valueGiven(rig.peers), joined(objects(most)));
    },
    over: async (rig, most) =>
      refusal(await rig.callAsMcpClient("peer_work", between('{"value":', zeros(4 * most), "}"))),
  },
  {
    limit: "bodyBytes",
    way: "client of /mcp, endless",
    config: mcpOver("HTTP"),
    async under(rig, most) {
      const value = joined(quoted(most - ENVELOPE));
      accepted(await rig.callAsMcpClient("peer_work", [`{"value":${value}}`]));
      assertWhole(valueGiven(rig.peers), value);
    },
    over: async (rig) => refusal(await rig.callAsMcpClient("peer_work", between('{"value":', quoted(Infinity), "}"))),
  },
  {
    limit: "jsonDepth",
    way: "client, 100 times",
    config: mcpOver("HTTP"),
    under: (rig, most) => assertPassedOn(rig, nested(most - 2)),
    over: async (rig, most) => refusal(await callByHand(rig, [nested(100 * most)])),
  },
  {
    limit: "jsonDepth",
    way: "client of /mcp, 100 times",
    config: mcpOver("HTTP"),
    async under(rig, most) {
      accepted(await rig.callAsMcpClient("peer_work", [`{"value":${nested(most - 3)}}`]));
      assertWhole(valueGiven(rig.peers), nested(most - 3));
    },
    over: async (rig, most) => refusal(await rig.callAsMcpClient("peer_work", [`{"value":${nested(100 * most)}}`])),
  },
  {
    limit: "instructionsChars",
    way: "client, 100 times",
    async under(rig, most) {
      assert.ok((await instruct(rig, text(most))).status < 300);
      assertWhole((await rig.server.api<Session>("GET", "/api/session")).settings.instructions, text(most));
      assertDone(await rig.turn());
      assertWhole(rig.peers.model.heard.toString(), text(most));
    },
    over: async (rig, most) => refusal(await instruct(rig, text(100 * most))),
  },
];
