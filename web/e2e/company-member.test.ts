import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { expectAccessible } from "./support/access.ts";
import { composer, scriptedConfig, send, Stack, threadId } from "./support/index.ts";

let stack: Stack;

// A thousand output tokens cost a credit, so a request sets aside a little over four.
const config = (modelUrl: string) => `${scriptedConfig(modelUrl)}
name = "Analyst"

[limits]
messages_per_minute = 5

[credits]
per_person = 10

[credits.models]
test = { input = 0, output = 1000 }

[credits.tools]
"sidelight.show_view" = 0.5

[groups.finance]
credits = 100
`;

beforeAll(async () => void (stack = await Stack.start({ shell: true, config })));
afterEach(() => stack.closePages());
afterAll(() => stack.stop());

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const nameOf = async (page: Page) => (await (await page.request.get("/api/session")).json()).person?.name;

function invite(name: string) {
  const person = { name, groups: ["finance"] };
  return stack.server.api<{ url: string; person: { id: string } }>("POST", "/api/admin/people", person);
}

async function join(name: string) {
  const { url, person } = await invite(name);
  const page = await stack.openPage({ signIn: false, path: url });
  await button(page, "Accept and sign in").click();
  await composer(page).waitFor();
  return { page, id: person.id };
}

it("spends an invitation only at a click, once, and hands over nothing of the person before", async () => {
  const { url } = await invite("Finance member");
  const tab = await stack.openPage();
  await composer(tab).fill("The owner’s draft");
  const page = await tab.context().newPage();
  await page.goto(url);
  await page.getByText("This browser is signed in as").waitFor();
  expect(page.url()).toBe(`${stack.server.url}/invite`);
  await expectAccessible(page);
  await page.reload();
  await button(page, "Accept and sign in").click();
  await composer(page).waitFor();
  expect(await nameOf(page)).toBe("Finance member");
  await expect.poll(() => composer(tab).inputValue()).toBe("");

  const other = await stack.openPage({ signIn: false, path: url });
  await button(other, "Accept and sign in").click();
  await other.getByText("This link has been used").waitFor();
  expect(await nameOf(other)).toBeUndefined();

  await page.getByRole("link", { name: "Settings" }).click();
  await button(page, "Make a link").click();
  await other.goto(await page.getByRole("dialog").locator("pre").innerText());
  await other.getByText("This link has been used").waitFor({ state: "detached" });
  await button(other, "Accept and sign in").click();
  await composer(other).waitFor();
  expect(await nameOf(other)).toBe("Finance member");

  await button(page, "Done").click();
  await button(page, "Sign out").click();
  await page.getByRole("dialog").getByRole("button", { name: "Sign out" }).click();
  for (const each of [page, tab]) await each.getByRole("heading", { name: "Sign in to Sidelight" }).waitFor();
});

it("shows an API token once, holds it to its scopes, and revokes it", async () => {
  const { page } = await join("Script writer");
  await page.getByRole("link", { name: "Settings" }).click();
  await button(page, "New API token").click();
  await page.getByLabel("Name").fill("Report");
  await page.getByLabel("Expires after").selectOption("7 days");
  await expectAccessible(page);
  await button(page, "Make token").click();
  const token = await page.getByRole("region", { name: "Token", exact: true }).locator("pre").innerText();
  await button(page, "Done").click();
  await page.getByText("Never used").waitFor();
  expect(await page.content()).not.toContain(token);
  await expectAccessible(page);
  const [{ createdAt, expiresAt }] = (await (await page.request.get("/api/tokens")).json()).tokens;
  expect(expiresAt - createdAt).toBe(7 * 86_400_000);

  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const threads = async (init = {}) => (await fetch(`${stack.server.url}/api/threads`, { headers, ...init })).status;
  expect([await threads(), await threads({ method: "POST", body: "{}" })]).toEqual([200, 403]);
  await button(page, "Revoke Report").click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await page.getByText("No API tokens yet").waitFor();
  expect(await threads()).toBe(401);
});

it("shows what a thread cost after each turn, says when credits run out, and goes on once they are raised", async () => {
  const { page, id } = await join("Spender");
  const view = { name: "show_view", arguments: { title: "Sum", html: "<p>Three</p>" } };
  await stack.model.reply(
    [{ call: view }, { usage: { output: 1000 } }],
    [{ text: "Drawn" }, { usage: { output: 1000 } }],
  );
  await send(page, "Draw it");
  await button(page, "Cost: 2.5 credits").waitFor();
  await stack.model.reply([{ text: "At length" }, { usage: { output: 4000 } }]);
  await send(page, "Say more");
  await button(page, "Cost: 6.5 credits").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText("3.5 of 10 credits left").waitFor();
  await dialog.getByText("93.5 of 100 credits left").waitFor();
  expect(await dialog.locator("tbody td").allInnerTexts()).toEqual([
    expect.stringContaining("Analyst"),
    "6",
    expect.stringContaining("sidelight.show_view"),
    "0.5",
  ]);
  await expectAccessible(page);
  await button(page, "Close").click();

  await send(page, "And more");
  await page.getByText(/Not enough credits.*The budget renews on/).waitFor();
  await expectAccessible(page);
  await stack.server.api("PATCH", `/api/admin/people/${id}`, { budget: 20 });
  await stack.model.reply([{ when: "And more" }, { text: "Gladly" }, { usage: { output: 500 } }]);
  await button(page, "Retry").click();
  await page.getByText("Gladly").waitFor();
  await button(page, "Cost: 7 credits").waitFor();
});

it("loses no message to a lost instance, a change of access or the rate limit", async () => {
  const { page, id } = await join("Hasty writer");
  const tries: string[] = [];
  page.on("request", (request) => request.url().endsWith("/messages") && tries.push(request.postDataJSON().clientId));
  const lost = { status: 503, json: { error: { code: "instance_lost", message: "The instance has stopped." } } };
  await page.route(/messages$/, (route) => route.fulfill(lost), { times: 1 });
  await stack.model.reply([{ text: "Thinking" }, { gate: "regrouped" }]);
  await send(page, "Only once");
  await page.getByText("Thinking").waitFor();
  expect(tries).toEqual([tries[0], tries[0]]);

  await stack.server.api("PATCH", `/api/admin/people/${id}`, { groups: [] });
  await page.getByText("Your access was changed during this turn.").waitFor();
  await button(page, "Retry").waitFor();

  const path = `/api/threads/${await threadId(page)}/messages`;
  const post = () => page.request.post(path, { data: { text: "Again" }, headers: { origin: stack.server.url } });
  // Just before the page's own request, so that no allowance has come back by then.
  await page.route(/messages$/, async (route) => {
    while ((await post()).ok());
    await route.continue();
  });
  await send(page, "One too many");
  await page.getByText("Not sent. You can send 5 messages a minute").waitFor();
  expect(await composer(page).inputValue()).toBe("One too many");
});
