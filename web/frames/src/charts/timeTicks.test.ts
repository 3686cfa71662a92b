import { beforeAll, expect, test } from "vitest";
import { DAY, HOUR, MINUTE, setLocale } from "./format.ts";
import { seeded } from "./seeded.testing.ts";
import { timeTicks } from "./timeTicks.ts";

beforeAll(() => setLocale("en-US"));

test.each([
  ["2019-06-01", "2024-02-01", 8, DAY, ["2020", "2021", "2022", "2023", "2024"]],
  ["2024-10-15", "2025-02-20", 8, DAY, ["Nov|2024", "Dec", "Jan|2025", "Feb"]],
  ["2024-02-28", "2024-03-01", 20, DAY, ["Feb 28|2024", "Feb 29", "Mar 1"]],
  ["2024-01-01", "2024-03-01", 20, 29 * DAY, ["Jan|2024", "Feb", "Mar"]],
  ["2025-03-01T21:10Z", "2025-03-02T01:00Z", 5, MINUTE, ["22:00|Mar 1", "23:00", "00:00|Mar 2", "01:00"]],
  ["1969-12-31T11:00Z", "1970-01-01T01:00Z", 3, HOUR, ["12:00|Dec 31", "18:00", "00:00|Jan 1"]],
])("from %s to %s", (from, to, most, finest, labels) => {
  const ticks = timeTicks(Date.parse(from), Date.parse(to), most, finest);
  expect(ticks.map(({ label }) => label.join("|"))).toEqual(labels);
});

test("any range gets ticks that lie inside it, rise, fit, and read differently from their neighbours", () => {
  for (let seed = 1; seed <= 1000; seed++) {
    const random = seeded(seed);
    const from = Date.UTC(1000 + random(2000), random(12), 1 + random(28)) + random(2) * random(DAY);
    const to = from + Math.ceil(10 ** (random(1400) / 100));
    const most = 2 + random(16);
    const ticks = timeTicks(from, to, most, [1, MINUTE, DAY][random(3)]);

    const values = ticks.map(({ value }) => value);
    expect(values, `seed ${seed}`).toEqual([...new Set(values)].sort((a, b) => a - b));
    expect(values[0], `seed ${seed}`).toBeGreaterThanOrEqual(from);
    expect(values.at(-1), `seed ${seed}`).toBeLessThanOrEqual(to);
    expect(values.length, `seed ${seed}`).toBeLessThanOrEqual(most + 1);
    const repeats = ticks.filter(({ label }, at) => label.length === 1 && label[0] === ticks[at - 1]?.label[0]);
    expect(repeats, `seed ${seed}`).toEqual([]);
  }
});
