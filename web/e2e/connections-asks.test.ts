import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import {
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

const COUNTER = {
  tools: [
    { name: "open", title: "Counter", _meta: { ui: { resourceUri: "ui://counter" } } },
    ...["up", "down"].map((name) => ({ name, result: { content: [{ type: "text", text: `Went ${name}` }] } })),
  ],
  resources: [
    smallApp(
      "ui://counter",
      `<button>up</button><button>down</button><output></output><script>
        for (const button of document.querySelectorAll("button"))
          button.onclick = async () => (document.querySelector("output").value = JSON.stringify(await call(button.textContent)));
      </script>`,
    ),
  ],
};

beforeAll(async () => {
  site = await startListener();
  const tables = [
    servers.table("old"),
    servers.table("new", ["--revision", "2026-07-28"]),
    servers.table("counter", [], COUNTER),
    '[policy]\nallow = ["old.*", "new.*", "counter.open"]',
  ];
  stack = await Stack.start({ shell: true, config: (url) => [scriptedConfig(url), ...tables].join("\n") });
});
afterEach(() => stack.closePages());
afterAll(() => Promise.all([stack.stop(), servers.stop(), site.stop()]));

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

/** Has the model call a tool. The returned function waits for the turn's end, and gives the answer that the server got. */
async function begin(page: Page, name: string, args: object = {}) {
  const mark = crypto.randomUUID().slice(0, 8);
  await stack.model.reply(
    [{ when: mark }, { call: { name, arguments: args } }],
    [{ when: mark }, { text: `Over ${mark}` }],
  );
  await send(page, `Go ${mark}`);
  return async (): Promise<unknown> => {
    await page.getByText(`Over ${mark}`).waitFor();
    return JSON.parse(/\{[^]*\}/.exec((await stack.model.lastToolResult()) ?? "")?.[0] ?? "null");
  };
}

describe("a form", () => {
  it.each(["old", "new"])(
    "sends every kind of field to the %s kind of server, and loses nothing to a refusal",
    async (server) => {
      const page = await stack.openPage({ timezoneId: "Asia/Tokyo" });
      const answered = await begin(page, `${server}_form`);
      const form = region(page, "Question");
      const field = (label: string) => form.getByLabel(label, { exact: true });
      await form.getByText("Tell us about yourself").waitFor();
      await page.keyboard.type("Typing on");
      expect(await composer(page).inputValue()).toBe("Typing on");

      await field("Age").fill("151");
      for (const topping of ["kale", "ham", "egg"]) await field(topping).check();
      await button(page, "Submit").click();
      await expect
        .poll(() => form.locator(".field-problem").allInnerTexts())
        .toEqual(["This is required.", "Enter 0 to 150.", "Choose at most 2."]);
      await form.locator(":focus[aria-invalid]").waitFor();
      await page.keyboard.type("Ada");

      await field("Age").fill("0");
      await field("egg").uncheck();
      await field("Email").fill("nobody");
      await field("Site").fill(" https://example.com/a ");
      await field("Day").fill("2031-02-03");
      await field("Moment").fill("2031-02-03T09:30");
      await field("Score").fill("-1.5");
      await field("Colour").selectOption({ label: "Green" });
      await field("Plan").selectOption({ label: "Paid" });
      await field("Red").check();
      await field("Name").press("Enter");
      await form.locator(".notice-danger").getByText("email").waitFor();

      await page.getByRole("link", { name: "Settings" }).click();
      await page.getByRole("heading", { name: "Settings" }).waitFor();
      await page.goBack();
      await field("Email").fill("ada@example.com");
      await button(page, "Submit").click();
      expect(await answered()).toEqual({
        action: "accept",
        content: {
          name: "Ada",
          email: "ada@example.com",
          site: "https://example.com/a",
          day: "2031-02-03",
          moment: "2031-02-03T00:30:00Z",
          age: 0,
          score: -1.5,
          subscribe: true,
          size: "small",
          colour: "g",
          plan: "p",
          toppings: ["ham", "kale"],
          shades: ["r"],
        },
      });
      expect(await form.count()).toBe(0);
    },
  );

  it("can be accepted, declined and cancelled with no fields, and left with a required one empty", async () => {
    const page = await stack.openPage();
    for (const [tool, choice, action] of [
      ["old_confirm", "Accept", "accept"],
      ["old_confirm", "Decline", "decline"],
      ["old_confirm", "Cancel", "cancel"],
      ["old_form", "Decline", "decline"],
    ] as const) {
      const answered = await begin(page, tool);
      await button(page, choice).click();
      expect(await answered()).toMatchObject({ action });
    }
    const answered = await begin(page, "old_form");
    await region(page, "Question").waitFor();
    await page.keyboard.press("Escape");
    expect(await answered()).toEqual({ action: "cancel" });
  });
});

it("shows a page's whole address, and reaches it only on a click", async () => {
  const page = await stack.openPage();
  const url = `${site.url}/pay?order=${"7".repeat(300)}#end`;
  const declined = await begin(page, "old_visit", { url });
  const card = region(page, "Page to open");
  expect(await card.locator("pre").innerText()).toBe(url);
  expect(await card.locator("pre strong").innerText()).toBe(`127.0.0.1:${site.port}`);
  await button(page, "Decline").click();
  expect(await declined()).toEqual({ action: "decline" });
  expect(site.contacts).toEqual([]);

  const accepted = await begin(page, "new_visit", { url });
  const [opened] = await Promise.all([
    page.context().waitForEvent("page"),
    card.getByRole("link", { name: "Open the page" }).click(),
  ]);
  await opened.waitForURL(url);
  expect(await opened.evaluate(() => [window.opener, document.referrer])).toEqual([null, ""]);
  expect(await accepted()).toMatchObject({ action: "accept" });
});

it("asks once for an app's calls, leaves the composer free, and keeps the answer among the switches", async () => {
  const page = await stack.openPage();
  await (
    await begin(page, "counter_open")
  )();
  const app = page.locator('[aria-label="App: Counter"] .view-live[data-shown] iframe').contentFrame();
  await app.getByRole("button", { name: "up" }).click();
  await region(page, "Approval").getByText("counter.up").waitFor();
  expect(await button(page, "Stop").count()).toBe(0);

  await stack.model.reply([{ text: "Still here" }]);
  await send(page, "Meanwhile");
  await page.getByText("Still here").waitFor();
  await button(page, "Allow in this thread").click();
  await app.getByText("Went up").waitFor();
  await app.getByRole("button", { name: "down" }).click();
  await app.getByText("Went down").waitFor();

  const path = `/api/threads/${await threadId(page)}/switches`;
  const choose = async (from: string, to: string, appCalls: object) => {
    await page.getByRole("button", { name: /^Choose tools/ }).click();
    await region(page, "counter")
      .getByRole("button", { name: /^counter/ })
      .click();
    await page.getByRole("radio", { name: from, checked: true }).waitFor();
    await page.getByRole("radio", { name: to }).check();
    await expect.poll(() => stack.server.api("GET", path)).toEqual({ sources: {}, tools: {}, appCalls });
    await button(page, "Done").click();
    await app.getByRole("button", { name: "up" }).click();
  };
  await choose("Allow", "Deny", { counter: false });
  await app.getByText("does not let").waitFor();
  await choose("Deny", "Ask", {});
  const otherTab = await stack.openPage({ path: `/threads/${await threadId(page)}` });
  await region(otherTab, "Approval").waitFor();
  await button(page, "Deny in this thread").click();
  await app.getByText("denied this call").waitFor();
  await button(otherTab, "Allow calls").waitFor();
  await button(page, "Allow calls").click();
  await button(otherTab, "Allow calls").waitFor({ state: "detached" });
  await expect.poll(() => stack.server.api("GET", path)).toMatchObject({ appCalls: { counter: true } });
  await app.getByRole("button", { name: "up" }).click();
  await app.getByText("Went up").waitFor();
});

it("says so of an ask of a kind that it does not know, and can still stop the turn", async () => {
  const page = await stack.openPage();
  await page.routeWebSocket(/socket/, (socket) => {
    socket.connectToServer().onMessage((text) => socket.send(String(text).replace('"kind":"form"', '"kind":"riddle"')));
  });
  await page.reload();
  await begin(page, "old_confirm");
  await page.getByText("A question is waiting that this page cannot show").waitFor();
  await page.keyboard.press("Escape");
  await page.getByText("Stopped", { exact: true }).waitFor();
  expect(await page.getByText("A question is waiting").count()).toBe(0);
});
