// Times the page in Chromium: large charts, and a thread with 200 apps.

import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { untilDrawn } from "../charts/ink.ts";
import { large } from "../charts/samples.ts";
import { appAt, AppServer, serversReady, showApp } from "../support/apps.ts";
import { callTool, composer, scriptedConfig, Stack } from "../support/index.ts";
import { program } from "./lib/command.ts";
import { medianMs } from "./lib/figures.ts";

const RUNS = 5;
const CARDS = 200;
const CALLS_PER_TURN = 50;

async function firstPageKilobytes(stack: Stack): Promise<number> {
  const page = await stack.openPage({ signIn: false, path: "/healthz" });
  const scripts: Promise<Buffer>[] = [];
  page.on("response", (response) => void (response.url().endsWith(".js") && scripts.push(response.body())));
  await page.goto(`/login?token=${stack.server.token}`);
  await composer(page).waitFor();
  return Math.round((await Promise.all(scripts)).reduce((sum, body) => sum + gzipSync(body).length, 0) / 1000);
}

async function timeChart(stack: Stack, type: "line" | "scatter"): Promise<Record<string, number>> {
  const page = await stack.openPage();
  const { frame } = await showApp(stack, page, "render_chart", large(type));
  const load = await medianMs(RUNS, () => page.reload({ waitUntil: "commit" }).then(() => untilDrawn(frame)));
  const hover = await medianMs(RUNS, async (run) => {
    await frame.locator(".plot").hover({ position: { x: 200 + 60 * run, y: 280 }, force: true });
    await frame.locator(".plot").evaluate(() => new Promise(requestAnimationFrame));
  });
  await stack.closePages();
  return { [`${type}: reload to drawn, ms`]: load, [`${type}: hover to next frame, ms`]: hover };
}

async function fillWithCards(stack: Stack, page: Page): Promise<void> {
  for (let from = 0; from < CARDS - 1; from += CALLS_PER_TURN) {
    const length = Math.min(CALLS_PER_TURN, CARDS - 1 - from);
    const calls = Array.from({ length }, (_, n) => ({ call: { name: "lab_probe", arguments: { n: from + n } } }));
    await stack.model.reply(calls, [{ text: `Shown from ${from}` }]);
    await composer(page).fill("Show more");
    await composer(page).press("Enter");
    await page.getByText(`Shown from ${from}`).first().waitFor({ state: "attached", timeout: 120_000 });
  }
  await callTool(stack, page, "lab_probe", { n: "last" });
}

async function timeCards(stack: Stack): Promise<Record<string, number>> {
  const page = await stack.openPage();
  await fillWithCards(stack, page);
  const last = appAt(page, CARDS - 1);
  const reload = (): Promise<unknown> => page.reload({ waitUntil: "commit" });
  return {
    "200 apps: reload to the last card, ms": await medianMs(RUNS, () => reload().then(() => last.card.waitFor())),
    "200 apps: reload to its result, ms": await medianMs(RUNS, () =>
      reload().then(() => last.frame.getByText("last").waitFor()),
    ),
    "200 apps: frames loaded": await page.locator(".view-card iframe").count(),
  };
}

const apps = await AppServer.start({ probe: {} });
const stack = await Stack.start({
  config: (model) => `${scriptedConfig(model)}${apps.table("lab")}[policy]\nallow = ["lab.*"]\n`,
  program,
});
try {
  await serversReady(stack);
  console.table({
    "first page, kB of gzipped JavaScript": await firstPageKilobytes(stack),
    ...(await timeChart(stack, "line")),
    ...(await timeChart(stack, "scatter")),
    ...(await timeCards(stack)),
  });
} finally {
  await stack.stop();
  await apps.stop();
}
