import { expect, it } from "vitest";
import { formatDay, formatDuration } from "./format";

it("groups by calendar day, not by 24 hours", () => {
  const now = new Date(2025, 0, 10, 0, 5).getTime();
  const day = (...date: [number, number, number, number]) => formatDay(new Date(...date).getTime(), now);
  expect([
    day(2025, 0, 11, 1),
    day(2025, 0, 9, 23),
    day(2025, 0, 6, 9),
    day(2025, 0, 3, 9),
    day(2024, 11, 31, 9),
  ]).toEqual(["Today", "Yesterday", "Monday", "January 3", "December 31, 2024"]);
});

it("rounds a duration before it picks the unit", () => {
  expect([12, 1_240, 9_990, 59_600].map(formatDuration)).toEqual(["12 ms", "1.2 s", "10 s", "1 min 0 s"]);
});
