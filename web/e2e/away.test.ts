import jsQR from "jsqr";
import type { Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import type { Invitation, PushNotice, PushSettings, StepOutcome } from "../client/src/generated/protocol.ts";
import { Phone } from "./away/phone.ts";
import { answerAsk, begin, browserArguments, newThread, openAsk, outcome, until } from "./extension/calls.ts";
import { PushService } from "./extension/pushService.ts";
import { expectAccessible, expectAccessibleInBothThemes } from "./support/access.ts";
import { composer, scriptedConfig, send, showView, Stack, threadId } from "./support/index.ts";
import { ScriptedDevice } from "./support/scriptedDevice.ts";

const SHOP = "https://shop.example.com";
const CLICK = { type: "click", selector: "#next" };
const FOUND: StepOutcome = {
  kind: "inspected",
  target: { origin: SHOP, url: `${SHOP}/basket`, element: 'button "Next"', binding: "binding" },
};
const DONE: StepOutcome = { kind: "done", text: "Clicked", activeUrl: `${SHOP}/basket` };
const IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Version/18.0 Safari/604.1";

const config = (modelUrl: string, topLevel = "") =>
  `${scriptedConfig(modelUrl, topLevel)}\n[limits]\nlong_turn_seconds = 1\n`;

let stack: Stack;
let service: PushService;
let phone: Phone;
let device: ScriptedDevice;
let home: string;

beforeAll(async () => {
  service = await PushService.start();
  [stack, phone] = await Promise.all([Stack.start({ config }), Phone.start(service)]);
  device = await ScriptedDevice.pair(stack.server, "Office browser");
  home = `${stack.server.url}/`;
});
afterEach(async () => {
  await Promise.all([stack.closePages(), phone.closePages()]);
  for (const { id } of await subscriptions()) await stack.server.api("DELETE", `/api/push/${id}`);
  service.pushes.length = 0;
});
afterAll(() => Promise.all([stack.stop(), phone.stop(), service.stop()]));

const button = (within: Page | Locator, name: string | RegExp) => within.getByRole("button", { name, exact: true });
const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const subscriptions = async () => (await stack.server.api<PushSettings>("GET", "/api/push")).subscriptions;
const subscribedKey = (page: Page) => page.evaluate(() => localStorage.getItem("pushKey"));

async function openOnPhone(path: string, base = home): Promise<Page> {
  await phone.context.request.get(`${base}login?token=${stack.server.token}`, { maxRedirects: 0 });
  return phone.open(base + path);
}

async function turnOn(page: Page): Promise<Buffer> {
  await button(region(page, "Notifications"), "Turn on").click();
  await page.getByRole("heading", { name: "Chrome on Android This device" }).waitFor();
  return Buffer.from((await subscribedKey(page)) ?? "", "base64url");
}

/** Takes the next push from the service to the phone, as the browser's vendor would. */
async function relayPush(key: Buffer, scope = home): Promise<PushNotice> {
  const push = await until("a push", () => service.pushes.shift(), 20);
  await service.verify(push, key);
  const notice = JSON.parse(service.decrypt(push)) as PushNotice;
  await phone.deliver(scope, JSON.stringify(notice));
  await expect.poll(() => phone.shown(scope)).toContainEqual({ title: notice.title, body: notice.body });
  return notice;
}

/** Gives the ids of a new thread, and of the message whose click waits for an approval. */
async function waitingClick(title: string): Promise<[string, string]> {
  const thread = await newThread(stack);
  await stack.server.api("PATCH", `/api/threads/${thread}`, { title });
  const message = await begin(stack, thread, CLICK);
  const task = await device.task();
  expect(task.threadId).toBe(thread);
  device.send({ type: "reply", taskId: task.id, outcome: FOUND });
  await openAsk(stack, thread);
  return [thread, message];
}

/** As it is copied from the QR dialog, for an installed app in which no link opens. */
async function pastedLink(): Promise<string> {
  return (await stack.server.api<Invitation>("POST", "/api/login/link")).url;
}

async function scan(picture: Locator): Promise<string> {
  const png = (await picture.screenshot({ animations: "disabled" })).toString("base64");
  const { pixels, width, height } = await picture.page().evaluate(async (png) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas?.drawImage(image, 0, 0);
    const pixels = canvas?.getImageData(0, 0, image.width, image.height).data ?? new Uint8ClampedArray();
    return { pixels, width: image.width, height: image.height };
  }, png);
  return jsQR(pixels, width, height, { inversionAttempts: "dontInvert" })?.data ?? "";
}

