// One story on one deployment: each test goes on from where the last one ended.
import { createInterface } from "node:readline";
import { afterAll, beforeAll, beforeEach, expect, onTestFailed, test, vi } from "vitest";
import type { ConnectionList, SignInStart, Thread } from "../client/src/generated/protocol.ts";
import { outline } from "./agents/conversation.ts";
import { browserArguments, until } from "./extension/calls.ts";
import { Deployment, EXTENSION_SOCKETS, metric, TAB_SOCKETS } from "./instances/deployment.ts";
import { addressOf, SANDBOX_DOMAIN } from "./instances/nginx.ts";
import { appAt } from "./support/apps.ts";
import { send, type Step, viewNamed } from "./support/index.ts";

vi.setConfig({ testTimeout: 150_000, hookTimeout: 150_000 });

const rig = new Deployment();
beforeAll(() => rig.start());
beforeEach(() => {
  rig.site.requests.length = 0;
  onTestFailed(() => console.error(`The home's log:\n${rig.home.log}\nThe other's log:\n${rig.other.log}`));
});
afterAll(() => rig.stop());

const call = (name: string, args = {}): Step => ({ call: { name, arguments: args } });
const click = (button: string) => call("browser_action", browserArguments({ type: "click", selector: `#${button}` }));
const read = (thread: string) => rig.api<Thread>(`/api/threads/${thread}`);
const onBoth = (name: string) => Promise.all([metric(rig.home, name), metric(rig.other, name)]);
const refreshes = () => rig.depot.events.filter(({ event }) => event === "refresh").length;

/** The calls that reached the MCP server with this word in their arguments. */
function received(word: string) {
  const calls = rig.depot.events.flatMap(({ message }) => (message?.method === "tools/call" ? [message.params] : []));
  return calls.filter((params) => JSON.stringify(params?.arguments).includes(word)).map((params) => params?.name);
}

async function modelRequests(message: string) {
  return (await rig.model.requests()).filter(({ body }) => JSON.stringify(body).includes(message)).length;
}

function script(message: string, ...replies: (Step | Step[])[]) {
  return rig.model.reply(...replies.map((reply) => [{ when: message }, reply].flat()));
}

async function startTurn(message: string, ...replies: (Step | Step[])[]) {
  await script(message, ...replies);
  const { id } = await rig.api<Thread>("/api/threads", {});
  await rig.api(`/api/threads/${id}/messages`, { text: message });
  return id;
}

/** All that the agent said and did, once its turn has ended, and why it ended. */
async function ended(thread: string) {
  await until("the turn to end", async () => (await read(thread)).messages.at(-1)?.ending);
  return (await read(thread)).messages.slice(1).flatMap((message) => [...outline(message), message.ending?.reason]);
}

async function allow(words: string) {
  const approval = rig.page.getByRole("region", { name: "Approval" }).filter({ hasText: words });
  await approval.getByRole("button", { name: "Allow once" }).click();
}

/** One turn that uses the tab's mini app, the extension and the MCP server, each after an approval in the tab. */
async function useEverything(word: string, price: number, whileOpen?: () => Promise<void>) {
  const thread = await rig.openPlan();
  const [message, clicks] = [`Use everything ${word}`, rig.site.requests.length];
  const setPrice = call("sample_set_assumption", { name: "price", value: price });
  await script(message, setPrice, click("delete"), call("depot_book", { word }), { text: "All three are done" });
  await send(rig.page, message);
  await allow("sample.set_assumption");
  await allow("Delete draft");
  await whileOpen?.();
  await allow("depot.book");
  await rig.page.getByText("All three are done").first().waitFor();

  const plan = rig.page.locator(".mini-frame iframe").contentFrame();
  expect(await plan.getByRole("spinbutton", { name: "Price" }).inputValue()).toBe(String(price));
  expect([rig.site.requests.slice(clicks), received(word)]).toEqual([["POST /delete"], ["book"]]);
  expect(await ended(thread)).toEqual([
    "sample.set_assumption: done",
    "sidelight.browser_action: done",
    "depot.book: done",
    "All three are done",
    "done",
  ]);
}

/**
 * Leaves four turns halfway on the home, with the tab and the extension on the other instance: an answer that the tab
 * shows, an MCP call, a click, and an approval. From then on nginx knows both instances.
 */
