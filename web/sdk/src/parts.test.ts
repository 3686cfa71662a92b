import { afterEach, describe, expect, test, vi } from "vitest";
import { messageOf, originsOf } from "./channel.ts";
import { connect } from "./index.ts";
import { createModelContext } from "./modelContext.ts";
import { keepToken } from "./token.ts";
import { toResult } from "./tools.ts";

afterEach(() => void vi.useRealTimers());

test.each([
  ["https://Chat.Example.com/base/sdk.js", ["https://chat.example.com"]],
  ["http://127.0.0.1:7410/sdk.js", ["http://localhost:7410", "http://127.0.0.1:7410"]],
  ["http://localhost", ["http://localhost", "http://127.0.0.1"]],
  ["http://localhost.example.com", ["http://localhost.example.com"]],
  ["http://chat.localhost:7410", ["http://chat.localhost:7410"]],
])("the chat at %s may be at %j", (address, origins) => {
  expect(originsOf(address)).toEqual(origins);
});

test("errors, their events and plain values all have words", () => {
  const thrown = [new Error("a"), { reason: new Error("b") }, { reason: "c" }, "d", null];
  expect(thrown.map(messageOf)).toEqual(["a", "b", "c", "d", "null"]);
});

test.each([
  ["plain", { content: "plain" }],
  ["undefined", { content: "Done." }],
  [
    '{"content":[{"type":"text","text":"a"},{"type":"image"}],"isError":true}',
    { content: "a\n[image]", isError: true },
  ],
])("the result %s is %j", (text, result) => {
  expect(toResult(text)).toEqual(result);
});

test.each(["null", '{"content":"a note","id":3}', '{"content":[],"total":0}', '{"content":[{"type":"paragraph"}]}'])(
  "%s is the app's own JSON, and passes whole",
  (text) => expect(toResult(text)).toEqual({ content: text }),
);

test("removing a tool that was replaced leaves its replacement", async () => {
  const registry = createModelContext();
  const [first, second] = [new AbortController(), new AbortController()];
  await registry.registerTool({ name: "a", description: "first", execute: () => 1 }, first);
  await registry.registerTool({ name: "a", description: "second", execute: () => 2 }, second);
  first.abort();
  expect(await registry.getTools()).toMatchObject([{ description: "second" }]);
  second.abort();
  expect(await registry.getTools()).toEqual([]);
});

test("on a server it is never ready, and shares nothing between requests", async () => {
  const sidelight = connect({ host: "https://chat.example.com" });
  expect([await sidelight.ready, await sidelight.openChat()]).toEqual([false, false]);
  expect(connect({ host: "https://chat.example.com" })).not.toBe(sidelight);
});

describe("a token", () => {
  // The server's clock is decades from this one, and the name needs both of base64url's own characters.
  function minter(seconds: number) {
    let jti = 0;
    const claims = () => JSON.stringify({ name: "???>>>", iat: 1000, exp: 1000 + seconds, jti: ++jti });
    return vi.fn(async () => `head.${Buffer.from(claims()).toString("base64url")}.signature`);
  }

  test.each([
    [300, 270],
    [20, 10],
  ])("that lasts %i s is shared, and kept for %i s", async (life, kept) => {
    vi.useFakeTimers();
    const mint = minter(life);
    const token = keepToken(mint);
    const [first, twin] = await Promise.all([token(), token()]);
    vi.advanceTimersByTime(kept * 1000 - 1);
    expect([twin, await token()]).toEqual([first, first]);
    vi.advanceTimersByTime(1);
    expect(await token()).not.toBe(first);
    expect(mint).toHaveBeenCalledTimes(2);
  });

  test("that was refused is asked for again", async () => {
    const token = keepToken(minter(300).mockRejectedValueOnce(new Error("Offline")));
    await expect(token()).rejects.toThrow("Offline");
    expect(await token()).toMatch(/^head\./);
  });
});
