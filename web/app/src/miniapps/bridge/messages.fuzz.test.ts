import { Store } from "@sidelight/client";
import { isRecord, type Params } from "@sidelight/frames/rpc";
import assert from "node:assert/strict";
import { afterEach, beforeEach, vi } from "vitest";
import { assertDeclared } from "../../../../fuzz/declared";
import { fuzz } from "../../../../fuzz/fuzz";
import { mutateMessage } from "../../../../fuzz/mutate";
import { assertSendable } from "../../../../fuzz/oracles";
import { Downloads } from "./Downloads";
import { PROTOCOL } from "./protocol";
import { Reception } from "./Reception";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const limits = { bodyBytes: 100_000, jsonDepth: 64 };
const context = { title: "Plan", summary: "Rent", data: { rows: [1] }, selection: { row: 1 } };
const tool = { name: "set", description: "Sets", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } };
const enveloped = (message: object) => ({ jsonrpc: "2.0", protocol: PROTOCOL, ...message });
const hello = { protocolVersion: 3, documentId: "d", capabilities: { tools: true, context: true } };
const HELLO = enveloped({ id: "hello", method: "ui/initialize", params: hello });
const UNASKED = [
  HELLO,
  { id: 1, method: "ui/open-chat", params: { prompt: "Why?" } },
  { id: 1, method: "ui/request-auth-token" },
  {
    id: 1,
    method: "ui/download-file",
    params: { contents: [{ type: "resource", resource: { uri: "a.csv", text: "a" } }] },
  },
  { method: "ui/update-model-context", params: { context } },
  { method: "ui/notifications/selection-changed", params: { selection: { text: "Rent" } } },
  { method: "ui/notifications/error", params: { message: "Broken" } },
].map(enveloped);
const RESULTS: Record<string, object> = {
  "tools/list": { tools: [tool, tool] },
  "tools/call": { content: [{ type: "text", text: "Set" }], structuredContent: { rows: [1] } },
  "ui/get-context": { context },
};

fuzz(
  "whatever a mini app says or answers, its requests get one answer, and the socket gets only declared types",
  { cases: 250, outcomes: ["called", "notMounted"] },
  (random) => ({
    unasked: Array.from({ length: 3 }, () => mutateMessage(random, UNASKED)),
    answers: Object.entries(RESULTS).map(([method, result]) => {
      const samples = [{ result }, { result }, { error: { code: -1, message: "No" } }];
      return [method, mutateMessage(random, samples)] as const;
    }),
  }),
  async ({ unasked, answers }) => {
    let requests = 0;
    const responses: Params[] = [];
    const reception = new Reception({
      appId: "a",
      limits,
      hostContext: new Store({}),
      downloads: new Downloads(() => assert.fail("Nobody agreed to a download.")),
      newId: () => "1",
      openChat: () => true,
      post(message) {
        if (message.method === undefined) return void responses.push(message);
        const answer = answers.find(([method]) => method === message.method)?.[1];
        queueMicrotask(() => reception.receive(enveloped({ ...(isRecord(answer) && answer), id: message.id })));
      },
    });
    reception.receive(HELLO);
    await vi.advanceTimersByTimeAsync(0);
    const { guest } = reception.standing.get();
    assert.ok(guest);

    for (const message of unasked.filter(isRecord)) {
      reception.receive(message);
      await vi.advanceTimersByTimeAsync(120_000);
      requests += Number(message.protocol === PROTOCOL && message.id !== undefined && message.method !== undefined);
      assert.equal(responses.length, 1 + requests);
    }
    assert.ok(responses.every(({ error }) => (error as Params | undefined)?.code !== -32603));

    const stop = new AbortController();
    const asked = Promise.all([guest.report(1000), guest.callTool("set", {}, stop.signal)]);
    await vi.advanceTimersByTimeAsync(2000);
    stop.abort();
    const [report, reply] = await asked;
    const tools = guest.toolList.tools.get() ?? [];
    reception.close();
    const frames = [
      { type: "reply", requestId: "r", reply: { kind: "surfaces", reports: [report] } },
      { type: "reply", requestId: "r", reply },
      { type: "miniAppOffer", threadId: "t", surfaceId: "s", tools },
    ];
    for (const frame of frames) {
      assertDeclared(frame, "ClientFrame");
      assertSendable(frame, { ...limits, jsonDepth: limits.jsonDepth + 4 });
    }
    return reply.kind === "notMounted" ? "notMounted" : "called";
  },
);
