import axe from "axe-core";
import { mkdtemp, readFile, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { FrameLocator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import type { Thread } from "../client/src/generated/protocol.ts";
import { PINNED } from "./agents/catalogue.ts";
import { outline } from "./agents/conversation.ts";
import { setUp } from "./agents/setup.ts";
import { callTool, scriptedConfig, send, Stack, type Step } from "./support/index.ts";

let stack: Stack;
let scratch: string;

beforeAll(async () => {
  [stack, scratch] = await Promise.all([Stack.start(), mkdtemp(join(tmpdir(), "sidelight-sample-")).then(realpath)]);
});
afterEach(() => stack.closePages());
afterAll(async () => {
  await stack?.stop();
  await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
});

const planIn = (page: Page): FrameLocator => page.locator(".mini-frame iframe").contentFrame();
const revenueRow = (page: Page) => planIn(page).getByRole("row", { name: /^Revenue/ });
const revenue = (page: Page) => revenueRow(page).getByRole("cell").allInnerTexts();

const BASELINE = ["929", "1,068", "1,228", "1,413", "4,638"];
const AT_300 = ["1,161", "1,335", "1,535", "1,766", "5,797"];

test("a person edits, exports and resets the plan, which follows the chat's theme and locale", async () => {
  const page = await stack.openPage({ path: "/apps/sample", locale: "de-DE", colorScheme: "light" });
  const plan = planIn(page);
  const price = plan.getByRole("spinbutton", { name: "Price" });
  await price.fill("3");
  expect([await price.getAttribute("aria-invalid"), (await revenue(page))[4]]).toEqual(["true", "4.638"]);
  const highlighted = await price.evaluate((field: HTMLInputElement) => {
    field.value = "300";
    field.dispatchEvent(new Event("input"));
    const rows = [...document.querySelectorAll("tr")].filter((row) => row.getAnimations({ subtree: true }).length > 0);
    return rows.map((row) => row.cells[0]?.textContent);
  });
  expect(highlighted).toEqual(["Revenue", "Cost of sales", "Operating profit", "Closing cash"]);
  expect(JSON.parse((await revenueRow(page).getAttribute("data-sidelight-data")) ?? "")).toMatchObject({
    Year: 5_797_350,
  });

  // It only reads, so nothing asks.
  expect(await callTool(stack, page, "sample_what_if", { price: 100 })).toContain('"revenue":1932450');
  expect(await callTool(stack, page, "sample_what_if", { churn: 90 })).toContain("from 0 to 20");
  expect((await revenue(page))[4]).toBe("5.797");

  await plan.getByRole("button", { name: "Export" }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: /^(Save|Download)$/ }).click(),
  ]);
  expect(await readFile(await download.path(), "utf8")).toContain("Revenue,1161000,1335150,1535400,1765800,5797350");

  // Highlights would change the contrast.
  await plan.locator("html").evaluate(() => document.getAnimations().forEach((animation) => animation.finish()));
  await plan.locator("html").evaluate((_, source) => (0, eval)(source), axe.source);
  for (const [colorScheme, width] of [
    ["light", 1440],
    ["dark", 390],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 844 });
    const root = plan.locator(`html[data-theme="${colorScheme}"]`);
    const found = await root.evaluate(async ({ scrollWidth, clientWidth }) => {
      const { violations } = await (window as unknown as { axe: typeof axe }).axe.run();
      return [...violations.map(({ id }) => id), ...(scrollWidth > clientWidth ? ["overflow"] : [])];
    });
    expect(found).toEqual([]);
  }
  await plan.getByRole("button", { name: "Reset" }).dispatchEvent("click");
  expect(await price.inputValue()).toBe("240");

  // In a tab of its own, because a private window, as this is, gives frames no storage.
  await page.goto(await plan.locator("html").evaluate(() => location.href));
  await page.getByRole("spinbutton", { name: "Churn" }).fill("7");
  await page.reload();
  expect(await page.getByRole("spinbutton", { name: "Churn" }).inputValue()).toBe("7");
});

test.each([{ name: "the built-in loop", agent: undefined }, ...PINNED.map((agent) => ({ name: agent.name, agent }))])(
  "$name reads the plan, changes it after one approval, and reads the new figure",
  async ({ agent }) => {
    const config = agent ? (await setUp(agent, stack.model.url, scratch)).config : scriptedConfig(stack.model.url);
    if (agent) await stack.server.restart({ config });
    const page = await stack.openPage({ path: "/apps/sample", locale: "en-US" });
    await expect.poll(() => revenue(page)).toEqual(BASELINE);

    const message = `Raise the price for ${agent?.name ?? "the loop"}`;
    const call = (name: string, args = {}): Step => ({ call: { ...(agent?.tool(name) ?? { name }), arguments: args } });
    // An agent's requests on the side, as for a title, offer no tools.
    const conditions = [{ when: message }, { when: "sample_set_assumption" }];
    const steps = [
      call("get_app_context"),
      call("sample_set_assumption", { name: "price", value: 300 }),
      call("get_app_context"),
      { text: "The price is raised" },
    ];
    await stack.model.reply(...steps.map((step) => [...conditions, step]));
    await send(page, message);

    const approval = page.getByLabel("Approval", { exact: true });
    await approval.getByText("sample.set_assumption").first().waitFor({ timeout: 60_000 });
    expect(await revenue(page)).toEqual(BASELINE);
    await approval.getByRole("button", { name: "Allow once" }).click();
    // The turn could not end if anything else asked.
    await page.getByText("The price is raised").first().waitFor();
    expect(await revenue(page)).toEqual(AT_300);

    const thread = await stack.server.api<Thread>(
      "GET",
      `/api/threads/${new URL(page.url()).searchParams.get("chat")}`,
    );
    expect(thread.messages.flatMap(outline)).toEqual([
      message,
      "sidelight.get_app_context: done",
      "sample.set_assumption: done",
      "sidelight.get_app_context: done",
      "The price is raised",
    ]);
    const results = (await stack.model.requests())
      .filter(({ body }) => JSON.stringify(body).includes(message))
      .map(({ body }) => body.messages.findLast(({ role }) => role === "tool")?.content)
      .flatMap((content) => (content ? JSON.stringify(content) : []));
    expect(results).toEqual([
      expect.stringMatching(/revenue \$4637880.*price = 240/),
      expect.stringContaining("price went from 240 to 300"),
      expect.stringMatching(/revenue \$5797350.*price = 300/),
    ]);
  },
);
