/**
 * The rows that matter when many share a column of pixels: its first, lowest, highest and last. A line through those
 * covers the pixels that a line through all would, so no spike is lost. One row of each gap (NaN) stays too.
 */
export function thin(rows: number[], valueOf: (row: number) => number, pixelOf: (row: number) => number): number[] {
  const kept: number[] = [];
  let run: { pixel: number; first: number; low: number; high: number; last: number } | undefined;
  const endRun = (): void => {
    if (run) kept.push(...new Set([run.first, Math.min(run.low, run.high), Math.max(run.low, run.high), run.last]));
    run = undefined;
  };
  for (const row of rows) {
    const value = valueOf(row);
    if (Number.isNaN(value)) {
      const endsLine = run !== undefined;
      endRun();
      if (endsLine) kept.push(row);
      continue;
    }
    const pixel = pixelOf(row);
    if (run?.pixel !== pixel) endRun();
    run ??= { pixel, first: row, low: row, high: row, last: row };
    if (value < valueOf(run.low)) run.low = row;
    if (value > valueOf(run.high)) run.high = row;
    run.last = row;
  }
  endRun();
  return kept;
}
