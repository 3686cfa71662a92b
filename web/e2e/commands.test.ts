import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { expectAccessible } from "./support/access.ts";
import { composer, McpServers, scriptedConfig, send, Stack, threadId } from "./support/index.ts";
import { binaryPath } from "./support/process.ts";

const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, colorScheme: "dark" } as const;

const servers = new McpServers();
let stack: Stack;
let root: string;

beforeAll(async () => {
  root = await realpath(await mkdtemp(join(tmpdir(), "sidelight-folders-")));
  for (const folder of ["first", "second/app", "second/gone"]) await mkdir(join(root, folder), { recursive: true });
  const coder = `
[agents.coder]
kind = "acp"
command = ${JSON.stringify(binaryPath("test-acp-agent"))}
cwd = ${JSON.stringify(join(root, "first"))}
folders = ${JSON.stringify([join(root, "second")])}
`;
  const config = (url: string) => scriptedConfig(url).replace('"test"', '"coder"') + coder + servers.table("kit");
  stack = await Stack.start({ shell: true, config });
});
afterEach(() => stack.closePages());
afterAll(async () => {
  await Promise.all([stack.stop(), servers.stop()]);
  await rm(root, { recursive: true, force: true });
});

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const command = (page: Page, name: string) => page.getByRole("option", { name: new RegExp(`^/${name}\\b`, "i") });
const said = (page: Page, text: string) => page.locator(".part-text").getByText(text);
const isFocused = (element: Locator) => element.evaluate((found) => found === document.activeElement);
const heardIn = (folder: string) => readFile(join(root, folder, "acp-heard.jsonl"), "utf8");

/** A message that makes the scripted agent play these steps. */
const script = (...steps: object[]) => JSON.stringify(steps);

it("leaves no thread in the sidebar after a look at the commands, and keeps the menu on screen", async () => {
  const page = await stack.openPage({ viewport: { width: 1280, height: 800 } });
  await composer(page).pressSequentially("/");
  await command(page, "review").waitFor();
  const untitled = page.getByRole("link", { name: "Untitled" });
  await untitled.waitFor();
  const menu = await page.locator(".command-menu").boundingBox();
  expect(menu && menu.y + menu.height).toBeLessThan(800);
  await send(page, "/settings");
  await page.getByRole("heading", { name: "Settings", exact: true }).waitFor();
  await untitled.waitFor({ state: "detached" });
});

it("lists the agent's commands in a new thread, sends one as text, and follows changes", async () => {
  const page = await stack.openPage();
  await composer(page).pressSequentially("/RE");
  await page.getByRole("group", { name: "coder", exact: true }).getByRole("option", { name: "/review" }).waitFor();
  await threadId(page);
  await expectAccessible(page);

  await page.keyboard.type("V");
  await composer(page).dispatchEvent("keydown", { key: "Enter", isComposing: true });
  expect(await composer(page).inputValue()).toBe("/REV");
  await page.keyboard.press("Tab");
  await page.keyboard.type("main");
  expect(await page.locator(".command-hint").innerText()).toContain("[branch]");
  await page.keyboard.press("Enter");
  await said(page, "You said: /review main").waitFor();
  await send(page, "/etc/hosts");
  await said(page, "You said: /etc/hosts").waitFor();

  const availableCommands = [{ name: "deploy", description: "Ship it" }];
  await send(
    page,
    script({ gate: "update" }, { update: { sessionUpdate: "available_commands_update", availableCommands } }),
  );
  await button(page, "Stop").waitFor();
  await composer(page).fill("/");
  await command(page, "review").waitFor();
  // It closes the menu, and must not also stop the turn.
  await page.keyboard.press("Escape");
  await page.getByRole("listbox").waitFor({ state: "detached" });
  await page.keyboard.type("e");
  await command(page, "review").waitFor();
  await writeFile(join(root, "first", "update"), "");
  await command(page, "deploy").waitFor();
  expect(await command(page, "review").count()).toBe(0);
});

