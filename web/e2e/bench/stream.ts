// Streams long answers full of code and tables into Chromium, and reports the longest tasks of the page's main thread.
// `--trace FILE` keeps the last trace, for DevTools.

import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { composer, send, Stack, type Step } from "../support/index.ts";
import { longAnswer, withMathsAndDiagrams } from "./lib/answers.ts";
import { flags, program, typedPath } from "./lib/command.ts";

const LIMIT_MS = 50;
const CHUNK = /.{1,12}/gs;
const TICK_MS = 20;
const CLOSING = "That is everything.";
/** For what is drawn after the last word. */
const AFTERMATH_MS = 1_500;

const RUNS = [
  { name: "code and tables", answer: longAnswer(), chunksPerTick: 5 },
  { name: "the same, five times as fast", answer: longAnswer(), chunksPerTick: 25 },
  { name: "with maths and diagrams", answer: withMathsAndDiagrams(), chunksPerTick: 5 },
];

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Microseconds on a CPU, which other programs on the machine do not add to. */
  tdur?: number;
}

function mainThreadCpuMs(trace: Buffer): number[] {
  const { traceEvents } = JSON.parse(trace.toString()) as { traceEvents: TraceEvent[] };
  const main = traceEvents.find(({ name }) => name === "FireAnimationFrame");
  const tasks = traceEvents.filter(({ name, pid, tid }) => name === "RunTask" && pid === main?.pid && tid === main.tid);
  if (tasks.length === 0) throw new Error("The trace has no task of the page's main thread.");
  return tasks.map(({ tdur = 0 }) => tdur / 1_000).sort((a, b) => b - a);
}

/** In a fresh profile, so that grammars and fonts load while it is measured. */
async function measure(stack: Stack, { name, answer, chunksPerTick }: (typeof RUNS)[number]): Promise<object> {
  const chunks = `${answer}\n\n${CLOSING}`.match(CHUNK) ?? [];
  const gates: string[] = [];
  const steps = chunks.flatMap((text, index): Step[] => {
    if (index % chunksPerTick !== 0) return [{ text }];
    const gate = `${RUNS.findIndex((run) => run.name === name)}-${index}`;
    gates.push(gate);
    return [{ gate }, { text }];
  });
  await stack.model.reply(steps);
  const page = await stack.openPage();
  await send(page, "Write it all out");
  await page.getByRole("button", { name: "Stop" }).waitFor();
  await composer(page).fill("A follow-up");

  const longTasks = await page.evaluateHandle(() => {
    const durations: number[] = [];
    const observer = new PerformanceObserver((list) => durations.push(...list.getEntries().map((it) => it.duration)));
    observer.observe({ type: "longtask" });
    return durations;
  });
  await stack.browser.startTracing(page, {
    categories: ["devtools.timeline", "disabled-by-default-devtools.timeline"],
  });
  const start = performance.now();
  for (const [tick, gate] of gates.entries()) {
    await sleep(Math.max(0, start + tick * TICK_MS - performance.now()));
    await stack.model.release(gate);
  }
  // Playwright's own queries would be among the longest tasks.
  await page.waitForFunction(() => !document.querySelector("article[aria-busy=true]"), undefined, { polling: 250 });
  await sleep(AFTERMATH_MS);
  const trace = await stack.browser.stopTracing();
  const long = await longTasks.jsonValue();

  await page.getByText(CLOSING).waitFor();
  const coloured = await page.locator(".markdown-code:has(.hljs-keyword, .hljs-attr)").count();
  if (coloured === 0) throw new Error("No code was coloured.");
  await stack.closePages();
  if (flags.trace) writeFileSync(typedPath(flags.trace), trace);
  if (long.length > 0) process.exitCode = 1;
  const cpu = mainThreadCpuMs(trace);
  return {
    run: name,
    characters: answer.length,
    "coloured blocks": coloured,
    [`tasks over ${LIMIT_MS} ms`]: long.length,
    "longest, ms": long.length > 0 ? Math.max(...long) : `< ${LIMIT_MS}`,
    "three longest, CPU ms": cpu.slice(0, 3).map(Math.round).join(" "),
  };
}

const stack = await Stack.start({ program });
try {
  const rows: object[] = [];
  for (const run of RUNS) rows.push(await measure(stack, run));
  console.table(rows);
} finally {
  await stack.stop();
}