it("signs a phone in by a QR code, pushes only while nobody looks, and has a browser step approved there", async () => {
  const desk = await stack.openPage({ path: "/settings", colorScheme: "dark" });
  await button(desk, "Show a QR code").click();
  const dialog = desk.getByRole("dialog");
  expect(await dialog.innerText()).toMatch(/A phone cannot reach 127\.0\.0\.1[^]*public_url[^]*Expires in (10|9):/);
  const expired = await scan(dialog.getByRole("img", { name: "QR code" }));
  await expectAccessibleInBothThemes(desk);
  await desk.clock.setSystemTime(Date.now() + 601_000);
  await dialog.getByText("This code has expired.").waitFor();
  await button(dialog, "Make a new one").click();
  await desk.clock.setSystemTime(Date.now());
  await expect.poll(() => dialog.locator(".snippet").innerText()).not.toContain(expired);
  const handset = await phone.open(await scan(dialog.getByRole("img", { name: "QR code" })));
  await button(handset, "Accept and sign in").click();
  await composer(handset).waitFor();
  await handset.goto(`${home}settings`);
  const key = await turnOn(handset);
  await phone.closePages();

  await button(dialog, "Done").click();
  await button(desk, "New thread").click();
  const call = { name: "browser_action", arguments: browserArguments(CLICK, "Go to the checkout") };
  await stack.model.reply([{ call }], [{ gate: "seen" }, { text: "At the checkout" }]);
  await send(desk, "Check out");
  await device.reply(FOUND);
  await region(desk, "Approval").waitFor();
  await expectAccessibleInBothThemes(desk);
  const thread = await threadId(desk);
  const pushesWhileLooking = service.pushes.length;
  // Nobody has touched the desk for three minutes.
  await desk.clock.setSystemTime(Date.now() + 180_000);
  const notice = await relayPush(key);
  expect(pushesWhileLooking).toBe(0);
  expect(`${notice.title} ${notice.body}`).toContain("shop.example.com");

  const opened = await phone.click(home);
  if (!opened) throw new Error("The click opened no window.");
  expect([opened.url(), await phone.shown(home)]).toEqual([`${home}threads/${thread}`, []]);
  await button(region(opened, "Approval"), "Allow once").tap();
  await device.reply(DONE);
  await stack.model.release("seen");
  await opened.getByText("At the checkout").waitFor();
  expect(await stack.model.lastToolResult()).toContain("Clicked");

  // The next task that the browser gets is this one: the click was not sent twice.
  const [other, message] = await waitingClick("Another");
  await answerAsk(stack, await openAsk(stack, other), "deny");
  await outcome(stack, other, message);
  // The phone was looking at both the long turn's end and this ask.
  expect(service.pushes).toEqual([]);
});

it("offers notifications during a long turn, tells of its end, and clears up", async () => {
  const page = await openOnPhone("");
  await stack.model.reply([{ gate: "long" }, { text: "The report is ready" }]);
  await send(page, "Write the report");
  const thread = await threadId(page);
  const offer = page.getByRole("group", { name: "Offer of notifications" });
  await offer.waitFor();
  await expectAccessibleInBothThemes(page);
  await button(offer, "Turn on").click();
  await offer.waitFor({ state: "detached" });
  const key = Buffer.from((await subscribedKey(page)) ?? "", "base64url");
  await phone.closePages();
  await stack.model.release("long");
  expect(await relayPush(key)).toMatchObject({ path: `threads/${thread}` });

  const again = await phone.open(`${home}threads/${thread}`);
  await expect.poll(() => phone.shown(home)).toEqual([]);

  // A subscription that the browser lets lapse is made again.
  const [lapsed] = await subscriptions();
  await again.evaluate(() => localStorage.removeItem("pushKey"));
  await again.reload();
  await expect.poll(async () => (await subscriptions()).map(({ id }) => id === lapsed.id)).toEqual([false]);

  // A window that is open turns to the page, and does not load again.
  await again.evaluate("window.kept = true");
  await phone.deliver(home, "not a notice");
  await expect.poll(() => phone.shown(home)).toMatchObject([{ title: "Sidelight" }]);
  expect(await phone.click(home)).toBeUndefined();
  await again.getByText("Nothing is waiting").waitFor();
  expect(await again.evaluate("window.kept")).toBe(true);

  await again.goto(`${home}settings`);
  await button(again, "Turn off for Chrome on Android").click();
  await again.getByText("Off on this device").waitFor();
  expect([await subscriptions(), await subscribedKey(again)]).toEqual([[], null]);
  await turnOn(again);
  await button(again, "Send a test to Chrome on Android").click();
  await relayPush(key);
  await expectAccessibleInBothThemes(again);
  await Promise.all([again.waitForEvent("load"), button(again, "Sign out").click()]);
  await again.getByLabel("Token").waitFor();
  expect([await subscriptions(), await subscribedKey(again), await phone.shown(home)]).toEqual([[], null, []]);
});

