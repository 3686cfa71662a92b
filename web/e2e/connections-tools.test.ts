import { readFile } from "node:fs/promises";
import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import {
  callTool,
  composer,
  type Listener,
  McpServers,
  scriptedConfig,
  send,
  smallApp,
  Stack,
  startListener,
  threadId,
} from "./support/index.ts";

const servers = new McpServers();
let stack: Stack;
let site: Listener;

const base64 = (text: string) => Buffer.from(text, "latin1").toString("base64");
/** A quarter of a second of 8-bit silence. */
const WAV = `RIFF\xf4\x07\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\xd0\x07\0\0${"\x80".repeat(2000)}`;
const hostilePage = () => `<script>window.ran = true</script><img src="${site.url}/from-html">`;

function studio() {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30" onload="top.ran = true">
    <image href="${site.url}/from-svg" width="9" height="9"/></svg>`;
  const content = [
    { type: "text", text: "<b>As written</b>" },
    { type: "image", mimeType: "image/svg+xml", data: base64(svg) },
    { type: "image", mimeType: "image/png", data: base64("not a picture") },
    { type: "audio", mimeType: "audio/wav", data: base64(WAV) },
    { type: "resource", resource: { uri: "file:///notes.html", mimeType: "text/html", text: hostilePage() } },
    { type: "resource", resource: { uri: "file:///page.html", mimeType: "text/html", blob: base64(hostilePage()) } },
    { type: "resource_link", uri: `${site.url}/report`, name: "Report" },
    { type: "resource_link", uri: "javascript:window.ran=true", name: "Trap" },
  ];
  const launcher = (name: string, title: string, type: string) => ({
    name,
    title,
    _meta: { ui: { resourceUri: `ui://${name}`, visibility: ["app"], entrypoints: [{ type }] } },
  });
  return {
    tools: [
      { name: "export", result: { content } },
      launcher("gallery", "Gallery", "global"),
      launcher("palette", "Palette", "thread"),
    ],
    resources: [smallApp("ui://gallery", "All pictures"), smallApp("ui://palette", "All colours")],
  };
}

beforeAll(async () => {
  site = await startListener();
  const hundreds = {
    tools: Array.from({ length: 400 }, (_, index) => ({ name: `item_${String(index).padStart(3, "0")}` })),
  };
  const file = servers.file("mcp.json", { mcpServers: { "Art Studio": servers.entry("studio", [], studio()) } });
  const tables = [servers.table("kit"), servers.table("warehouse", [], hundreds), '[policy]\nallow = ["*"]'];
  stack = await Stack.start({
    shell: true,
    config: (url) => [scriptedConfig(url, `mcp_config = [${JSON.stringify(file)}]`), ...tables].join("\n"),
  });
  const states = async () =>
    (await stack.server.api<{ connections: { state: string }[] }>("GET", "/api/connections")).connections.map(
      ({ state }) => state,
    );
  await vi.waitFor(async () => expect(await states()).toEqual(["ready", "ready", "ready"]), 60_000);
});
afterEach(() => stack.closePages());
afterAll(() => Promise.all([stack.stop(), servers.stop(), site.stop()]));

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const toggle = (page: Page, name: string) => page.getByRole("switch", { name, exact: true });
const openSwitches = (page: Page) => page.getByRole("button", { name: /^Choose tools/ }).click();
const appFrame = (page: Page, title: string) =>
  page.locator(`[aria-label="App: ${title}"] .view-live[data-shown] iframe`).contentFrame();

/** Sends a message, and returns the names of the tools that the model was offered. */
async function offeredTools(page: Page): Promise<string[]> {
  const mark = crypto.randomUUID().slice(0, 8);
  await stack.model.reply([{ when: mark }, { text: `Seen ${mark}` }]);
  await send(page, mark);
  await page.getByText(`Seen ${mark}`).waitFor();
  const body = (await stack.model.requests()).at(-1)?.body as { tools?: { function: { name: string } }[] };
  return body.tools?.map((tool) => tool.function.name) ?? [];
}

