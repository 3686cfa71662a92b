import { randomUUID } from "node:crypto";
import type { RequestListener } from "node:http";
import type { FrameLocator, Locator, Page, Route } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { expectAccessible } from "./support/access.ts";
import { callTool, composer, scriptedConfig, send, showView, Stack } from "./support/index.ts";
import { type AppServer, serveApp } from "./support/miniApps.ts";

const PHONE = { width: 390, height: 844 };
const DESKTOP = { width: 1440, height: 900 };

/** What is typed in its note lasts only as long as the document. `hold` answers when its button is pressed. */
const GUEST = `<!doctype html><html lang="en"><title>Ledger</title>
<h1>Ledger</h1><label>Note <input></label><p id="row">Rent is 900</p>
<button id="finish" hidden>Finish</button><button id="ask">Ask</button>
<button id="fail">Fail</button><button id="export">Export</button>
<script>
const post = (message) => parent.postMessage({ jsonrpc: "2.0", protocol: "thunderbolt-miniapp", ...message }, "*");
const documentId = String(Math.random());
const $ = (id) => document.getElementById(id);
const answers = {
  "ui/identify": () => ({ documentId }),
  "ui/get-context": () => ({ context: { title: "Ledger", summary: "The note says " + document.querySelector("input").value } }),
  "ui/element-at": () => ({ element: { id: "row", label: "Rent", text: "Rent is 900", rect: $("row").getBoundingClientRect().toJSON() } }),
  "tools/list": () => ({ tools: [
    { name: "hold", description: "Waits.", annotations: { readOnlyHint: true } },
    { name: "post", description: "Posts an entry." },
  ] }),
  "tools/call": ({ name }) => name === "post" ? { content: "Posted" } : new Promise((resolve) => {
    $("finish").hidden = false;
    $("finish").onclick = () => resolve({ content: "Held to the end" });
  }),
};
addEventListener("message", async ({ data: { id, method, params } }) => {
  if (answers[method]) post({ id, result: await answers[method](params) });
});
$("ask").onclick = () => post({ id: "a", method: "ui/open-chat", params: { prompt: "Why is rent up?" } });
$("fail").onclick = () => post({ method: "ui/notifications/error", params: { message: "<b>Totals</b> differ" } });
$("export").onclick = () => post({ id: "d", method: "ui/download-file", params: {
  contents: [{ type: "resource", resource: { uri: "file:///ledger.csv", text: "rent,900" } }] } });
post({ id: "i", method: "ui/initialize", params: { protocolVersion: 3, documentId, capabilities: { tools: true, context: true } } });
</script>`;

const HTML = { "content-type": "text/html" };

/** Its sign-in works in a tab. A frame on another site is not sent the cookie. */
const cookieApp: RequestListener = (request, response) => {
  if (request.headers.cookie?.includes("session=in")) response.writeHead(200, HTML).end("<h1>Welcome back</h1>");
  else if (request.method === "POST")
    response.writeHead(303, { location: "/", "set-cookie": "session=in; HttpOnly; SameSite=Lax" }).end();
  else if (request.url !== "/login") response.writeHead(302, { location: "/login" }).end();
  else
    response
      .writeHead(200, { ...HTML, "set-cookie": "session=out; HttpOnly; SameSite=Lax" })
      .end('<form method="post"><input type="password" name="password"><button>Sign in</button></form>');
};

const HANDLERS = {
  ledger: { "/": GUEST, "/next": GUEST.replace("<h1>Ledger", "<h1>Next ledger") },
  later: { "/": GUEST },
  silent: { "/": "<label>Note <input></label>" },
  portal: cookieApp,
  walled: (_request, response) => void response.writeHead(200, { ...HTML, "x-frame-options": "DENY" }).end(GUEST),
  // It forbids framing to all but a frame, so the server's check is wrong about it. It has no need of its cookie.
  picky: (request, response) => {
    if (request.headers["sec-fetch-dest"] !== "iframe") response.setHeader("x-frame-options", "DENY");
    response.writeHead(200, { ...HTML, "set-cookie": "visits=1" }).end(GUEST);
  },
  down: (request) => void request.socket.destroy(),
} satisfies Record<string, RequestListener | Record<string, string>>;