async function beginWork(word: string) {
  await rig.enterByOther();
  const answer = await rig.openPlan();
  await script(`Answer ${word}`, [{ text: "Shown before" }, { gate: word }, { text: " and after" }]);
  await send(rig.page, `Answer ${word}`);
  const waiting = await startTurn(`Wait ${word}`, call("depot_wait", { gate: word }), { text: "Waited" });
  const clicking = await startTurn(`Click ${word}`, click("slow"), { text: "Clicked" });
  const asking = await startTurn(`Book ${word}`, call("depot_book", { word }), { text: "Booked" });
  await rig.page.getByText("Shown before", { exact: true }).waitFor();
  await rig.site.holding();
  await until("the MCP call", () => rig.depot.events.some(({ gate }) => gate === word));
  await until("the approval", async () => (await read(asking)).asks[0]);
  expect(await onBoth("open_turns")).toEqual([4, 0]);
  await rig.nginx.reload([rig.home, rig.other]);

  return {
    word,
    threads: [answer, waiting, clicking],
    async release() {
      rig.site.release();
      rig.depot.release(word);
      await rig.model.release(word);
    },
    async approve() {
      expect(received(word)).toEqual(["wait"]);
      await rig.page.goto(`/threads/${asking}`);
      await allow("depot.book");
      expect(await ended(asking)).toEqual(["depot.book: done", "Booked", "done"]);
    },
  };
}

async function expectToGoOn({ word, threads, approve }: Awaited<ReturnType<typeof beginWork>>) {
  await rig.page.getByText("Shown before and after", { exact: true }).first().waitFor();
  expect(await Promise.all(threads.map(ended))).toEqual([
    ["Shown before and after", "done"],
    ["depot.wait: done", "Waited", "done"],
    ["sidelight.browser_action: done", "Clicked", "done"],
  ]);
  await approve();
  expect([received(word), rig.site.requests]).toEqual([["wait", "book"], ["POST /slow"]]);
  expect(await modelRequests(word)).toBe(1 + 2 + 2 + 2);
}

test("the turn runs on one instance, while the mini app's tab and the extension are on the other", async () => {
  await rig.page.goto((await rig.api<SignInStart>("/api/connections/depot/sign-in", {})).url);
  await expect
    .poll(async () => (await rig.api<ConnectionList>("/api/connections")).connections[0]?.state)
    .toBe("ready");

  await useEverything("apart", 300, async () => expect(await onBoth("open_turns")).toEqual([1, 0]));
  expect(await onBoth("people")).toEqual([1, 0]);
  for (const sockets of [TAB_SOCKETS, EXTENSION_SOCKETS]) {
    expect((await onBoth(sockets)).map((count) => count > 0)).toEqual([false, true]);
  }
  expect(new Set(rig.nginx.passages.map(({ upstream }) => upstream))).toEqual(new Set([addressOf(rig.other)]));
  expect(JSON.stringify(rig.nginx.passages)).not.toContain(rig.home.token);
});

test("the recipe passes frames on the sandbox domain, events as they come, and a large message", async () => {
  const view = call("show_view", { title: "Note", html: "<p>In a frame</p>" });
  const thread = await startTurn("Show both", view, call("depot_stock"), [{ text: "So far" }, { gate: "frames" }]);
  await rig.page.goto(`/threads/${thread}`);
  const app = appAt(rig.page, 0);
  await app.frame.getByRole("button", { name: "Count" }).click();
  await app.frame.getByText("Counted").waitFor();
  const origins = await Promise.all(
    [viewNamed(rig.page, "Note"), app].map(({ frame }) => frame.locator("html").evaluate(() => window.origin)),
  );
  const onSandbox = expect.stringContaining(`.${SANDBOX_DOMAIN}:`);
  expect([...new Set(origins)]).toEqual([onSandbox, onSandbox]);

  // The turn is held, so a buffer would never fill.
  const events = await rig.nginx.request(`/api/threads/${thread}/events`, rig.home.token);
  const lines: string[] = [];
  createInterface(events).on("line", (line) => lines.push(line));
  await expect.poll(() => lines.join()).toContain("So far");
  events.destroy();
  await rig.model.release("frames");

  // 1.5 MB, which is more than nginx takes by default, and than one instance sends another unacknowledged.
  const text = "€".repeat(500_000);
  const large = await startTurn(text);
  await expect.poll(() => onBoth("open_turns")).toEqual([0, 0]);
  expect((await read(large)).messages.flatMap(outline)[0] === text).toBe(true);
  expect((await rig.nginx.request("/metrics", rig.home.token)).resume().statusCode).toBe(404);
});

