import { randomUUID } from "node:crypto";
import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import {
  act,
  answerAsk,
  begin,
  browserArguments,
  devices,
  newThread,
  openAsk,
  outcome,
  readThread,
  until,
} from "./extension/calls.ts";
import { Rig } from "./extension/rig.ts";
import { Site } from "./extension/site.ts";

const BLOCKING = `[browser]\nblocked_hosts = ["blocked.localhost"]\n`;
const READ = { type: "summarize_visible_text" };

let rig: Rig;
let thread: string;
/** It differs from the granted site by its port alone. */
let ungranted: Site;
let blocked: Site;

beforeAll(async () => {
  [rig, ungranted, blocked] = await Promise.all([
    Rig.start(BLOCKING),
    Site.start(),
    Site.start("www.blocked.localhost"),
  ]);
  // So that nothing but the rule under test keeps the agent out.
  for (const origin of [blocked.url, rig.server.url]) await rig.extension.grant(origin);
});
beforeEach(async () => {
  thread = await newThread(rig);
  for (const site of [rig.site, ungranted, blocked]) site.requests.length = 0;
});
afterEach(() => rig.closeTabs());
afterAll(() => Promise.all([rig?.stop(), ungranted?.stop(), blocked?.stop()]));

const openAndRead = (url: string): object[] => [{ type: "open_tab", url }, READ];
const redirectTo = (url: string): string => `${rig.site.url}/redirect?to=${encodeURIComponent(url)}`;

async function personOpens(url: string): Promise<{ page: Page; tabId: number }> {
  const page = await rig.extension.context.newPage();
  await page.goto(url);
  const tabs = await (await rig.extension.worker()).evaluate<{ id: number; url: string }[]>("chrome.tabs.query({})");
  return { page, tabId: tabs.find((tab) => tab.url === page.url())?.id ?? NaN };
}

/** The model makes each call, and the person refuses all that it asks. Gives the results, and all that was kept. */
async function modelTries(...actions: object[]): Promise<{ results: string[]; everything: string }> {
  const when = { when: randomUUID() };
  const calls = actions.map((action) => ({ call: { name: "browser_action", arguments: browserArguments(action) } }));
  await rig.model.reply(...[...calls, { text: "Done" }].map((step) => [when, step]));
  await rig.server.api("POST", `/api/threads/${thread}/messages`, { text: when.when });
  const stored = await until("the turn to end", async () => {
    const stored = await readThread(rig, thread);
    for (const ask of stored.asks) await answerAsk(rig, ask, "deny");
    return stored.messages.at(-1)?.ending && stored;
  });
  const requests = await rig.model.requests();
  const results = requests.at(-1)?.body.messages.filter(({ role }) => role === "tool") ?? [];
  expect(results).toHaveLength(actions.length);
  return {
    results: results.map(({ content }) => (Array.isArray(content) ? (content[0]?.text ?? "") : (content ?? ""))),
    everything: JSON.stringify([stored, requests]),
  };
}

/** The code that a result begins with, or "done". */
const codeOf = (result: string): string => /^\W*(?:Error: )?([A-Z_]{8,}) at step/.exec(result)?.[1] ?? "done";

const WAYS_TO_READ = [
  READ,
  { type: "outline" },
  { type: "find", text: "secret" },
  { type: "read_dom", selector: "body" },
  { type: "extract", selector: "#notice" },
  { type: "wait", selector: "#notice", ms: 200 },
  { type: "click", selector: "#notice" },
  { type: "list_page_tools" },
];

describe("a site that is not granted", () => {
  test.each(["the extension", "the chat"])("is not opened when the request is refused in %s", async (where) => {
    const call = await begin(rig, thread, openAndRead(`${ungranted.url}/notice`));
    const ask = await openAsk(rig, thread);
    const refuse = (await rig.extension.panel()).getByRole("button", { name: "Refuse" });
    await refuse.waitFor();
    await expect(answerAsk(rig, ask, "allow")).rejects.toThrow(/: 4\d\d /);
    await (where === "the chat" ? answerAsk(rig, ask, "deny") : refuse.click());
    const { state, text } = await outcome(rig, thread, call);
    expect([state, codeOf(text), ungranted.requests]).toEqual(["denied", "HOST_PERMISSION_REQUIRED", []]);
    await refuse.waitFor({ state: "detached" });
  });

  test("is not read in any way as the open tab", async () => {
    const { tabId } = await personOpens(`${ungranted.url}/notice`);
    const ways = [...WAYS_TO_READ, { type: "screenshot" }, [{ type: "focus_tab", tabId }, READ]];
    const { results, everything } = await modelTries(...ways, { type: "list_tabs" });
    expect(results.map(codeOf)).toEqual([...ways.map(() => "HOST_PERMISSION_REQUIRED"), "done"]);
    expect(everything).not.toContain(ungranted.secret);
  });

  test("is not read after a redirect from one that is, not even its address", async () => {
    const { results, everything } = await modelTries(
      openAndRead(redirectTo(`${ungranted.url}/notice?code=c0de`)),
      READ,
    );
    expect(results.map(codeOf)).toEqual(["HOST_PERMISSION_REQUIRED", "HOST_PERMISSION_REQUIRED"]);
    expect(everything).not.toContain(ungranted.secret);
    expect(everything).not.toContain("code=c0de");
    expect(rig.site.requests).toEqual(["GET /redirect"]);
  });

  test("is not read as a frame, until it is granted", async () => {
    const framed = await Site.start();
    onTestFinished(() => framed.stop());
    await personOpens(`${rig.site.url}/frame?of=${framed.url}/notice`);
    const { results, everything } = await modelTries(...WAYS_TO_READ);
    expect(results[0]).toContain("Around a frame");
    expect(everything).not.toContain(framed.secret);

    await rig.extension.grant(framed.url);
    expect((await act(rig, thread, { type: "outline" })).text).toContain(framed.secret);
  });
});

