import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { composer, scriptedConfig, send, showView, Stack, threadId } from "./support/index.ts";

let stack: Stack;
beforeAll(async () => {
  stack = await Stack.start({ shell: true, config: (url) => `${scriptedConfig(url)}\n[limits]\nmessage_chars = 2000` });
});
afterEach(() => stack.closePages());
afterAll(() => stack.stop());

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const texts = (page: Page) => page.locator(".user-text, .part-text").allInnerTexts();
const conversation = (page: Page) => page.getByRole("region", { name: "Conversation" });
const paragraphs = (label: string) => Array.from({ length: 40 }, (_, index) => `${label} ${index}\n\n`).join("");
const distanceToBottom = (page: Page) =>
  conversation(page).evaluate((element) => element.scrollHeight - element.clientHeight - element.scrollTop);

async function seedThread(...messages: string[]) {
  const { id } = await stack.server.api<{ id: string }>("POST", "/api/threads", {});
  for (const text of messages) {
    await stack.server.api("POST", `/api/threads/${id}/messages`, { text });
    const read = () =>
      stack.server.api<{ messages: { ending?: unknown; parts: unknown }[] }>("GET", `/api/threads/${id}?limit=2`);
    await expect.poll(read).toMatchObject({ status: "idle", messages: [{ parts: [{ text }] }, { ending: {} }] });
  }
  return id;
}

describe("a turn", () => {
  it("streams reasoning and text, then offers copy and usage", async () => {
    const page = await stack.openPage({ permissions: ["clipboard-read", "clipboard-write"] });
    await stack.model.reply([
      { reasoning: "Pondering" },
      { text: "First half," },
      { gate: "stream" },
      { text: " **second** half." },
      { usage: { input: 1200, output: 34 } },
    ]);
    await send(page, "<b>Hello</b> *there*");
    await expect.poll(() => texts(page)).toEqual(["<b>Hello</b> *there*", "First half,"]);
    await page.getByRole("img", { name: "Running" }).waitFor();
    await page.keyboard.type("Still typing");
    await stack.model.release("stream");

    await button(page, "Copy answer").click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("First half, **second** half.");
    expect(await page.locator(".usage").innerText()).toBe("1.2K tokens in, 34 out");
    expect(await composer(page).inputValue()).toBe("Still typing");
    await button(page, "Reasoning").click();
    await page.getByText("Pondering").waitFor();
  });

  it.each([
    ["the button", (page: Page) => button(page, "Stop").click()],
    ["Escape", (page: Page) => page.keyboard.press("Escape")],
  ])("stops by %s and keeps its text", async (_, stop) => {
    const page = await stack.openPage();
    await stack.model.reply([{ text: "So far" }, { gate: "never" }]);
    await send(page, "Go on");
    await page.getByText("So far").waitFor();
    await stop(page);
    await page.getByText("Stopped", { exact: true }).waitFor();
    expect(await texts(page)).toEqual(["Go on", "So far"]);
  });

  it("goes on when Escape only closes a dialog or a menu", async () => {
    const page = await stack.openPage();
    await stack.model.reply([{ text: "Before" }, { gate: "escape" }, { text: " after" }]);
    await send(page, "Go on");
    await page.getByText("Before").waitFor();
    for (const [opener, role] of [
      ["Search", "dialog"],
      ["Thread options", "menu"],
    ] as const) {
      await button(page, opener).click();
      await page.getByRole(role).waitFor();
      await page.keyboard.press("Escape");
      await page.getByRole(role).waitFor({ state: "detached" });
      await expect.poll(() => button(page, opener).evaluate((element) => element.matches(":focus"))).toBe(true);
    }
    await stack.model.release("escape");
    await expect.poll(() => texts(page)).toEqual(["Go on", "Before after"]);
  });

  it("queues what is sent meanwhile, and gives back what is withdrawn", async () => {
    const page = await stack.openPage();
    await stack.model.reply([{ text: "One" }, { gate: "queue" }], [{ text: "Two" }]);
    for (const text of ["First", "Second", "Third"]) await send(page, text);
    const queued = page.getByRole("list", { name: "Queued" }).getByRole("listitem");
    await queued.filter({ hasText: "Third" }).getByRole("button", { name: "Withdraw" }).click();
    await expect.poll(() => composer(page).inputValue()).toBe("Third");
    await stack.model.release("queue");
    await expect.poll(() => texts(page)).toEqual(["First", "One", "Second", "Two"]);
    expect(await queued.count()).toBe(0);
  });

  it("says why it is retrying, and why it failed", async () => {
    const page = await stack.openPage();
    await stack.model.reply([{ status: 429, retryAfter: 15 }]);
    await send(page, "Busy?");
    await page.getByText(/Trying again.*attempt \d of \d/).waitFor();
    await button(page, "Stop").click();
    await page.getByText("Trying again").waitFor({ state: "detached" });

    await stack.model.reply([{ status: 400, message: "No such model" }], [{ text: "Mended" }]);
    await send(page, "Broken?");
    await page.getByText(/This turn failed.*No such model/).waitFor();
    await button(page, "Retry").click();
    await expect.poll(() => texts(page)).toEqual(["Busy?", "Broken?", "Mended"]);
  });
});