let stack: Stack;
let servers: Record<keyof typeof HANDLERS, AppServer>;

function entry(id: string, name: string, url: string, more = ""): string {
  return `\n[apps.${id}]\nname = "${name}"\nurl = "${url}"\n${more}\n`;
}

function entries(): string {
  const { ledger, silent, portal, walled, picky, down } = servers;
  const oddOrigin = `origin = "${ledger.url.toUpperCase()}/some/path/"`;
  return [
    entry("ledger", "Ledger", ledger.url, 'icon = "stethoscope"\ntrusted = true\ndescription = "What was spent."'),
    entry("odd", "Odd", ledger.url, `icon = "toString"\n${oddOrigin}`),
    entry("script", "Script", "javascript:alert(1)"),
    entry("silent", "Silent", silent.url),
    entry("portal", "Portal", portal.url),
    entry("walled", "Walled", walled.url),
    entry("picky", "Picky", picky.url),
    entry("down", "Down", down.url),
  ].join("");
}

function config(modelUrl: string, more = ""): string {
  return scriptedConfig(modelUrl) + entries() + more;
}

beforeAll(async () => {
  const started = Object.entries(HANDLERS).map(async ([name, handler]) => [name, await serveApp(name, handler)]);
  servers = Object.fromEntries(await Promise.all(started)) as typeof servers;
  stack = await Stack.start({ config });
});
afterEach(() => stack.closePages());
afterAll(() => Promise.all([stack.stop(), ...Object.values(servers).map((server) => server.stop())]));

const appIn = (page: Page): FrameLocator => page.locator(".mini-frame iframe").contentFrame();
const noteIn = (page: Page): Locator => appIn(page).getByLabel("Note");
const chatIn = (page: Page): Locator => page.getByRole("region", { name: "Chat", exact: true });
const sidebarOf = (page: Page): Locator => page.getByRole("navigation", { name: "Sidebar" });
const button = (within: Page | Locator | FrameLocator, name: string): Locator =>
  within.getByRole("button", { name, exact: true });
const link = (within: Page | Locator, name: string): Locator => within.getByRole("link", { name, exact: true });
const heading = (within: Page | FrameLocator, name: string): Locator =>
  within.getByRole("heading", { name, exact: true });
const addressOf = (page: Page): string => page.url().slice(stack.server.url.length);
const connected = (page: Page): Promise<void> => page.locator('.mini-stage[data-phase="ready"]').waitFor();

async function chatId(page: Page): Promise<string> {
  await page.waitForURL(/\?chat=/, { waitUntil: "commit" });
  return new URL(page.url()).searchParams.get("chat") ?? "";
}

async function makeThread(title: string, appId?: string): Promise<string> {
  const { id } = await stack.server.api<{ id: string }>("POST", "/api/threads", { appId });
  await stack.server.api("PATCH", `/api/threads/${id}`, { title });
  return id;
}

/** Queues a call and a closing text, and returns the message that starts them. */
async function scriptCall(name: string, ...first: { gate: string }[]): Promise<string> {
  const when = randomUUID().slice(0, 8);
  await stack.model.reply([{ when }, ...first, { call: { name, arguments: {} } }], [{ when }, { text: "All done" }]);
  return `Call ${name} (${when})`;
}

async function boxOf(locator: Locator) {
  const box = await locator.boundingBox();
  if (!box) throw new Error("It is not on the screen");
  return box;
}

const fitting = "#root, .transcript, .mini-chat, .mini-app";

