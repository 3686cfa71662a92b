// What an MCP server answers.

import assert from "node:assert/strict";
import { assertWhole, type Case, ENVELOPE, SOME_BOUND } from "../case.ts";
import { APP, mcpOver } from "../peers.ts";
import { between, joined, nested, objects, quoted, text, times, zeros } from "../pieces.ts";
import { assertDone, type Rig } from "../Rig.ts";
import { always, resultOf, type Transport } from "../RpcPeer.ts";

type Make = (most: number) => Iterable<string>;

const AS_TEXT = ['{"content":[{"type":"text","text":', "}]}"] as const;
const AS_DATA = ['{"content":[],"structuredContent":{"value":', "}}"] as const;

function willGive({ peers }: Rig, [start, end]: readonly [string, string], value: Iterable<string>): void {
  peers.mcp.plans.set("tools/call", (request) => resultOf(request, between(start, value, end)));
}

function result(
  limit: Case["limit"],
  transport: Transport,
  how: string,
  { shape, under, over }: { shape: readonly [string, string]; under: Make; over: Make },
): Case {
  return {
    limit,
    way: `MCP ${transport}, ${how}`,
    config: mcpOver(transport),
    async under(rig, most) {
      willGive(rig, shape, under(most));
      assertWhole(await rig.blob((await rig.call("peer_work")).result?.full), joined(under(most)));
    },
    async over(rig, most) {
      willGive(rig, shape, over(most));
      return rig.refusedCall("peer_work");
    },
  };
}

const ENDLESS = { shape: AS_TEXT, under: (most: number) => quoted(most - ENVELOPE), over: () => quoted(Infinity) };
// A message may have twice `result_bytes`, which is room for this many.
const MANY = { shape: AS_DATA, under: objects, over: (most: number) => zeros(15 * most) };
const LARGE = { ...ENDLESS, over: (most: number) => quoted(1.9 * most) };
const DEEP = {
  shape: AS_DATA,
  under: (most: number) => [nested(most - 1)],
  over: (most: number) => [nested(100 * most)],
};

function app(how: string, size: (most: number) => number, says?: RegExp): Case {
  const willServe = ({ peers }: Rig, html: () => Iterable<string>): void => {
    const start = `{"contents":[${JSON.stringify(APP).slice(0, -1)},"text":`;
    peers.mcp.plans.set("resources/read", (request) => resultOf(request, between(start, html(), "}]}")));
  };
  return {
    limit: "appBytes",
    way: `MCP HTTP, ${how}`,
    says,
    config: mcpOver("HTTP"),
    async under(rig, most) {
      willServe(rig, () => [`"${text(most)}"`]);
      assert.equal((await rig.call("peer_open")).view?.app?.failure, undefined);
      assertWhole((await rig.read(`${rig.path}/export?format=json`)).toString(), btoa(text(most)));
    },
    async over(rig, most) {
      willServe(rig, () => quoted(size(most)));
      return (await rig.call("peer_open")).view?.app?.failure ?? "It was not refused.";
    },
  };
}

async function toldOf(rig: Rig, chars: number): Promise<string> {
  willGive(rig, AS_TEXT, [`"${text(chars)}"`]);
  await rig.call("peer_work");
  const { content } = rig.peers.model.request.messages.at(-1) ?? {};
  return Array.isArray(content) ? content.map((block) => block.text).join("") : (content ?? "");
}

/** The tools in the prompt, once the last of this many has been shown to run. */
async function listedOf(rig: Rig, count: number): Promise<{ name: string; description: string }[]> {
  const tools = times(count, (index) => ({ name: `t${index}`, description: "Works", inputSchema: { type: "object" } }));
  rig.peers.mcp.plans.set("tools/list", always({ tools }));
  await rig.server.api("POST", "/api/connections/peer/restart");
  await rig.call("call_tool", [`{"name":"peer_t${count - 1}","arguments":{}}`]);
  assertDone(await rig.turn());
  return rig.peers.model.request.tools.map((tool) => tool.function);
}

export const FROM_AN_MCP_SERVER: Case[] = [
  result("resultBytes", "stdio", "endless", ENDLESS),
  result("resultBytes", "HTTP", "endless", ENDLESS),
  result("resultBytes", "HTTP events", "endless", ENDLESS),
  result("resultBytes", "HTTP", "nearly twice", LARGE),
  result("jsonValues", "stdio", "15 times", MANY),
  result("jsonValues", "HTTP", "15 times", MANY),
  result("jsonValues", "HTTP events", "15 times", MANY),
  result("jsonDepth", "stdio", "100 times", DEEP),
  result("jsonDepth", "HTTP", "100 times", DEEP),
  result("jsonDepth", "HTTP events", "100 times", DEEP),
  app("nearly twice", (most) => 1.9 * most),
  app("endless", () => Infinity, SOME_BOUND),
  // These two refuse nothing: the model is told how to reach the rest.
  {
    limit: "resultCharsForModel",
    way: "MCP HTTP, 100 times",
    config: mcpOver("HTTP"),
    says: /Cut after \d+ of \d+ characters.*read_result/,
    under: async (rig, most) => assertWhole(await toldOf(rig, most), text(most)),
    async over(rig, most) {
      const told = await toldOf(rig, 100 * most);
      assert.ok(told.length < most + 1000, `The model was shown ${told.length} characters.`);
      return told.slice(told.lastIndexOf("\n") + 1);
    },
  },
  {
    limit: "listedTools",
    way: "MCP HTTP, 50 times",
    config: mcpOver("HTTP"),
    says: /peer/,
    async under(rig, most) {
      assert.equal((await listedOf(rig, most)).filter(({ name }) => name.startsWith("peer_")).length, most);
    },
    async over(rig, most) {
      const listed = await listedOf(rig, 50 * most);
      assert.ok(listed.filter(({ name }) => name.startsWith("peer_")).length <= most, "Too many were listed.");
      return listed.find(({ name }) => name === "find_tools")?.description.slice(-140) ?? "";
    },
  },
];
