import { readFile } from "node:fs/promises";
import { createLocalJWKSet, jwtVerify } from "jose";
import type { Frame, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { appFrame, connectedGuest, serveGuests } from "./guests/index.ts";
import { type AppServer, callTool, composer, scriptedConfig, showView, Stack } from "./support/index.ts";

interface Answer {
  result?: Record<string, unknown>;
  error?: { code: number };
}

// What the guests in ./guests put on their window.
declare const guest: {
  heard: { id?: unknown; method?: string; params?: unknown }[];
  handlers: Record<string, unknown>;
  notify(method: string, params?: unknown): void;
  request(method: string, params?: unknown): Promise<Answer>;
};
declare const app: { welcome: Answer; calls: unknown[]; tools: Record<string, unknown>[]; context(): unknown };

let stack: Stack;
let guests: AppServer;

const originOf = (id: string) => guests.url.replace("guest.", `${id}.`);
const entry = (id: string, page: string, rest = "trusted = true") =>
  `[apps.${id}]\nname = "Stores ${id}"\nurl = "${originOf(id)}/${page}.html"\n${rest}\n`;

function config(modelUrl: string, limits = ""): string {
  const apps = [entry("early", "v2-early"), entry("late", "v2-late"), entry("three", "v3"), entry("mute", "silent")];
  return [scriptedConfig(modelUrl), ...apps, entry("wary", "v3", "auth = false"), `[limits]\n${limits}`].join("\n");
}

beforeAll(async () => {
  guests = await serveGuests();
  stack = await Stack.start({ config });
});
afterEach(() => stack.closePages());
afterAll(() => Promise.all([stack?.stop(), guests?.stop()]));

async function open(id: string): Promise<{ page: Page; frame: Frame }> {
  const page = await stack.openPage({ path: `/apps/${id}`, colorScheme: "light", locale: "de-CH" });
  return { page, frame: await connectedGuest(page) };
}

const ask = (frame: Frame, method: string, params?: unknown) =>
  frame.evaluate(([method, params]) => guest.request(method, params), [method, params] as const);
const heard = (frame: Frame, method: string) =>
  frame.evaluate((method) => guest.heard.filter((message) => message.method === method), method);
const calls = (frame: Frame) => frame.evaluate(() => app.calls);
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const approval = (page: Page) => page.getByLabel("Approval", { exact: true });
const read = (page: Page) => callTool(stack, page, "get_app_context");

async function callAndAllow(page: Page, name: string, args: unknown = {}): Promise<string> {
  const [result] = await Promise.all([callTool(stack, page, name, args), button(page, "Allow once").click()]);
  return result;
}

async function middleOf(frame: Frame, row: string): Promise<[number, number]> {
  const { x = 0, y = 0, width = 0, height = 0 } = (await frame.locator(`#${row}`).boundingBox()) ?? {};
  return [x + width / 2, y + height / 2];
}

test.each([
  { id: "early", version: 2 },
  { id: "late", version: 2 },
  { id: "three", version: 3 },
])("the $id guest, of version $version, gets all that its version offers", async ({ id, version }) => {
  const { page, frame } = await open(id);

  const { result: welcome } = await frame.evaluate(() => app.welcome);
  expect(welcome).toMatchObject({
    protocolVersion: version,
    hostName: "Sidelight",
    capabilities: { context: true, chat: true, auth: true, ...(version === 3 && { downloadFile: true }) },
    hostContext: { theme: "light", locale: "de-CH", platform: "web" },
  });
  const keys = createLocalJWKSet(await stack.server.api("GET", "/.well-known/jwks.json"));
  for (const given of [welcome?.auth, (await ask(frame, "ui/request-auth-token", {})).result]) {
    const { token, expiresAt } = given as { token: string; expiresAt: string };
    const { payload } = await jwtVerify(token, keys, { audience: originOf(id), issuer: stack.server.url });
    expect(Date.parse(expiresAt) / 1000).toBe(payload.exp);
  }

  await page.emulateMedia({ colorScheme: "dark" });
  const patches = async () => (await heard(frame, "ui/notifications/host-context-changed")).map(({ params }) => params);
  await expect.poll(patches).toEqual([{ theme: "dark" }]);

  const sent = (await stack.model.requests()).length;
  expect(await ask(frame, "ui/open-chat", { prompt: "Why so few?" })).toEqual({ result: { opened: true } });
  await expect.poll(() => composer(page).inputValue()).toBe("Why so few?");
  expect(await stack.model.requests()).toHaveLength(sent);

  expect(await callTool(stack, page, `${id}_count`)).toContain("There are 40 bolts");
  expect(await callAndAllow(page, `${id}_set_bolts`, { count: 7 })).toContain("Bolts are now 7");
  expect(await calls(frame)).toEqual([
    { name: "count", arguments: {} },
    { name: "set_bolts", arguments: { count: 7 } },
  ]);

  await frame.evaluate(() => guest.notify("ui/notifications/error", { message: "The <b>ledger</b> broke" }));
  await page.getByText("The <b>ledger</b> broke").waitFor();
  await frame.locator("#Washers").selectText();
  await button(page, "Ask about this").click();

  await button(page, "Point and ask").click();
  await page.getByRole("application").waitFor();
  await page.mouse.click(...(await middleOf(frame, "Bolts")));
  await page.getByRole("application").waitFor({ state: "detached" });

  await button(page, "Point and ask").click();
  await page.getByRole("application").waitFor();
  const [x, y] = await middleOf(frame, "Nuts");
  await page.mouse.move(x - 160, y - 19);
  await page.mouse.down();
  await page.mouse.move(x + 160, y + 19, { steps: 2 });
  await page.mouse.up();
  await button(page, "Attach").click();

  const seen = await read(page);
  for (const text of ["Stock", "7 bolts", '"Washers":90', '"row":"Nuts"', "Washers: 90", "ledger"]) {
    expect(seen).toContain(text);
  }
  const question = (await stack.model.requests()).at(-1)?.body.messages.findLast(({ role }) => role === "user");
  expect(JSON.stringify(question)).toMatch(/Washers: 90.*Bolts: 7.*Nuts: 25/);

  expect((await ask(frame, "ui/no-such-method")).error?.code).toBe(-32601);
  expect((await ask(frame, "ui/open-chat", { prompt: 5 })).error?.code).toBe(-32602);
  expect((await ask(frame, 5 as never)).error?.code).toBe(-32600);

  const everything = JSON.stringify(await frame.evaluate(() => [guest.heard, document.referrer, window.name]));
  const cookies = (await page.context().cookies()).map(({ value }) => value);
  expect(cookies).not.toEqual([]);
  for (const secret of [stack.server.token, ...cookies]) expect(everything).not.toContain(secret);

  // The same origin, but a page that does not shake hands.
  await frame.goto(`${originOf(id)}/silent.html`);
  await expect.poll(() => button(page, "Point and ask").isDisabled()).toBe(true);
});

test("version 3 also changes its tools, saves files and is asked who it is", async () => {
  const { page, frame } = await open("three");
  await expect.poll(() => heard(frame, "ui/identify")).not.toEqual([]);
  await callTool(stack, page, "three_count");

  await frame.evaluate(() => {
    const readOnly = { description: "A tool", annotations: { readOnlyHint: true } };
    const inputSchema: Record<string, unknown> = { type: "object" };
    inputSchema.properties = inputSchema;
    app.tools.push(
      { ...readOnly, name: "has spaces" },
      { ...readOnly, name: "endless", inputSchema },
      { name: 5 },
      { ...readOnly, name: "blocks", run: () => ({ content: [{ type: "text", text: "Half a pair: \ud83d" }] }) },
      { ...readOnly, name: "huge", run: () => ({ content: [{ type: "text", text: "x".repeat(9e6) }] }) },
      { ...readOnly, name: "throws", run: () => Promise.reject(new Error("The shelf fell")) },
    );
    app.context = () => ({ title: "\ude00", summary: "Still here", data: "x".repeat(20_000), selection: 1n });
    guest.notify("ui/notifications/tools-changed", {});
  });
  await page.getByText("has spaces").waitFor();
  let sockets = 0;
  page.on("websocket", () => sockets++);
  expect(await callTool(stack, page, "three_blocks")).toContain("Half a pair: \uFFFD");
  expect(await callTool(stack, page, "three_huge")).toContain("The tool ran, but its result is too large");
  expect(await callTool(stack, page, "three_throws")).toContain("The shelf fell");
  const seen = await read(page);
  for (const text of ["Still here", "withheld", "selection was left out", "endless"]) expect(seen).toContain(text);
  expect(sockets).toBe(0);

  const offer = (uri: string) =>
    ask(frame, "ui/download-file", { contents: [{ type: "resource", resource: { uri, blob: btoa("a,b") } }] });
  expect((await offer("file:///run.exe")).error?.code).toBe(-32002);
  const [answer, download] = await Promise.all([
    offer("file:///reports/stock.csv"),
    page.waitForEvent("download"),
    button(page, "Download").click(),
  ]);
  expect(answer).toEqual({ result: {} });
  expect([download.suggestedFilename(), await readFile(await download.path(), "utf8")]).toEqual(["stock.csv", "a,b"]);
  const declined = offer("again.csv");
  await page.getByRole("status").filter({ hasText: "again.csv" }).getByRole("button", { name: "Dismiss" }).click();
  expect((await declined).error?.code).toBe(-32002);

  await frame.evaluate(() => {
    for (let count = 0; count < 1000; count++) guest.notify("noise");
  });
  await page.getByText("frame_messages_per_second").waitFor();
});

test("only the app's own window and origin are heard, and only after its handshake", async () => {
  const page = await stack.openPage({ path: "/apps/mute" });
  const frame = await appFrame(page);
  await frame.waitForFunction(() => "guest" in window);
  const hello = { protocolVersion: 3, capabilities: { auth: true }, documentId: "one" };
  await page.evaluate(() =>
    addEventListener("message", ({ data }) => (document.body.dataset.last = data.params?.prompt)),
  );
  /** Shakes hands and drafts a message, and waits until the chat's window has been given both. */
  async function speak(from: Frame, prompt: string): Promise<void> {
    const envelope = { jsonrpc: "2.0", protocol: "thunderbolt-miniapp" };
    const messages = [
      { ...envelope, id: "hello", method: "ui/initialize", params: hello },
      { ...envelope, id: "draft", method: "ui/open-chat", params: { prompt } },
    ];
    await from.evaluate((messages) => messages.forEach((message) => top?.postMessage(message, "*")), messages);
    await page.locator(`body[data-last="${prompt}"]`).waitFor();
  }

  expect((await ask(frame, "ui/open-chat", { prompt: "Too soon" })).error?.code).toBe(-32600);
  expect((await ask(frame, "ui/request-auth-token")).error?.code).toBe(-32600);
  expect((await ask(frame, "ui/initialize", { protocolVersion: 4 })).error?.code).toBe(-32000);
  await page.getByText("versions 2 and 3").first().waitFor();

  const [inner] = await Promise.all([
    page.waitForEvent("framenavigated"),
    frame.evaluate(() => document.body.append(Object.assign(document.createElement("iframe"), { src: "silent.html" }))),
  ]);
  expect(await inner.evaluate(() => origin)).toBe(originOf("mute"));
  await speak(inner, "Another window");
  await frame.goto(`${originOf("three")}/silent.html`);
  await speak(frame, "Another origin");
  expect(await button(page, "Point and ask").isDisabled()).toBe(true);

  await frame.goto(`${originOf("mute")}/silent.html`);
  await frame.evaluate(() => (guest.handlers["ui/identify"] = () => ({ documentId: "one" })));
  await speak(frame, "The app");
  await expect.poll(() => composer(page).inputValue()).toBe("The app");

  // Nor does another origin hear what is meant for the app, such as the question after this load.
  await frame.goto(`${originOf("three")}/silent.html`);
  await expect.poll(() => button(page, "Point and ask").isDisabled()).toBe(true);
  expect(await frame.evaluate(() => guest.heard)).toEqual([]);
});

test("an untrusted app asks even for what it calls read-only, and an approval ends with its document", async () => {
  const { page, frame } = await open("wary");
  expect((await frame.evaluate(() => app.welcome)).result).toMatchObject({ capabilities: { auth: false } });
  expect((await ask(frame, "ui/request-auth-token")).error?.code).toBe(-32001);
  await frame.evaluate(() => {
    Object.assign(app.tools[1] ?? {}, { annotations: { readOnlyHint: true, title: "Just have a look" } });
    guest.notify("ui/notifications/tools-changed", {});
  });
  await expect.poll(() => heard(frame, "tools/list")).toHaveLength(2);

  const claimed = callTool(stack, page, "wary_set_bolts", { count: 0 });
  const prompt = await approval(page).innerText();
  for (const text of ["Stores wary", "set_bolts", "Just have a look"]) expect(prompt).toContain(text);
  await page.getByRole("button", { name: /^Deny/ }).click();
  await claimed;
  expect(await calls(frame)).toEqual([]);

  // This tool is the same in both documents.
  const late = callTool(stack, page, "wary_count");
  await approval(page).waitFor();
  const { asks } = await stack.server.api<{ asks: { id: string }[] }>("GET", `/api/threads/${chatOf(page)}`);
  await frame.goto(frame.url());
  await connectedGuest(page);
  await expect.poll(() => heard(frame, "tools/list")).not.toEqual([]);
  await stack.server.api("POST", `/api/asks/${asks[0]?.id}/answer`, { decision: "allow" }).catch(refusedAsLate);
  expect(await late).not.toMatch(/There are|declined|denied/);
  expect(await calls(frame)).toEqual([]);
  expect(await callAndAllow(page, "wary_count")).toContain("There are 40 bolts");
});

function chatOf(page: Page): string | null {
  return new URL(page.url()).searchParams.get("chat");
}

function refusedAsLate(error: Error): void {
  expect(error.message).toContain("409");
}

test("the one used last answers: among an app and a view, and among tabs", async () => {
  const { page, frame } = await open("three");
  await callAndAllow(page, "three_set_bolts", { count: 1 });
  const view = await showView(stack, page, { title: "Note", html: "<p>A note</p>" });
  await view.frame.getByText("A note").click();
  expect(await read(page)).toMatch(/A note.*1 bolts/s);
  await use(page, frame);
  expect(await read(page)).toMatch(/1 bolts.*A note/s);

  const other = await page.context().newPage();
  await other.goto(page.url());
  const otherFrame = await connectedGuest(other);
  await expect.poll(() => heard(otherFrame, "tools/list")).not.toEqual([]);
  /** Through the API, since typing a message would itself be use. */
  async function countAndRead(): Promise<string> {
    const done = `Counted ${crypto.randomUUID()}`;
    const steps = ["three_count", "get_app_context"].map((name) => [{ call: { name, arguments: {} } }]);
    await stack.model.reply(...steps, [{ text: done }]);
    await stack.server.api("POST", `/api/threads/${chatOf(page)}/messages`, { text: "Count" });
    await page.getByText(done).first().waitFor({ state: "attached" });
    return JSON.stringify((await stack.model.requests()).at(-1)?.body.messages.slice(-3));
  }
  await use(other, otherFrame);
  expect(await countAndRead()).toMatch(/There are 40 bolts.*40 bolts/);
  await use(page, frame);
  expect(await countAndRead()).toMatch(/There are 1 bolts.*1 bolts/);
});

/** Clicks into the app, and waits until the tab has told the server. */
async function use(page: Page, frame: Frame): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await session.send("Network.enable");
  const told = new Promise((resolve) =>
    session.on("Network.webSocketFrameSent", ({ response }) => response.payloadData.includes('"active"') && resolve(0)),
  );
  await frame.locator("#Nuts").click();
  await told;
}

