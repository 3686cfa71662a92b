import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { expectAccessibleInBothThemes } from "./support/access.ts";
import { composer, scriptedConfig, send, showView, Stack, threadId } from "./support/index.ts";

const config = (url: string) => `${scriptedConfig(url)}
models = ["scripted", "larger"]

[agents.small]
name = "Small"
kind = "openai-compatible"
base_url = "${url}/v1"
model = "tiny"
context_window = 16000
`;

let stack: Stack;
beforeAll(async () => {
  stack = await Stack.start({ shell: true, config });
});
afterEach(() => stack.closePages());
afterAll(() => stack.stop());

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const conversation = (page: Page) => page.getByRole("region", { name: "Conversation" });
const editor = (page: Page) => page.getByRole("textbox", { name: "Edited text" });
const hasFocus = (element: Element) => element === document.activeElement;
const lastRequest = async () => JSON.stringify((await stack.model.requests()).at(-1)?.body);

async function expectTexts(page: Page, ...texts: string[]) {
  const shown = () => conversation(page).locator(".user-text, .part-text, .handover").allTextContents();
  await expect.poll(shown).toEqual(texts);
  await page.getByText("The agent has finished.").waitFor({ state: "attached" });
}

it("edits by keyboard, adds and drops files, drops a quote, and loses nothing on the way", async () => {
  const { id } = await stack.server.api<{ id: string }>("POST", "/api/threads", {});
  const upload = async (name: string, text: string) =>
    (await stack.server.api<{ id: string }>("POST", `/api/uploads?name=${name}`, text)).id;
  const attachments = [await upload("kept.txt", "Kept file"), await upload("dropped.txt", "Dropped file")];
  const quotes = ["Kept pick", "Dropped pick"].map((text) => ({ source: "Orders", label: text, text }));
  await stack.model.reply([{ text: "One" }], [{ text: "Two" }]);
  await stack.server.api("POST", `/api/threads/${id}/messages`, { text: "First", quotes, attachments, spoken: true });
  const page = await stack.openPage({ path: `/threads/${id}` });
  await expectTexts(page, "First", "One");
  await page.getByRole("article", { name: "You" }).getByText("Spoken").waitFor();
  await send(page, "Second");
  await expectTexts(page, "First", "One", "Second", "Two");

  await page.route(/messages$/, (route) => route.abort(), { times: 1 });
  await page.keyboard.press("ArrowUp");
  await page.getByText("This replaces the answer").waitFor();
  expect(await editor(page).inputValue()).toBe("Second");
  await page.keyboard.press("Escape");
  await expect.poll(() => composer(page).evaluate(hasFocus)).toBe(true);

  await button(page, "Edit").first().press("Enter");
  await page.getByText("This replaces the 3 later messages").waitFor();
  await button(page, "Remove dropped.txt").click();
  await button(page, "Remove Dropped pick").click();
  const editing = page.getByRole("group", { name: "Editing" });
  const added = { name: "added.txt", mimeType: "text/plain", buffer: Buffer.from("Added file") };
  await editing.locator("input[type=file]").setInputFiles(added);
  await button(page, "Remove added.txt").waitFor();
  await expect.poll(() => button(page, "Send again").isEnabled()).toBe(true);
  await page.keyboard.type(", mended");
  await page.keyboard.press("Enter");
  await page.getByText("Not sent. Sidelight cannot be reached").waitFor();
  await expectAccessibleInBothThemes(page);

  await page.reload();
  await stack.model.reply([{ text: "Better" }]);
  await editor(page).press("Enter");
  await expectTexts(page, "First, mended", "Better");
  const heard = await lastRequest();
  for (const kept of ["Kept file", "Kept pick", "Added file"]) expect(heard).toContain(kept);
  expect(heard).not.toMatch(/Dropped|"Second"/);

  await composer(page).press("ArrowUp");
  await editor(page).fill("Half typed");
  const { messages } = await stack.server.api<{ messages: { id: string }[] }>("GET", `/api/threads/${id}`);
  await stack.server.api("POST", `/api/threads/${id}/messages`, { text: "Elsewhere", replaces: messages[0]?.id });
  await expectTexts(page, "Elsewhere", "OK");
  expect(await composer(page).inputValue()).toBe("Half typed");
});

it("retries by touch, with another agent too, and goes on from an earlier version or any message", async () => {
  const page = await stack.openPage({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });
  await stack.model.reply(...["One", "Two", "Again", "Small says"].map((text) => [{ text }]));
  await send(page, "First");
  await expectTexts(page, "First", "One");
  const original = await threadId(page);
  await send(page, "Second");
  await expectTexts(page, "First", "One", "Second", "Two");

  await button(page, "Retry this answer").first().tap();
  await page.getByRole("dialog").getByText("all later messages").waitFor();
  await button(page, "Retry").tap();
  await expectTexts(page, "First", "Again");
  await button(page, "Retry with another agent").tap();
  await page.getByRole("menuitem", { name: "Small" }).tap();
  await expectTexts(page, "First", "Small says");
  expect(await lastRequest()).toContain('"model":"tiny"');

  await button(page, "Earlier version").tap();
  const versions = page.getByRole("dialog", { name: "Earlier version" });
  await versions.getByText("Again").waitFor();
  await button(page, "Older version").tap();
  await versions.getByText("Two", { exact: true }).waitFor();
  await expectAccessibleInBothThemes(page);
  await button(page, "Newer version").tap();
  await versions.getByText("Again").waitFor();
  await button(page, "Older version").tap();
  await versions.getByText("Two", { exact: true }).waitFor();
  await button(page, "Go on in a new thread").tap();
  await page.waitForURL((url) => !url.pathname.endsWith(original));
  const texts = () => page.locator(".user-text, .part-text").allTextContents();
  await expect.poll(texts).toEqual(["First", "One", "Second", "Two"]);

  await button(page, "Fork from here").nth(1).tap();
  await expect.poll(texts).toEqual(["First", "One"]);
  await page.goto(`/threads/${original}`);
  await expectTexts(page, "First", "Small says");
});

