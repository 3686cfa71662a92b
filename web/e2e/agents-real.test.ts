import { existsSync } from "node:fs";
import { mkdtemp, readFile, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import type { PermissionKind } from "../client/src/generated/protocol.ts";
import { OTHERS, PINNED } from "./agents/catalogue.ts";
import { Conversation, outline } from "./agents/conversation.ts";
import { descendants, survivors } from "./agents/processes.ts";
import { setUp } from "./agents/setup.ts";
import { PINNED as APPS, type RealApp } from "./apps/catalogue.ts";
import { appAt, mcpTable, serversReady } from "./support/apps.ts";
import { composer, send, Stack, viewNamed } from "./support/index.ts";

const AGENTS = process.env.ALL_AGENTS ? [...PINNED, ...OTHERS] : PINNED;
const BUDGET = APPS.find(({ id }) => id === "budget-allocator") as RealApp;

let stack: Stack;
beforeAll(async () => {
  stack = await Stack.start({ shell: true });
});
afterAll(() => stack?.stop());

// An agent's tests share one thread, so that it comes to the restart with calls, a refusal and a Stop behind it.
describe.each(AGENTS.map((agent) => [agent.name, agent] as const))("%s", (_, agent) => {
  let scratch: string;
  let folder: string;
  let chat: Conversation;

  beforeAll(async () => {
    scratch = await realpath(await mkdtemp(join(tmpdir(), "sidelight-agent-")));
    const setup = await setUp(agent, stack.model.url, scratch);
    const { command, args } = BUDGET.launch(scratch);
    const policy = `\n[policy]\nask = ["budget.*"]\n`;
    await stack.server.restart({ config: setup.config + mcpTable("budget", command, args) + policy });
    await serversReady(stack);
    folder = setup.folder;
    chat = await Conversation.start(stack, agent);
  });
  // Replies that a failed test leaves behind would match every later request of its thread.
  afterEach(async ({ task }) => {
    if (task.result?.state !== "fail") return;
    console.error(stack.server.log, JSON.stringify(await chat.thread()));
    await stack.closePages();
    chat = await Conversation.start(stack, agent);
  });
  afterAll(async () => {
    await Promise.all([stack.closePages(), stack.server.kill()]);
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  });

  /** Has the agent ask to run a command, and presses its option of that kind. Returns the message. */
  async function answerPermission(command: string, kind: PermissionKind) {
    const call = { name: agent.shell.name, arguments: agent.shell.arguments(command) };
    // Some agents end the turn at a refusal, and a reply that is left over would go to the next one.
    const after = kind === "allowOnce" ? [[{ text: "That is settled" }]] : [];
    const message = await chat.say([{ text: "Running it" }, { call }], ...after);
    const asks = await chat.asks();
    expect(asks).toMatchObject([{ kind: "permission", category: "execute" }]);
    const options = asks.flatMap((ask) => (ask.kind === "permission" ? ask.options : []));
    const card = chat.page.getByRole("region", { name: "Permission" });
    await card.getByText(command).first().waitFor();
    await card.getByRole("button", { name: options.find((option) => option.kind === kind)?.name, exact: true }).click();
    return message;
  }

  test("shows an MCP App and a view in place", async () => {
    const view = { title: "Greeting", html: "<p>Hello from a view</p>" };
    const message = await chat.say(
      [{ text: "First the app" }, { call: agent.tool(`budget_${BUDGET.tool}`) }],
      [{ text: "Then the view" }, { call: { ...agent.tool("show_view"), arguments: view } }],
      [{ text: "Both are shown" }],
    );
    // The turn could not end if anything else asked.
    expect(await chat.asks()).toMatchObject([{ kind: "approval", tool: `budget.${BUDGET.tool}` }]);
    await chat.page.getByRole("button", { name: "Allow once" }).click();
    expect(outline(await chat.answerTo(message))).toEqual([
      "First the app",
      `budget.${BUDGET.tool}: done`,
      "Then the view",
      "sidelight.show_view: done",
      "Both are shown",
    ]);
    expect(await chat.requestFor(message)).toContain("Marketing");

    await BUDGET.proof(appAt(chat.page, 0));
    await viewNamed(chat.page, view.title).frame.getByText("Hello from a view").waitFor();
    await expect
      .poll(() => chat.drawn())
      .toEqual(["First the app", expect.stringMatching(/^App: /), "Then the view", "View: Greeting", "Both are shown"]);
  });

  test("runs a command that is allowed, and shows its output", async () => {
    const answer = await chat.answerTo(await answerPermission("echo shell-$((6 * 7)) | tee allowed.txt", "allowOnce"));
    expect(outline(answer)).toEqual(["Running it", "execute: done", "That is settled"]);
    expect(await readFile(join(folder, "allowed.txt"), "utf8")).toBe("shell-42\n");
    await chat
      .latest()
      .getByRole("button", { name: /allowed\.txt.*Done/ })
      .click();
    await chat.latest().getByText("shell-42").first().waitFor();
  });

  test("does not run a command that is refused", async () => {
    const answer = await chat.answerTo(await answerPermission("touch refused.txt", "rejectOnce"));
    expect(outline(answer).slice(0, 2)).toEqual(["Running it", "execute: denied"]);
    expect(answer.ending?.error).toBeUndefined();
    expect(existsSync(join(folder, "refused.txt"))).toBe(false);
  });

  test("stops in mid-stream, and goes on", async () => {
    const message = await chat.say([{ text: "A long answer begins\n" }, { gate: "never" }]);
    await chat.latest().getByText("A long answer begins").waitFor();
    await chat.page.getByRole("button", { name: "Stop", exact: true }).click();
    const stopped = await chat.answerTo(message);
    expect([outline(stopped), stopped.ending?.reason]).toEqual([["A long answer begins"], "interrupted"]);
    expect(stopped.ending?.error).toBeUndefined();

    expect(outline(await chat.answerTo(await chat.say([{ text: "Going on" }])))).toEqual(["Going on"]);
  });

  test("lists its slash commands, and runs one", async () => {
    const { command } = agent;
    const text = `/${command.name}`;
    if ("prompts" in command) await chat.script(command.prompts, [{ text: "The command ran" }]);
    await composer(chat.page).fill("/");
    const menu = chat.page.getByRole("listbox", { name: "Commands" });
    await menu.getByText(text, { exact: true }).waitFor({ state: "attached" });
    await send(chat.page, `${text} `);
    const answer = await chat.answerTo(text);
    expect(answer.ending?.reason).toBe("done");
    expect(outline(answer).join("\n")).toMatch("prints" in command ? command.prints : "The command ran");
  });

  test.each([
    ["a restart", () => Promise.resolve()],
    ["kill -9", () => stack.server.kill()],
  ])("goes on with its context after %s, and leaves no process", async (how, end) => {
    const fact = `Remembered across ${how}`;
    const earlier = await chat.say([{ text: fact }]);
    await chat.answerTo(earlier);
    const before = (await chat.thread()).messages;
    const processes = descendants(stack.server.pid);
    expect(processes.length, "the MCP server and the agent").toBeGreaterThanOrEqual(2);

    await end();
    await stack.server.restart();
    await expect.poll(() => survivors(processes)).toEqual([]);

    const view = { title: `After ${how}`, html: "<p>Its tools still work</p>" };
    const message = await chat.say([{ call: { ...agent.tool("show_view"), arguments: view } }], [{ text: "Back" }]);
    expect(outline(await chat.answerTo(message))).toEqual(["sidelight.show_view: done", "Back"]);
    expect((await chat.thread()).messages.slice(0, -2)).toEqual(before);
    await viewNamed(chat.page, view.title).frame.getByText("Its tools still work").waitFor();
    expect(await chat.page.getByRole("article").getByText(fact).count()).toBe(1);

    const request = await chat.requestFor(message);
    expect(request).toContain(earlier);
    // As the model's own words, and so from the agent's session and not from a transcript inside a prompt.
    expect(request).toContain(JSON.stringify(fact));
  });

  test("leaves no running command behind after kill -9", async () => {
    await answerPermission("touch begun.txt && sleep 600 && touch ended.txt", "allowOnce");
    await expect.poll(() => descendants(stack.server.pid).map(({ program }) => program)).toContain("sleep");
    const processes = descendants(stack.server.pid);
    await stack.server.kill();
    await expect.poll(() => survivors(processes)).toEqual([]);
  });
});
