// What a model writes: text, calls, and the arguments of the built-in tools.

import assert from "node:assert/strict";
import type { Chart, ToolResult } from "../../../client/src/generated/protocol.ts";
import { assertWhole, type Case, ENVELOPE, SOME_BOUND } from "../case.ts";
import { mcpOver, valueGiven } from "../peers.ts";
import { between, joined, nested, objects, quoted, text, times, words, zeros } from "../pieces.ts";
import { assertDone, assertRan, callsOf, failureOf, type Rig, textOf } from "../Rig.ts";
import { callEvents, event, FINISH, FINISH_CALLS } from "../StreamingModel.ts";

const DELTA_CHARS = 20;
const SERIES = [..."abcdefghijklmnopqrst"];

function* deltas(field: string, pieces: Iterable<string>): Generator<string> {
  for (const piece of pieces) {
    const delta = (index: number): string => piece.slice(index * DELTA_CHARS, (index + 1) * DELTA_CHARS);
    yield times(Math.ceil(piece.length / DELTA_CHARS), (index) => event({ [field]: delta(index) })).join("");
  }
  yield event({ content: "." }) + FINISH;
}

function streamed(way: string, field: string): Case {
  return {
    limit: "messageChars",
    way,
    async under(rig, most) {
      rig.peers.model.answers.push(deltas(field, words(most - 1)));
      const answer = await rig.turn();
      assertDone(answer);
      assertWhole(textOf(answer), text(most));
    },
    async over(rig) {
      rig.peers.model.answers.push(deltas(field, words(Infinity)));
      return failureOf(await rig.turn());
    },
  };
}

function* manyCalls(count: number): Generator<string> {
  for (let index = 0; index < count; index++) yield joined(callEvents("peer_work", [`{"value":${index}}`], index));
  yield FINISH_CALLS;
}

async function assertCallsRan(rig: Rig, count: number): Promise<void> {
  const answer = await rig.turn();
  assertDone(answer);
  callsOf(answer).forEach(assertRan);
  assert.equal(rig.peers.mcp.heard.filter(({ method }) => method === "tools/call").length, count);
}

function argument(
  way: string,
  limit: Case["limit"],
  under: (most: number) => Iterable<string>,
  over: typeof under,
): Case {
  return {
    limit,
    way,
    config: mcpOver("HTTP"),
    async under(rig, most) {
      await rig.call("peer_work", between('{"value":', under(most), "}"));
      assertWhole(valueGiven(rig.peers), joined(under(most)));
    },
    over: (rig, most) => rig.refusedCall("peer_work", between('{"value":', over(most), "}")),
  };
}

function chart(rows: number, y: string[]): string[] {
  const row = Object.fromEntries(y.map((name) => [name, 1]));
  return [JSON.stringify({ type: "line", x: "x", y, data: times(rows, (x) => ({ x, ...row })) })];
}

function view(bytes: number): string[] {
  return [JSON.stringify({ title: "Large", html: `<p>${text(bytes - 3)}` })];
}

function codePart(bytes: number): string[] {
  return [JSON.stringify({ parts: [{ kind: "code", code: text(bytes) }] })];
}

export const FROM_THE_MODEL: Case[] = [
  streamed("model, text, endless", "content"),
  streamed("model, reasoning, endless", "reasoning_content"),
  {
    limit: "messageChars",
    way: "model, one event, endless",
    says: SOME_BOUND,
    async under(rig, most) {
      rig.peers.model.answers.push([event({ content: text(most) }), FINISH]);
      assertWhole(textOf(await rig.turn()), text(most));
    },
    async over(rig) {
      // A retry meets the same.
      const endless = (): Iterable<string> => between('data: {"choices":[{"delta":{"content":', quoted(Infinity), "");
      rig.peers.model.answers.push(...times(20, endless));
      return failureOf(await rig.turn());
    },
  },
  argument(
    "model, arguments, endless",
    "bodyBytes",
    (most) => quoted(most - ENVELOPE),
    () => quoted(Infinity),
  ),
  argument("model, arguments, 4 times", "jsonValues", objects, (most) => zeros(4 * most)),
  argument(
    "model, arguments, 100 times",
    "jsonDepth",
    (most) => [nested(most - 1)],
    (most) => [nested(100 * most)],
  ),
  {
    limit: "callsPerTurn",
    way: "model, in one answer, endless",
    config: mcpOver("HTTP"),
    under(rig, most) {
      rig.peers.model.answers.push(manyCalls(most));
      return assertCallsRan(rig, most);
    },
    async over(rig) {
      rig.peers.model.answers.push(manyCalls(Infinity));
      return failureOf(await rig.turn());
    },
  },
  {
    limit: "callsPerTurn",
    way: "model, one after another, 100 times",
    config: mcpOver("HTTP"),
    under(rig, most) {
      times(most, (index) => rig.peers.model.willCall("peer_work", [`{"value":${index}}`]));
      return assertCallsRan(rig, most);
    },
    async over(rig, most) {
      times(100 * most, (index) => rig.peers.model.willCall("peer_work", [`{"value":${index}}`]));
      return failureOf(await rig.turn());
    },
  },
  {
    limit: "viewBytes",
    way: "model, 7 times (all that a call holds)",
    async under(rig, most) {
      const call = await rig.call("show_view", view(most));
      assertWhole(await rig.blob(call.storedArguments?.html), text(most - 3));
    },
    over: (rig, most) => rig.refusedCall("show_view", view(7 * most)),
  },
  {
    limit: "chartPoints",
    way: "model, 10 times",
    // Either bound may come first.
    says: /limits\.(chart_points|json_values)/,
    async under(rig, most) {
      const call = await rig.call("render_chart", chart(most, ["y"]));
      const result = JSON.parse(await rig.blob(call.result?.full)) as ToolResult;
      assert.equal((result._meta as { "sidelight/chart": Chart })["sidelight/chart"].series[0]?.values.length, most);
    },
    over: (rig, most) => rig.refusedCall("render_chart", chart((10 * most) / SERIES.length, SERIES)),
  },
  {
    limit: "chartPoints",
    way: "model, 4 times (within json_values)",
    under: async (rig, most) => void (await rig.call("render_chart", chart(most / SERIES.length, SERIES))),
    over: (rig, most) => rig.refusedCall("render_chart", chart((4 * most) / SERIES.length, SERIES)),
  },
  {
    limit: "partsBytes",
    way: "model, twice (all that a call holds)",
    async under(rig, most) {
      const { parts } = await rig.turnCalling("show_parts", codePart(most - ENVELOPE));
      const stored = parts.find((part) => part.kind === "rich")?.parts.find((part) => part.kind === "stored");
      assertWhole(await rig.blob(stored?.handle), text(most - ENVELOPE));
    },
    over: (rig, most) => rig.refusedCall("show_parts", codePart(2 * most - ENVELOPE)),
  },
];