it("shows a change of model or agent, how full the context is, and the summary when it fills", async () => {
  const page = await stack.openPage();
  await send(page, "First");
  await expectTexts(page, "First", "OK");
  await button(page, "Model: scripted").click();
  await page.getByRole("menuitemradio", { name: "larger" }).click();
  await button(page, "Model: larger").waitFor();
  await send(page, "Second");
  await expect.poll(() => page.locator(".handover").allTextContents()).toEqual([expect.stringContaining("larger")]);
  await page.getByText("The agent has finished.").waitFor({ state: "attached" });
  expect(await lastRequest()).toContain('"model":"larger"');

  await page.getByRole("button", { name: /^Agent: / }).click();
  await page.getByRole("menuitemradio", { name: "Small" }).click();
  await page.getByText("Switched to Small").waitFor();
  await stack.model.reply([{ text: "long ".repeat(10_000) }, { usage: { input: 400, output: 14_000 } }]);
  await send(page, "Third");
  const meter = page.getByRole("meter", { name: "Context used" });
  await expect.poll(() => meter.textContent()).toBe("90%");

  await stack.model.reply(
    [{ when: "Summarise the conversation" }, { gate: "summary" }, { text: "The first piece." }],
    [{ when: "Summary so far" }, { text: "They spoke **at length**." }],
    [{ when: "Fourth" }, { text: "Going on" }, { usage: { input: 1_500, output: 100 } }],
  );
  await send(page, "Fourth");
  await page.getByText("Summarising earlier messages").waitFor();
  await stack.model.release("summary");
  await expect.poll(() => meter.textContent()).toBe("10%");
  await button(page, "Earlier messages were summarised").click();
  await page.locator(".summary-text strong").waitFor();
  await expectAccessibleInBothThemes(page);
});

it("lands on a linked message far back without loading all between, and reads on to the latest", async () => {
  const messages = Array.from({ length: 1_000 }, (_, index) => ({
    id: `m${index}`,
    role: index % 2 ? "assistant" : "user",
    parts: [{ kind: "text", text: `Number ${index}.` }],
    createdAt: 1_700_000_000_000 + index,
    open: false,
  }));
  const file = { format: "sidelight-thread", version: 1, title: "Long", messages };
  type Listed = { id: string; messages: { id: string }[] };
  const { id } = await stack.server.api<Listed>("POST", "/api/threads/import", file);
  const exported = await stack.server.api<Listed>("GET", `/api/threads/${id}/export?format=json`);
  const link = (index: number) => `/threads/${id}#${exported.messages[index]?.id}`;
  const page = await stack.openPage({ path: link(200) });
  const inSight = (text: string) =>
    page.getByText(text, { exact: true }).evaluate((element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return top > 0 && bottom < innerHeight;
    });
  const scrollTo = (top: number) => conversation(page).evaluate((element, top) => element.scrollTo({ top }), top);

  await page.locator("[data-found]:focus").getByText("Number 200.").waitFor();
  expect(await inSight("Number 200.")).toBe(true);
  expect(await page.getByRole("article").count()).toBeLessThan(300);
  await expectAccessibleInBothThemes(page);
  await button(page, "Go to the latest").click();
  await expect.poll(() => inSight("Number 999.")).toBe(true);
  expect(new URL(page.url()).hash).toBe("");

  await page.goto(link(850));
  await page.locator("[data-found]").getByText("Number 850.").waitFor();
  await expect.poll(() => scrollTo(1e7).then(() => page.getByText("Number 999.").count()), { interval: 50 }).toBe(1);
  const numbers = (await page.locator(".user-text, .part-text").allTextContents()).map((text) => /\d+/.exec(text)?.[0]);
  expect(numbers.map(Number)).toEqual(messages.map((_, index) => index).slice(-numbers.length));

  // A view keeps its frame as earlier pages arrive above it.
  const view = await showView(stack, page, { title: "Note", html: "<input aria-label=Note>" });
  await view.frame.getByLabel("Note").fill("Still here");
  await expect.poll(() => scrollTo(0).then(() => page.getByText("Number 720.").count()), { interval: 50 }).toBe(1);
  await button(page, "Go to the latest").click();
  expect(await view.frame.getByLabel("Note").inputValue()).toBe("Still here");

  await page.goto(`/threads/${id}#gone`);
  await page.getByText("That message is not in this thread.").waitFor();
});
