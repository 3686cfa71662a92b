import { decodeContext, MAX_DIGEST_CHARS } from "@sidelight/frames/dialect";
import { isRecord, type Params, RpcError } from "@sidelight/frames/rpc";
import assert from "node:assert/strict";
import { afterAll, vi } from "vitest";
import { fuzz, pick } from "../../../fuzz/fuzz";
import { mutateMessage } from "../../../fuzz/mutate";
import { assertSendable, isPlain } from "../../../fuzz/oracles";
import { decodeElement, decodeItems } from "../pointing/picks";
import { decodeSelection } from "../pointing/pointable";
import { downloadsIn } from "./apps/downloads";
import { asJson } from "./apps/ServerLink";
import { Traffic } from "./apps/Traffic";
import { openAppChannels, openChannel } from "./frame/channel";
import { webAddress } from "./links";

afterAll(() => void vi.unstubAllGlobals());

const [ORIGIN, NONCE] = ["https://a.frames.example", "n0nce"];
const limits = { bodyBytes: 40_000, jsonDepth: 64 };
const rect = { x: 1, y: 2, width: 3, height: 4 };
const item = { id: "a", label: "Row", text: "Rent", data: { cost: 1 }, rect };
const PARAMS = [
  { name: "add", arguments: { items: [1, "b"] }, _meta: { progressToken: 1 } },
  { content: [{ type: "text", text: "Shown" }], structuredContent: { title: "Title" } },
  { selection: { text: "Rent", rect } },
  { element: item, items: [item] },
  { url: "https://example.com/a?b#c" },
  {
    contents: [
      { type: "resource", resource: { uri: "file:///a%20b/c.csv", blob: "YSxi" } },
      { uri: "https://example.com/d" },
    ],
  },
];
const MESSAGES = PARAMS.map((params) => ({ jsonrpc: "2.0", sidelightNonce: NONCE, id: 1, method: "m", params }));

const ownWindow = {};
const frame = { contentWindow: ownWindow } as HTMLIFrameElement;
let deliver: (event: object) => void;
vi.stubGlobal("addEventListener", (_: string, listener: typeof deliver) => (deliver = listener));

fuzz(
  "a frame is heard only from its own window and origin, and with its nonce where that is needed",
  { cases: 1000, outcomes: ["heard", "dropped"] },
  (random) => {
    const origin = pick(random, [ORIGIN, "null"]);
    const events = Array.from({ length: 4 }, () => ({
      source: random(4) ? ownWindow : pick(random, [{}, null]),
      origin: random(4) ? origin : pick(random, [ORIGIN, "null", "", `${ORIGIN}.example`, `${ORIGIN}:1`]),
      data: mutateMessage(random, MESSAGES),
      ports: random(2) ? [{}] : [],
      timeStamp: 0,
    }));
    return { origin, isApp: random(2) === 0, events };
  },
  ({ origin, isApp, events }) => {
    const gate = { origin, nonce: NONCE, messagesPerSecond: 200 };
    const channel = isApp ? openAppChannels(frame, gate).app : openChannel(frame, gate);
    const heard: unknown[] = [];
    const traffic = new Traffic();
    traffic.tap(channel).listen((message) => heard.push(message), assert.fail);
    events.forEach(deliver);

    const own = events.filter((event) => event.source === ownWindow && event.origin === origin && isRecord(event.data));
    const hasNonce = ({ data }: { data: unknown }) => (data as Params).sidelightNonce === NONCE;
    const handover = own.findIndex((event) => hasNonce(event) && event.ports.length > 0);
    const due = isApp
      ? own.filter((_, at) => handover >= 0 && at > handover)
      : own.filter((event) => origin === ORIGIN || hasNonce(event));
    assert.ok(heard.length === due.length && due.every(({ data }, at) => data === heard[at]));
    // The inspector prints these.
    assert.ok(JSON.stringify(traffic.state.get().messages).length < 4 * 300 * 1000);
    return heard.length > 0 ? "heard" : "dropped";
  },
);

function assertWebAddress({ protocol, username, password }: URL) {
  assert.ok(["http:", "https:"].includes(protocol) && username + password === "");
}

function refused(error: unknown): undefined {
  if (!(error instanceof RpcError)) throw error;
}

fuzz(
  "what the host reads from an app's params can be sent, shown or saved, or is refused with an RPC error",
  { cases: 800, outcomes: ["sent", "refused", "no params"] },
  (random) => mutateMessage(random, PARAMS),
  async (params) => {
    if (!isRecord(params)) return "no params";
    const [context, selection] = [decodeContext(params), decodeSelection(params)];
    const picks = [decodeElement(params) ?? [], decodeItems(params)].flat();
    assertSendable({ context, selection, picks }, { bodyBytes: 2 ** 20, jsonDepth: 64 });
    assert.ok(context.digest.length <= MAX_DIGEST_CHARS);
    assert.ok(picks.every(({ id, label, text }) => [id, label, text].every((each) => typeof each === "string")));

    const files = await downloadsIn(params.contents, async () => params).catch(refused);
    for (const each of [webAddress(params.url) ?? [], files ?? []].flat()) {
      if (each instanceof URL) assertWebAddress(each);
      else assert.match(each.name, /^(?![. ])[^\p{C}/\\:]{1,120}(?<![. ])$/u);
    }

    const json = await (async () => asJson(params, limits))().catch(refused);
    if (json === undefined) return "refused";
    assert.ok(isPlain(json));
    assertSendable(json, limits);
    return "sent";
  },
);
