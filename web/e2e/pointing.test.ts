import { randomUUID } from "node:crypto";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { PINNED } from "./apps/catalogue.ts";
import { seriesMarks, untilDrawn } from "./charts/ink.ts";
import { attachBox, box, button, chips, drag, highlight, pad, pick } from "./pointing/gestures.ts";
import { spot, startPointing, swipe } from "./pointing/gestures.ts";
import { BOOKING, guestWithOnly, MAP, ODDITIES, ORDERS, REVEALED } from "./pointing/pages.ts";
import { type Json, mcpTable, serversReady, showApp } from "./support/apps.ts";
import { type AppServer, callTool, composer, scriptedConfig, send, serveApp, showView } from "./support/index.ts";
import { type PageOptions, Stack, threadId } from "./support/index.ts";

let stack: Stack;
let guests: AppServer;
let errors: string[] = [];
beforeAll(async () => {
  const pages = { "/points": guestWithOnly("ui/element-at"), "/boxes": guestWithOnly("ui/selection-query") };
  guests = await serveApp("guests", pages);
  const apps = ["points", "boxes"].map((id) => `\n[apps.${id}]\nname = "${id}"\nurl = "${guests.url}/${id}"\n`);
  const { command, args } = PINNED.filter(({ id }) => id === "budget-allocator")[0].launch("");
  const rest = `${apps.join("")}${mcpTable("budget", command, args)}\n[policy]\nallow = ["budget.*"]\n`;
  stack = await Stack.start({ shell: true, config: (url) => scriptedConfig(url) + rest });
  await serversReady(stack);
});
afterAll(() => Promise.all([stack?.stop(), guests?.stop()]));
afterEach(async () => {
  await stack.closePages();
  expect(errors).toEqual([]);
});

async function open(options: PageOptions = {}) {
  const page = await stack.openPage({ locale: "en-US", colorScheme: "light", reducedMotion: "reduce", ...options });
  errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  return page;
}

const expectChips = (page: Page, labels: unknown[]) => expect.poll(() => chips(page).allInnerTexts()).toEqual(labels);
const announced = (page: Page) => page.locator(".point-pad ~ [role=status]").innerText();

/** The last user message that the model is given when `act` has run. */
async function modelHears(page: Page, act = () => send(page, "What is this?")) {
  const answer = `Heard ${randomUUID()}`;
  await stack.model.reply([{ text: answer }]);
  await act();
  await page.getByText(answer).waitFor();
  const content = (await stack.model.requests()).at(-1)?.body.messages.findLast(({ role }) => role === "user")?.content;
  return Array.isArray(content) ? content.map(({ text }) => text).join("\n") : String(content);
}

/** Sends the draft. `quotes` are as the thread holds them, and the model was given the text of each. */
async function sendPicks(page: Page) {
  const heard = await modelHears(page);
  const id = new URL(page.url()).searchParams.get("chat") ?? (await threadId(page));
  const { messages } = await stack.server.api<Json>("GET", `/api/threads/${id}`);
  const quotes = messages.at(-2).parts.filter(({ kind }) => kind === "quote");
  for (const { text } of quotes) expect(heard).toContain(text);
  return { heard, quotes, texts: quotes.map(({ text }) => text) };
}

