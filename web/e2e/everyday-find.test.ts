import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { untilDrawn } from "./charts/ink.ts";
import { Postgres } from "./instances/postgres.ts";
import { expectAccessibleInBothThemes } from "./support/access.ts";
import { appAt, showApp } from "./support/apps.ts";
import { composer, scriptedConfig, send, Server, showView, Stack, threadId, viewNamed } from "./support/index.ts";

let stack: Stack;
let onPostgres: Server;
const postgres = new Postgres();

beforeAll(async () => {
  const second = (url: string) =>
    `[agents.second]\nkind = "openai-compatible"\nbase_url = "${url}/v1"\nmodel = "other"\n`;
  const config = (url: string) => `${scriptedConfig(url)}${second(url)}[limits]\ninstructions_chars = 60\n`;
  await Promise.all([Stack.start({ shell: true, config }).then((started) => (stack = started)), postgres.create()]);
  const env = { SIDELIGHT_DATABASE_URL: postgres.url, SIDELIGHT_SECRET_KEY: randomBytes(32).toString("hex") };
  onPostgres = await Server.start({ config: config(stack.model.url), env });
});
afterEach(() => stack.closePages());
afterAll(async () => {
  await Promise.all([stack.stop(), onPostgres?.stop()]);
  await postgres.stop();
});

const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });
const heading = (page: Page, name: string) => page.getByRole("heading", { name, level: 1, exact: true });
const listed = (page: Page, list: string) =>
  page.getByRole("list", { name: list, exact: true }).getByRole("link").locator(".truncate").allInnerTexts();

async function seed(title: string, texts: string[], server = stack.server): Promise<string> {
  const messages = texts.map((text, index) => ({
    id: `m${index}`,
    role: index % 2 === 0 ? "user" : "assistant",
    parts: [{ kind: "text", text }],
    createdAt: Date.now() - texts.length + index,
    open: false,
  }));
  const file = { format: "sidelight-thread", version: 1, title, messages };
  return (await server.api<{ id: string }>("POST", "/api/threads/import", file)).id;
}

/** Types without waiting for the palette, as a person does. */
async function command(page: Page, words: string, expected: string): Promise<void> {
  await page.keyboard.press("Control+k");
  await page.keyboard.type(words);
  await page.getByRole("option", { selected: true, name: expected }).waitFor();
  await page.keyboard.press("Enter");
}