it("lists what waits with a count, answers one at a time in place, and says why notifications cannot be had", async () => {
  const page = await stack.openPage({ signIn: false, userAgent: IPHONE });
  await page.addInitScript("navigator.setAppBadge = async (count) => void (window.badge = count)");
  await page.getByLabel("Token").fill(await pastedLink());
  await button(page, "Sign in").click();
  const [first, second, third] = [await waitingClick("One"), await waitingClick("Two"), await waitingClick("Three")];
  await page.getByRole("link", { name: "Inbox 3 waiting" }).click();
  const rows = page.getByRole("list", { name: "Waiting" }).getByRole("listitem");
  await button(rows.first(), "Allow once").waitFor();
  expect(await rows.getByRole("link").allInnerTexts()).toEqual(["One", "Two", "Three"]);
  expect([await page.title(), await page.evaluate("badge")]).toEqual(["(3) Needs you · Inbox · Sidelight", 3]);
  await expectAccessibleInBothThemes(page);

  await rows.nth(1).getByRole("button").click();
  await button(rows.nth(1), "Allow once").waitFor();
  await page.keyboard.press("Escape");
  expect((await outcome(stack, ...second)).state).toBe("denied");
  await button(rows.filter({ hasText: "Three" }), "Allow once").click();
  await device.reply(DONE);
  expect((await outcome(stack, ...third)).state).toBe("done");
  await rows.getByRole("link", { name: "One" }).click();
  expect(await threadId(page)).toBe(first[0]);
  await button(page, "Deny").click();
  await expect.poll(async () => [await page.title(), await page.evaluate("badge")]).toEqual(["One · Sidelight", 0]);

  await page.getByRole("link", { name: "Settings" }).click();
  const notifications = region(page, "Notifications");
  await notifications.getByText("only the installed app gets notifications").waitFor();
  for (const [change, words] of [
    [
      "Object.defineProperty(navigator, 'userAgent', { value: '' }); Object.defineProperty(Notification, 'permission', { value: 'denied' })",
      "are blocked",
    ],
    ["delete window.PushManager", "has no push notifications"],
    ["Object.defineProperty(window, 'isSecureContext', { value: false })", "only at an https address"],
  ]) {
    await page.evaluate(`${change}; dispatchEvent(new Event("focus"))`);
    await notifications.getByText(words).waitFor();
  }
  expect(await notifications.getByRole("button").count()).toBe(0);
});

it("installs, also under a sub-path, fits the screen, and has an offline page but no cache", async () => {
  async function expectInstallable(page: Page, scope: string) {
    const session = await phone.context.newCDPSession(page);
    expect(await session.send("Page.getInstallabilityErrors")).toEqual({ installabilityErrors: [] });
    const { errors, manifest } = await session.send("Page.getAppManifest");
    expect([errors, manifest.scope, manifest.startUrl]).toEqual([[], scope, scope]);
    const apple = await page.locator("link[rel=apple-touch-icon]").evaluate((link: HTMLLinkElement) => link.href);
    for (const url of [apple, ...(manifest.icons ?? []).map(({ url }) => url)]) {
      expect([url.startsWith(scope), (await fetch(url)).headers.get("content-type")]).toEqual([true, "image/png"]);
    }
    return session;
  }
  await expectInstallable(await openOnPhone("inbox"), home);
  await phone.closePages();

  const scope = `${home}chat/`;
  await stack.server.restart({ config: config(stack.model.url, `public_url = "${scope}"`) });
  const page = await openOnPhone("settings", scope);
  const session = await expectInstallable(page, scope);
  await page.getByRole("radio", { name: "Dark" }).check();
  expect(await page.locator("meta[name=theme-color]").first().getAttribute("content")).toBe("#1b1a19");
  await page.getByRole("radio", { name: "System" }).check();
  const key = await turnOn(page);
  await button(page, "Send a test to Chrome on Android").click();
  const { path } = await relayPush(key, scope);

  const served: string[] = [];
  page.on("response", (response) => response.fromServiceWorker() && served.push(response.url()));
  await page.goto(scope);
  const view = await showView(stack, page, { title: "Framed", html: "<p>In a frame</p>" });
  await view.frame.getByText("In a frame").waitFor();
  expect([served, await page.evaluate(() => caches.keys())]).toEqual([[scope], []]);

  await session.send("Emulation.setSafeAreaInsetsOverride", { insets: { top: 47, bottom: 34 } });
  const bottom = () => page.locator(".composer").evaluate((box) => box.getBoundingClientRect().bottom);
  await expect.poll(async () => (await page.locator(".page-header").boundingBox())?.y).toBe(47);
  expect(await bottom()).toBeLessThanOrEqual(844 - 34);
  // As Safari's keyboard does.
  await page.evaluate(() => {
    Object.defineProperty(visualViewport, "height", { value: 500 });
    visualViewport?.dispatchEvent(new Event("resize"));
  });
  expect(await bottom()).toBeLessThanOrEqual(500);

  await stack.server.kill();
  await page.reload();
  await page.getByRole("heading", { name: "Sidelight cannot be reached" }).waitFor();
  // This page follows the system by its styles alone.
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await expectAccessible(page);
  }
  await stack.server.restart();
  await button(page, "Try again").click();
  await view.frame.getByText("In a frame").waitFor();
  await phone.closePages();
  expect((await phone.click(scope))?.url()).toBe(scope + path);
});