describe("beside its chat", () => {
  test("an app keeps its document and a call in flight through all that happens around it", async () => {
    const earlier = await makeThread("Last month", "ledger");
    await makeThread("Not the ledger’s");
    const page = await stack.openPage({ path: "/apps/ledger" });
    await noteIn(page).fill("kept");
    const visits = await page.evaluate(() => history.length);

    await send(page, await scriptCall("ledger_hold"));
    const id = await chatId(page);
    await button(appIn(page), "Finish").waitFor();
    expect(await page.evaluate(() => history.length)).toBe(visits);
    expect(await stack.server.api("GET", `/api/threads/${id}`)).toMatchObject({ appId: "ledger" });

    await page.emulateMedia({ colorScheme: "dark" });
    await page.locator('html[data-theme="dark"]').waitFor();
    await button(page, "Close the chat").click();
    await button(page, "Chat").click();
    await page.setViewportSize(PHONE);
    await page.locator(".mini-app[inert]").waitFor();
    await page.setViewportSize(DESKTOP);
    await stack.server.rewriteConfig(config(stack.model.url).replace("What was spent.", "What went out."));
    await sidebarOf(page).getByTitle("What went out.").waitFor();

    await button(page, "History").click();
    await page.getByRole("menuitemradio", { name: "Last month" }).waitFor();
    expect(await page.getByRole("menuitemradio").count()).toBe(2);
    await page.getByRole("menuitemradio", { name: "Last month" }).click();
    expect(await chatId(page)).toBe(earlier);
    await sidebarOf(page)
      .getByRole("link", { name: /Call ledger_hold/ })
      .click();
    expect(addressOf(page)).toBe(`/apps/ledger?chat=${id}`);

    await button(appIn(page), "Finish").click();
    await chatIn(page).getByText("All done").waitFor();
    expect(await stack.model.lastToolResult()).toContain("Held to the end");
    await expectAccessible(page, { fitting });

    await send(page, "/new ");
    await heading(page, "Ask about Ledger").waitFor();
    expect(addressOf(page)).toBe("/apps/ledger");
    await page.goBack();
    await chatIn(page).getByText("All done").waitFor();
    expect(await callTool(stack, page, "get_app_context")).toContain("The note says kept");

    await button(page, "Thread options").click();
    await page.getByRole("menuitem", { name: "Delete" }).click();
    await button(page.getByRole("dialog"), "Delete").click();
    await heading(page, "Ask about Ledger").waitFor();
    expect(await noteIn(page).inputValue()).toBe("kept");

    await button(page, "Reload the app").click();
    await expect.poll(() => noteIn(page).inputValue()).toBe("");
    await stack.server.rewriteConfig(config(stack.model.url));
  });

  test("the divider moves by pointer and keys, within limits, and is remembered", async () => {
    const page = await stack.openPage({ path: "/apps/ledger" });
    await connected(page);
    const divider = page.getByRole("separator", { name: "Width of the app" });
    const chatWidth = async (): Promise<number> => Math.round((await boxOf(chatIn(page))).width);
    const room = (await boxOf(page.getByRole("main"))).width;
    expect(await chatWidth()).toBe(room / 3);

    await divider.hover();
    await page.mouse.down();
    await page.mouse.move(DESKTOP.width - 600, 400, { steps: 3 });
    await page.mouse.up();
    await expect.poll(chatWidth).toBe(600);
    await page.reload();
    expect(await chatWidth()).toBe(600);

    await divider.press("ArrowLeft");
    expect(await chatWidth()).toBeGreaterThan(600);
    await divider.press("Home");
    expect(await chatWidth()).toBe(room - 320);
    await divider.press("End");
    await divider.press("ArrowRight");
    expect(await chatWidth()).toBe(320);
    await divider.press("Enter");
    expect(await divider.getAttribute("aria-valuenow")).toBe("67");

    const view = await showView(stack, page, { title: "Totals", html: "<p>900</p>" });
    const before = await boxOf(page.locator(".mini-frame"));
    await view.card.getByRole("button", { name: /^Pin/ }).click();
    expect(await boxOf(page.locator(".mini-frame"))).toEqual(before);
    const pinned = await boxOf(view.card);
    expect(pinned.x).toBeGreaterThanOrEqual(before.x + before.width);
    expect(pinned.y + pinned.height).toBeLessThanOrEqual((await boxOf(page.locator(".transcript"))).y);

    await page.setViewportSize({ width: 900, height: 700 });
    await button(page, "Show sidebar").waitFor();
  });

  test("a shut chat marks a waiting ask, which Escape leaves alone, and opens for the app", async () => {
    const page = await stack.openPage({ path: "/apps/ledger" });
    await connected(page);
    await send(page, await scriptCall("ledger_post", { gate: "shut" }));
    await chatId(page);
    await button(page, "Close the chat").click();
    await stack.model.release("shut");
    await button(page, "Chat Needs you").press("Escape");
    await expectAccessible(page, { fitting });
    await button(page, "Chat Needs you").click();
    await chatIn(page)
      .getByRole("button", { name: /^Allow/ })
      .first()
      .click();
    await chatIn(page).getByText("All done").waitFor();
    expect(await stack.model.lastToolResult()).toContain("Posted");
    expect(await chatIn(page).locator(".tool-source").innerText()).toBe("Ledger");

    await button(page, "New chat").click();
    await button(page, "Close the chat").click();
    await button(page, "Point and ask").click();
    await page
      .locator(".mini-stage")
      .getByRole("application")
      .click({ position: { x: 40, y: 120 } });
    await chatIn(page).getByText("Rent", { exact: true }).waitFor();
    expect(await button(page, "Point and ask").getAttribute("aria-pressed")).toBe("false");

    await button(page, "Close the chat").click();
    await button(appIn(page), "Ask").click();
    await expect.poll(() => composer(page).inputValue()).toBe("Why is rent up?");
    await button(sidebarOf(page), "New thread").click();
    await heading(page, "What would you like to see?").waitFor();
    expect(await composer(page).inputValue()).toBe("");
    await page.goBack();
    await button(page, "Chat").click();
    expect(await composer(page).inputValue()).toBe("Why is rent up?");

    await button(appIn(page), "Fail").click();
    await page.getByText("Ledger has a problem. <b>Totals</b> differ").waitFor();
    await button(page, "Dismiss").click();
    await page.getByText("Ledger has a problem.").waitFor({ state: "detached" });
    await button(appIn(page), "Export").click();
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
    expect(download.suggestedFilename()).toBe("ledger.csv");
  });

  test("on a phone the chat is a sheet over an app that still answers", async () => {
    const page = await stack.openPage({ path: "/apps/ledger", viewport: PHONE, hasTouch: true, isMobile: true });
    await noteIn(page).fill("on the move");
    expect(await composer(page).isVisible()).toBe(false);
    await expectAccessible(page, { fitting });
    await button(page, "Chat").tap();
    expect(await callTool(stack, page, "get_app_context")).toContain("The note says on the move");
    expect((await boxOf(chatIn(page))).width).toBe(PHONE.width);
    await expectAccessible(page, { fitting });
    await page.touchscreen.tap(200, 20);
    await button(page, "Chat").waitFor();
    expect(await noteIn(page).inputValue()).toBe("on the move");
  });
});

