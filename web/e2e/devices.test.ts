import { readFile } from "node:fs/promises";
import type { Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import type { AllowanceList, Risk, StepOutcome, StepTarget } from "../client/src/generated/protocol.ts";
import { allowSite, begin, browserArguments, devices, newThread } from "./extension/calls.ts";
import { Site } from "./extension/site.ts";
import { Extension } from "./support/extension.ts";
import { composer, send, Stack, startListener, threadId } from "./support/index.ts";
import { ScriptedDevice } from "./support/scriptedDevice.ts";

const PHONE = { width: 390, height: 844 };
const SHOP = "https://shop.example.com";
const CLICK = { type: "click", selector: "#it" };
const OUTLINE = { type: "outline" };
const DONE: StepOutcome = { kind: "done", text: "Done", activeUrl: `${SHOP}/basket` };

let stack: Stack;
beforeAll(async () => {
  stack = await Stack.start();
});
afterEach(async () => {
  await stack.closePages();
  for (const { id } of await devices(stack)) await stack.server.api("DELETE", `/api/devices/${id}`);
  for (const { tool } of (await stack.server.api<AllowanceList>("GET", "/api/allowances")).allowances)
    await stack.server.api("DELETE", `/api/allowances/${encodeURIComponent(tool)}`);
});
afterAll(() => stack.stop());

const button = (within: Page | Locator, name: string | RegExp) => within.getByRole("button", { name, exact: true });
const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const steps = (page: Page) => page.getByRole("list", { name: "Steps" }).last().getByRole("listitem");
const pair = (name: string) => ScriptedDevice.pair(stack.server, name);
const words = async (locator: Locator) => (await locator.innerText()).replace(/\s+/g, " ").trim();
const found = (target: Partial<StepTarget> = {}): StepOutcome => ({
  kind: "inspected",
  target: { origin: SHOP, url: `${SHOP}/basket`, element: 'button "Next"', binding: "binding", ...target },
});

async function askAgent(page: Page, summary: string, action: object, closing: string) {
  const call = { name: "browser_action", arguments: browserArguments(action, summary) };
  await stack.model.reply([{ when: summary }, { call }], [{ when: summary }, { text: closing }]);
  await send(page, `Please: ${summary}`);
}

async function openThread(viewport?: typeof PHONE): Promise<[Page, string]> {
  const id = await newThread(stack);
  const page = await stack.openPage({ path: `/threads/${id}`, ...(viewport && { viewport }) });
  await composer(page).waitFor();
  return [page, id];
}

it("pairs the real extension, then takes a task through a grant, approvals and a screenshot, from a phone", async () => {
  const [extension, site] = await Promise.all([Extension.start(stack), Site.start()]);
  onTestFinished(async () => void (await Promise.all([extension.stop(), site.stop()])));
  await site.signIn(extension.context);
  const host = new URL(site.url).host;

  const page = await stack.openPage({ viewport: PHONE, permissions: ["clipboard-read", "clipboard-write"] });
  await askAgent(page, "Look at the page", OUTLINE, "I have no browser");
  await page.getByText("This needs a paired browser.").waitFor();
  expect(await button(page, /^Browser:/).count()).toBe(0);
  await page.getByRole("link", { name: "Pair a browser in Settings" }).click();
  const heading = page.getByRole("heading", { name: "Browsers" });
  await expect.poll(async () => (await heading.boundingBox())?.y).toBeLessThan(PHONE.height / 4);

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download zip").click()]);
  expect(download.suggestedFilename()).toBe("sidelight-extension.zip");
  expect(await readFile(await download.path(), "latin1")).toMatch(/^PK[^]*manifest\.json/);

  await button(page, "Make a pairing code").click();
  await button(region(page, "Browsers"), "Copy the code").click();
  await button(page, "Copied").waitFor();
  const panel = await extension.panel();
  await panel.getByLabel("Pairing code").fill(await page.evaluate(() => navigator.clipboard.readText()));
  await button(panel, "Pair").click();
  await page.getByText(/^Paired with /).waitFor();
  expect(await button(region(page, "Browsers"), /^Cop/).count()).toBe(0);
  const [{ name }] = await devices(stack);

  await page.goBack();
  await button(page, `Browser: ${name}`).waitFor();
  const task = [
    { type: "open_tab", url: `${site.url}/support` },
    { type: "fill_field", selector: "#subject", value: "Late parcel" },
    { type: "select", selector: "#topic", value: "Delivery" },
    { type: "screenshot" },
    { type: "click", selector: "button" },
  ];
  await askAgent(page, "Write to support", task, "Support has it");
  const grant = region(page, "Site access");
  await grant.getByRole("heading", { name: `needs access to ${host}` }).waitFor();
  expect(await words(grant)).toContain(`Browser ${name}`);
  await button(page, /^Write to support Waiting for you$/).waitFor();
  await extension.grantAccess(site.url);

  const approval = region(page, "Approval");
  await approval.getByText("Step 2 of 5").waitFor();
  expect(await words(approval)).toMatch(
    RegExp(`Site ${site.url}/support Field textbox "Subject" Text Late parcel In the agent’s words: Write to support`),
  );
  await button(approval, "Allow on this site").click();
  await approval.getByText("Step 5 of 5").waitFor();
  expect(await words(approval)).toMatch(/Element button "Send request" This step always asks\./);
  expect(await button(approval, "Allow on this site").count()).toBe(0);

  const thumbnail = button(page, "Screenshot of step 4");
  await thumbnail.click();
  const large = page.getByRole("dialog").getByRole("img");
  await expect.poll(() => large.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(300);
  // This Escape closes the picture, and must not deny the step.
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect(site.requests).toEqual(["GET /support"]);
  await button(approval, "Allow once").click();
  await page.getByText("Support has it").waitFor();
  expect(site.requests).toEqual(["GET /support", "POST /support subject=Late+parcel&topic=Delivery&details="]);
  expect(await steps(page).filter({ hasText: /Done$/ }).count()).toBe(5);

  await page.goto("/settings");
  await button(page, `Revoke ${site.url}`).waitFor();
  await button(page, `Revoke ${name}`).click();
  await button(page.getByRole("dialog"), "Revoke").click();
  await panel.getByLabel("Pairing code").waitFor();
});

describe("the settings", () => {
  it("follow each browser's state, and revoke one only after a confirmation", async () => {
    const pushService = await startListener();
    onTestFinished(() => pushService.stop());
    const page = await stack.openPage({ path: "/settings" });
    const browsers = region(page, "Browsers");
    const row = (name: string) => browsers.locator(".section-row").filter({ hasText: name });
    await browsers.getByText("chrome://extensions").waitFor();

    const [first, second, third] = [await pair("<b>One</b>"), await pair("Two"), await pair("Three")];
    await expect.poll(() => words(row("<b>One</b>"))).toMatch(/Connected Ready for tasks\. Last seen .+ First paired /);
    first.pause();
    second.disconnect();
    third.sleep(`${pushService.url}/push`);
    await expect.poll(() => words(row("<b>One</b>"))).toMatch(/Paused .*turn off Pause/);
    await expect.poll(() => words(row("Two"))).toMatch(/Offline .*closed/);
    await expect.poll(() => words(row("Three"))).toMatch(/Asleep .*wakes it/);

    await button(page, "Revoke Two").click();
    await button(page, "Cancel").click();
    await button(page, "Revoke Three").click();
    await button(page.getByRole("dialog"), "Revoke").click();
    await row("Three").waitFor({ state: "detached" });
    expect((await devices(stack)).map(({ name }) => name)).toEqual(["Two", "<b>One</b>"]);
  });

  it("count a code down until it expires, whatever the browsers that are paired already do", async () => {
    const known = await pair("Known");
    const page = await stack.openPage({ path: "/settings" });
    await button(page, "Make a pairing code").click();
    expect(await page.getByRole("timer").innerText()).toMatch(/^Expires in (10:0|9:\d)\d$/);
    known.pause();
    await page.getByRole("heading", { name: "Known Paused" }).waitFor();
    await page.clock.setSystemTime(Date.now() + 601_000);
    await page.getByText("The code has expired.").waitFor();
    expect(await page.getByText(/^sl1\./).count()).toBe(0);

    await page.clock.setSystemTime(Date.now());
    await button(page, "Make a pairing code").click();
    await page.getByRole("timer").waitFor();
    expect(await page.getByText("Paired with").count()).toBe(0);
  });

  it("list, add and revoke sites, apart from the remembered tools", async () => {
    await allowSite(stack, "http://wiki.example.org:8080");
    const page = await stack.openPage({ path: "/settings" });
    const field = page.getByLabel("Site", { exact: true });
    await field.fill("*.example.com");
    await field.press("Enter");
    await page.getByRole("alert").getByText("Write one site").waitFor();
    await field.fill("Shop.example.com/basket?x=1");
    await button(page, "Allow site").click();
    await page.getByRole("heading", { name: SHOP, exact: true }).waitFor();
    expect(await field.inputValue()).toBe("");
    await region(page, "Remembered approvals").getByText("None yet").waitFor();

    await button(page, "Revoke http://wiki.example.org:8080").click();
    await page.getByText("wiki.example.org").waitFor({ state: "detached" });
    const { allowances } = await stack.server.api<AllowanceList>("GET", "/api/allowances");
    expect(allowances.map(({ tool }) => tool)).toEqual([`sidelight.browser_action@${SHOP}`]);
  });
});

describe("a thread's browser", () => {
  async function choose(page: Page, name: string) {
    await button(page, /^Browser:/).click();
    await page.getByRole("menuitemradio", { name: RegExp(`^${name}`) }).click();
  }

  it("can be picked before the first message and a reload, and set back to automatic", async () => {
    const [desk, laptop] = [await pair("Desk"), await pair("Laptop")];
    const page = await stack.openPage();
    await button(page, "Browser: Laptop").waitFor();
    await choose(page, "Desk");
    await page.reload();
    await button(page, "Browser: Desk").waitFor();
    await askAgent(page, "Read it there", OUTLINE, "I have read it");
    await desk.reply(DONE);
    await page.getByText("I have read it").waitFor();
    await page.getByText("In Desk").waitFor();

    const other = await stack.openPage({ path: `/threads/${await threadId(page)}` });
    desk.pause();
    await button(other, "Browser: Desk (paused)").waitFor();
    await choose(page, "Automatic");
    await button(other, "Browser: Laptop").waitFor();
    await button(page, "New thread").click();
    await button(page, "Browser: Laptop").waitFor();
    laptop.disconnect();
    await button(page, "Browser: Laptop (offline)").waitFor();
  });

  it("beside a mini app, is automatic again if the early pick has been revoked", async () => {
    const [desk] = [await pair("Desk"), await pair("Laptop")];
    const page = await stack.openPage({ path: "/apps/sample" });
    await choose(page, "Desk");
    await button(page, "Browser: Desk").waitFor();
    desk.send({ type: "unpair" });
    await button(page, "Browser: Laptop").waitFor();
    await send(page, "Hello");
    await button(page, "Copy answer").waitFor();
  });
});

describe("a task", () => {
  it("shows each step as it happens, and what to do about the one that failed", async () => {
    const laptop = await pair("Laptop");
    const [page, id] = await openThread();
    const shown = async () => Promise.all((await steps(page).all()).map(words));
    await begin(stack, id, [OUTLINE, CLICK, OUTLINE], "Go on");
    await button(page, /^Go on Running/).waitFor();
    await expect
      .poll(shown)
      .toEqual(["Outline the page Running", "Click #it Not started", "Outline the page Not started"]);

    await laptop.reply(DONE, found());
    await button(page, "Go on Waiting for you").waitFor();
    await expect.poll(() => page.title()).toMatch(/^\(\d+\) Needs you · /);
    expect((await shown()).slice(0, 2)).toEqual([
      "Outline the page shop.example.com Done",
      'Click button "Next" shop.example.com Waiting for you',
    ]);
    await button(page, "Allow once").click();
    await button(page, /^Go on Running/).waitFor();
    await laptop.reply({
      kind: "failed",
      code: "EXECUTION_ERROR",
      message: "The <i>tab</i> crashed",
      mayHaveRun: true,
    });
    await button(page, /^Go on Outcome unknown/).waitFor();
    expect((await shown()).slice(1)).toEqual([
      expect.stringMatching(
        /Outcome unknown The step failed in the browser\. It may have taken effect.* The <i>tab<\/i> crashed$/,
      ),
      "Outline the page Not run",
    ]);

    await begin(stack, id, { type: "open_tab", url: stack.server.url }, "Open the chat");
    await page.getByText("That address is off limits.").waitFor();
    await page.getByText("Sidelight's own pages cannot be used").waitFor();
    laptop.pause();
    await button(page, "Browser: Laptop (paused)").waitFor();
    await begin(stack, id, OUTLINE, "Read on");
    await steps(page).getByText("The extension is paused. Turn off Pause").waitFor();
  });

  it("says why each risky step asks, and keeps a page's words as text, out of the heading", async () => {
    const laptop = await pair("Laptop");
    const [page, id] = await openThread(PHONE);
    const approval = region(page, "Approval");
    const risks: Record<Risk, string> = {
      intent: "agent’s own words",
      label: "element’s words",
      unlabelled: "no label",
      submit: "submits a form",
      password: "password",
      payment: "payment",
      closeTab: "closes a tab",
      pageAction: "The page decides",
    };
    const element = `button "<img src=x> **safe** ${"w".repeat(150)}"`;
    await begin(
      stack,
      id,
      Object.keys(risks).map(() => CLICK),
    );
    for (const [risk, reason] of Object.entries(risks)) {
      await laptop.reply(found({ element, risk: risk as Risk, origin: "https://pay.example.net" }));
      await approval.getByRole("status").getByText(reason).waitFor();
      expect(await approval.getByRole("heading").innerText()).toBe("You are about to click on pay.example.net");
      expect(await words(approval)).toContain(`In a frame of ${SHOP}/basket Element ${element}`);
      expect(
        await page
          .locator(".ask-body, .transcript")
          .evaluateAll((all) => all.some((it) => it.scrollWidth > it.clientWidth)),
      ).toBe(false);
      await button(approval, "Allow once").click();
      await laptop.reply(DONE);
    }
    await button(page, /^Use the page Done/).waitFor();
  });

  it("is denied by Escape, and a site is refused from the chat", async () => {
    const laptop = await pair("Laptop");
    const [page, id] = await openThread();
    await begin(stack, id, { type: "fill_field", selector: "#note", value: "" });
    await laptop.reply(found({ element: 'textbox "Note"' }));
    await region(page, "Approval").getByText("it is left empty").waitFor();
    const meaning = await button(page, "Allow on this site").getAttribute("aria-describedby");
    expect(await page.locator(`[id="${meaning}"]`).innerText()).toContain("typing on shop.example.com go unasked");
    await page.keyboard.press("Escape");
    await steps(page).getByText("You denied this step.").waitFor();

    await begin(stack, id, OUTLINE);
    await laptop.reply({ kind: "needsGrant", origin: "https://xn--pple-43d.example" });
    const wanted = await laptop.next("grantWanted");
    await region(page, "Site access").getByText("letters from another alphabet").waitFor();
    await button(page, "Refuse").click();
    await steps(page).getByText("The site was not granted.").waitFor();
    expect((await laptop.next("cancel")).id).toBe(wanted.id);
  });
});
