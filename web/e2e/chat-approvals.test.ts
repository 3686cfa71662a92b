import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { composer, scriptedConfig, send, Stack, threadId, viewNamed } from "./support/index.ts";

let stack: Stack;
beforeAll(async () => {
  stack = await Stack.start({
    shell: true,
    config: (url) => `${scriptedConfig(url)}\n[policy]\nask = ["sidelight.show_view"]`,
  });
});
afterEach(() => stack.closePages());
afterAll(() => stack.stop());

const approval = (page: Page) => page.getByRole("region", { name: "Approval" });
const toolRow = (page: Page, state: string) => page.getByRole("button", { name: new RegExp(`show_view.*${state}`) });

async function askToShow(page: Page, html = "<p>Inside</p>") {
  const call = { name: "show_view", arguments: { title: "Guarded", html } };
  await stack.model.reply([{ call }], [{ text: "Moving on" }]);
  await send(page, "Show it");
  await approval(page).waitFor();
}

it("shows all that is to be approved without taking the focus, and records who allowed it", async () => {
  const page = await stack.openPage();
  await askToShow(page, `<p>Inside</p><!-- ${"padding ".repeat(4_000)}the very end -->`);
  await page.keyboard.type("Typing on");
  expect(await composer(page).inputValue()).toBe("Typing on");
  await approval(page).getByText("the very end").waitFor();
  expect(await approval(page).innerText()).toMatch(/sidelight\.show_view[^]*Asked by[^]*title\s+Guarded/);
  expect(await page.getByRole("button", { name: "Always allow" }).count()).toBe(0);
  await page.getByRole("link", { name: /Show it.*Needs you/ }).waitFor();

  const other = await stack.openPage({ path: `/threads/${await threadId(page)}` });
  await other.getByRole("button", { name: "Allow once" }).click();
  await approval(page).waitFor({ state: "detached" });
  await viewNamed(page, "Guarded").frame.getByText("Inside").waitFor();
  await page.getByText("Moving on").waitFor();

  await toolRow(page, "Done").click();
  await page.getByText(/^Allowed by \S+ on /).waitFor();
  await page.getByRole("button", { name: /^Show \d+ kB of text/ }).click();
  await page.getByText("the very end").waitFor();
});

it.each([
  ["the button", (page: Page) => page.getByRole("button", { name: "Deny", exact: true }).click()],
  ["Escape", (page: Page) => page.keyboard.press("Escape")],
])("denies by %s, and the turn goes on", async (_, deny) => {
  const page = await stack.openPage();
  await askToShow(page);
  await deny(page);
  await page.getByText("Moving on").waitFor();
  await toolRow(page, "Denied").click();
  await page.getByText(/^Denied by \S+ on /).waitFor();
  expect(await page.locator(".view-live iframe").count()).toBe(0);
});

it("is still waiting after the server restarts", async () => {
  const page = await stack.openPage();
  await askToShow(page);
  await stack.server.kill();
  await stack.server.restart();
  await page.getByRole("button", { name: "Allow once" }).click();
  await toolRow(page, "Done").waitFor();
  await page.getByText("Moving on").waitFor();
  expect(await approval(page).count()).toBe(0);
});

it("remembers “Always allow” until it is revoked in the settings", async () => {
  await stack.server.restart({ program: "examples/notes" });
  const page = await stack.openPage();
  const addNote = async (text: string) => {
    await stack.model.reply([{ call: { name: "notes_add", arguments: { text } } }], [{ text: `Noted ${text}` }]);
    await send(page, `Note ${text}`);
  };
  await addNote("milk");
  await page.getByRole("button", { name: "Always allow" }).click();
  await page.getByText("Noted milk").waitFor();
  await addNote("eggs");
  await page.getByText("Noted eggs").waitFor();

  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("button", { name: "Revoke notes.add" }).click();
  await page.getByText("None yet").waitFor();
  await page.goBack();
  await addNote("tea");
  await approval(page).getByText("tea").waitFor();
});