test("a thread leads back to its app, and an address with the wrong thread is put right", async () => {
  const own = await makeThread("Own thread", "ledger");
  const plain = await makeThread("Plain thread");
  const page = await stack.openPage({ path: `/apps/ledger?chat=${plain}` });
  await page.waitForURL(`/threads/${plain}`);
  await link(sidebarOf(page), "Own thread").locator(".lucide-stethoscope").click();
  expect(addressOf(page)).toBe(`/threads/${own}`);
  await link(page, "Open beside the app").click();
  await connected(page);
  expect(addressOf(page)).toBe(`/apps/ledger?chat=${own}`);

  await page.goto(`/apps/silent?chat=${own}`);
  await page.waitForURL(`/apps/ledger?chat=${own}`);

  await page.goto(`/apps/ledger?chat=${randomUUID()}`);
  await heading(page, "This thread does not exist").waitFor();
  await noteIn(page).fill("kept");
  await button(appIn(page), "Ask").click();
  await expect.poll(() => composer(page).inputValue()).toBe("Why is rent up?");
  expect(addressOf(page)).toBe("/apps/ledger");
  expect(await noteIn(page).inputValue()).toBe("kept");
});

test.each(["made", "refused"])("a first message stays with its app while its thread is being %s", async (fate) => {
  const page = await stack.openPage({ path: "/apps/ledger" });
  await connected(page);
  const held = new Promise<Route>((resolve) => void page.route("**/api/threads", resolve, { times: 1 }));
  await send(page, `For the ledger, ${fate}`);
  const creation = await held;
  await link(sidebarOf(page), "Odd").click();
  await heading(page, "Ask about Odd").waitFor();
  await send(page, "For the odd one");
  await (fate === "made" ? creation.continue() : creation.abort());

  const id = await chatId(page);
  await chatIn(page).getByText("OK", { exact: true }).waitFor();
  expect(await stack.server.api("GET", `/api/threads/${id}`)).toMatchObject({
    appId: "odd",
    messages: [{ parts: [{ text: "For the odd one" }] }, {}],
  });
  await link(sidebarOf(page), "Ledger").click();
  await heading(page, "Ask about Ledger").waitFor();
  expect(await composer(page).inputValue()).toBe(fate === "made" ? "" : "For the ledger, refused");
});