describe("what is off limits, although it was granted,", () => {
  test("is refused by its address before the browser hears of it", async () => {
    const tasks = rig.relay.count("task");
    for (const [url, why] of [
      ["chrome://version", "Only whole http"],
      ["data:text/html,Hello", "Only whole http"],
      [`${blocked.url}/notice`, "operator has blocked"],
      [rig.server.url, "own pages"],
      [rig.server.url.replace("127.0.0.1", "localhost"), "own pages"],
    ] as const) {
      const { text } = await act(rig, thread, [{ type: "list_tabs" }, { type: "open_tab", url }]);
      expect(text).toMatch(new RegExp(`^HOST_NOT_ALLOWED at step 2 of 2 .*${why}`));
    }
    expect([rig.relay.count("task"), blocked.requests]).toEqual([tasks, []]);
  });

  describe.each([
    { name: "the operator's blocked host", url: () => `${blocked.url}/notice`, secret: () => blocked.secret },
    { name: "Sidelight's own page", url: () => `${rig.server.url}/.well-known/jwks.json`, secret: () => "ES256" },
  ])("as $name", ({ url, secret }) => {
    test("is not read after a redirect", async () => {
      const { results, everything } = await modelTries(openAndRead(redirectTo(url())));
      expect(results.map(codeOf)).toEqual(["HOST_NOT_ALLOWED"]);
      expect(everything).not.toContain(secret());
    });

    test("is not read, listed or focused as the open tab", async () => {
      const { page, tabId } = await personOpens(`${rig.site.url}/notice`);
      expect((await act(rig, thread, READ)).text).toContain(rig.site.secret);
      await page.goto(url());
      expect(await page.content()).toContain(secret());
      const ways = [READ, { type: "screenshot" }, { type: "click", selector: "body" }, { type: "focus_tab", tabId }];
      const { results, everything } = await modelTries(...ways, { type: "list_tabs" });
      expect(results.map(codeOf)).toEqual([...ways.map(() => "HOST_NOT_ALLOWED"), "done"]);
      expect(results.at(-1)).not.toContain(new URL(url()).host);
      expect(everything).not.toContain(secret());
    });
  });

  test("is not read as a frame", async () => {
    await personOpens(`${rig.site.url}/frame?of=${blocked.url}/notice`);
    const { results, everything } = await modelTries(...WAYS_TO_READ);
    expect([results[0], blocked.requests]).toEqual([expect.stringContaining("Around a frame"), ["GET /notice"]]);
    expect(everything).not.toContain(blocked.secret);
  });

  test("is not read as one of the browser's own pages", async () => {
    const { page, tabId } = await personOpens("chrome://version/");
    expect(codeOf((await act(rig, thread, [{ type: "focus_tab", tabId }, READ])).text)).toBe("HOST_NOT_ALLOWED");
    await page.close();
  });
});

test("a paused extension does nothing until it is resumed", async () => {
  const read = openAndRead(`${rig.site.url}/notice`);
  await rig.setSwitch("Pause", true);
  await rig.deviceIs("paused");
  expect([codeOf((await act(rig, thread, read)).text), rig.site.requests]).toEqual(["EXTENSION_PAUSED", []]);
  await rig.setSwitch("Pause", false);
  await rig.deviceIs("connected");
  expect((await act(rig, thread, read)).text).toContain(rig.site.secret);
});

describe("with short deadlines", () => {
  beforeAll(() => rig.restartServer("[limits]\nask_seconds = 2\nbrowser_wake_seconds = 1\n"));

  test("a request for a site expires, and leaves the side panel", async () => {
    const refuse = (await rig.extension.panel()).getByRole("button", { name: "Refuse" });
    const [{ text }] = await Promise.all([act(rig, thread, openAndRead(`${ungranted.url}/notice`)), refuse.waitFor()]);
    expect(text).toMatch(/^HOST_PERMISSION_REQUIRED .*Nobody answered/);
    await refuse.waitFor({ state: "detached" });
    expect(ungranted.requests).toEqual([]);
  });

  test("an offline browser does not run the task later, and one that was removed is not paired", async () => {
    const read = openAndRead(`${rig.site.url}/notice`);
    rig.relay.cut();
    await rig.deviceIs("offline");
    expect(codeOf((await act(rig, thread, read)).text)).toBe("EXTENSION_OFFLINE");
    rig.relay.mend();
    await rig.deviceIs("connected");
    expect((await act(rig, thread, { type: "list_tabs" })).state).toBe("done");

    await rig.server.api("DELETE", `/api/devices/${(await devices(rig))[0]?.id}`);
    await (await rig.extension.panel()).getByLabel("Pairing code").waitFor();
    expect([codeOf((await act(rig, thread, read)).text), rig.site.requests]).toEqual(["NOT_PAIRED", []]);
  });
});
