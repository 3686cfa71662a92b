import { beforeAll, expect, test } from "vitest";
import { DAY, setLocale } from "./format.ts";
import { planLabels } from "./labels.ts";
import { Sheet } from "./sheet.ts";

beforeAll(() => setLocale("en-US"));

/** Each label of bars on these days of 2025, with the day of the bar that it stands under. */
function labelsOfBars(days: number[]) {
  const unit = { prefix: "", suffix: "" };
  const values = days.map((day) => Date.UTC(2025, 0, 1) + day * DAY);
  const x = { field: "day", title: "", scale: "time" as const, values, labels: [], unit, zone: "" };
  const sheet = new Sheet({ kind: "bar", title: "", stacked: false, yTitle: "", x, series: [] });
  const { ticks } = planLabels(sheet, sheet.whole, 500, 1, (text) => text.length * 6);
  return ticks.map(({ value, label }) => [label.join(" "), sheet.label(value)]);
}

const days = Array.from({ length: 130 }, (_, day) => day);

test("bars for working days are labelled at the first of each month's", () => {
  expect(labelsOfBars(days.filter((day) => ![3, 4].includes(day % 7)))).toEqual([
    ["Jan 2025", "Jan 1, 2025"],
    ["Feb", "Feb 3, 2025"],
    ["Mar", "Mar 3, 2025"],
    ["Apr", "Apr 1, 2025"],
    ["May", "May 1, 2025"],
  ]);
});

test("bars with a long break are labelled with their own dates", () => {
  const labels = labelsOfBars(days.filter((day) => day < 45 || day > 100));
  expect(labels.length).toBeGreaterThan(2);
  for (const [label, day] of labels) expect(label).toBe(day);
});
