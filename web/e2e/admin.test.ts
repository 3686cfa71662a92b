import { readFile } from "node:fs/promises";
import type { Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished } from "vitest";
import type { AuditEntry, PersonList } from "../client/src/generated/protocol.ts";
import { expectAccessible } from "./support/access.ts";
import { composer, scriptedConfig, send, Stack } from "./support/index.ts";
import { IdentityProvider } from "./support/provider.ts";

const MARKUP = "<img src=x onerror=alert(1)>";
const CREDITS = `
[groups.finance]
credits = 500
[credits.models]
test = { input = 1000, output = 10000 }
[credits.tools]
"sidelight.show_view" = 3
[audit]
retention_days = 30
[policy]
ask = ["sidelight.show_view"]
`;

let stack: Stack;
beforeAll(async () => {
  stack = await Stack.start({ shell: true });
});
afterEach(() => stack.closePages());
afterAll(() => stack.stop());

const button = (within: Page | Locator, name: string | RegExp) => within.getByRole("button", { name, exact: true });
const link = (within: Page | Locator, name: string) => within.getByRole("link", { name, exact: true });
const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const words = async (locator: Locator) =>
  (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
const sentences = (page: Page) => words(page.locator(".audit-sentence"));
const people = (page: Page) => page.getByRole("table", { name: "People" }).locator("tbody tr");

async function choose(page: Page, person: string, item: string) {
  await button(page, `Options for ${person}`).click();
  await page.getByRole("menuitem", { name: item }).click();
}

async function accept(page: Page, url: string) {
  await page.goto(url);
  await button(page, "Accept and sign in").click();
  await composer(page).waitFor();
}

async function exported(page: Page, format: string): Promise<string[]> {
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, `Export as ${format}`).click()]);
  return (await readFile(await download.path(), "utf8")).trim().split("\n");
}

