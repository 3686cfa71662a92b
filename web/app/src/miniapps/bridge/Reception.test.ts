import { Store } from "@sidelight/client";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { seeded } from "../../../../frames/src/charts/seeded.testing";
import { Downloads } from "./Downloads";
import { PROTOCOL } from "./protocol";
import { Reception } from "./Reception";
import { Tokens } from "./Tokens";

interface Message {
  id?: unknown;
  method?: string;
  params?: unknown;
  result?: Record<string, unknown>;
  error?: { code: number; message: string };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (ms = 0) => vi.advanceTimersByTimeAsync(ms);
const TOKEN = { token: "t", expiresAt: "2030-01-01T00:00:00Z" };
const file = (uri: string, body: object = { text: "a,b" }) => ({
  contents: [{ type: "resource", resource: { uri, ...body } }],
});

/** A frame whose document is played by the test. `answers` are those of whatever is in it now. */
function open(mint = vi.fn(async () => TOKEN)) {
  let ids = 0;
  const posted: Message[] = [];
  const saved: File[] = [];
  const downloads = new Downloads((file) => void saved.push(file));
  const hostContext = new Store({ theme: "light", locale: "en", platform: "web" });
  const reception = new Reception({
    appId: "a",
    limits: { bodyBytes: 2 ** 20, jsonDepth: 64 },
    hostContext,
    tokens: new Tokens(mint, 300),
    downloads,
    newId: () => String(++ids),
    openChat: () => true,
    post(message: Message) {
      posted.push(message);
      const result = frame.answers[message.method ?? ""];
      if (result) queueMicrotask(() => frame.send({ id: message.id, result }));
    },
  });
  const frame = {
    ...{ reception, posted, saved, downloads, hostContext, mint },
    answers: {} as Record<string, Record<string, unknown>>,
    send: (message: object) => reception.receive({ jsonrpc: "2.0", protocol: PROTOCOL, ...message }),
    /** Gives a way to read the answer, once there is one. */
    async ask(method: unknown, params?: unknown) {
      const id = `g${++ids}`;
      frame.send({ id, method, params });
      await pass();
      return () => posted.find((message) => message.id === id);
    },
    hello: (protocolVersion: unknown, capabilities = {}, documentId?: string) =>
      frame.ask("ui/initialize", { protocolVersion, capabilities, documentId }),
    async load(ms = 600) {
      reception.loaded();
      await pass(ms);
    },
    phase: () => reception.standing.get().phase,
    guest: () => reception.standing.get().guest,
    requests: (method: string) => posted.filter((message) => message.method === method),
    call: () => frame.guest()?.callTool("t", {}, new AbortController().signal),
  };
  return frame;
}

test("other versions are refused, silence ends after 8 s, and a late handshake still counts", async () => {
  const frame = open();
  await pass(7999);
  expect(frame.phase()).toBe("connecting");
  await pass(1);
  expect(frame.phase()).toBe("unreachable");
  for (const version of [1, 4, 2.5]) expect((await frame.hello(version))()?.error?.code).toBe(-32000);
  expect((await frame.ask("initialize", { protocolVersion: 1 }))()?.error?.code).toBe(-32000);
  expect((await frame.hello("3"))()?.error?.code).toBe(-32602);
  expect((await frame.hello(2))()?.result?.protocolVersion).toBe(2);
  expect(frame.reception.standing.get()).toEqual({ phase: "ready", guest: expect.anything() });
});

test("every request gets exactly one answer, however malformed", async () => {
  const methods = ["ui/initialize", "ui/open-chat", "ui/request-auth-token", "ui/download-file", "toString", 7, null];
  const values = [undefined, null, 3, "x", [], {}, { protocolVersion: 3 }, { prompt: {} }, { contents: [null] }];
  for (let seed = 1; seed <= 30; seed++) {
    const [frame, random] = [open(), seeded(seed)];
    for (let id = 0; id < 40; id++) {
      const [method, params] = [methods[random(methods.length)], values[random(values.length)]];
      frame.send({ id, method, params, jsonrpc: random(9) ? "2.0" : "1.0", ...(random(9) === 0 && { result: {} }) });
      await pass();
      expect(frame.posted.filter((message) => message.id === id && !message.method)).toHaveLength(1);
    }
    expect(frame.posted.map(({ error }) => error?.code)).not.toContain(-32603);
  }
});

test("through any run of documents, the guest is the one in the frame", async () => {
  for (let seed = 1; seed <= 100; seed++) {
    const [frame, random] = [open(), seeded(seed)];
    let previous: unknown;
    for (let page = 0; page < 8; page++) {
      const version = [2, 3, undefined][random(3)];
      const documentId = `d${page}`;
      frame.answers = version ? { "tools/list": { tools: [] }, "ui/identify": { documentId } } : {};
      const loadsFirst = random(2) === 0;
      if (loadsFirst) await frame.load(random(900));
      if (version) await frame.hello(version, { tools: true }, documentId);
      if (!loadsFirst) await frame.load(0);
      await pass(500 + random(2) * 40_000);
      expect(frame.guest()?.hello.version, `seed ${seed}, page ${page}`).toBe(version);
      if (version) expect(frame.guest()).not.toBe(previous);
      previous = frame.guest();
    }
  }
});

test("a document that was only busy comes back, and one with another id does not", async () => {
  const frame = open();
  await frame.hello(3, {}, "one");
  const guest = frame.guest();
  await frame.load();
  expect(frame.phase()).toBe("connecting");
  frame.answers = { "ui/identify": { documentId: "one" } };
  await pass(1000);
  expect(frame.guest()).toBe(guest);
  frame.answers = { "ui/identify": { documentId: null } };
  await frame.load(0);
  expect(frame.guest()).toBeUndefined();
});

test("a version 2 document that answers nothing keeps one load, and is doubted if that may be another's", async () => {
  const early = open();
  await early.hello(2);
  await early.load();
  expect((await early.guest()?.report(0))?.responsive).toBe(true);
  await early.load();
  expect(early.phase()).toBe("connecting");

  const late = open();
  await late.load();
  await late.hello(2);
  await late.load();
  expect((await late.guest()?.report(0))?.responsive).toBe(false);
  late.send({ method: "ui/update-model-context", params: { context: { summary: "here" } } });
  expect(await late.guest()?.report(0)).toMatchObject({ responsive: true, digest: "here" });
});

test("a repeated handshake of one document keeps it, and may declare more", async () => {
  const frame = open();
  await frame.hello(3, {}, "one");
  const guest = frame.guest();
  expect((await frame.ask("ui/request-auth-token"))()?.error?.code).toBe(-32001);
  expect((await frame.hello(3, { auth: true }, "one"))()?.result?.auth).toEqual(TOKEN);
  expect(frame.guest()).toBe(guest);
  for (let count = 0; count < 30; count++) await frame.hello(3, {}, "one");
  expect(frame.posted.at(-1)?.error?.message).toBe("Too many handshakes");
});

test("a call is not delivered while the document is in doubt, and one that outlives it has no outcome", async () => {
  const frame = open();
  await frame.hello(3, {}, "one");
  await frame.load(0);
  const held = frame.call();
  await pass(600);
  expect(await held).toEqual({ kind: "notMounted" });
  expect(frame.requests("tools/call")).toEqual([]);

  await frame.hello(3, {}, "two");
  const lost = frame.call();
  await pass();
  await frame.hello(3, {}, "three");
  expect(await lost).toEqual({ kind: "surfaces", reports: [] });
  const fresh = frame.call();
  await pass();
  for (const [index, { id }] of frame.requests("tools/call").entries()) frame.send({ id, result: { content: index } });
  expect(await fresh).toMatchObject({ outcome: { result: { content: 1 } } });
});

test("a slow token delays the handshake by 3 s at most, and nothing is sent before its answer", async () => {
  const frame = open(vi.fn(() => new Promise(() => {})));
  await frame.hello(2, { auth: true, tools: true });
  frame.hostContext.update((context) => ({ ...context, theme: "dark" }));
  await frame.load(2999);
  expect(frame.posted).toEqual([]);
  await pass(1);
  expect(frame.posted[0]?.result).toMatchObject({ hostContext: { theme: "dark" } });
  expect(frame.posted[0]?.result).not.toHaveProperty("auth");
});

test("requests close together share a token, and a failure is tried again", async () => {
  const frame = open();
  await frame.hello(3, { auth: true });
  for (let count = 0; count < 50; count++) await frame.ask("ui/request-auth-token");
  expect(frame.mint).toHaveBeenCalledTimes(1);
  await pass(10_000);
  frame.mint.mockRejectedValueOnce(new Error("down"));
  expect((await frame.ask("ui/request-auth-token"))()?.error?.code).toBe(-32001);
  await pass(1000);
  expect((await frame.ask("ui/request-auth-token"))()?.result).toEqual(TOKEN);
});

test("tools that keep changing are listed at a steady pace, and always after the last change", async () => {
  const frame = open();
  await frame.hello(3, {}, "one");
  for (let change = 1; change <= 1000; change++) {
    frame.answers = { "tools/list": { tools: [{ name: `t${change}` }] } };
    frame.send({ method: "ui/notifications/tools-changed" });
    await pass(10);
  }
  await pass(250);
  expect(frame.requests("tools/list")).toHaveLength(41);
  expect(frame.guest()?.toolList.tools.get()).toEqual([{ name: "t1000" }]);
});

test("a list that takes over 3 s is an error, until it comes", async () => {
  const frame = open();
  await frame.hello(2, { tools: true });
  await pass(3000);
  expect(frame.guest()?.toolList.tools.get()).toEqual([]);
  expect(frame.guest()?.error.get()).toContain("could not be listed");
  frame.send({ id: frame.requests("tools/list")[0]?.id, result: { tools: [{ name: "t" }] }, error: null });
  await pass();
  expect(frame.guest()?.toolList.tools.get()).toHaveLength(1);
  expect(frame.guest()?.error.get()).toBeUndefined();
});

test.each([
  [file("run.exe"), -32002],
  [file("page.csv.html"), -32002],
  [file("csv"), -32002],
  [file("big.txt", { text: "é".repeat(25 * 2 ** 20 + 1) }), -32002],
  [file("a.png", { blob: "not base64!" }), -32602],
  [file(`${"a".repeat(2048)}.csv`), -32602],
  [{ contents: [...file("a.csv").contents, ...file("b.csv").contents] }, -32602],
])("download %# is refused without a prompt", async (params, code) => {
  const frame = open();
  await frame.hello(3);
  expect((await frame.ask("ui/download-file", params))()?.error?.code).toBe(code);
  expect(frame.downloads.prompt.get()).toBeUndefined();
});

test("there is one download prompt at a time, and it ends once", async () => {
  const frame = open();
  const ask = (name: string) => frame.ask("ui/download-file", file(name));
  await frame.hello(3, {}, "one");
  const expiring = await ask("a.csv");
  const stale = frame.downloads.prompt.get();
  expect((await ask("b.csv"))()?.error?.message).toContain("Another download");
  await pass(120_000);
  expect(expiring()?.error?.message).toContain("expired");
  stale?.settle(true);

  await frame.hello(3, {}, "two");
  expect((await ask("b.csv"))()?.error?.message).toContain("a moment ago");
  await pass(5000);
  const approved = await ask("c.CSV");
  frame.downloads.prompt.get()?.settle(true);
  await pass();
  expect(approved()?.result).toEqual({});

  const abandoned = await ask("d.csv");
  expect(frame.downloads.prompt.get()?.file.name).toBe("d.csv");
  await frame.hello(3, {}, "three");
  expect([frame.downloads.prompt.get(), abandoned()]).toEqual([undefined, undefined]);
  expect(frame.saved.map(({ name }) => name)).toEqual(["c.CSV"]);
});
