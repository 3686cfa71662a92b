/** By the name of the measure. */
export type Figures = Record<string, number | string>;

/** By nearest rank. */
export function percentile(values: ArrayLike<number>, share: number): number {
  return Float64Array.from(values).sort()[Math.ceil(share * values.length) - 1] ?? NaN;
}

export function median(values: ArrayLike<number>): number {
  return percentile(values, 0.5);
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** To three digits, but never coarser than a whole number or finer than a hundredth. */
export function rounded(value: number): number {
  return Number(value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0));
}

export function spread(times: number[]): Figures {
  return { "median, ms": rounded(median(times)), "p99, ms": rounded(percentile(times, 0.99)) };
}

export async function elapsedMs(task: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await task();
  return performance.now() - began;
}

/** One run after the other. */
export async function repeat<T>(runs: number, task: (run: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  while (results.length < runs) results.push(await task(results.length));
  return results;
}

export async function medianMs(runs: number, task: (run: number) => Promise<unknown>): Promise<number> {
  return rounded(median(await repeat(runs, (run) => elapsedMs(() => task(run)))));
}

/** A column for each case, and a row for each measure. */
export function printColumns(title: string, cases: Record<string, Figures>): void {
  const rows: Record<string, Figures> = {};
  for (const [name, figures] of Object.entries(cases)) {
    for (const [measure, value] of Object.entries(figures)) {
      (rows[measure] ??= {})[name] = typeof value === "number" ? rounded(value) : value;
    }
  }
  console.log(title);
  console.table(rows);
}
