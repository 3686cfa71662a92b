// Times importing, searching and opening threads, on both databases. The argument is the number of messages, of which
// a tenth are in one thread.
//
// - A search is timed by the caller, from the request to the parsed first page.
// - Opening is timed in the page, from the start of a navigation with a warm cache to the end of the first frame that has
//   the thread's last words in the window.

import type { Page } from "playwright-core";
import { Postgres } from "../instances/postgres.ts";
import { scriptedConfig, type Server, Stack } from "../support/index.ts";
import { counts, program } from "./lib/command.ts";
import { Corpus, wordOfRank } from "./lib/corpus.ts";
import { median, rounded } from "./lib/figures.ts";
import { NO_RATE_LIMITS, postgresEnv } from "./lib/installation.ts";

const [MESSAGES] = counts(100_000);
const SHORT = 100;
const LONG = MESSAGES / 10;
const RUNS = 15;
const CLOSING = "That is all.";

/** Each run asks for other words, so that no cache answers. */
const QUERIES: Record<string, (run: number) => string> = {
  rare: (run) => wordOfRank(40_000 + run),
  common: (run) => wordOfRank(1 + run),
  prefix: (run) => wordOfRank(1 + run).slice(0, 2),
  "two words": (run) => `${wordOfRank(1 + run)} ${wordOfRank(2_000 + run)}`,
  absent: (run) => `zyx${wordOfRank(1 + run)}`,
};

const WATCH_FOR_CLOSING = `window.painted = new Promise((done) => {
  requestAnimationFrame(function look() {
    const last = [...document.querySelectorAll("main p")].findLast((p) => p.textContent === "${CLOSING}");
    const box = last?.getBoundingClientRect();
    if (box?.height && box.top >= 0 && box.bottom <= innerHeight) setTimeout(() => done(performance.now()));
    else requestAnimationFrame(look);
  });
})`;

async function importThread(server: Server, body: string): Promise<{ id: string; seconds: number }> {
  const headers = { authorization: `Bearer ${server.token}`, "content-type": "application/json" };
  const start = performance.now();
  const response = await fetch(`${server.url}/api/threads/import`, { method: "POST", headers, body });
  if (!response.ok) throw new Error(`The import failed: ${response.status} ${await response.text()}`);
  const { id } = (await response.json()) as { id: string };
  return { id, seconds: (performance.now() - start) / 1000 };
}

async function timeSearches(server: Server): Promise<Record<string, Record<string, number>>> {
  const table: Record<string, Record<string, number>> = {};
  for (const [kind, query] of Object.entries(QUERIES)) {
    const [times, hits]: [number[], number[]] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      const start = performance.now();
      const path = `/api/search?limit=30&q=${encodeURIComponent(query(run))}`;
      hits.push((await server.api<{ hits: unknown[] }>("GET", path)).hits.length);
      times.push(performance.now() - start);
    }
    const [middle, slowest] = [rounded(median(times)), rounded(Math.max(...times))];
    table[`search, ${kind}`] = { "median, ms": middle, "slowest, ms": slowest, "median hits": median(hits) };
  }
  return table;
}

async function timeOpening(page: Page, threadId: string): Promise<number> {
  await page.goto(`/threads/${threadId}`, { waitUntil: "commit" });
  return (await page.waitForFunction("window.painted")).jsonValue() as Promise<number>;
}

async function compareOpening(stack: Stack, shortId: string, longId: string): Promise<Record<string, number>> {
  const page = await stack.openPage({ path: `/threads/${shortId}` });
  await page.addInitScript(WATCH_FOR_CLOSING);
  const [short, long]: [number[], number[]] = [[], []];
  // In turns, so that a change in the machine's load meets both.
  for (let run = 0; run < RUNS; run++) {
    short.push(await timeOpening(page, shortId));
    long.push(await timeOpening(page, longId));
  }
  return {
    [`open ${SHORT} messages, median ms`]: rounded(median(short)),
    [`open ${LONG} messages, median ms`]: rounded(median(long)),
    "long against short": rounded(median(long) / median(short)),
  };
}

async function measure(database: string, env: Record<string, string>): Promise<void> {
  const stack = await Stack.start({
    config: (url) => scriptedConfig(url) + NO_RATE_LIMITS,
    env: () => env,
    program,
  });
  try {
    const corpus = new Corpus();
    const long = await importThread(stack.server, corpus.thread(LONG, CLOSING));
    const short = await importThread(stack.server, corpus.thread(SHORT, CLOSING));
    let seconds = long.seconds + short.seconds;
    for (let count = LONG + SHORT; count < MESSAGES; count += SHORT) {
      seconds += (await importThread(stack.server, corpus.thread(SHORT))).seconds;
    }
    console.log(`${database}, ${MESSAGES} messages`);
    console.table(await timeSearches(stack.server));
    console.table({
      [`import a thread of ${LONG}, s`]: rounded(long.seconds),
      "import all, s": rounded(seconds),
      ...(await compareOpening(stack, short.id, long.id)),
    });
  } finally {
    await stack.stop();
  }
}

await measure("SQLite", {});
const postgres = new Postgres();
try {
  await postgres.create();
  await measure("PostgreSQL (fsync off)", postgresEnv(postgres));
} finally {
  await postgres.stop();
}