async function fromMenu(page: Page, title: string, item: string): Promise<void> {
  await button(page, `Options for ${title}`).click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

it("runs commands from the palette, and moves about by keyboard", async () => {
  await seed("Harbour dues", ["What are they?"]);
  const id = await seed("Lighthouse rota", ["Who is on?"]);
  const page = await stack.openPage();
  await page.getByRole("link", { name: "Harbour dues" }).waitFor();

  await page.keyboard.press("Alt+ArrowDown");
  await heading(page, "Lighthouse rota").waitFor();
  await page.keyboard.press("Alt+ArrowDown");
  await heading(page, "Harbour dues").waitFor();
  await page.keyboard.press("Alt+ArrowUp");
  await heading(page, "Lighthouse rota").waitFor();

  await command(page, "switch ag", "Switch agent…");
  await page.getByRole("option", { name: /^scripted.*In use/ }).waitFor();
  await page.keyboard.press("Backspace");
  const recent = page.getByRole("group", { name: "Recent" }).getByRole("option");
  await expect.poll(() => recent.allInnerTexts()).toEqual([expect.stringContaining("Harbour dues")]);
  await expectAccessibleInBothThemes(page);
  await page.getByRole("option", { name: "Switch agent…" }).click();
  await page.keyboard.type("other\n");
  await expect.poll(() => stack.server.api("GET", `/api/threads/${id}`)).toMatchObject({ agent: "second" });
  expect(await composer(page).inputValue()).toBe("");

  await command(page, "rename", "Rename");
  await page.getByRole("textbox", { name: "Title" }).fill("Keepers");
  // A dialog with something typed in it is not left for a shortcut.
  await page.keyboard.press("Control+Shift+O");
  await page.keyboard.press("Enter");
  await heading(page, "Keepers").waitFor();
  await page.getByRole("dialog").waitFor({ state: "detached" });

  await page.keyboard.press("Control+/");
  await page.getByRole("dialog", { name: "Keyboard shortcuts" }).getByText("Next thread").waitFor();
  await expectAccessibleInBothThemes(page);
  await page.keyboard.press("Control+Shift+O");
  await page.getByRole("list", { name: "Suggestions" }).waitFor();
  await page.keyboard.press("Control+b");
  await button(page, "Show sidebar").waitFor();

  await command(page, "dark", "Change theme: Dark");
  await page.locator("html[data-theme=dark]").waitFor();
  await command(page, "HARB", "Harbour dues");
  await heading(page, "Harbour dues").waitFor();
  await command(page, "mcp", "Connections");
  await heading(page, "Connections").waitFor();
});

it.each(["SQLite", "PostgreSQL"])("finds messages on %s, a page at a time, and opens one", async (database) => {
  const server = database === "SQLite" ? stack.server : onPostgres;
  const filler = Array.from({ length: 120 }, (_, n) => (n % 3 === 0 ? `Otter sighting ${n}` : `Nothing seen ${n}`));
  const log = await seed(
    "River log",
    ["Meet at the <b>Café</b> Zürich", "東京で**会議**があります", ...filler],
    server,
  );
  const shelved = await seed("Otters of old", ["An otter's holt"], server);
  await server.api("PATCH", `/api/threads/${shelved}`, { archived: true });

  const page = await stack.openPage({ signIn: false, path: `${server.url}/login?token=${server.token}` });
  await button(page, "Search").click();
  const box = page.getByRole("combobox");
  const inLog = page.getByRole("group", { name: "River log" }).getByRole("option");
  const marks = () => page.getByRole("listbox").locator("mark").allInnerTexts();

  await box.fill("otter");
  await page
    .getByRole("group", { name: "Threads" })
    .getByRole("option", { name: /of old.*Archived/ })
    .waitFor();
  await page.getByRole("group", { name: "Otters of old" }).getByRole("option", { name: "holt" }).waitFor();
  expect(await inLog.count()).toBeLessThan(40);
  await box.press("ArrowUp");
  await expect.poll(() => inLog.count()).toBe(40);
  expect(new Set(await inLog.allInnerTexts()).size).toBe(40);

  await box.fill("otter zurich");
  await page.getByText("Nothing matches “otter zurich”.").waitFor();
  await box.fill("会議");
  await expect.poll(marks).toEqual(["会議"]);
  expect(await inLog.innerText()).toBe("東京で会議があります");
  await box.fill("zurich CAFE");
  await expect.poll(marks).toEqual(["Café", "Zürich"]);
  expect(await inLog.innerText()).toContain("<b>Café</b>");
  if (database === "SQLite") await expectAccessibleInBothThemes(page);

  await page.route("**/api/search?*", (route) => route.abort(), { times: 1 });
  await box.fill("holt");
  await page.getByRole("alert").getByText("cannot be reached").waitFor();
  await button(page, "Try again").click();
  await expect.poll(marks).toEqual(["holt"]);

  // Enter comes before the results do, and must not open the last query's.
  await box.fill("meet");
  await box.press("Enter");
  await page.waitForURL(RegExp(`/threads/${log}#.+`));
  await page.getByRole("main").getByText("Meet at the").waitFor();
});

it("pins, archives, undoes and restores, and a second tab follows", async () => {
  const id = await seed("Tide tables", ["High water?"]);
  const page = await stack.openPage({ path: `/threads/${id}` });
  const other = await stack.openPage({ path: "/archive" });
  await heading(page, "Tide tables").waitFor();

  await command(page, "pin", "Pin");
  for (const tab of [page, other]) await expect.poll(() => listed(tab, "Pinned")).toEqual(["Tide tables"]);
  expect(await listed(page, "Today")).not.toContain("Tide tables");

  await fromMenu(page, "Tide tables", "Archive");
  await expect.poll(() => listed(other, "Archived threads")).toContain("Tide tables");
  for (const tab of [page, other]) await expect.poll(() => listed(tab, "Pinned")).toEqual([]);
  expect(await listed(page, "Today")).not.toContain("Tide tables");
  await button(page, "Undo").click();
  await expect.poll(() => listed(other, "Pinned")).toEqual(["Tide tables"]);
  await other.reload();
  await expect.poll(() => listed(other, "Pinned")).toEqual(["Tide tables"]);
  await fromMenu(other, "Tide tables", "Unpin");
  await expect.poll(() => listed(page, "Today")).toContain("Tide tables");

  await command(page, "archive", "Archive");
  await page.getByRole("main").getByText("Archived", { exact: true }).waitFor();
  await seed("Spare", ["Kept"]).then((spare) => stack.server.api("PATCH", `/api/threads/${spare}`, { archived: true }));
  await button(other, "Restore Tide tables").click();
  await expect.poll(() => listed(page, "Today")).toContain("Tide tables");
  await expect.poll(() => listed(other, "Archived threads")).not.toContain("Tide tables");
  await expectAccessibleInBothThemes(other);
});

it("exports a thread, deletes it with its view and file, and imports it again", async () => {
  const page = await stack.openPage();
  await showView(stack, page, { title: "Gauge", html: "<p>Four metres</p>" });
  await showApp(stack, page, "render_chart", {
    title: "Tides",
    type: "bar",
    data: [{ day: "Mon", metres: 4 }],
    x: "day",
    y: ["metres"],
  });
  const id = await threadId(page);
  const thread = `/api/threads/${id}`;
  const headers = { authorization: `Bearer ${stack.server.token}` };
  const get = (path: string) => fetch(stack.server.url + path, { headers });
  const upload = await fetch(`${stack.server.url}/api/uploads?name=depths.txt`, {
    method: "POST",
    headers,
    body: "4 m",
  });
  const file = (await upload.json()) as { id: string; hash: string };
  await stack.model.reply([{ text: "It is **deep**." }]);
  await stack.server.api("POST", `${thread}/messages`, { text: "How deep?", attachments: [file.id] });
  await page.getByText("It is deep.").first().waitFor();
  await expect.poll(() => stack.server.api("GET", thread)).toMatchObject({ status: "idle" });

  async function exported(format: string) {
    const [download] = await Promise.all([page.waitForEvent("download"), command(page, `export ${format}`, format)]);
    return { name: download.suggestedFilename(), buffer: await readFile(await download.path()) };
  }
  const [markdown, json] = [await exported("Markdown"), await exported("JSON")];
  expect([markdown.name, json.name]).toEqual([expect.stringMatching(/\.md$/), expect.stringMatching(/\.json$/)]);
  expect(markdown.buffer.toString()).toMatch(/How deep\?[^]*It is \*\*deep\*\*\./);

  const { messages } = await stack.server.api<{ messages: { parts: { view?: { id: string } }[] }[] }>("GET", thread);
  const view = messages.flatMap(({ parts }) => parts).find((part) => part.view)?.view;
  const stored = (at: string, viewId = view?.id) => [`${at}/files/${file.hash}`, `${at}/views/${viewId}/source`];
  const statuses = () => Promise.all(stored(thread).map(async (path) => (await get(path)).status));
  expect(await statuses()).toEqual([200, 200]);
  await command(page, "delete", "Delete");
  await button(page.getByRole("dialog"), "Delete").click();
  await page.getByRole("list", { name: "Suggestions" }).waitFor();
  expect(await statuses()).toEqual([404, 404]);
  expect((await get(`/api/uploads/${file.id}`)).status).toBe(404);
  expect(await stack.server.api("GET", "/api/search?q=deep")).toEqual({ hits: [] });

  async function pick(buffer: Buffer) {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), command(page, "import", "Import a thread")]);
    await chooser.setFiles({ name: json.name, mimeType: "application/json", buffer });
  }
  await pick(json.buffer.subarray(0, -20));
  await page
    .getByRole("alert")
    .getByText(/JSON|export/)
    .waitFor();
  await pick(json.buffer);
  const copy = await threadId(page);
  expect(copy).not.toBe(id);
  await page.getByText("It is deep.").first().waitFor();
  await viewNamed(page, "Gauge").frame.getByText("Four metres").waitFor();
  const chart = appAt(page, 0);
  await untilDrawn(chart.frame);
  expect(await chart.card.innerText()).not.toContain("can fetch nothing new");
  expect(await (await get(`/api/threads/${copy}/files/${file.hash}`)).text()).toBe("4 m");
});

it("tells the agent the person's instructions", async () => {
  const page = await stack.openPage();
  await composer(page).waitFor();
  await command(page, "instructions", "Personal instructions");
  const field = page.getByRole("textbox", { name: "Personal instructions" });
  await field.and(page.locator(":focus")).fill("x".repeat(62));
  await page.getByText("This is 2 characters too long.").waitFor();
  expect(await button(page, "Save").isDisabled()).toBe(true);
  await field.fill("Give depths in fathoms.");
  await page.goBack();
  await composer(page).waitFor();
  await page.goForward();
  await button(page, "Save").click();
  await page.getByText("Saved", { exact: true }).waitFor();
  await page.reload();
  expect(await field.inputValue()).toBe("Give depths in fathoms.");
  await expectAccessibleInBothThemes(page);

  await page.keyboard.press("Control+Shift+O");
  await stack.model.reply([{ text: "Two fathoms." }]);
  await send(page, "How deep is the bar?");
  await page.getByText("Two fathoms.").first().waitFor();
  expect(JSON.stringify((await stack.model.requests()).at(-1)?.body.messages[0])).toContain("Give depths in fathoms.");
});
