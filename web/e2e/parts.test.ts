import axe from "axe-core";
import { randomUUID } from "node:crypto";
import type { Page, Route } from "playwright-core";
import { afterAll, beforeAll, beforeEach, expect, it } from "vitest";
import { callTool, composer, McpServers, scriptedConfig, send, Stack, threadId } from "./support/index.ts";
import { binaryPath } from "./support/process.ts";

const PIXEL =
  "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const ADD_NOTE = {
  name: "add",
  inputSchema: {
    type: "object",
    properties: { text: { type: "string", pattern: "^[^!]*$" }, tag: { type: "string" }, list: { type: "string" } },
    required: ["text"],
  },
};

const mcp = new McpServers();
let stack: Stack;
let page: Page;

beforeAll(async () => {
  stack = await Stack.start({
    shell: true,
    config: (url) => `${scriptedConfig(url)}
[agents.coder]
kind = "acp"
command = ${JSON.stringify(binaryPath("test-acp-agent"))}

${mcp.table("notes", [], { tools: [ADD_NOTE] })}
[policy.editable]
"notes.add" = ["text", "tag"]
`,
  });
  page = await stack.openPage({ permissions: ["clipboard-read", "clipboard-write"] });
});
beforeEach(async () => void (await page.goto("/")));
afterAll(() => Promise.all([stack.stop(), mcp.stop()]));

const question = (tab = page) => tab.getByRole("region", { name: "Question" });
const button = (name: string | RegExp, tab = page) => tab.getByRole("button", { name, exact: true });
const clipboard = () => page.evaluate(() => navigator.clipboard.readText());

/** Has the model call a tool that waits for the person. The function that it returns gives what the model was told. */
async function startCall(name: string, args: object): Promise<() => Promise<string>> {
  const when = randomUUID().slice(0, 8);
  await stack.model.reply([{ when }, { call: { name, arguments: args } }], [{ when }, { text: `Finished ${when}` }]);
  await send(page, `Call ${name} (${when})`);
  return async () => {
    await page.getByText(`Finished ${when}`).waitFor();
    return (await stack.model.lastToolResult()) ?? "";
  };
}

/** Gives the scripted ACP agent its steps, in a new thread. `crates/testkit/src/acp.rs` lists them. */
async function play(...steps: object[]): Promise<void> {
  const { id } = await stack.server.api<{ id: string }>("POST", "/api/threads", { agent: "coder" });
  await page.goto(`/threads/${id}`);
  await send(page, JSON.stringify(steps));
}

