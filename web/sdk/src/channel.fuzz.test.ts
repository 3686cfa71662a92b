import assert from "node:assert/strict";
import { afterAll, vi } from "vitest";
import { fuzz, pick } from "../../fuzz/fuzz.ts";
import { mutateJson, mutateJsonText, mutateMessage } from "../../fuzz/mutate.ts";
import { openChannel } from "./channel.ts";
import { toResult } from "./tools.ts";

afterAll(() => void vi.unstubAllGlobals());

const [HOST, PROTOCOL] = ["https://chat.example", "thunderbolt-miniapp"];
const SAMPLES = [
  { id: 1, method: "echo", params: { a: 1 } },
  { method: "echo", params: { a: 1 } },
  { method: "notifications/cancelled", params: { requestId: 1 } },
  { id: 1, result: { a: 1 } },
  { id: 1, error: { code: -1, message: "No" } },
].map((message) => ({ jsonrpc: "2.0", protocol: PROTOCOL, ...message }));

const posted: { id?: unknown; origin: string }[] = [];
const chat = { postMessage: ({ id }: { id?: unknown }, origin: string) => posted.push({ id, origin }) };
let deliver: (event: object) => void;
vi.stubGlobal("parent", chat);
vi.stubGlobal("addEventListener", (_: string, listener: typeof deliver) => (deliver = listener));

fuzz(
  "an app hears only its parent at the chat's origin, answers each request once, and survives a malformed one",
  { cases: 3000, outcomes: ["answered", "settled", "noted", "ignored"] },
  (random) => {
    const source = random(6) ? chat : pick(random, [{}, null]);
    const origin = random(6) ? HOST : pick(random, ["null", "", `${HOST}.example`, `${HOST}:1`, "http://chat.example"]);
    // The chat serves this script, so it is trusted to send JSON. Any other window can send anything.
    const mutate = source === chat && origin === HOST ? mutateJson : mutateMessage;
    return { source, origin, data: mutate(random, SAMPLES) };
  },
  async (event) => {
    let [calls, isSettled] = [0, false];
    const channel = openChannel(HOST, { echo: () => ({ calls: ++calls }) });
    const settle = () => (isSettled = true);
    channel.request("ask", {}).then(settle, settle);
    posted.length = 0;
    deliver(event);
    await new Promise(setImmediate);

    const given = Object(event.data) as Record<string, unknown>;
    const isChat = event.source === chat && event.origin === HOST && given.protocol === PROTOCOL;
    const isRequest = isChat && "id" in given && Boolean(given.method) && given.method !== "notifications/cancelled";
    assert.deepEqual(posted, isRequest ? [{ id: JSON.parse(JSON.stringify(given.id)), origin: HOST }] : []);
    assert.equal(calls, Number(isChat && given.method === "echo"));
    assert.equal(isSettled, isChat && given.id === 1 && !given.method);
    return isRequest ? "answered" : isSettled ? "settled" : calls > 0 ? "noted" : "ignored";
  },
);

fuzz(
  "a tool's text is passed whole, or unwrapped to a text and a flag",
  { cases: 1500, outcomes: ["whole", "unwrapped"] },
  (random) => mutateJsonText(random, [{ content: [{ type: "text", text: "a" }, { type: "image" }], isError: true }]),
  (text) => {
    const { content, isError } = toResult(text);
    assert.ok(typeof content === "string" && ["boolean", "undefined"].includes(typeof isError));
    if (content === text) return "whole";
    for (const block of JSON.parse(text).content)
      assert.ok(typeof block.text !== "string" || content.includes(block.text));
    return "unwrapped";
  },
);
