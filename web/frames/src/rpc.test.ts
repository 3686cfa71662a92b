import { expect, test } from "vitest";
import { clip } from "./dialect.ts";
import { type Params, Peer } from "./rpc.ts";

async function answersTo(message: unknown) {
  const sent: Params[] = [];
  const fails = () => {
    throw new Error("a private detail");
  };
  new Peer((answer) => sent.push(answer), { requests: { echo: (params) => params, fails } }).receive(message);
  await new Promise((resolve) => setImmediate(resolve));
  return sent;
}

test.each([
  [{ method: "echo", params: { a: 1 } }, { result: { a: 1 } }],
  [{ method: "unknown" }, { error: { code: -32601 } }],
  [{ method: "constructor" }, { error: { code: -32601 } }],
  [{ method: "echo", params: [1] }, { error: { code: -32602 } }],
  [{ method: 7 }, { error: { code: -32600 } }],
  [{ method: "fails" }, { error: { code: -32603, message: "Internal error" } }],
])("the request %j is answered with %j", async (request, answer) => {
  expect(await answersTo({ jsonrpc: "2.0", id: 1, ...request })).toMatchObject([{ jsonrpc: "2.0", id: 1, ...answer }]);
});

test.each([
  null,
  "text",
  { id: 1, method: "echo" },
  { jsonrpc: "2.0", id: {}, method: "echo" },
  { jsonrpc: "2.0", method: "__proto__" },
  { jsonrpc: "2.0", id: 9, result: {} },
])("%j is ignored", async (message) => {
  expect(await answersTo(message)).toEqual([]);
});

test("a request ends with its result, its error, a timeout or the peer's closing", async () => {
  const peer = new Peer(() => {}, {});
  const [answered, refused, open] = [1, 2, 3].map(() => peer.request("m", {}, 60_000));
  peer.receive({ jsonrpc: "2.0", id: 1, result: { ok: true } });
  peer.receive({ jsonrpc: "2.0", id: 2, error: "malformed" });
  peer.close();
  await Promise.all([
    expect(answered).resolves.toEqual({ ok: true }),
    expect(refused).rejects.toMatchObject({ code: -32603 }),
    expect(open).rejects.toThrow("Closed"),
    expect(peer.request("m", {}, 0)).rejects.toThrow("No answer to m"),
  ]);
});

test("clipped text never holds half of a surrogate pair", () => {
  expect(clip("ab😀cd", 4)).toBe("ab…");
  expect(clip("a\ud83d😀", 10)).toBe("a\ufffd😀");
});

test("a cancelled request raises its handler's signal, and gets no answer", async () => {
  const sent: Params[] = [];
  const wait = (_: Params, signal: AbortSignal) => new Promise<Params>((done) => (signal.onabort = () => done({})));
  const answerer = new Peer((message) => sent.push(message), { requests: { wait } });
  const asker = new Peer((message) => (sent.push(message), answerer.receive(message)), {});
  const work = new AbortController();
  const answer = asker.request("wait", {}, work.signal);
  work.abort();
  await expect(answer).rejects.toThrow("No answer");
  await new Promise((resolve) => setImmediate(resolve));
  expect(sent.map(({ method }) => method)).toEqual(["wait", "notifications/cancelled"]);
});