/** Serious axe findings and sideways overflow, on a dark phone and a light desktop. */
async function accessFindings(): Promise<string[]> {
  const findings: string[] = [];
  await page.evaluate(axe.source);
  for (const [width, colorScheme] of [
    [390, "dark"],
    [1440, "light"],
  ] as const) {
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.locator(`html[data-theme="${colorScheme}"]`).waitFor();
    const found = await page.evaluate(async () => {
      const { violations } = await (window as unknown as { axe: typeof axe }).axe.run(".chat", {
        resultTypes: ["violations"],
      });
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      const wide = [...document.querySelectorAll(".transcript, .ask-body")].filter(
        (box) => box.scrollWidth > box.clientWidth,
      );
      return [
        ...serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id} ${html}`)),
        ...wide.map((box) => `overflow ${box.className}`),
      ];
    });
    findings.push(...found.map((finding) => `${width}: ${finding}`));
  }
  return findings;
}

it("lets exactly one of two racing tabs answer a dialog, which a third tab finds when it opens", async () => {
  const second = await page.context().newPage();
  const created = await stack.server.api<{ id: string }>("POST", "/api/threads", {});
  await Promise.all([page, second].map((tab) => tab.goto(`/threads/${created.id}`)));
  const told = await startCall("ask_user", { kind: "select", title: "Which <b>one</b>?", options: ["Left", "Right"] });
  await question(second).getByText("Which <b>one</b>?").waitFor();
  const third = await page.context().newPage();
  await third.goto(`/threads/${await threadId(page)}`);
  await question(third).waitFor();

  // Neither answer leaves its browser until both have been given.
  const held: Route[] = [];
  const racers = [
    [page, "Left"],
    [second, "Right"],
  ] as const;
  const statuses = await Promise.all(
    racers.map(async ([tab, option]) => {
      await tab.route("**/answer", (route) => void (held.push(route) === 2 && held.map((each) => each.continue())));
      await tab.getByRole("radio", { name: option }).check();
      const [response] = await Promise.all([tab.waitForResponse("**/answer"), button("Choose", tab).click()]);
      await tab.unroute("**/answer");
      return response.status();
    }),
  );
  expect(statuses.toSorted()).toEqual([200, 409]);
  const [[, won], [loser, lost]] = statuses[0] === 200 ? racers : [racers[1], racers[0]];
  await loser.getByText("That had already been settled").waitFor();
  expect(await told()).toContain(won);
  expect(await told()).not.toContain(lost);
  for (const tab of [page, second, third]) await question(tab).waitFor({ state: "detached" });
  await Promise.all([second.close(), third.close()]);
});

it("draws each kind of dialog without taking the focus, and Escape cancels one", async () => {
  let told = await startCall("ask_user", { kind: "confirm", title: "Go on?", timeoutSeconds: 100 });
  await question().getByRole("timer").waitFor();
  await page.keyboard.type("Typing on");
  expect(await composer(page).inputValue()).toBe("Typing on");
  await button("No").click();
  expect(await told()).toMatch(/\b(no|false)\b/i);

  const options = Array.from({ length: 64 }, (_, at) => `Zone ${at + 1}`);
  told = await startCall("ask_user", { kind: "select", title: "Where?", options });
  await question().waitFor();
  expect(await accessFindings()).toEqual([]);
  await question().getByRole("searchbox").fill("zone 57");
  await page.keyboard.press("Enter");
  expect(await told()).toContain("Zone 57");
  await page.getByRole("button", { name: /^Question: Where\?.*Zone 57/ }).waitFor();

  told = await startCall("ask_user", { kind: "editor", title: "Commit message", prefill: "First" });
  await page.getByRole("textbox", { name: "Commit message" }).press("End");
  await page.keyboard.type("\nSecond");
  await page.keyboard.press("Control+Enter");
  expect(await told()).toMatch(/First(\n|\\n)Second/);

  told = await startCall("ask_user", { kind: "input", title: "Your name", placeholder: "Ada" });
  await page.getByPlaceholder("Ada").fill("Grace");
  await page.keyboard.press("Escape");
  expect(await told()).not.toContain("Grace");
  await page.locator(".composer :focus").waitFor();
});

it("draws each kind of part, and fetches no remote image", async () => {
  const oldText = Array.from({ length: 40 }, (_, at) => `line ${at + 1}\n`).join("");
  await callTool(stack, page, "show_parts", {
    text: "The fallback",
    parts: [
      { kind: "text", text: "Some **bold** words" },
      { kind: "code", path: "src/main.rs", code: "fn main() {}" },
      { kind: "file", path: "src/lib.rs", lines: [3, 9] },
      { kind: "diff", path: "list.txt", oldText, newText: oldText.replaceAll("line", "row") },
      { kind: "table", headers: ["A"], rows: [[1]] },
      { kind: "tree", label: "root", children: [{ label: "branch", children: [{ label: "leaf" }] }] },
      { kind: "progress", message: "Indexing", percent: 40 },
      { kind: "image", url: PIXEL, alt: "A pixel" },
      { kind: "image", url: "https://images.example/chart.png", alt: "A chart" },
      { kind: "link", url: "https://docs.example/guide", title: "The guide" },
      { kind: "button", label: "Go", action: "go", style: "danger" },
    ],
  });
  await page.locator("strong", { hasText: "bold" }).waitFor();
  await page.locator(".hljs-keyword", { hasText: "fn" }).waitFor();
  await page.getByText("lines 3–9").waitFor();
  await page.getByRole("img", { name: "A pixel" }).waitFor();
  await page.getByRole("link", { name: "A chart images.example" }).waitFor();
  await page.getByRole("link", { name: "The guide docs.example" }).waitFor();
  expect(await page.locator('.transcript img[src^="http"]').count()).toBe(0);
  expect(await accessFindings()).toEqual([]);

  await page.getByText("+40 −40").waitFor();
  expect(await page.getByText("row 40").count()).toBe(0);
  await button(/^Show \d+ more lines/).click();
  await page.getByRole("row", { name: "40 + row 40" }).waitFor();
  await button("branch").click();
  await page.getByText("leaf").waitFor({ state: "detached" });
  await button("Copy answer").click();
  expect(await clipboard()).toContain("The fallback");
});

it("sorts and copies all of a large table, while it draws only the top", async () => {
  const rows = Array.from({ length: 5_000 }, (_, at) => [
    at === 4_999 ? "=1+1" : `Item ${at}`,
    `$${at.toLocaleString("en")}`,
  ]);
  await callTool(stack, page, "show_parts", { parts: [{ kind: "table", headers: ["Name", "Price"], rows }] });
  await button("Price").click();
  await button("Price").click();
  await page.locator('th[aria-sort="descending"]').waitFor();
  expect(await page.locator("tbody tr").first().innerText()).toBe("=1+1\t$4,999");
  expect(await page.locator("tbody tr").count()).toBe(100);
  await button("Copy as CSV").click();
  const lines = (await clipboard()).trimEnd().split(/\r?\n/);
  expect([lines.length, lines[0], lines[1], lines.at(-1)]).toEqual([
    5_001,
    "Name,Price",
    `'=1+1,"$4,999"`,
    "Item 0,$0",
  ]);
  await page.getByRole("group", { name: "Table" }).press("End");
  await page.getByText("Item 4850").waitFor({ state: "attached" });
});

