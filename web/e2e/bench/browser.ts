// Measures the extension beside Playwright MCP, one after the other. scripts/bench-browser gives the arguments.
//
// - Sizes are of the whole result: our first page of `outline`, and its `browser_snapshot`, which has no pages.
// - Times are whole MCP calls, timed by the client: the median of five, after one that is not counted.
// - As it comes, its click waits 500 ms for the page to settle and then writes a snapshot. "Bare" turns both off.
// - Our target comes from `find`. The page itself reports each click that it got, and on what.

import { until } from "../extension/calls.ts";
import { type Driver, startPlaywrightMcp, startSidelight } from "../extension/drivers.ts";
import { PAGES, type SavedPage, servePages } from "../extension/savedPages.ts";
import { program, refuse, typedPath, words } from "./lib/command.ts";
import { medianMs } from "./lib/figures.ts";

const RUNS = 5;
const LARGEST_SHARE = 1 / 5;

interface Figures {
  characters: number;
  outlineMs: number;
  clickMs: number;
  /** How far down the page the target is, if every click landed on it. */
  depth?: number;
}

const site = await servePages(typedPath(words[0] ?? refuse("Run scripts/bench-browser, which fetches the manuals.")));

async function warmMedianMs(call: () => Promise<unknown>): Promise<number> {
  await call();
  return medianMs(RUNS, call);
}

async function measure(driver: Driver, { path, target }: SavedPage): Promise<Figures> {
  await driver.open(site.url + path);
  let characters = 0;
  const outlineMs = await warmMedianMs(async () => (characters = (await driver.outline()).length));
  const ref = await driver.find(target);
  const clickMs = await warmMedianMs(() => driver.click(ref));
  await driver.open(`${site.url}/blank.html`);
  const clicks = await until("the page's report", () => site.reports.shift());
  const landed = clicks.length === RUNS + 1 && clicks.every(({ text, isTrusted }) => text === target && isTrusted);
  return { characters, outlineMs, clickMs, depth: landed ? clicks[0]?.depth : undefined };
}

async function measureAll(driver: Driver): Promise<Figures[]> {
  try {
    const figures: Figures[] = [];
    for (const page of PAGES) figures.push(await measure(driver, page));
    return figures;
  } finally {
    await driver.stop();
  }
}

try {
  const sidelight = await measureAll(await startSidelight(program, site.url));
  const playwright = await measureAll(await startPlaywrightMcp());
  const barePlaywright = await measureAll(await startPlaywrightMcp(["--timeout-settle=0", "--snapshot-mode=none"]));

  const sizes: Record<string, object> = {};
  const times: Record<string, object> = {};
  const misses: string[] = [];
  for (const [index, { name, isLarge }] of PAGES.entries()) {
    const [ours, theirs, bare] = [sidelight, playwright, barePlaywright].map((all) => all[index]);
    if (!ours || !theirs || !bare) throw new Error(`${name} was not measured.`);
    const share = ours.characters / theirs.characters;
    sizes[name] = {
      "our outline": ours.characters,
      "its snapshot": theirs.characters,
      ratio: Number(share.toFixed(3)),
      "target clicked": ours.depth === undefined ? "no" : `${Math.round(ours.depth * 100)}% down`,
    };
    times[name] = {
      "our click": ours.clickMs,
      "its click": theirs.clickMs,
      "its bare click": bare.clickMs,
      "our outline": ours.outlineMs,
      "its snapshot": theirs.outlineMs,
    };
    if (isLarge && share > LARGEST_SHARE) misses.push(`${name}: our outline is over a fifth of its snapshot.`);
    if (ours.depth === undefined) misses.push(`${name}: our clicks did not all land on the target.`);
    if (theirs.depth === undefined || bare.depth === undefined) misses.push(`${name}: its clicks did not all land.`);
    if (ours.clickMs >= theirs.clickMs) misses.push(`${name}: our click is not sooner than its click.`);
  }
  console.log("Characters");
  console.table(sizes);
  console.log("Median, ms");
  console.table(times);
  console.log(misses.join("\n") || "Every target is met.");
  process.exitCode = misses.length === 0 ? 0 : 1;
} finally {
  site.stop();
}
