import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { expectAccessible } from "./support/access.ts";
import { type AppServer, composer, McpServers, scriptedConfig, send, serveApp, Stack } from "./support/index.ts";
import { IdentityProvider } from "./support/provider.ts";

const servers = new McpServers();
let provider: IdentityProvider;
let ledger: AppServer;
let stack: Stack;

const config = (modelUrl: string) => `${scriptedConfig(modelUrl)}
name = "Analyst"

[agents.helper]
name = "Helper"
kind = "openai-compatible"
base_url = "${modelUrl}/v1"
model = "scripted-helper"

${servers.table("books")}
${servers.table("tickets")}

[apps.ledger]
name = "Ledger"
url = "${ledger.url}"

${provider.table}
admin_groups = ["platform"]
allowed_groups = ["finance", "support", "interns"]

[groups.finance]
agents = ["test"]
mcp = ["books"]
apps = ["ledger"]
browser = true
own_servers = true

[groups.support]
agents = ["helper"]
mcp = ["tickets"]
`;

beforeAll(async () => {
  [provider, ledger] = await Promise.all([IdentityProvider.start(), serveApp("ledger", { "/": "<h1>Ledger</h1>" })]);
  stack = await Stack.start({ config });
  provider.register(stack.server.url);
  provider.accounts
    .set("finance", { name: "Finance member", groups: ["finance"], groupsIn: "id_token" })
    .set("support", { name: "Support member", groups: ["support"], groupsIn: "userinfo" })
    .set("platform", { name: "Platform admin", groups: ["platform"], groupsIn: "id_token" })
    .set("intern", { name: "Intern", groups: ["interns"], groupsIn: "userinfo" })
    .set("visitor", { name: "Visitor", groups: ["guests"], groupsIn: "id_token" });
});
afterEach(() => stack.closePages());
afterAll(() => Promise.all([stack.stop(), provider.stop(), ledger.stop(), servers.stop()]));

const signInLink = (page: Page) => page.getByRole("link", { name: "Sign in with Example ID" });
const sidebar = (page: Page) => page.getByRole("navigation", { name: "Sidebar" });
const count = (page: Page, role: "button" | "link", name: string) =>
  page.getByRole(role, { name, exact: true }).count();
const status = async (page: Page, path = "/api/session") => (await page.request.get(path)).status();

async function signIn(page: Page, user: string) {
  await page.context().clearCookies({ domain: "localhost" });
  await signInLink(page).click();
  await page.getByLabel("User name").fill(user);
  await page.getByRole("button", { name: "Continue" }).click();
  await page.waitForURL(`${stack.server.url}/**`);
}

async function openAs(user: string, path = "/") {
  const page = await stack.openPage({ signIn: false, path });
  await signIn(page, user);
  return page;
}

/** Sends a message, and returns what the model was asked. */
async function modelRequest(page: Page) {
  await sidebar(page).getByRole("button", { name: "New thread" }).click();
  await send(page, "Hello");
  await page.getByRole("button", { name: "Copy answer" }).waitFor();
  const body: unknown = (await stack.model.requests()).at(-1)?.body;
  const { model, tools } = body as { model: string; tools: { function: { name: string } }[] };
  return {
    model,
    offers: ["books", "tickets", "browser_action"].filter((word) =>
      tools.some((tool) => tool.function.name.includes(word)),
    ),
  };
}

it("gives two groups their own agents, servers, apps and browser tool", async () => {
  const finance = await openAs("finance", "/connections?from=mail");
  await finance.getByRole("region", { name: "books" }).getByText("Set up by an admin").waitFor();
  expect(finance.url()).toBe(`${stack.server.url}/connections?from=mail`);
  expect(await finance.getByRole("region", { name: "tickets" }).count()).toBe(0);
  expect(await count(finance, "button", "Add a remote server")).toBe(1);
  expect(await finance.getByRole("main").innerText()).not.toContain(".toml");
  await sidebar(finance).getByRole("link", { name: "Ledger" }).waitFor();
  await sidebar(finance).getByRole("link", { name: "Settings" }).click();
  await finance.getByText("Groups: finance").waitFor();
  await finance.getByText("finance@example.com").waitFor();
  expect(await status(finance, "/api/admin/people")).toBe(403);
  expect([await count(finance, "link", "Admin"), await count(finance, "button", "Add a model")]).toEqual([0, 0]);
  expect((await finance.request.post("/api/devices/pairing", { headers: { origin: stack.server.url } })).status()).toBe(
    200,
  );
  expect(await modelRequest(finance)).toEqual({ model: "scripted", offers: ["books", "browser_action"] });
  await finance.getByRole("button", { name: "Agent: Analyst" }).click();
  await expect
    .poll(() => finance.locator("[role^=menuitem]").allInnerTexts())
    .toEqual([expect.stringContaining("Analyst")]);

  const support = await openAs("support", "/apps/ledger");
  await support.getByText("This app is not available to you").waitFor();
  expect(await count(support, "link", "Ledger")).toBe(0);
  await sidebar(support).getByRole("link", { name: "Connections" }).click();
  await support.getByRole("region", { name: "tickets" }).waitFor();
  expect(await support.getByRole("region", { name: "books" }).count()).toBe(0);
  expect(await count(support, "button", "Add a remote server")).toBe(0);
  await sidebar(support).getByRole("link", { name: "Settings" }).click();
  await support.getByText("Your groups do not include the browser tool.").waitFor();
  expect((await support.request.post("/api/devices/pairing", { headers: { origin: stack.server.url } })).status()).toBe(
    403,
  );
  expect(await modelRequest(support)).toEqual({ model: "scripted-helper", offers: ["tickets"] });
  await support.goto(finance.url());
  await support.getByText("This thread does not exist").waitFor();
});