describe("an app that does not work in a frame", () => {
  test("is told apart by its cause, and opens in a tab", async () => {
    const page = await stack.openPage({ path: "/apps/walled" });
    const inTab = async (): Promise<Page> =>
      (await Promise.all([page.context().waitForEvent("page"), link(page, "Open in a tab").click()]))[0];
    await heading(page, "Walled does not allow framing").waitFor();
    expect(await page.getByRole("alert").textContent()).toMatch(/X-Frame-Options/i);
    await expectAccessible(page, { fitting });
    await heading(await inTab(), "Ledger").waitFor();
    await button(page, "Show it anyway").click();
    await page.locator(".mini-cover").waitFor({ state: "detached" });

    await link(sidebarOf(page), "Portal").click();
    await page.getByText("Portal seems to sign in by cookie.").waitFor();
    const tab = await inTab();
    await button(tab, "Sign in").click();
    await heading(tab, "Welcome back").waitFor();

    await link(sidebarOf(page), "Down").click();
    await page.getByText("Down cannot be reached.").waitFor();
  });

  test("stays usable if it only fails to connect, or if the check is wrong", async () => {
    const page = await stack.openPage();
    await page.clock.install();
    const [check] = await Promise.all([page.waitForResponse("**/api/apps/picky/check"), page.goto("/apps/picky")]);
    expect(await check.text()).toContain('"blocking":true');
    await connected(page);
    await page.getByText("Picky seems to sign in by cookie.").waitFor();
    await noteIn(page).click();
    await button(page, "Dismiss").click();
    await Promise.all([page.waitForResponse("**/api/apps/picky/check"), button(page, "Reload the app").click()]);
    await connected(page);
    await noteIn(page).click();
    expect(await link(page, "Open in a tab").count()).toBe(0);

    await link(sidebarOf(page), "Silent").click();
    await heading(page, "Silent").waitFor();
    await noteIn(page).fill("by hand");
    await page.clock.fastForward(8_000);
    await page.getByText("Silent has not connected.").waitFor();
    expect(await button(page, "Point and ask").isDisabled()).toBe(true);
    await noteIn(page).click();
    await button(page, "Dismiss").click();
    await page.getByText("Silent has not connected.").waitFor({ state: "detached" });
    expect(await noteIn(page).inputValue()).toBe("by hand");
  });
});