describe("switches", () => {
  it("hold from the first message, pick two tools of hundreds, and stay with their thread", async () => {
    const page = await stack.openPage();
    await openSwitches(page);
    for (const source of ["Sidelight", "kit", "Art Studio"]) await toggle(page, source).click();
    // Two more list and read its resources.
    await page.getByRole("button", { name: "warehouse 402 tools" }).click();
    await button(page, "All off").click();
    await page.getByRole("searchbox").fill("ITEM_39");
    await page.getByText("10 tools found").waitFor();
    await toggle(page, "item_390").click();
    await toggle(page, "item_399").click();
    await page.getByRole("button", { name: "warehouse 2 of 402 tools" }).waitFor();
    await page.reload();
    await button(page, "Choose tools (some are off)").waitFor();
    expect(await offeredTools(page)).toEqual(["call_tool", "find_tools", "warehouse_item_390", "warehouse_item_399"]);

    await page.reload();
    await openSwitches(page);
    await page.getByRole("button", { name: "warehouse 2 of 402 tools" }).waitFor();
    await toggle(page, "warehouse").click();
    await toggle(page, "kit").click();
    await page.getByRole("searchbox").fill("echo");
    const saved = page.waitForResponse((response) => response.request().postData()?.includes("kit.echo") === true);
    await toggle(page, "echo").click();
    await saved;
    await button(page, "Done").click();
    const offered = await offeredTools(page);
    expect(offered).toContain("kit_weather");
    expect(offered.filter((name) => /warehouse|echo/.test(name))).toEqual([]);

    await button(page, "New thread").click();
    await button(page, "Choose tools").waitFor();
    expect(await offeredTools(page)).toContain("kit_echo");
  });

  it("send no first message without them, and go back when a change is lost", async () => {
    const page = await stack.openPage();
    const lose = () =>
      page.route("**/switches", (route) => (route.request().method() === "PATCH" ? route.abort() : route.continue()));
    const threads = () => stack.server.api("GET", "/api/threads");
    const before = await threads();
    await lose();
    await openSwitches(page);
    await toggle(page, "kit").click();
    await button(page, "Done").click();
    await send(page, "Careful");
    await page.getByText("Not sent.").waitFor();
    expect([await composer(page).inputValue(), await threads()]).toEqual(["Careful", before]);

    await page.unrouteAll();
    expect(await offeredTools(page)).not.toContain("kit_echo");
    await lose();
    await openSwitches(page);
    await toggle(page, "kit").click();
    await page.getByText("The change was not saved").waitFor();
    expect(await toggle(page, "kit").isChecked()).toBe(false);
  });
});

it("opens a global entrypoint in a new thread and a thread's in the open one, with no model", async () => {
  const page = await stack.openPage({ path: "/settings" });
  const requests = (await stack.model.requests()).length;
  const launchers = page.getByRole("region", { name: "Apps" }).getByRole("button");
  await expect.poll(() => launchers.allInnerTexts()).toEqual(["Gallery"]);
  await launchers.dblclick();
  await appFrame(page, "Gallery").getByText("All pictures").waitFor();
  const id = await threadId(page);

  await button(page, "Open an app").click();
  await expect.poll(() => page.getByRole("menuitem").allInnerTexts()).toEqual(["Palette\nArt Studio"]);
  await page.getByRole("menuitem").click();
  await appFrame(page, "Palette").getByText("All colours").waitFor();
  expect(await threadId(page)).toBe(id);
  expect(await page.getByRole("link", { name: "Gallery" }).count()).toBe(1);
  expect(await stack.model.requests()).toHaveLength(requests);
});