it("moves a progress where it stands, and takes a button's press back to the agent once", async () => {
  const job = (percent: number) => ({
    id: "job",
    parts: [
      { kind: "progress", message: "Building", percent },
      { kind: "button", label: "Deploy", action: "deploy", data: { target: "staging-7" } },
    ],
  });
  await callTool(stack, page, "show_parts", job(10));
  await callTool(stack, page, "show_parts", job(100));
  const bars = page.getByRole("progressbar", { name: "Building" });
  await page.getByRole("article", { name: "Agent" }).first().getByText("100%").waitFor();
  expect(await bars.count()).toBe(1);

  await stack.model.reply([{ when: "Deploy" }, { text: "Deploying" }]);
  await button("Deploy").click();
  await page.getByText("Deploying").waitFor();
  expect(JSON.stringify((await stack.model.requests()).at(-1)?.body.messages.at(-1))).toContain("staging-7");
  await page.reload();
  expect(await button("Deploy").isDisabled()).toBe(true);
});

it("runs an approval as it was edited, and keeps it open while the edit is refused", async () => {
  const text = `${"milk ".repeat(5_000)}the very end`;
  const told = await startCall("notes_add", { text, tag: "urgent", list: "Shopping" });
  const approval = page.getByRole("region", { name: "Approval" });
  const field = (name: string) => approval.getByRole("textbox", { name });
  expect(await field("text").inputValue()).toBe(text);
  expect(await approval.getByRole("textbox").count()).toBe(2);
  await approval.getByText("Shopping").waitFor();

  await field("text").fill("Oats!");
  await button("Allow with changes").click();
  await approval.locator(".notice-danger").waitFor();
  await field("text").fill("Oats");
  await field("tag").clear();
  const [request] = await Promise.all([page.waitForRequest("**/answer"), button("Allow with changes").click()]);
  expect(request.postDataJSON()).toEqual({ decision: "allow", patch: { text: "Oats", tag: null } });
  expect(await told()).toContain("Oats");

  await button(/add Edited.*Done/).click();
  expect(await page.locator(".tool-details").innerText()).toMatch(/as changed[^]*Oats[^]*had proposed[^]*urgent/);
});

it("asks for a coding agent's own tool with the agent's options, and shows its plan and its diff", async () => {
  const plan = (status: string) => ({
    update: { sessionUpdate: "plan", entries: [{ content: "Fix the port", priority: "high", status }] },
  });
  const permission = (toolCall: object) => ({
    request: "session/request_permission",
    params: {
      toolCall,
      options: [
        { optionId: "o-1", name: "For this folder", kind: "allow_always" },
        { optionId: "o-2", name: "For all folders", kind: "allow_always" },
        { optionId: "o-3", name: "Not now", kind: "reject_once" },
      ],
    },
  });
  const content = [{ type: "diff", path: "/app/config.ts", oldText: "port = 80\n", newText: "port = 8080\n" }];
  await play(
    plan("in_progress"),
    { update: { sessionUpdate: "tool_call", toolCallId: "edit", title: "Edit config.ts", kind: "edit", content } },
    permission({ toolCallId: "edit" }),
    { update: { sessionUpdate: "tool_call_update", toolCallId: "edit", status: "completed" } },
    permission({ toolCallId: "run", title: "Clean up", kind: "execute", rawInput: { command: "make clean" } }),
    plan("completed"),
  );
  const card = page.getByRole("region", { name: "Permission" });
  const reply = page.getByRole("article", { name: "Agent" });
  await card.getByText("port = 8080").waitFor();
  await reply.getByText("0 of 1 done").waitFor();
  expect(await accessFindings()).toEqual([]);
  await button("For all folders").click();
  await reply.getByText('"o-2"').waitFor();
  await card.getByText("make clean").waitFor();
  await page.keyboard.press("Escape");
  await reply.getByText('"o-3"').waitFor();
  await reply.getByText("1 of 1 done").waitFor();
  expect(await page.getByRole("group", { name: "Plan" }).count()).toBe(1);
  await button(/^Edit config.ts \+1 −1.*Done/).click();
  await reply.getByText("port = 8080").waitFor();
});

it("shows what an agent posts and asks between turns, and that blocks neither the composer nor a later ask", async () => {
  const ask = (title: string) => ({ request: "_sidelight/ask", params: { kind: "confirm", title } });
  const post = { request: "_sidelight/post", params: { text: "A map of the site", parts: [{ kind: "map" }] } };
  await play({ text: "Started" }, { later: [post, ask("Still there?")] });
  await page.getByRole("article", { name: "Agent" }).getByText("A map of the site").waitFor();
  await question().getByText("Still there?").waitFor();
  expect(await button("Stop").count()).toBe(0);
  await send(page, JSON.stringify([ask("And this?")]));
  await button("1 more waiting").click();
  await question().getByText("And this?").waitFor();
  await button("Yes").click();
  await question().getByText("Still there?").waitFor();
});
