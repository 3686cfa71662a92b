// Measures the usual size of a thing, and ten and a hundred times that. Each size has a fresh server and store.

import { chosenStore, oneOf, words } from "./lib/command.ts";
import { type Figures, printColumns } from "./lib/figures.ts";
import { STORE_NAMES } from "./lib/installation.ts";
import type { Dimension } from "./scaling/dimension.ts";
import { threadCount } from "./scaling/threadCount.ts";
import { threadLength } from "./scaling/threadLength.ts";
import { toolCount } from "./scaling/toolCount.ts";

const DIMENSIONS = { length: threadLength, threads: threadCount, tools: toolCount };

const store = chosenStore ?? "sqlite";
const names = Object.keys(DIMENSIONS) as (keyof typeof DIMENSIONS)[];
const chosen = words.length > 0 ? words.map((word) => oneOf("What to scale", word, names)) : names;

function ratios(larger: Figures, smaller: Figures): Figures {
  return Object.fromEntries(
    Object.entries(larger).map(([name, value]) => [name, Number(value) / Number(smaller[name])]),
  );
}

async function report({ unit, sizes, measure }: Dimension): Promise<void> {
  const cases: Record<string, Figures> = {};
  const steps: Record<string, Figures> = {};
  let last: { size: number; figures: Figures } | undefined;
  for (const size of sizes) {
    const figures = (cases[size] = await measure(store, size));
    if (last) steps[`${size} / ${last.size}`] = ratios(figures, last.figures);
    last = { size, figures };
  }
  printColumns(`${unit}, on ${STORE_NAMES[store]}`, { ...cases, ...steps });
}

for (const name of chosen) await report(DIMENSIONS[name]);
