// What an ACP agent sends.

import assert from "node:assert/strict";
import { tmpdir } from "node:os";
import type { Message } from "../../../client/src/generated/protocol.ts";
import { assertWhole, type Case, ENVELOPE, SOME_BOUND } from "../case.ts";
import { agentTurn, CHUNK_END, CHUNK_START, type Peers } from "../peers.ts";
import { between, joined, objects, type Pieces, text, words, zeros } from "../pieces.ts";
import { assertDone, callsOf, failureOf, type Rig, textOf } from "../Rig.ts";

const ON_THE_AGENT = {
  config: ({ agent }: Peers) =>
    `[agents.coder]\nkind = "acp"\ncwd = ${JSON.stringify(tmpdir())}\n${agent.keys("stdio")}`,
  thread: { agent: "coder" },
};

function play(rig: Rig, messages: Pieces): Promise<Message> {
  rig.peers.agent.plans.set("session/prompt", agentTurn(messages));
  return rig.turn();
}

function* chunks(pieces: Iterable<string>): Generator<string> {
  for (const piece of pieces) yield piece.replace(/.{1,40}/g, (words) => CHUNK_START + words + CHUNK_END);
}

function spoken(way: string, messagesOf: (pieces: Iterable<string>) => Pieces, says?: RegExp): Case {
  return {
    limit: "messageChars",
    way,
    says,
    ...ON_THE_AGENT,
    async under(rig, most) {
      const answer = await play(rig, messagesOf(words(most)));
      assertDone(answer);
      assertWhole(textOf(answer), joined(words(most)));
    },
    over: async (rig) => failureOf(await play(rig, messagesOf(words(Infinity)))),
  };
}

/** Posts a block, and waits for the answer as an agent would. */
async function post(rig: Rig, bytes: number): Promise<{ answer: Message; error?: string }> {
  const params = { sessionId: "s", parts: [{ kind: "code", code: text(bytes) }] };
  const replied = rig.peers.agent.reply("post");
  async function* messages(): AsyncGenerator<string> {
    yield `${JSON.stringify({ jsonrpc: "2.0", id: "post", method: "_sidelight/post", params })}\n`;
    await replied;
  }
  const answer = await play(rig, messages());
  return { answer, error: (await replied).error?.message };
}

function ownCall(value: Iterable<string>): Iterable<string> {
  const update =
    '{"sessionUpdate":"tool_call","toolCallId":"1","title":"Read","status":"completed","rawInput":{"value":';
  return between(
    `{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s","update":${update}`,
    value,
    "}}}}\n",
  );
}

export const FROM_AN_AGENT: Case[] = [
  spoken("ACP agent, chunks, endless", chunks),
  spoken("ACP agent, one line, endless", (pieces) => between(CHUNK_START, pieces, CHUNK_END), SOME_BOUND),
  {
    limit: "jsonValues",
    way: "ACP agent, 30 times",
    ...ON_THE_AGENT,
    async under(rig, most) {
      const answer = await play(rig, ownCall(objects(most)));
      assertDone(answer);
      assertWhole(await rig.blob(callsOf(answer)[0]?.storedArguments?.value), joined(objects(most)));
    },
    over: async (rig, most) => failureOf(await play(rig, ownCall(zeros(30 * most)))),
  },
  {
    limit: "partsBytes",
    way: "ACP agent, 10 times",
    ...ON_THE_AGENT,
    async under(rig, most) {
      const { answer, error } = await post(rig, most - ENVELOPE);
      assert.equal(error, undefined);
      const stored = answer.parts.find((part) => part.kind === "rich")?.parts.find((part) => part.kind === "stored");
      assertWhole(await rig.blob(stored?.handle), text(most - ENVELOPE));
    },
    over: async (rig, most) => (await post(rig, 10 * most)).error ?? "It was not refused.",
  },
];
