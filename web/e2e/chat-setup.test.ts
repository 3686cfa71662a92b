import type { Page } from "playwright-core";
import { afterEach, beforeEach, expect, it } from "vitest";
import { composer, scriptedConfig, send, showView, Stack, viewNamed } from "./support/index.ts";

let stack: Stack;
beforeEach(async () => void (stack = await Stack.start({ shell: true, config: () => "auto_title = false" })));
afterEach(() => stack.stop());

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

it("tests a model before adding it, chats with it, and removes it", async () => {
  const page = await stack.openPage();
  await page.getByText(/^\/.+\/sidelight\.toml$/).waitFor();
  await page.getByRole("radio", { name: "Other" }).check();
  await page.getByLabel("Address").fill(`${stack.model.url}/v1`);
  await page.getByLabel("API key").fill("test-key");
  await button(page, "Connect").click();

  await stack.model.reply([{ status: 400, message: "Model is not loaded" }]);
  await button(page, "Test and add").click();
  await page.getByRole("alert").getByText("Model is not loaded").waitFor();
  await button(page, "Test and add").click();

  await page.getByRole("list", { name: "Suggestions" }).getByRole("button").first().click();
  await page.getByText("OK", { exact: true }).waitFor();
  expect((await stack.model.requests()).at(-1)?.headers.authorization).toBe("Bearer test-key");

  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("button", { name: /^Remove / }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await page.getByText("No agents yet").waitFor();
});

it("runs tools by hand with no agent, and leaves no thread behind a refused call", async () => {
  const page = await stack.openPage();
  await page.getByRole("link", { name: "run a tool by hand" }).click();
  await button(page, "Run").click();
  await page.getByText("This is required.").waitFor();

  await button(page, "Edit as JSON").click();
  await page.getByLabel("Arguments").fill('{"title": 7}');
  await button(page, "Run").click();
  await page.locator(".notice-danger").getByText("title").waitFor();
  expect(await stack.server.api("GET", "/api/threads")).toMatchObject({ threads: [] });

  await button(page, "Back to the form").click();
  await page.getByLabel("title", { exact: true }).fill("By hand");
  await page.getByLabel("html", { exact: true }).fill("<p>No model needed</p>");
  await button(page, "Run").click();
  await viewNamed(page, "By hand").frame.getByText("No model needed").waitFor();
  await page.getByText("There is no model to chat with yet").waitFor();

  await button(page, "Run a tool").click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /get_app_context/ })
    .click();
  await button(page, "Run").click();
  await page.getByRole("button", { name: /get_app_context.*Done/ }).click();
  await page.locator(".tool-details").getByText("No model needed").waitFor();
});

it("opens a thread whose agent is gone, and moves it only when asked", async () => {
  const config = scriptedConfig(stack.model.url);
  await stack.server.restart({ config });
  const page = await stack.openPage();
  await send(page, "Before");
  await button(page, "Copy answer").waitFor();

  await stack.server.restart({ config: config.replaceAll("test", "successor") });
  await page.getByText("agent, test, is no longer configured").waitFor();
  await send(page, "After");
  expect(await composer(page).inputValue()).toBe("After");
  expect(await stack.model.requests()).toHaveLength(1);

  await page.getByRole("button", { name: /^Continue with/ }).click();
  await page.getByText("no longer configured").waitFor({ state: "detached" });
  await composer(page).press("Enter");
  await expect.poll(() => page.locator(".part-text").allInnerTexts()).toEqual(["OK", "OK"]);
});

it("sends a new thread to the agent that was picked", async () => {
  const second = `[agents.second]\nkind = "openai-compatible"\nbase_url = "${stack.model.url}/v1"\nmodel = "other"`;
  await stack.server.restart({ config: scriptedConfig(stack.model.url) + second });
  const page = await stack.openPage();
  await page.getByRole("button", { name: /^Agent:/ }).click();
  await page.getByRole("menuitemradio", { name: /other/ }).click();
  await send(page, "Who is there?");
  await button(page, "Copy answer").waitFor();
  expect((await stack.model.requests()).at(-1)?.body).toMatchObject({ model: "other" });
});

it("keeps the theme, and leaves only the tool row when views are off", async () => {
  await stack.server.restart({ config: scriptedConfig(stack.model.url) });
  const page = await stack.openPage({ colorScheme: "light" });
  const view = await showView(stack, page, { title: "Optional", html: "<p>Shown</p>" });
  await view.frame.getByText("Shown").waitFor();

  const settings = await page.context().newPage();
  await settings.goto("/settings");
  await settings.getByRole("radio", { name: "Dark" }).check();
  await settings.getByRole("switch", { name: "Show views" }).click();
  await view.card.waitFor({ state: "detached" });
  await page.locator('html[data-theme="dark"]').waitFor();

  await page.reload();
  await page.getByRole("button", { name: /show_view.*Done/ }).waitFor();
  expect(await view.card.count()).toBe(0);
  expect(await page.locator("html").getAttribute("data-theme")).toBe("dark");
});