it("invites a person, shows what they did, and throws them out, under a sub-path", { timeout: 120_000 }, async () => {
  const home = `${stack.server.url}/chat/`;
  await stack.server.restart({ config: scriptedConfig(stack.model.url, `public_url = "${home}"`) + CREDITS });
  const page = await stack.openPage({
    signIn: false,
    path: `${home}login?token=${stack.server.token}`,
    permissions: ["clipboard-read", "clipboard-write"],
    reducedMotion: "reduce",
  });
  const dialog = page.getByRole("dialog");
  await page.goto(`${home}admin`);
  await page.getByText("Only you so far.").waitFor();

  await button(page, "Invite").click();
  await dialog.getByLabel("Name").fill("Finance member");
  await dialog.getByLabel("Email").fill("finance at example.com");
  await dialog.getByRole("checkbox", { name: "finance" }).check();
  await button(dialog, "Make link").click();
  await dialog.getByText("Write one email address").waitFor();
  await expectAccessible(page);
  await dialog.getByLabel("Email").fill("finance@example.com");
  await button(dialog, "Make link").click();
  await button(dialog, "Copy link").click();
  await button(dialog, "Copied").waitFor();
  const url = await page.evaluate(() => navigator.clipboard.readText());
  expect(url).toContain(`${home}invite#`);
  await button(dialog, "Done").click();
  await button(page, "Invite").and(page.locator(":focus")).waitFor();
  await expect
    .poll(() => words(people(page).last()))
    .toEqual(["F Finance member finance@example.com Member finance Invitation link Not yet"]);

  const member = await stack.openPage({ signIn: false, path: home });
  await accept(member, url);
  const call = { name: "show_view", arguments: { title: "<b>Forecast</b>", html: "<p>Rising</p>" } };
  await stack.model.reply(
    [{ call }, { usage: { input: 1500, output: 60 } }],
    [{ text: "There it is" }, { usage: { input: 500, output: 40 } }],
  );
  await send(member, "Show the forecast");
  await button(member, "Allow once").click();
  await button(member, "Copy answer").waitFor();
  await member.goto(`${home}admin/audit`);
  await member.getByRole("heading", { name: "This page is for admins" }).waitFor();

  // 2,000 tokens in cost 2 credits, 100 out cost 1, and the call 3.
  await link(page, "Usage").click();
  const rows = (name: string) => words(region(page, name).locator("tbody tr"));
  await expect.poll(() => rows("By person")).toEqual(["Finance member 1 2K 100 1 6"]);
  expect(await rows("By tool")).toEqual(["sidelight.show_view 1 3"]);
  expect(await rows("By agent")).toEqual([expect.stringMatching(/ 1 2K 100 3$/)]);
  expect(await region(page, "Group budgets").innerText()).toMatch(/finance\s+494 of 500 credits left/);
  await expectAccessible(page);
  await page.getByLabel("Period").selectOption("Last month");
  await page.getByText("Nobody used an agent or a tool").waitFor();
  await page.getByLabel("Period").selectOption("Last 7 days");

  await link(region(page, "By person"), "Finance member").click();
  const ran = expect.stringMatching(/^Finance member ran sidelight\.show_view through /);
  await expect
    .poll(() => sentences(page))
    .toEqual([ran, "Finance member approved sidelight.show_view", "Finance member signed in with the invitation"]);
  await page.getByText("Entries are kept for 30 days").waitFor();
  await page.getByLabel("Action").selectOption("Tool call");
  await page.getByRole("searchbox").fill("forecast");
  await page.waitForURL(/\/chat\/admin\/audit\?.*q=forecast/);
  await page.reload();
  await expect.poll(() => sentences(page)).toEqual([ran]);
  await button(page, /ran sidelight/).click();
  expect(await page.locator(".audit-details").innerText()).toMatch(
    /title\s+<b>Forecast<\/b>[^]*decidedBy\s+Finance member/,
  );
  await expectAccessible(page);
  expect((await exported(page, "JSON Lines")).map((line) => JSON.parse(line) as AuditEntry)).toMatchObject([
    { personName: "Finance member", action: "call", details: { arguments: { title: call.arguments.title } } },
  ]);
  expect(await exported(page, "CSV")).toEqual([
    expect.stringContaining('"time","person"'),
    expect.stringContaining('"Finance member","call","sidelight.show_view"'),
  ]);
  await page.getByLabel("From", { exact: true }).fill("2999-01-01");
  await page.getByText("The first day is after the last.").waitFor();
  await page.getByLabel("To", { exact: true }).fill("");
  await page.getByText("No entry matches.").waitFor();

  await link(page, "People").click();
  await choose(page, "Finance member", "Edit");
  await dialog.getByLabel("Budget").fill("12.5");
  await dialog.getByLabel("Role").selectOption("Admin");
  await button(dialog, "Save").click();
  await link(member, "Audit log").waitFor();
  const { people: stored } = await stack.server.api<PersonList>("GET", "/chat/api/admin/people");
  expect(stored.at(-1)).toMatchObject({ role: "admin", budget: 12.5, groups: ["finance"] });

  await choose(page, "Finance member", "Disable");
  await dialog.getByText("signed out everywhere at once").waitFor();
  await button(dialog, "Disable").click();
  await member.getByRole("heading", { name: "Sign in to Sidelight" }).waitFor();
  await people(page).getByText("Disabled").waitFor();
  await expectAccessible(page);

  await choose(page, "Finance member", "Enable");
  await button(page, "Make a new link").click();
  await accept(member, await dialog.locator("pre").innerText());
  await member.getByRole("link", { name: /Show the forecast/ }).waitFor();
  await button(dialog, "Done").click();
  await link(page, "Audit log").click();
  await page.getByLabel("Action").selectOption("Person changed");
  await expect
    .poll(async () => (await sentences(page)).map((sentence) => sentence.replace(/^\S+ /, "")))
    .toEqual(["enabled Finance member", "disabled Finance member", "changed the role and budget of Finance member"]);
});