it("turns away a cancelled sign-in and an outsider, and keeps the page that was asked for through both", async () => {
  const page = await openAs("", "/settings");
  await page.getByText("The sign-in was cancelled").waitFor();
  await signIn(page, "visitor");
  await page.getByText("Your account is in no group that may use Sidelight.").waitFor();
  expect(await status(page)).toBe(401);
  expect(await page.getByLabel("Token").count()).toBe(0);
  await page.getByRole("button", { name: "Use the server’s token" }).click();
  await page.getByLabel("Token").waitFor();
  await expectAccessible(page);

  await signIn(page, "platform");
  await page.getByText("Groups: platform").waitFor();
  await sidebar(page).getByRole("link", { name: "Admin" }).waitFor();
  expect(await status(page, "/api/admin/people")).toBe(200);
});

it("signs nobody in with a callback that another browser began", async () => {
  const page = await stack.openPage({ signIn: false });
  const form = await page.request.get("/login/provider");
  const resume = await page.request.post(form.url(), { form: { user: "finance" }, maxRedirects: 0 });
  const callback = (await page.request.get(resume.headers().location, { maxRedirects: 0 })).headers().location;
  expect(callback).toContain("/login/callback?code=");

  const other = await stack.openPage({ signIn: false, path: callback });
  await other.getByText("began in another browser").waitFor();
  expect(await status(other)).toBe(401);

  await page.goto(callback);
  await composer(page).waitFor();
});

it("takes a changed group at the next sign-in, and keeps a draft for its writer alone", async () => {
  const page = await openAs("intern");
  await page.getByText("You have no agent yet").waitFor();
  await expectAccessible(page);
  provider.accounts.set("intern", { name: "Intern", groups: ["support"], groupsIn: "userinfo" });
  await page.reload();
  await page.getByText("You have no agent yet").waitFor();
  await page.context().clearCookies();
  await page.reload();
  await signIn(page, "intern");
  await page.getByRole("button", { name: "Agent: Helper" }).waitFor();

  // While the message is on its way, when it is no longer in the composer.
  const endSession = async () => {
    const signOut = () => page.request.post("/api/logout", { headers: { origin: stack.server.url } });
    await page.route(/api\/threads$/, async (route) => {
      if (route.request().method() === "POST") await signOut();
      await route.continue();
    });
    await Promise.all([
      page.waitForResponse((response) => response.request().method() === "POST"),
      composer(page).press("Enter"),
    ]);
    await page.getByText("Your session has ended.").waitFor();
    await page.unrouteAll();
  };
  await composer(page).fill("A private thought");
  await endSession();
  await signIn(page, "intern");
  expect(await composer(page).inputValue()).toBe("A private thought");

  await endSession();
  await signIn(page, "finance");
  await page.getByRole("button", { name: "Agent: Analyst" }).waitFor();
  expect(await composer(page).inputValue()).toBe("");
  expect(await page.evaluate(() => JSON.stringify([{ ...sessionStorage }, { ...localStorage }]))).not.toContain(
    "private",
  );

  const { id } = (await (await page.request.get("/api/session")).json()).person;
  await stack.server.api("PATCH", `/api/admin/people/${id}`, { disabled: true });
  await signIn(page, "finance");
  await page.getByText("Your account has been disabled here.").waitFor();
  await stack.server.api("PATCH", `/api/admin/people/${id}`, { disabled: false });
});