test("calls that come in by both instances refresh an expired token once", async () => {
  await rig.nginx.restart([rig.home, rig.other]);
  await ended(await startTurn("Expire", call("depot_expire_tokens"), { text: "Expired" }));
  const threads = [];
  for (const [index, server] of [rig.home, rig.other].entries()) {
    const { id } = await server.api<Thread>("POST", "/api/threads", {});
    await script(`Count ${index}`, call("depot_count", { word: "expired" }), { text: "Counted" });
    await server.api("POST", `/api/threads/${id}/messages`, { text: `Count ${index}` });
    await expect.poll(async () => (await read(id)).messages.flatMap(outline)).toContain("depot.count: running");
    threads.push(id);
  }
  await until("the refresh", refreshes);
  rig.depot.release("refresh");
  for (const thread of threads) expect(await ended(thread)).toEqual(["depot.count: done", "Counted", "done"]);
  expect([refreshes(), received("expired")]).toEqual([1, ["count", "count"]]);
});

test("kill -9 of the instance with the tab and the extension stops no turn", async () => {
  const work = await beginWork("relay-killed");
  await rig.other.kill();
  await work.release();
  await expectToGoOn(work);

  const closed = rig.nginx.passages.filter(
    ({ status, upstream }) => status === "101" && upstream === addressOf(rig.other),
  );
  expect(closed.map(({ path }) => path).sort()).toEqual(["/api/devices/socket", "/api/socket"]);
  await rig.other.restart();
});

test("a restart of PostgreSQL pauses every turn, and stops none", async () => {
  const work = await beginWork("database-away");
  const readiness = () =>
    Promise.all([rig.home, rig.other].map(async ({ url }) => (await fetch(`${url}/readyz`)).status));
  await rig.postgres.halt();
  await work.release();
  expect(await readiness()).toEqual([503, 503]);
  // What is not stored is not shown.
  expect(await rig.page.locator(".part-text").allInnerTexts()).toEqual(["Shown before"]);
  await rig.postgres.start();
  await expectToGoOn(work);
  expect(await readiness()).toEqual([200, 200]);
  expect(await onBoth("people")).toEqual([1, 0]);
});

test("kill -9 of the instance with the turns keeps what was shown and the approval, and repeats nothing", async () => {
  const { word, threads, release, approve } = await beginWork("home-killed");
  const stop = rig.page.getByRole("button", { name: "Stop", exact: true });
  await stop.waitFor();
  await rig.home.kill();
  [rig.home, rig.other] = [rig.other, rig.home];
  await release();
  expect(await Promise.all(threads.map(ended))).toEqual([
    ["Shown before", "interrupted"],
    ["depot.wait: unknown", "interrupted"],
    ["sidelight.browser_action: unknown", "interrupted"],
  ]);
  // The tab catches up by itself.
  await stop.waitFor({ state: "detached" });
  expect(await rig.page.locator(".part-text").allInnerTexts()).toEqual(["Shown before"]);
  await approve();
  await rig.connected("extension");
  expect([received(word), rig.site.requests]).toEqual([["wait", "book"], ["POST /slow"]]);
  expect(await modelRequests(word)).toBe(1 + 1 + 1 + 2);
  // The new home found the refreshed token in the database.
  expect(refreshes()).toBe(1);
  await rig.other.restart();
});

test("with plain round-robin, all of it works on the new home, which refreshes the token in its turn", async () => {
  await rig.enterByOther();
  await rig.nginx.reload([rig.home, rig.other]);
  await ended(await startTurn("Expire", call("depot_expire_tokens"), { text: "Expired" }));
  await useEverything("in-turn", 320, async () => expect(await onBoth("open_turns")).toEqual([1, 0]));
  expect(refreshes()).toBe(2);

  const { passages } = rig.nginx;
  expect(new Set(passages.map(({ upstream }) => upstream))).toEqual(new Set([rig.home, rig.other].map(addressOf)));
  expect(passages.filter(({ status }) => Number(status) >= 500)).toEqual([]);
});