test("tools outlast a restart of the server, and a call with no answer has an unknown outcome", async () => {
  const { page, frame } = await open("late");
  await callAndAllow(page, "late_set_bolts", { count: 3 });
  const subscribed = page
    .waitForEvent("websocket")
    .then(() => page.waitForResponse((response) => response.url().endsWith("/api/session")));
  await stack.server.restart({ config: config(stack.model.url, "app_call_seconds = 1") });
  await subscribed;
  expect(await callTool(stack, page, "late_count")).toContain("There are 3 bolts");

  await frame.evaluate(() => Object.assign(app.tools[0] ?? {}, { run: () => new Promise(() => {}) }));
  expect(await callTool(stack, page, "late_count")).toMatch(/outcome.*unknown/i);
  const delivered = await heard(frame, "tools/call");
  expect(delivered).toHaveLength(3);
  const cancelled = { params: { requestId: delivered[2]?.id } };
  await expect.poll(() => heard(frame, "notifications/cancelled")).toMatchObject([cancelled]);

  await frame.evaluate(() => Object.assign(app.tools[0] ?? {}, { run: () => new Promise(() => location.reload()) }));
  expect(await callTool(stack, page, "late_count")).toMatch(/outcome.*unknown/i);
  expect(await calls(await connectedGuest(page))).toEqual([]);
});
