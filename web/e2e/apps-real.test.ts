import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { OTHERS, PINNED, type RealApp } from "./apps/catalogue.ts";
import { appAt, mcpTable, serversReady, showApp } from "./support/apps.ts";
import { callTool, composer, opaqueConfig, scriptedConfig, Stack } from "./support/index.ts";

const APPS = process.env.ALL_APPS ? [...PINNED, ...OTHERS] : PINNED;

let stack: Stack;
let folder: string;
beforeAll(async () => {
  [stack, folder] = await Promise.all([Stack.start(), mkdtemp(join(tmpdir(), "sidelight-apps-"))]);
  const printer = await stack.browser.newPage();
  await printer.setContent("<h1>Probe document</h1>");
  await printer.pdf({ path: join(folder, "probe.pdf") });
});
afterAll(() => Promise.all([stack?.stop(), rm(folder, { recursive: true, force: true })]));
afterEach(() => stack.closePages());

/** Restarts Sidelight with that one server, as `real`, and has the model call its tool. */
async function open({ launch, tool, args }: RealApp, config = scriptedConfig) {
  const { command, args: flags, env } = launch(folder);
  const policy = `\n[policy]\nallow = ["real.*"]\n`;
  await stack.server.restart({ config: config(stack.model.url) + mcpTable("real", command, flags, env) + policy });
  await serversReady(stack);
  const page = await stack.openPage({ colorScheme: "light" });
  return { page, app: await showApp(stack, page, `real_${tool}`, args?.(folder)) };
}

function pinned(id: string): RealApp {
  const found = PINNED.find((app) => app.id === id);
  if (!found) throw new Error(`${id} is not pinned`);
  return found;
}

function marketing(page: Page, index = 0) {
  return appAt(page, index).frame.locator("input[type=range]").first();
}

test.each(APPS)("$id draws its call, and reports no error", async (real) => {
  const { page, app } = await open(real);
  await real.proof(app);
  expect(await callTool(stack, page, "get_app_context")).not.toMatch(/Its errors|not responding|cannot see/);
  await app.card.screenshot({ path: join(import.meta.dirname, `artifacts/apps/${real.id}.png`) });
});

test("the model finds and calls budget-allocator's own tool, and the latest card changes", async () => {
  const { page } = await open(pinned("budget-allocator"));
  await showApp(stack, page, "real_get-budget-data");
  expect(await callTool(stack, page, "find_tools", { query: "allocation" })).toContain("real_app_set-allocation");

  const call = { name: "real_app_set-allocation", arguments: { categoryId: "marketing", percent: 41 } };
  expect(await callTool(stack, page, "call_tool", call)).toContain("41");
  expect([await marketing(page, 0).inputValue(), await marketing(page, 1).inputValue()]).toEqual(["25", "41"]);
  expect(await callTool(stack, page, "get_app_context")).toMatch(/Marketing[^]*\[slider[^\]]*41/);

  await appAt(page, 0).button("Pin to the side").click();
  await callTool(stack, page, call.name, { categoryId: "marketing", percent: 7 });
  expect(JSON.stringify((await stack.model.requests()).at(-1)?.body)).toContain(`"name":"${call.name}","description"`);
  expect([await marketing(page, 0).inputValue(), await marketing(page, 1).inputValue()]).toEqual(["7", "41"]);
});

test("an old thread shows budget-allocator with its data after the server is removed", async () => {
  const budget = pinned("budget-allocator");
  const { page, app } = await open(budget);
  await stack.server.restart({ config: scriptedConfig(stack.model.url) });
  await page.reload();
  await budget.proof(app);
  await app.card.getByText("is no longer connected").waitFor();
});

test("the official SDK's requests work, also from an opaque origin", async () => {
  const { page, app } = await open(pinned("debug"), opaqueConfig);
  // By keyboard, since the app's log grows after each press and moves its buttons under a pointer.
  const press = (name: string) => app.frame.getByRole("button", { name, exact: true }).press("Enter");
  expect(await app.run((window) => window.origin)).toBe("null");

  await press("Call debug-refresh");
  await app.frame.getByText("Server timestamp").first().waitFor({ state: "attached" });
  await press("Send Text");
  await expect.poll(() => composer(page).inputValue()).toContain("Hello from debug app");
  await press("Open Link");
  await app.card.getByRole("link", { name: "Open link" }).waitFor();
  await press("Update (Text)");
  expect(await callTool(stack, page, "get_app_context")).toContain("Its app last told you");
  await press("Fullscreen");
  await page.getByRole("dialog", { name: /^App: / }).waitFor();
});