async function axeFindings(page: Page) {
  await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const { violations } = await (window as Json).axe.run(".view-card, .dock, .message-user", { iframes: false });
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    return serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id} ${html}`));
  });
}

test("a view: highlight, click and box reach the model, and rows arrive as pairs with their data", async () => {
  const page = await open();
  const view = await showView(stack, page, { title: "Orders", html: ORDERS });
  const rows = view.frame.locator("tbody tr");
  await view.frame.getByLabel("Ordered").fill("12");
  await highlight(page, view.frame.locator("h1"));
  await expectChips(page, ["Orders"]);
  expect(await button(page, "Ask about this").count()).toBe(0);

  await startPointing(page);
  const tea = await spot(rows.first());
  await page.mouse.move(tea.x, tea.y);
  await page.locator(".point-outline", { hasText: "Order 7" }).waitFor();
  const [outline, row] = [await spot(page.locator(".point-outline"), 0, 1), await spot(rows.first(), 0, 1)];
  expect(outline).toEqual({ x: expect.closeTo(row.x, 0), y: expect.closeTo(row.y, 0) });
  await page.mouse.click(tea.x, tea.y);
  await pick(page, rows.first());
  await pick(page, button(view.frame.locator("body"), "Send"));
  await expectChips(page, ["Orders", "Order 7", "West"]);
  await button(page, "Remove West").click();

  await startPointing(page);
  await box(page, view.frame.locator("#blank"));
  await page.locator(".point-bar", { hasText: "Nothing whole is inside that box." }).waitFor();
  await button(page, "Try again").click();
  // Under half of the last row is inside.
  await drag(page, await spot(rows.nth(1), 0.01, 0.2), await spot(rows.nth(3), 0.99, 0.45));
  await page.getByRole("group", { name: "Picks in the box" }).getByText("2 picks").waitFor();
  expect([await page.locator(".point-outline").count(), await chips(page).count()]).toEqual([2, 2]);
  expect(await axeFindings(page)).toEqual([]);
  await button(page, "Attach").click();
  await expectChips(page, ["4 picks from Orders"]);
  await button(page, "4 picks from Orders").click();
  await page.locator(".quote-details").getByText('{"orderId":7}').waitFor();
  expect(await axeFindings(page)).toEqual([]);

  const { heard, texts } = await sendPicks(page);
  expect(texts).toEqual([
    "Orders",
    "Shop: North\nItem: Tea\nAmount / Ordered: 12\nAmount / Sent: 4",
    "Shop: North\nItem: Coffee\nAmount / Ordered / Sent: On hold",
    "Shop: South\nItem: Cocoa\nAmount / Ordered: 30\nAmount / Sent: 30",
  ]);
  expect(heard).toMatch(/"orderId": ?7[^]*What is this\?/);
  await button(page.getByRole("article", { name: "You" }), "4 picks from Orders").waitFor();
  await expectChips(page, []);
  expect(await view.frame.getByRole("button").innerText()).toBe("Send");

  await view.frame.locator("b").dblclick();
  await button(page, "Ask about this").waitFor();
  expect(await callTool(stack, page, "get_app_context")).toMatch(/select[^]{0,80}late/i);
});

test("the hit test finds wholes in divs and shadow roots, and reads nothing hidden or secret", async () => {
  const page = await open({ viewport: { width: 1440, height: 1100 } });
  const { frame } = await showView(stack, page, { title: "Oddities", html: ODDITIES });
  for (const target of ["text=$3m", "#loose i", "summary", "#host u", "text=Bolt"])
    await pick(page, frame.locator(target));
  await startPointing(page);
  await drag(page, await spot(frame.locator("#scroller"), 0.01, -0.1), await spot(frame.locator("#many"), 0.99, -0.05));
  await button(page, "Attach").click();
  await attachBox(page, frame.locator(".cards").first());
  const { heard, quotes, texts } = await sendPicks(page);
  expect(texts).toEqual([
    "Costs\n$3m",
    "Loose words",
    "Key [hidden] [hidden]\nDaily [checked]\nMore",
    "Shadow and slotted",
    "Part: Bolt\nStock: 12",
    "Seen 1",
    "Seen 2",
    "Revenue\n$5m",
  ]);
  expect(quotes[2].label).toBe("Sign-in");
  expect(heard).not.toContain("SECRET");

  await pick(page, frame.locator("#loose"));
  await attachBox(page, frame.locator("#many"));
  await page.getByText("A message takes 50 picks at most. 1 was left out.").waitFor();
  expect((await sendPicks(page)).quotes).toHaveLength(50);
});

test("a revealed password is not picked, read or reported as selected, in a shadow root or not", async () => {
  const page = await open();
  const { frame } = await showView(stack, page, { title: "Keys", html: REVEALED });
  await frame.getByLabel("Inner").fill("SECRET-3");
  await frame.locator("h1").click();
  await frame.locator("h1").selectText();
  await button(page, "Ask about this").waitFor();
  await frame.getByLabel("Inner").selectText();
  await button(page, "Ask about this").waitFor({ state: "detached", timeout: 5000 });
  expect(await callTool(stack, page, "get_app_context")).not.toContain("SECRET");
  await pick(page, frame.locator("#keys"), 0.01);
  expect((await sendPicks(page)).texts).toEqual(["Keys [hidden] [hidden] [hidden]"]);
});

test("a form with a field named id can be picked", async () => {
  const page = await open();
  const { frame } = await showView(stack, page, { title: "Booking", html: BOOKING });
  await pick(page, frame.locator("b"));
  await expectChips(page, ["Booking 41"]);
});

test("a page's own hit test, with selection off; Escape in mid-lookup cancels that and nothing else", async () => {
  const page = await open();
  const view = await showView(stack, page, { title: "Map", html: MAP });
  const canvas = view.frame.locator("canvas");
  const asked = () => expect.poll(() => canvas.evaluate(() => (window as Json).asked.length)).toBeGreaterThan(0);
  const release = () => canvas.evaluate(() => (window as Json).release());
  await view.frame.locator("h1").click({ clickCount: 3 });
  await stack.model.reply([{ text: "Thinking" }, { gate: "escape" }, { text: " is over" }]);
  await send(page, "Take your time");
  await page.getByText("Thinking").waitFor();

  await view.button("Enlarge").click();
  await startPointing(page);
  const { x, y } = await spot(canvas);
  await page.mouse.click(x, y);
  await page.getByText("Looking…").waitFor();
  await asked();
  await page.keyboard.press("Escape");
  await pad(page).waitFor({ state: "detached" });
  await release();
  expect(await view.card.getAttribute("data-mode")).toBe("fullscreen");

  await startPointing(page);
  await canvas.evaluate(() => ((window as Json).broken = true));
  await box(page, canvas);
  await page.locator(".point-bar", { hasText: "Map did not answer." }).waitFor();
  await canvas.evaluate(() => ((window as Json).broken = false));
  await release();
  expect(await chips(page).count()).toBe(0);
  await box(page, canvas);
  await expect.poll(() => release().then(() => button(page, "Attach").count())).toBe(1);
  await button(page, "Attach").click();
  await expectChips(page, ["Depot 1"]);
  expect(await view.card.getAttribute("data-mode")).toBe("inline");
  await page.locator("textarea:focus").waitFor();

  await stack.model.release("escape");
  await page.getByText("Thinking is over").waitFor();
  await pick(page, view.frame.locator("h1"));
  expect((await sendPicks(page)).quotes).toMatchObject([
    { source: "Map", text: "Depot 1, 40 pallets", data: { pallets: 40 } },
    { text: "Depots" },
  ]);
  expect(await canvas.evaluate(() => String(getSelection()))).toContain("Depots");
  expect(await callTool(stack, page, "get_app_context")).not.toMatch(/selected|selection/i);
});

test("by keyboard alone; and chips survive a reload, a failed send, the queue and a failed turn", async () => {
  const page = await open({ permissions: ["clipboard-read", "clipboard-write"] });
  const view = await showView(stack, page, { title: "Orders", html: ORDERS });
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const start = async () => {
    await view.iframe.waitFor();
    await view.button("Point and ask").press("Enter");
    await page.locator(".point-pad:focus").waitFor();
  };
  await start();
  await press("Escape");
  await view.button("Point and ask").and(page.locator(":focus")).waitFor();
  await start();
  await press("PageUp", "PageUp", "PageUp", "PageUp", "ArrowDown");
  await expect.poll(() => announced(page)).toBe("Orders");
  await press("Enter");
  await expectChips(page, ["Orders"]);
  await start();
  await press("Home", "Shift+End", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown", "Enter");
  await expect.poll(() => announced(page)).toMatch(/^\d picks?: .*South/);
  await press("Enter");
  await page.locator("textarea:focus").waitFor();
  const labels = await chips(page).allInnerTexts();
  expect(labels).toContain("South");

  await page.reload();
  await expectChips(page, labels);
  await page.route("**/messages", (route) => route.abort(), { times: 1 });
  await button(page, "Send").click();
  await page.getByText(/^Not sent/).waitFor();
  await expectChips(page, labels);

  const id = await threadId(page);
  await stack.model.reply([{ text: "Busy" }, { gate: "queue" }]);
  await stack.server.api("POST", `/api/threads/${id}/messages`, { text: "From a script" });
  await page.getByText("Busy").waitFor();
  await button(page, "Send").click();
  await page.getByRole("list", { name: "Queued" }).getByText("“Orders”").waitFor();
  await button(page, "Withdraw").click();
  await expectChips(page, labels);
  await stack.model.release("queue");

  await stack.model.reply([{ status: 400, message: "Refused" }]);
  await composer(page).press("Enter");
  await button(page, "Retry").waitFor();
  expect(await modelHears(page, () => button(page, "Retry").click())).toContain("Shop: South");
  await button(page, "Copy text").last().click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("> From Orders:\n> Shop: South\n> Item");
});

test("by touch, on a phone", async () => {
  const page = await open({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });
  const view = await showView(stack, page, { title: "Orders", html: ORDERS });
  const rows = view.frame.locator("tbody tr");
  await view.iframe.waitFor();
  await view.button("Point and ask").tap();
  await page.getByText("Tap something, or drag a box").waitFor();
  const { x, y } = await spot(rows.last().locator("td").first());
  await page.touchscreen.tap(x, y);
  await expectChips(page, ["West"]);
  await view.button("Point and ask").tap();
  await swipe(page, await spot(rows.nth(2), 0.02, 0.1), await spot(rows.nth(3), 0.9, 0.9));
  await button(page, "Attach").tap();
  await expectChips(page, ["West", "South", "East"]);
  await button(page, "Remove South").tap();
  await view.frame.locator("b").selectText();
  await button(page, "Ask about this").tap();
  await expectChips(page, ["West", "East", "late"]);
});

test("a chart gives data points, and a crowd of them as one pick", async () => {
  const page = await open();
  const data = ["Jan", "Feb", "Mar"].map((month, index) => ({ month, tea: 10 + index * 15, coffee: 30 + index }));
  const { frame } = await showApp(stack, page, "render_chart", {
    title: "Drinks",
    type: "bar",
    data,
    x: "month",
    y: ["tea", "coffee"],
  });
  await untilDrawn(frame);
  await highlight(page, frame.locator("h1"));
  await startPointing(page);
  const coffee = (await seriesMarks(frame, "coffee"))[1];
  const canvas = await spot(frame.locator("canvas"), 0, 0);
  await page.mouse.move(canvas.x + coffee.left + 4, canvas.y + coffee.bottom - 10);
  await page.locator(".point-tag", { hasText: "Feb · coffee: 31" }).waitFor();
  const corner = await spot(page.locator(".point-outline"), 0, 0);
  expect(corner).toEqual({
    x: expect.closeTo(canvas.x + coffee.left, -0.7),
    y: expect.closeTo(canvas.y + coffee.top, -0.7),
  });
  await page.mouse.click(canvas.x + coffee.left + 4, canvas.y + coffee.bottom - 10);
  await expectChips(page, ["Drinks", "Feb · coffee: 31"]);
  await startPointing(page);
  await drag(page, await spot(frame.locator("canvas"), 0.7, 0), await spot(frame.locator("canvas"), 1, 1));
  await button(page, "Attach").click();
  const { heard, quotes } = await sendPicks(page);
  expect(quotes.map(({ data }) => data)).toEqual([
    undefined,
    { x: "Feb", series: "coffee", value: 31 },
    { x: "Mar", series: "tea", value: 40 },
    { x: "Mar", series: "coffee", value: 32 },
  ]);
  expect(heard).toMatch(/"value": ?31/);

  const curve = Array.from({ length: 400 }, (_, step) => ({ step, load: step < 200 ? 10 : 90 + (step % 2) }));
  const line = await showApp(stack, page, "render_chart", { type: "line", data: curve, x: "step", y: "load" });
  await untilDrawn(line.frame);
  await startPointing(page);
  await drag(page, await spot(line.frame.locator("canvas"), 0, 0), await spot(line.frame.locator("canvas"), 1.01, 0.5));
  await button(page, "Attach").click();
  expect((await sendPicks(page)).quotes).toMatchObject([
    { label: "200 points, 200 to 399", data: { series: [{ series: "load", lowest: 90, highest: 91, mean: 90.5 }] } },
  ]);
});

test("an official MCP App gets all three gestures, inline or pinned, and hears nothing of them", async () => {
  const page = await open();
  const app = await showApp(stack, page, "budget_get-budget-data");
  const rows = app.frame.locator(".slider-row");
  await rows.first().waitFor();
  await app.run((window) => {
    window.heard = [];
    window.addEventListener("message", ({ data }) => window.heard.push(data.method));
  });
  await highlight(page, app.frame.locator("h1"));
  await pick(page, rows.first(), 0.05);
  await app.button("Pin to the side").click();
  await expect.poll(() => app.run((window) => window.innerWidth)).toBeLessThan(600);
  await attachBox(page, rows.nth(1), rows.nth(2));
  expect((await sendPicks(page)).texts).toEqual([
    "Budget Allocator",
    expect.stringMatching(/^Marketing\s+[^]*25/),
    expect.stringMatching(/^Engineering\s/),
    expect.stringMatching(/^Operations\s/),
  ]);
  expect((await app.run((window) => window.heard)).filter((method) => !/host-context/.test(method))).toEqual([]);
  await app.button("Inspect").click();
  await app.card.getByText("ui/initialize").first().waitFor({ state: "attached" });
  expect(await app.card.textContent()).not.toMatch(/element-at|selection-|notifications\/cancelled/);
});

test("a mini app gets all three gestures, and picks move from the new thread's draft to the thread", async () => {
  const page = await open({ path: "/apps/sample" });
  const frame = page.locator("iframe").contentFrame();
  const rows = frame.locator("tbody tr");
  await rows.last().scrollIntoViewIfNeeded();
  await highlight(page, frame.locator("thead th").first());
  await pick(page, rows.first());
  await attachBox(page, rows.nth(1), rows.nth(2));
  await expectChips(page, ["4 picks from Quarterly plan"]);
  await send(page, "/rename Picked");
  await page.waitForURL(/chat=/);
  await expectChips(page, ["4 picks from Quarterly plan"]);

  const headers = await frame.locator("thead th").allTextContents();
  const pairs = async (row: number) =>
    (await rows.nth(row).locator("th, td").allTextContents()).map((text, at) => `${headers[at]}: ${text}`).join("\n");
  const { quotes, texts } = await sendPicks(page);
  expect(texts).toEqual([headers[0], await pairs(0), await pairs(1), await pairs(2)]);
  expect(quotes[1].data).toBeDefined();
});

test.each(["points", "boxes"])("a mini app that answers only about %s gets a click and a box", async (id) => {
  const page = await open({ path: `/apps/${id}` });
  const items = page.locator("iframe").contentFrame().locator("li");
  await pick(page, items.nth(3));
  await attachBox(page, items.nth(0), items.nth(1));
  expect((await sendPicks(page)).texts).toEqual(["Item Delta", "Item Alpha", "Item Beta"]);
});