describe("the composer", () => {
  it("does not send on Shift+Enter, or on the Enter that confirms a composition", async () => {
    const page = await stack.openPage();
    await composer(page).fill("one");
    await page.keyboard.press("Shift+Enter");
    const input = await page.context().newCDPSession(page);
    await input.send("Input.imeSetComposition", { text: "に", selectionStart: 1, selectionEnd: 1 });
    await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
    await input.send("Input.insertText", { text: "二" });
    expect(await composer(page).inputValue()).toBe("one\n二");
    await page.keyboard.press("Enter");
    await expect.poll(() => texts(page)).toEqual(["one\n二", "OK"]);
  });

  it("names the limit at once, and keeps the draft across a reload", async () => {
    const page = await stack.openPage();
    await send(page, "x".repeat(2003));
    await page.getByText("The limit is 2,000 characters. Remove 3").waitFor();
    await page.reload();
    expect(await composer(page).inputValue()).toHaveLength(2003);
    expect(await button(page, "Send").isDisabled()).toBe(true);
  });
});

describe("threads", () => {
  it("are renamed, found and deleted, and a second tab sees it all", async () => {
    const page = await stack.openPage();
    await stack.model.reply([{ text: "A wombat" }, { gate: "tabs" }, { text: " digs." }]);
    await send(page, "Name an animal");
    const other = await stack.openPage({ path: `/threads/${await threadId(page)}` });
    await other.getByText("A wombat").waitFor();
    await stack.model.release("tabs");
    for (const tab of [page, other]) await expect.poll(() => texts(tab)).toEqual(["Name an animal", "A wombat digs."]);

    await button(page, "Thread options").click();
    await page.getByRole("menuitem", { name: "Rename" }).click();
    await page.getByRole("textbox", { name: "Title" }).fill("Burrowers");
    await page.keyboard.press("Enter");
    await other.getByRole("heading", { name: "Burrowers" }).waitFor();

    await button(page, "New thread").click();
    await page.keyboard.press("Control+k");
    await page.getByRole("combobox").fill("wombat");
    await page.getByRole("group", { name: "Burrowers" }).getByRole("option").waitFor();
    await page.keyboard.press("Enter");
    await page.getByText("A wombat digs.").waitFor();

    await button(page, "Options for Burrowers").click();
    await page.getByRole("menuitem", { name: "Delete" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
    await other.getByText("This thread does not exist").waitFor();
    await page.getByRole("list", { name: "Suggestions" }).waitFor();
    for (const tab of [page, other]) await tab.getByRole("link", { name: "Burrowers" }).waitFor({ state: "detached" });
  });

  it("page into the sidebar as it scrolls", async () => {
    await seedThread("The oldest one");
    await Promise.all(Array.from({ length: 70 }, (_, index) => seedThread(`Filler ${index}`)));
    const page = await stack.openPage();
    await expect
      .poll(async () => {
        await page.locator(".thread-list").evaluate((list) => list.scrollTo(0, list.scrollHeight));
        return page.getByRole("link", { name: /^(Filler|The oldest one)/ }).count();
      })
      .toBe(71);
  });
});

describe("scrolling", () => {
  it("follows the stream only while the reader is at the bottom", async () => {
    const page = await stack.openPage();
    await stack.model.reply([
      { text: paragraphs("Early") },
      { gate: "middle" },
      { text: paragraphs("Middle") },
      { gate: "late" },
      { text: paragraphs("Late") },
    ]);
    await send(page, "Write a lot");
    await page.getByText("Early 39").waitFor();
    await expect.poll(() => distanceToBottom(page)).toBeLessThan(2);

    await conversation(page).evaluate((element) => element.scrollTo(0, 100));
    await button(page, "Go to the latest").waitFor();
    await stack.model.release("middle");
    await page.getByText("Middle 39").waitFor();
    expect(await conversation(page).evaluate((element) => element.scrollTop)).toBe(100);

    await button(page, "Go to the latest").click();
    await stack.model.release("late");
    await page.getByText("Late 39").waitFor();
    await expect.poll(() => distanceToBottom(page)).toBeLessThan(2);
  });

  it("moves nothing that is being read when a view above it resizes", async () => {
    const page = await stack.openPage();
    const view = await showView(stack, page, { title: "Elastic", html: "<p>Box</p>" });
    await stack.model.reply([{ text: paragraphs("Below") }]);
    await send(page, "Write a lot");
    await page.getByText("Below 39").waitFor();
    const resize = async (height: number) => {
      const before = await view.height();
      // Chromium may throttle a frame that is out of sight, so set the height on its card.
      await view.card.locator(".view-stage").evaluate((stage, pixels) => (stage.style.height = `${pixels}px`), height);
      await expect.poll(view.height).toBe(height);
      expect(before).not.toBe(height);
    };

    await resize(400);
    await expect.poll(() => distanceToBottom(page)).toBeLessThan(2);

    await conversation(page).evaluate((element) => element.scrollBy(0, -300));
    await button(page, "Go to the latest").waitFor();
    const position = async () => (await page.getByText("Below 20").boundingBox())?.y ?? NaN;
    const before = await position();
    for (const height of [600, 120]) {
      await resize(height);
      await expect.poll(position).toBeCloseTo(before, 0);
    }
  });

  it("loads earlier messages without moving what is on screen", async () => {
    const id = await seedThread(...Array.from({ length: 40 }, (_, index) => `Question ${index}.`));
    const page = await stack.openPage({ path: `/threads/${id}` });
    let release = () => {};
    const released = new Promise<void>((resolve) => (release = resolve));
    await page.route(/before=/, (route) => released.then(() => route.continue()));
    const firstLoaded = await page.locator(".user-text").first().innerText();
    expect(firstLoaded).not.toBe("Question 0.");

    await conversation(page).evaluate((element) => element.scrollTo(0, 0));
    await button(page, "Go to the latest").waitFor();
    const position = async () => (await conversation(page).getByText(firstLoaded).boundingBox())?.y ?? NaN;
    const before = await position();
    release();
    await expect.poll(() => page.locator(".user-text").first().innerText()).not.toBe(firstLoaded);
    await expect.poll(position).toBeCloseTo(before, 0);
  });
});

it("says when the start of a thread was left out for the model", async () => {
  const page = await stack.openPage();
  await stack.model.reply([{ text: "First answer" }]);
  await send(page, "The oldest message");
  await page.getByText("First answer").waitFor();
  await stack.model.reply([{ status: 413 }], [{ status: 400, message: "No summary" }], [{ text: "Second answer" }]);
  await send(page, "The newest");
  await page.getByText("Second answer").waitFor();
  await page.getByText("Earlier messages were not summarised").waitFor();
  await page.getByText(/no longer fits the model's context window/).waitFor();
});