it("lets built-in commands win, even while there is no list", async () => {
  const page = await stack.openPage();
  await page.route("**/commands", (route) => route.abort());
  await composer(page).fill("/");
  await page.getByText("Sidelight cannot be reached").waitFor();
  await send(page, "/RENAME By command");
  await page.getByRole("heading", { name: "By command" }).waitFor();
  await page.unroute("**/commands");

  await send(page, script({ gate: "never" }));
  await button(page, "Stop").waitFor();
  await send(page, "/stop");
  await button(page, "Stop").waitFor({ state: "detached" });

  await composer(page).fill("/");
  await command(page, "review").waitFor();
  expect(await command(page, "new").allInnerTexts()).toEqual([expect.stringContaining("Start a new thread")]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await page.waitForURL("/");
});

it("shows a passing failure on a phone, tries again, and makes a draft of a prompt", async () => {
  const broken = join(root, "first", "broken");
  await writeFile(broken, "");
  const page = await stack.openPage(PHONE);
  await composer(page).fill("/");
  await page.getByText("the agent is broken").waitFor();
  await expectAccessible(page);
  await button(page, "Try again").tap();
  expect(await isFocused(composer(page))).toBe(true);
  await page.getByText("the agent is broken").waitFor();

  await composer(page).fill("");
  await rm(broken);
  await composer(page).fill("/");
  await command(page, "review").waitFor();

  await command(page, "kit:greet").tap();
  await page.getByLabel("name", { exact: true }).fill("Ada");
  await button(page, "Make a draft").tap();
  await expect.poll(() => composer(page).inputValue()).toBe("Say hello to Ada.");
  await send(page, "/Kit:Greet Grace Hopper");
  await expect.poll(() => composer(page).inputValue()).toBe("Say hello to Grace Hopper.");
});

it("starts the agent in the folder that was picked, with the options that were set", async () => {
  const page = await stack.openPage();
  await button(page, "Folder: first").click();
  await page.getByRole("menuitemradio", { name: /^second/ }).click();
  await button(page, "Folder: second").click();
  await page.getByRole("menuitem", { name: "Browse" }).click();
  await button(page, "gone").waitFor();
  await rm(join(root, "second", "gone"), { recursive: true });
  await button(page, "gone").click();
  await page.getByRole("alert").getByText("gone").waitFor();
  await button(page, "Up one folder").click();
  await button(page, "app").click();
  await expectAccessible(page);
  await button(page, "Use this folder").click();

  await button(page, "Options").click();
  await button(page, "Mode: Ask").click();
  await page.getByRole("menuitemradio", { name: "Code" }).click();
  await button(page, "Mode: Code").waitFor();
  await button(page, "More options").click();
  await page.getByRole("menuitemcheckbox", { name: "Fast", checked: false }).click();
  await expect.poll(() => heardIn("second/app")).toMatch(/"configId":"mode"[^]*"configId":"fast"/);

  const options = Array.from({ length: 200 }, (_, index) => ({ value: `m${index}`, name: `Vendor/Size ${index}` }));
  const models = { id: "model", name: "Model", category: "model", type: "select", currentValue: "m0", options };
  const usage = { sessionUpdate: "usage_update", used: 50, size: 200, cost: { amount: 0.5, currency: "USD" } };
  await page.keyboard.press("Escape");
  await send(
    page,
    script({ update: usage }, { update: { sessionUpdate: "config_option_update", configOptions: [models] } }),
  );
  await page.getByRole("meter", { name: "Context used" }).getByText("25%").waitFor();
  await page.locator(".page-header").getByRole("button", { name: "Folder: app" }).waitFor();
  await button(page, "Model: Size 0").click();
  await page.getByRole("combobox", { name: "Model" }).fill("size 137");
  await page.keyboard.press("Enter");
  await expect.poll(() => heardIn("second/app")).toContain('"value":"m137"');

  await page.goto("/");
  await button(page, "Folder: first").click();
  await page.getByRole("group", { name: "Recent" }).getByRole("menuitemradio", { name: /^app/ }).waitFor();
  await page.keyboard.press("Escape");
  await button(page, "Agent: coder").click();
  await page.getByRole("group", { name: "Model APIs" }).getByRole("menuitemradio").click();
  await page.locator(".agent-bar").waitFor({ state: "detached" });
});

it("starts a turn at once while a dialog stands between turns", async () => {
  const page = await stack.openPage();
  const dialog = { request: "_sidelight/ask", params: { kind: "confirm", title: "Still there?" } };
  await send(page, script({ text: "Over." }, { later: [dialog] }));
  await page.locator(".ask").getByText("Still there?").waitFor();
  await button(page, "Stop").waitFor({ state: "detached" });
  await send(page, "Go on");
  await said(page, "You said: Go on").waitFor();
});

it("shows a new token once, links to its thread, and revokes it", async () => {
  const page = await stack.openPage({ path: "/settings" });
  await page.getByRole("navigation", { name: "Sections" }).getByRole("link", { name: "Outside MCP clients" }).click();
  await page.locator("section:target").getByRole("button", { name: "New token" }).click();
  await page.getByLabel("Name").fill("Editor");
  await page.keyboard.press("Enter");
  const snippet = (name: string) => page.getByRole("region", { name, exact: true }).locator("pre").innerText();
  const { url, headers } = JSON.parse(await snippet("Clients with a JSON file")).mcpServers.sidelight;
  expect(await snippet("Claude Code")).toContain(`${url} --header "Authorization: Bearer ${await snippet("Token")}"`);
  await expectAccessible(page);
  await button(page, "Done").click();

  const ping = async () => {
    const accepted = { "content-type": "application/json", accept: "application/json, text/event-stream" };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" });
    return (await fetch(url, { method: "POST", headers: { ...headers, ...accepted }, body })).status;
  };
  expect(await ping()).toBe(200);
  await page.getByRole("link", { name: "Open thread of Editor" }).click();
  await page.getByRole("heading", { name: /Editor/ }).waitFor();

  await send(page, "/settings");
  await button(page, "Revoke Editor").click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await page.getByText("No tokens yet").waitFor();
  expect(await ping()).toBe(401);
});