it("makes a draft of a prompt, after what was typed, and sends nothing", async () => {
  const page = await stack.openPage();
  await composer(page).fill("First this.");
  await button(page, "Use a prompt").click();
  await page.getByRole("button", { name: /^Greet/ }).click();
  await button(page, "Make a draft").click();
  await page.getByText("This is required.").waitFor();
  await page.getByLabel("name", { exact: true }).fill("<Ada>");
  await page.keyboard.press("Enter");
  await page.locator(".composer textarea:focus").waitFor();
  await button(page, "Use a prompt").click();
  await page.getByRole("button", { name: /^review/ }).click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect(await composer(page).inputValue()).toBe("First this.\n\nSay hello to <Ada>.\n\nReview my notes.");
  expect(new URL(page.url()).pathname).toBe("/");
});

describe("a tool's row", () => {
  it("shows progress, also after a reload, until the call ends", async () => {
    const page = await stack.openPage();
    await stack.model.reply([{ call: { name: "kit_progress", arguments: { gate: "row" } } }]);
    await send(page, "Work");
    const row = page.getByRole("button", { name: /^kit progress 66% Step 2/ });
    await row.waitFor();
    await page.reload();
    await row.waitFor();
    const { id } = await stack.server.api<{ id: string }>("POST", "/api/threads", {});
    await stack.server.api("POST", `/api/threads/${id}/calls`, { name: "kit_release", arguments: { gate: "row" } });
    await page.getByRole("button", { name: /^kit progress Done/ }).waitFor();
  });

  it("shows pictures, sound, files and links, and neither runs nor fetches any of it", async () => {
    const page = await stack.openPage();
    const { tools } = await stack.server.api<{ tools: { name: string; sourceName: string }[] }>("GET", "/api/tools");
    await callTool(stack, page, tools.find((tool) => tool.name.endsWith("_export"))?.name ?? "");
    await page.getByRole("button", { name: /^Art Studio export Done/ }).click();
    const result = page.locator(".result");
    await result.getByText("<b>As written</b>").waitFor();
    await result.getByText("The browser cannot show it").waitFor();
    await expect.poll(() => result.locator("img").evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(40);
    await expect.poll(() => result.locator("audio").evaluate((audio: HTMLAudioElement) => audio.duration)).toBe(0.25);
    await result.getByText(hostilePage()).waitFor();

    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download page.html").click()]);
    expect([download.suggestedFilename(), await readFile(await download.path(), "utf8")]).toEqual([
      "page.html",
      hostilePage(),
    ]);
    await result.getByText("javascript:window.ran=true").waitFor();
    expect([await page.evaluate("window.ran"), site.contacts]).toEqual([undefined, []]);

    // It is the only link.
    await result.getByRole("link").click();
    await expect.poll(() => site.contacts).toContain("/report");
  });
});

it("runs an MCP tool by hand, and follows the list without losing what was typed", async () => {
  const page = await stack.openPage({ path: "/tools" });
  await page.getByRole("searchbox").fill("kit echo");
  await page.getByRole("button", { name: "echo kit.echo" }).click();
  await page.getByLabel("text", { exact: true }).fill("By hand");
  const { id } = await stack.server.api<{ id: string }>("POST", "/api/threads", {});
  await stack.server.api("POST", `/api/threads/${id}/calls`, {
    name: "kit_add_tool",
    arguments: { name: "echo_twice" },
  });
  await page.getByRole("button", { name: /kit\.echo_twice/ }).waitFor();
  await button(page, "Run").click();
  await page.getByRole("button", { name: /^kit echo Done/ }).click();
  expect(await page.locator(".tool-details .verbatim").innerText()).toBe("By hand");
});

it("lists the servers whose apps may send messages, and revokes one", async () => {
  await stack.server.api("PATCH", "/api/settings", { sendingSources: ["kit", "gone"] });
  const page = await stack.openPage({ path: "/settings" });
  await button(page, "Revoke sending for kit").click();
  await button(page, "Revoke sending for kit").waitFor({ state: "detached" });
  expect(await stack.server.api("GET", "/api/session")).toMatchObject({ settings: { sendingSources: ["gone"] } });
  await button(page, "Revoke sending for gone").click();
  await page.getByText("No apps yet").waitFor();
});
