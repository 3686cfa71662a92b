// Times a tool's result on its way to the screen in an MCP App, in Chromium. Both ends are on the machine's wall clock.
//
// - The start is the call's `endedAt`, which the server stamps when it has the tool's result, before it commits that.
// - The end is the `renderTime` that Element Timing gives, inside the app's frame, to the text of the result. A card
//   hides its frame until the handshake, so if the frame is shown later than that, the later time counts.
// - Each run has a new browser profile and three cards. An app begins to load with its call, so the first two, whose tool
//   answers at once, count nearly all of the loading. The third's tool answers when its app is waiting.

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Page } from "playwright-core";
import { newThread, readThread } from "../extension/calls.ts";
import { AppServer, serversReady } from "../support/apps.ts";
import { composer, scriptedConfig, Stack } from "../support/index.ts";
import { requireResult, toolParts } from "./lib/calls.ts";
import { counts, program } from "./lib/command.ts";
import { type Figures, median, repeat, rounded } from "./lib/figures.ts";

/** So that what came before is not still being drawn. */
const SETTLE_MS = 500;

const SDK = readFileSync(fileURLToPath(import.meta.resolve("@modelcontextprotocol/ext-apps/app-with-deps")), "utf8");

const APP = `<!doctype html><h1>Result</h1><script type="module">
  const sdk = new Blob([${JSON.stringify(SDK).replaceAll("<", "\\u003c")}], { type: "text/javascript" });
  const { App } = await import(URL.createObjectURL(sdk));
  new PerformanceObserver((list) => {
    const [{ identifier, renderTime }] = list.getEntries();
    console.log("painted", identifier, Date.now() - performance.now() + renderTime);
  }).observe({ type: "element" });
  const app = new App({ name: "paint", version: "1" });
  app.ontoolinput = ({ arguments: { mark } }) => console.log("waiting", mark, Date.now());
  app.ontoolresult = ({ structuredContent: { mark } }) => {
    const line = document.createElement("p");
    line.setAttribute("elementtiming", mark);
    line.textContent = mark;
    document.body.append(line);
  };
  await app.connect();
</script>`;

const WATCH_CARDS = `new MutationObserver((changes) => {
  if (!changes.some(({ target }) => target.matches(".view-live[data-shown]"))) return;
  requestAnimationFrame(() => console.log("shown", Date.now()));
}).observe(document, { subtree: true, attributeFilter: ["data-shown"] })`;

const [runs] = counts(11);

/** Through the console, because Playwright's polling would take CPU from what is measured. */
async function reportedAt(page: Page, what: string): Promise<number> {
  const message = await page.waitForEvent("console", (message) => message.text().startsWith(`${what} `));
  return Number(message.text().split(" ").at(-1));
}

async function timeCard(page: Page, threadId: string, mark: string, gate?: string): Promise<number> {
  await sleep(SETTLE_MS);
  await stack.model.reply(
    [{ call: { name: `lab_${gate ?? "show"}`, arguments: { mark } } }],
    [{ text: `After ${mark}` }],
  );
  const releaseOnceWaiting = async (gate: string): Promise<void> => {
    await reportedAt(page, `waiting ${mark}`);
    await sleep(SETTLE_MS);
    apps.release(gate);
  };
  const [paintedAt, shownAt] = await Promise.all([
    reportedAt(page, `painted ${mark}`),
    reportedAt(page, "shown"),
    gate && releaseOnceWaiting(gate),
    stack.server.api("POST", `/api/threads/${threadId}/messages`, { text: "Show it" }),
  ]);
  await page.getByText(`After ${mark}`).first().waitFor({ state: "attached" });
  const part = toolParts(await readThread(stack, threadId)).at(-1);
  if (!part?.endedAt) throw new Error("The call was not stored.");
  requireResult(part, mark);
  return Math.max(paintedAt, shownAt) - part.endedAt;
}

async function timeRun(run: number): Promise<Record<string, number>> {
  const threadId = await newThread(stack);
  const page = await stack.openPage({ path: `/threads/${threadId}` });
  await composer(page).waitFor();
  await page.evaluate(WATCH_CARDS);
  const times = {
    "Cold: the profile's first app": await timeCard(page, threadId, "first"),
    "A second card of that app": await timeCard(page, threadId, "second"),
    "Warm: the app is waiting": await timeCard(page, threadId, "third", `held_${run}`),
  };
  await stack.closePages();
  return times;
}

// A gate stays open, so each run needs a tool of its own.
const held = Array.from({ length: runs + 1 }, (_, run) => ({
  name: `held_${run}`,
  gate: `held_${run}`,
  _meta: { ui: { resourceUri: "ui://show" } },
}));
const apps = await AppServer.start({ show: { html: APP } }, held);
const stack = await Stack.start({
  config: (model) =>
    `${scriptedConfig(model)}${apps.table("lab")}[policy]\nallow = ["lab.*"]\n[limits]\nlisted_tools = 100\n`,
  program,
});
try {
  await serversReady(stack);
  const [warmUp = {}, ...measured] = await repeat(runs + 1, timeRun);
  const rows = Object.keys(warmUp).map((card): [string, Figures] => {
    const times = measured.map((run) => run[card] ?? NaN);
    const [middle, least, most] = [median(times), Math.min(...times), Math.max(...times)].map(Math.round) as [
      number,
      number,
      number,
    ];
    return [card, { "median, ms": middle, "fastest, ms": least, "slowest, ms": most }];
  });
  console.log(
    `From the result at the server to its paint, in an app of ${rounded(APP.length / 1000)} kB, ${runs} runs`,
  );
  console.table(Object.fromEntries(rows));
} finally {
  await stack.stop();
  await apps.stop();
}
