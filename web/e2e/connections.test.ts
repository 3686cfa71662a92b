import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { callTool, McpServers, scriptedConfig, Stack } from "./support/index.ts";

const servers = new McpServers();
let stack: Stack;

beforeAll(async () => void (stack = await Stack.start({ shell: true })));
afterEach(() => stack.closePages());
afterAll(() => Promise.all([stack.stop(), servers.stop()]));

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const card = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

function configure(topLevel: string, ...tables: string[]) {
  const config = [scriptedConfig(stack.model.url, topLevel), ...tables, '[policy]\nallow = ["*"]'].join("\n");
  return stack.server.restart({ config });
}

async function choose(page: Page, server: string, option: string) {
  await button(page, `Options for ${server}`).click();
  await page.getByRole("menuitem", { name: option }).click();
}

async function runTool(name: string, args: object = {}) {
  const { id } = await stack.server.api<{ id: string }>("POST", "/api/threads", {});
  await stack.server.api("POST", `/api/threads/${id}/calls`, { name, arguments: args });
}

it("gives a newcomer a line that works, and the file to put it in", async () => {
  const page = await stack.openPage();
  await page.getByRole("link", { name: "Connections" }).click();
  await page.getByText("No servers yet").waitFor();
  const { configFile } = await stack.server.api<{ configFile: string }>("GET", "/api/session");
  await page.getByText(configFile).waitFor();
  await page.getByRole("radio", { name: "Cursor" }).check();
  const line = await page.locator(".snippet pre").innerText();

  const home = servers
    .file(".cursor/mcp.json", { mcpServers: { mine: servers.entry("mine") } })
    .replace(/\/\.cursor.*/, "");
  await stack.server.restart({ config: scriptedConfig(stack.model.url, line), env: { HOME: home } });
  await card(page, "mine").getByText("Connected").waitFor();
});

it("shows each server's state, tools and stderr, and what was skipped, as they change", async () => {
  const mcpServers = { resting: { ...servers.entry("resting"), disabled: true }, muddled: { args: ["no command"] } };
  await configure(
    `mcp_config = [${JSON.stringify(servers.file("mcp.json", { mcpServers }))}]`,
    servers.table("kit", ["--revision", "2026-07-28", "--stderr", "<b>Warming up</b>"]),
    servers.table("twenty", ["--malformed-tool"]),
    servers.table("broken", ["--stderr", "API_KEY is not set", "--exit", "2"]),
  );
  const page = await stack.openPage({ path: "/connections" });
  await card(page, "resting").getByText("Disabled", { exact: true }).waitFor();
  await card(page, "Skipped in your configuration").getByText("muddled").first().waitFor();
  await card(page, "broken").getByRole("group", { name: "stderr" }).getByText("API_KEY is not set").waitFor();
  await card(page, "broken")
    .getByText(/Trying again in \d+ s/)
    .waitFor();

  await card(page, "twenty").getByRole("button", { name: "19 tools" }).waitFor();
  await button(page, "1 skipped tool").click();
  await card(page, "twenty").getByText("tool_07", { exact: true }).waitFor();

  const kit = card(page, "kit");
  await kit.getByText("MCP 2026-07-28").waitFor();
  await kit.getByRole("button", { name: "stderr" }).click();
  await kit.getByText("<b>Warming up</b>").waitFor();
  await kit.getByRole("button", { name: /\d+ tools/ }).click();
  await kit.getByRole("searchbox").fill("fresh");
  await runTool("kit_add_tool", { name: "fresh_one" });
  await kit.getByText("fresh_one").waitFor();

  // A new process has only the tools that it starts with.
  await choose(page, "kit", "Restart");
  await kit.getByText("fresh_one").waitFor({ state: "detached" });
  await kit.getByText("Connected").waitFor();
  await button(page, "Options for kit").click();
  await expect.poll(() => page.getByRole("menuitem").allInnerTexts()).toEqual(["Restart"]);
});

it("warns in the chat of a server that failed, unless it is switched off there", async () => {
  await configure("", servers.table("broken", ["--exit", "2"]));
  const page = await stack.openPage();
  await page.getByRole("link", { name: "Connections 1 to look at" }).waitFor();
  await button(page, "broken failed").click();
  await card(page, "broken").getByRole("alert").getByText("code 2").waitFor();
  await page.getByRole("switch", { name: "broken" }).click();
  await button(page, "Done").click();
  await button(page, "Choose tools (some are off)").waitFor();
  expect(await button(page, "broken failed").count()).toBe(0);
});

it("adds a remote server with a header, keeps the form through a refusal, and removes the server", async () => {
  await configure("");
  const url = await servers.remote("--authorization", "Bearer sesame");
  const page = await stack.openPage({ path: "/connections" });
  const other = await stack.openPage({ path: "/connections" });
  await button(page, "Add a remote server").click();
  await page.getByLabel("Name", { exact: true }).fill("far");
  await page.getByLabel("URL").fill("not a URL");
  await button(page, "Add a header").click();
  await page.getByLabel("Name of header 1").fill("Authorization: ");
  await button(page, "Add").click();
  await page.getByText("Give each header a name and a value.").waitFor();
  await page.getByLabel("Value of header 1").fill(" Bearer sesame ");
  await button(page, "Add").click();
  await page
    .getByRole("dialog")
    .getByRole("alert")
    .getByText(/URL|address/)
    .waitFor();
  await page.getByLabel("URL").fill(` ${url} `);
  await button(page, "Add").click();
  await card(other, "far").getByText("Connected").waitFor();
  expect(await other.content()).not.toContain("sesame");

  await button(page, "New thread").click();
  expect(await callTool(stack, page, "far_echo", { text: "From afar" })).toContain("From afar");

  await choose(other, "far", "Remove");
  await button(other, "Remove").click();
  await other.getByText("No servers yet").waitFor();
  await button(page, "Use a prompt").waitFor({ state: "detached" });
});
