import { expect, test } from "vitest";
import { seeded } from "./seeded.testing.ts";
import { thin } from "./thin.ts";

/** What a line through the rows puts on the screen: for each unbroken part, its ends and extremes in each pixel. */
function picture(rows: number[], values: number[], pixelOf: (row: number) => number) {
  const parts = [new Map<number, number[]>()];
  for (const row of rows) {
    const part = parts[parts.length - 1];
    if (Number.isNaN(values[row])) parts.push(new Map());
    else part.set(pixelOf(row), [...(part.get(pixelOf(row)) ?? []), values[row]]);
  }
  return parts
    .filter((part) => part.size > 0)
    .map((part) => [...part].map(([pixel, all]) => [pixel, all[0], Math.min(...all), Math.max(...all), all.at(-1)]));
}

test("a thinned line looks the same as the whole, and has at most four rows in each pixel of each part", () => {
  for (let seed = 1; seed <= 300; seed++) {
    const random = seeded(seed);
    const [perPixel, gapsIn100] = [1 + random(40), [0, 2, 50][random(3)]];
    const values = Array.from({ length: random(400) }, () => (random(100) < gapsIn100 ? NaN : random(200) - 100));
    const rows = values.map((_, row) => row);
    const pixelOf = (row: number) => Math.floor(row / perPixel);

    const kept = thin(rows, (row) => values[row], pixelOf);
    const whole = picture(rows, values, pixelOf);
    expect(picture(kept, values, pixelOf), `seed ${seed}`).toEqual(whole);
    expect(kept, `seed ${seed}`).toEqual(rows.filter((row) => kept.includes(row)));
    expect(kept.length, `seed ${seed}`).toBeLessThanOrEqual(4 * whole.flat().length + whole.length);
  }
});