it("searches and pages through hundreds of people and entries, with credits off", { timeout: 120_000 }, async () => {
  await stack.server.restart({ config: scriptedConfig(stack.model.url) });
  const names = [MARKUP, ...Array.from({ length: 520 }, (_, index) => `Support member ${1000 + index}`)];
  for (const name of names) await stack.server.api("POST", "/api/admin/people", { name });
  const page = await stack.openPage({ path: "/admin/people" });

  await page.getByText(/^52\d people$/).waitFor();
  expect(await people(page).count()).toBe(50);
  await button(page, MARKUP).waitFor();
  await people(page).last().scrollIntoViewIfNeeded();
  await expect.poll(() => people(page).count()).toBe(100);
  await page.getByRole("searchbox").fill("1519 SUPPORT");
  await expect.poll(() => words(people(page))).toEqual([expect.stringContaining("Support member 1519")]);
  await page.getByRole("searchbox").fill("nobody at all");
  await page.getByText("Nobody matches.").waitFor();

  await page.getByRole("searchbox").fill("owner’s token");
  await people(page).getByRole("button").first().click();
  await page.getByText("The owner is always an admin.").waitFor();
  expect(await page.getByLabel("Role").isDisabled()).toBe(true);
  expect(await page.getByLabel("Budget").count()).toBe(0);
  await page.keyboard.press("Escape");

  await send(await stack.openPage(), "Hello");
  await expect.poll(async () => JSON.stringify(await stack.server.api("GET", "/api/admin/usage"))).toContain('"owner"');
  await link(page, "Usage").click();
  await region(page, "By agent").waitFor();
  expect(await page.getByRole("main").innerText()).not.toMatch(/credits|budget/i);

  await page.goto("/admin/audit?q=support+member+11");
  await expect.poll(async () => (await sentences(page)).length).toBe(100);
  await page.getByRole("searchbox").fill("support member");
  await button(page, /Support member 1519$/).waitFor();
  await button(page, /Support member 1420$/).scrollIntoViewIfNeeded();
  await button(page, /Support member 1320$/).waitFor({ state: "attached" });
  expect((await sentences(page)).map((sentence) => sentence.slice(-19))).toEqual(names.slice(-200).reverse());

  await stack.server.api("POST", "/api/allowances", { site: "https://shop.example.com" });
  await button(page, "Clear filters").click();
  await button(page, /chose to always allow browser steps on https:..shop.example.com/).waitFor();
  expect(await page.getByRole("searchbox").inputValue()).toBe("");

  await stack.server.kill();
  await link(page, "People").click();
  await page.getByText("Sidelight cannot be reached.").waitFor();
  await stack.server.restart();
  await button(page, "Try again").click();
  await people(page).first().waitFor();
});

it("says what the identity provider decides, and changes only the rest", async () => {
  const provider = await IdentityProvider.start();
  onTestFinished(() => provider.stop());
  provider.register(stack.server.url);
  provider.accounts.set("platform", { name: "Platform admin", groups: ["platform"], groupsIn: "id_token" });
  const oidc = `${provider.table}admin_groups = ["platform"]`;
  await stack.server.restart({ config: scriptedConfig(stack.model.url) + oidc + CREDITS });
  const page = await stack.openPage({ signIn: false, path: "/admin" });
  await link(page, "Sign in with Example ID").click();
  await page.getByLabel("User name").fill("platform");
  await button(page, "Continue").click();

  await button(page, "Options for Platform admin").click();
  await page.getByRole("menu").waitFor();
  expect(await words(page.getByRole("menuitem"))).toEqual(["Edit", "Show in the audit log"]);
  await page.getByRole("menuitem", { name: "Edit" }).click();
  await page.getByText("The name, email and groups come from the identity provider").waitFor();
  await page.getByText("The role follows their groups").waitFor();
  await page.getByLabel("Budget").fill("0");
  await button(page, "Save").click();
  await choose(page, "Platform admin", "Show in the audit log");
  await expect
    .poll(() => sentences(page))
    .toEqual([
      "Platform admin changed the budget of Platform admin",
      "Platform admin signed in with the identity provider",
      "Platform admin got their role and groups from the identity provider",
    ]);
});
