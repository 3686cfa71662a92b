import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import type { CallList } from "../client/src/generated/protocol.ts";
import { PINNED } from "./agents/catalogue.ts";
import { outline } from "./agents/conversation.ts";
import { setUp } from "./agents/setup.ts";
import { allowSite, answerAsk, browserArguments, devices, openAsk, readThread, refOf } from "./extension/calls.ts";
import { callForText, connectOutsideClient } from "./extension/drivers.ts";
import { Site } from "./extension/site.ts";
import { Extension } from "./support/extension.ts";
import { send, Stack, type Step, threadId } from "./support/index.ts";

let stack: Stack;
let extension: Extension;
let scratch: string;
let site: Site;

beforeAll(async () => {
  [stack, scratch] = await Promise.all([
    Stack.start(),
    mkdtemp(join(tmpdir(), "sidelight-agents-")).then((path) => realpath(path)),
  ]);
  extension = await Extension.start(stack);
  await extension.pair();
});
// A new port is a new origin, so each agent has to ask for its own grant.
beforeEach(async () => {
  site = await Site.start();
  await site.signIn(extension.context);
  await allowSite(stack, site.url);
});
afterEach(() => Promise.all([site.stop(), stack.closePages()]));
afterAll(async () => {
  await Promise.all([extension?.stop(), stack?.stop()]);
  await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
});

const BEFORE_APPROVAL = ["GET /account", "GET /support"];
const SUBMITTED = "POST /support subject=Late+parcel&topic=Delivery&details=Where+is+it%3F";

function readAccount(): Record<string, unknown> {
  const steps = [{ type: "open_tab", url: `${site.url}/account` }, { type: "summarize_visible_text" }];
  return browserArguments(steps, "Look up the parcel's number");
}

function openForm(): Record<string, unknown> {
  return browserArguments([{ type: "navigate", url: `${site.url}/support` }, { type: "outline" }], "Open the form");
}

function sendForm([subject, topic, details, button]: object[]): Record<string, unknown> {
  const steps = [
    { type: "fill_field", ...subject, value: "Late parcel" },
    { type: "select", ...topic, value: "Delivery" },
    { type: "fill_field", ...details, value: "Where is it?" },
    { type: "click", ...button },
    { type: "wait", text: "Thank you" },
    { type: "summarize_visible_text" },
  ];
  return browserArguments(steps, "Fill in the support form and send it");
}

async function grantWhenAsked(thread: string): Promise<void> {
  expect(await openAsk(stack, thread)).toMatchObject({ kind: "grant", origin: site.url });
  expect(site.requests).toEqual([]);
  await extension.grantAccess(site.url);
}

async function expectSentAfterOneApproval(thread: string): Promise<void> {
  expect(site.requests).toEqual([...BEFORE_APPROVAL, SUBMITTED]);
  const { calls } = await stack.server.api<CallList>("GET", `/api/threads/${thread}/calls`);
  expect(calls.filter(({ basis }) => basis === "asked")).toMatchObject([
    { arguments: { type: "click", site: site.url, element: 'button "Send request"' } },
  ]);
}

test.each([{ name: "the built-in loop", agent: undefined }, ...PINNED.map((agent) => ({ name: agent.name, agent }))])(
  "$name is granted a site, reads its protected page, and sends its form after one approval from a phone",
  async ({ name, agent }) => {
    if (agent) await stack.server.restart({ config: (await setUp(agent, stack.model.url, scratch)).config });
    await expect.poll(() => devices(stack)).toMatchObject([{ state: "connected" }]);

    const message = `Ask about my parcel, ${name}`;
    const tool = agent?.tool("browser_action") ?? { name: "browser_action" };
    const fields = ["#subject", "#topic", "#details", "form button"].map((selector) => ({ selector }));
    const calls = [readAccount(), openForm(), sendForm(fields)].map((args): Step => ({
      call: { ...tool, arguments: args },
    }));
    // An agent's requests on the side, as for a title, offer no tools.
    const conditions = [{ when: message }, { when: "browser_action" }];
    await stack.model.reply(...[...calls, { text: "The request is sent" }].map((step) => [...conditions, step]));
    const phone = await stack.openPage({ viewport: { width: 390, height: 844 } });
    await send(phone, message);
    const thread = await threadId(phone);
    await grantWhenAsked(thread);

    const approval = phone.getByLabel("Approval", { exact: true });
    await approval.getByText("Send request").first().waitFor({ timeout: 60_000 });
    expect(await approval.innerText()).toContain(new URL(site.url).host);
    expect(site.requests).toEqual(BEFORE_APPROVAL);
    await approval.getByRole("button", { name: "Allow once" }).click();
    // The turn could not end if anything else asked.
    await phone.getByText("The request is sent").first().waitFor();
    await expectSentAfterOneApproval(thread);

    const done = "sidelight.browser_action: done";
    const { messages } = await readThread(stack, thread);
    expect(messages.flatMap(outline)).toEqual([message, done, done, done, "The request is sent"]);
    const results = (await stack.model.requests())
      .filter(({ body }) => JSON.stringify(body).includes(message))
      .map(({ body }) => body.messages.findLast(({ role }) => role === "tool")?.content)
      .flatMap((content) => (content ? JSON.stringify(content) : []));
    expect(results).toEqual(
      [site.secret, "Send request", "We have your request"].map((text): unknown => expect.stringContaining(text)),
    );
  },
);

test("an outside MCP client does the same, with the references that the outline gave it", async () => {
  const { client, threadId: thread } = await connectOutsideClient(stack.server);
  const call = (args: Record<string, unknown>): Promise<string> => callForText(client, "browser_action", args);

  const [account] = await Promise.all([call(readAccount()), grantWhenAsked(thread)]);
  expect(account).toContain(site.secret);
  const form = await call(openForm());
  const sent = call(
    sendForm(["Subject", "Topic", "Details", "Send request"].map((name) => ({ ref: refOf(form, name) }))),
  );

  const approval = await openAsk(stack, thread);
  expect(approval).toMatchObject({
    requester: "SDK",
    canRemember: false,
    step: { origin: site.url, element: 'button "Send request"', number: 4, count: 6 },
  });
  expect(site.requests).toEqual(BEFORE_APPROVAL);
  await answerAsk(stack, approval, "allow");
  expect(await sent).toContain("We have your request");
  await expectSentAfterOneApproval(thread);
  await client.close();
});