describe("the list", () => {
  test("has an oddly written entry put right, and names a refused one", async () => {
    const page = await stack.openPage({ path: "/apps/odd" });
    await connected(page);
    await link(sidebarOf(page), "Odd").locator(".lucide-app-window").waitFor();
    expect(await link(sidebarOf(page), "Script").count()).toBe(0);
    await link(sidebarOf(page), "1 problem to look at").click();
    const reason = await page.getByRole("region", { name: "Refused in your configuration" }).locator("p").innerText();
    expect(reason).toMatch(/http/);
    await expectAccessible(page, { fitting });

    await page.goto("/apps/script");
    await heading(page, "This app’s entry was refused").waitFor();
    await page.getByText(reason).waitFor();
    await page.goto("/apps/constructor");
    await heading(page, "This app is not configured").waitFor();
  });

  test("is waited for by a deep link, but not for ever", async () => {
    const page = await stack.openPage();
    await page.clock.install();
    await page.route("**/api/apps", () => undefined);
    await page.goto("/apps/ledger");
    await page.getByText("Loading the app…").waitFor();
    await page.clock.fastForward(10_000);
    await page.getByText("Sidelight did not answer in time.").waitFor();
    await link(sidebarOf(page), "Could not be loaded").waitFor();

    await page.route("**/api/apps", (route) => route.fulfill({ status: 502 }));
    await page.reload();
    await page.getByText("The server answered with status 502.").waitFor();
    await page.unrouteAll();
    await button(page, "Try again").click();
    await connected(page);
  });

  test("follows the file with no restart, as an app is added, moved and removed", async () => {
    const configure = (url?: string): Promise<void> =>
      stack.server.rewriteConfig(config(stack.model.url, url && entry("later", "Later", url)));
    const page = await stack.openPage();
    await link(sidebarOf(page), "Ledger").waitFor();
    await configure(servers.later.url);
    await Promise.all([page.waitForEvent("load"), link(sidebarOf(page), "Later").click()]);
    await connected(page);
    expect(addressOf(page)).toBe("/apps/later");
    await send(page, "Before the move");
    const id = await chatId(page);
    await chatIn(page).getByText("OK", { exact: true }).waitFor();

    await configure(`${servers.ledger.url}/next`);
    await heading(appIn(page), "Next ledger").waitFor();
    await connected(page);

    await configure();
    await heading(page, "This app is not configured").waitFor();
    expect(await page.locator("iframe").count()).toBe(0);
    await chatIn(page).getByRole("article").getByText("Before the move").waitFor();
    await page.goto(`/threads/${id}`);
    await page.getByText("This thread’s app, later, is no longer configured.").waitFor();
    await stack.model.reply([{ text: "Still here" }]);
    await send(page, "And now?");
    await page.getByText("Still here").waitFor();
  });

  test("loads the page again only once if that does not let the app in", async () => {
    const page = await stack.openPage();
    let loads = 0;
    await page.route("**/apps/ledger*", async (route) => {
      loads++;
      const response = await route.fetch();
      await route.fulfill({ response, body: (await response.text()).replaceAll(servers.ledger.url, "") });
    });
    await page.goto("/apps/ledger", { waitUntil: "commit" });
    await heading(page, "This page may not frame Ledger").waitFor();
    expect([loads, addressOf(page)]).toEqual([2, "/apps/ledger"]);
  });
});

test("the first run offers the sample, with an agent or none, and says what it needs", async () => {
  const page = await stack.openPage();
  await page.getByRole("button", { name: /Work in an app/ }).click();
  await connected(page);
  await page.getByRole("button", { name: /Sum up the plan/ }).click();
  await chatId(page);

  await stack.server.restart({ config: "" });
  await link(sidebarOf(page), "Ledger").waitFor({ state: "detached" });
  await page.goto("/");
  await link(page, "try the sample app").click();
  await connected(page);
  await button(chatIn(page), "Add a model").waitFor();

  await stack.server.restart({ config: 'sandbox_domain = "frames.invalid"' });
  await page.reload();
  await page.getByText(/sandbox_domain/).waitFor();
});
