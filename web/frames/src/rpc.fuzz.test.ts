import assert from "node:assert/strict";
import { fuzz } from "../../fuzz/fuzz.ts";
import { mutateMessage } from "../../fuzz/mutate.ts";
import { type Params, Peer, RpcError } from "./rpc.ts";

const SAMPLES = [
  { id: 1, method: "echo", params: { a: 1 } },
  { id: "a", method: "echo" },
  { method: "note", params: { a: 1 } },
  { method: "notifications/cancelled", params: { requestId: 1 } },
  { id: 1, result: { a: 1 } },
  { id: 1, error: { code: -1, message: "No" } },
].map((message) => ({ jsonrpc: "2.0", ...message }));

const hasFields = (value: unknown) => typeof value === "object" && value !== null && !Array.isArray(value);

fuzz(
  "a request gets one answer, a handler only its own method, and an open request only its own outcome",
  { cases: 3000, outcomes: ["answered", "settled", "noted", "ignored"] },
  (random) => mutateMessage(random, SAMPLES),
  async (message) => {
    const sent: Params[] = [];
    const handled: [string, Params][] = [];
    const handler = (name: string) => (params: Params) => (handled.push([name, params]), {});
    const handlers = { requests: { echo: handler("echo") }, notifications: { note: handler("note") } };
    const peer = new Peer((answer) => sent.push(answer), handlers);
    const open = peer.request("ask", {}, new AbortController().signal).catch((error: unknown) => error);
    sent.length = 0;
    peer.receive(message);
    await new Promise(setImmediate);
    peer.close();
    const outcome = await open;

    const given = (hasFields(message) && (message as Params).jsonrpc === "2.0" ? message : {}) as Params;
    const isAnswer = "result" in given || "error" in given;
    const isRequest = !isAnswer && ["string", "number"].includes(typeof given.id);
    assert.deepEqual(
      sent.map(({ id }) => id),
      isRequest ? [given.id] : [],
    );
    assert.ok(
      sent.every((answer) => "result" in answer === (handled.length === 1) && "result" in answer !== "error" in answer),
    );
    assert.ok(handled.every(([name, params]) => name === given.method && hasFields(params)));
    assert.ok(outcome instanceof RpcError ? typeof outcome.code === "number" : hasFields(outcome));
    const isSettled = !(outcome instanceof RpcError && outcome.message === "Closed");
    assert.equal(isSettled, isAnswer && given.id === 1);
    return isRequest ? "answered" : isSettled ? "settled" : handled.length > 0 ? "noted" : "ignored";
  },
);
