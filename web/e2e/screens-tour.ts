import type { Page } from "playwright-core";
import { asAnAdmin } from "./screens-admin.ts";
import { inABrowser } from "./screens-browser.ts";
import { withServers } from "./screens-mcp.ts";
import { besideThePlan } from "./screens-plan.ts";
import { CODE_ANSWER, MORTGAGE_ANSWER, MORTGAGE_VIEW, OTHER_TITLES } from "./screens-sample.ts";
import { composer, send, Stack, threadId, viewNamed } from "./support/index.ts";

export const DESKTOP = { width: 1440, height: 900 };
export const PHONE = { width: 390, height: 844 };

/** `only` is set for a screen that exists at one width. */
export type Visit = (name: string, page: Page, only?: typeof DESKTOP) => Promise<void>;

const agent = (id: string, modelUrl: string) =>
  `[agents.${id}]\nkind = "openai-compatible"\nbase_url = "${modelUrl}/v1"\nmodel = "scripted"\n`;
const config = (...sections: string[]) => ["auto_title = false", ...sections].join("\n");

export const LEGS = ["chat", "surfaces"] as const;
type Leg = (typeof LEGS)[number];

/** Brings each screen of the real product into view, for the screenshots and the accessibility test. */
export async function tour(visit: Visit, legs: readonly Leg[] = LEGS): Promise<void> {
  const stack = await Stack.start({ config: () => config() });
  const local = agent("local", stack.model.url);
  try {
    // Every leg needs the threads that the first one makes.
    const visitChat: Visit = legs.includes("chat") ? visit : () => Promise.resolve();
    await signedOut(stack, visitChat);
    const page = await stack.openPage({ reducedMotion: "reduce" });
    await withoutAgent(stack, page, visitChat);
    await stack.server.restart({ config: config(local) });
    await chatting(stack, page, visitChat);
    await aroundTheChat(page, visitChat);
    if (legs.includes("surfaces")) {
      await inABrowser(stack, page, visit);
      await besideThePlan(stack, page, visit);
      await withServers(stack, page, visit, config, local);
      await asAnAdmin(stack, page, visit, config(local));
    }
    if (legs.includes("chat")) await inTrouble(stack, page, visit);
  } finally {
    await stack.stop();
  }
}

async function signedOut(stack: Stack, visit: Visit) {
  const page = await stack.openPage({ signIn: false, path: "/?signin=failed", reducedMotion: "reduce" });
  await page.getByLabel("Token").waitFor();
  await visit("sign-in", page);
  await page.close();
}

async function withoutAgent(stack: Stack, page: Page, visit: Visit) {
  await page.getByRole("heading", { name: "Connect a model" }).waitFor();
  await visit("setup", page);
  await page.getByRole("radio", { name: "Other" }).check();
  await page.getByLabel("Address").fill(`${stack.model.url}/v1`);
  await page.getByRole("button", { name: "Connect" }).click();
  await page.getByRole("button", { name: "Test and add" }).waitFor();
  await visit("setup-model", page);
  await page.getByRole("link", { name: "Tools" }).click();
  await page.getByRole("button", { name: "Run", exact: true }).waitFor();
  await visit("tools", page);
}

async function chatting(stack: Stack, page: Page, visit: Visit) {
  const rename = async (title: string) => stack.server.api("PATCH", `/api/threads/${await threadId(page)}`, { title });
  for (const text of OTHER_TITLES) {
    const { id } = await stack.server.api<{ id: string }>("POST", "/api/threads", {});
    await stack.server.api("POST", `/api/threads/${id}/messages`, { text });
    await page.getByRole("link", { name: text.slice(0, 20) }).waitFor();
  }
  await page.goto("/");
  await composer(page).waitFor();
  await visit("new-thread", page);

  await stack.model.reply([
    { reasoning: "They want the idiomatic way, so the entry API is the thing to show." },
    { text: CODE_ANSWER },
    { gate: "code" },
  ]);
  await send(page, "How do I count words in Rust?");
  await page.getByText("if you want the words in order").waitFor();
  await send(page, "And how do I get the ten most common?");
  await page.getByRole("button", { name: "Withdraw" }).waitFor();
  await page.getByRole("button", { name: "Reasoning" }).click();
  await visit("streaming", page);
  await stack.model.reply([{ status: 401, message: "Incorrect API key provided." }]);
  await stack.model.release("code");
  await page.getByText("This turn failed.").waitFor();
  await visit("failed", page);

  const call = { name: "show_view", arguments: { title: "Mortgage calculator", html: MORTGAGE_VIEW } };
  await stack.model.reply([{ call }], [{ text: MORTGAGE_ANSWER }]);
  await page.getByRole("button", { name: "New thread" }).click();
  await send(page, "What would a $420,000 mortgage cost me? Let me play with the numbers.");
  await page.getByRole("button", { name: "Copy answer" }).waitFor();
  await rename("What a mortgage would cost");
  const view = viewNamed(page, "Mortgage calculator");
  await view.frame.getByText("$2,358").waitFor();
  await visit("view", page);

  await view.card.getByRole("button", { name: /^Pin/ }).click();
  await page.getByRole("button", { name: /show_view/ }).click();
  await page.getByText("Allowed because").waitFor();
  await visit("pinned", page, DESKTOP);
  await page.reload();
}

async function aroundTheChat(page: Page, visit: Visit) {
  const overlay = async (name: string, role: "menu" | "dialog") => {
    await page.getByRole(role).waitFor();
    await visit(name, page);
    await page.keyboard.press("Escape");
    await page.getByRole(role).waitFor({ state: "detached" });
  };
  await page.getByRole("button", { name: /^Agent:/ }).click();
  await overlay("agent-picker", "menu");
  await page.getByRole("button", { name: "Thread options" }).click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await overlay("delete", "dialog");
  await page.keyboard.press("Control+k");
  await overlay("search", "dialog");
  await page.getByRole("button", { name: "Run a tool" }).click();
  await page.getByRole("button", { name: "Run", exact: true }).waitFor();
  await overlay("run-tool", "dialog");
  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByText("None yet").waitFor();
  await visit("settings", page);
}

async function inTrouble(stack: Stack, page: Page, visit: Visit) {
  const policy = '[policy]\nask = ["sidelight.show_view"]\n[limits]\nask_seconds = 115';
  await stack.server.restart({ config: config(agent("hosted", stack.model.url), policy) });
  await page.goto("/");
  const call = { name: "show_view", arguments: { title: "Mortgage calculator", html: MORTGAGE_VIEW, height: 240 } };
  await stack.model.reply([{ text: "I will make you a calculator." }, { call }]);
  await send(page, "Can I afford a bigger loan?");
  await page.getByRole("button", { name: "Allow once" }).waitFor();
  await visit("approval", page);

  await page.setViewportSize(PHONE);
  await page.getByRole("button", { name: "Show sidebar" }).click();
  await visit("drawer", page, PHONE);
  await page.setViewportSize(DESKTOP);

  await page.getByRole("link", { name: "How do I count words" }).click();
  await page.getByText("is no longer configured").waitFor();
  await visit("missing-agent", page);

  await page.goto("/threads/gone");
  await page.getByText("This thread does not exist").waitFor();
  await stack.server.kill();
  await page.getByText("Reconnecting").waitFor();
  await visit("not-found-offline", page);
}
