/** Ticks on whole units of the calendar. */

import { dateFormat, DAY, HOUR, MINUTE, SECOND } from "./format.ts";

export interface Tick {
  value: number;
  /** One for each line. */
  label: string[];
}

export const PIXELS_PER_TICK = 76;

const MONTH = 30.44 * DAY;
const YEAR = 12 * MONTH;
const times = (unit: number, counts: number[]): number[] => counts.map((count) => count * unit);
const STEPS = [
  ...times(1, [1, 2, 5, 10, 20, 50, 100, 200, 500]),
  ...[SECOND, MINUTE].flatMap((unit) => times(unit, [1, 2, 5, 10, 15, 30])),
  ...times(HOUR, [1, 2, 3, 6, 12]),
  ...times(DAY, [1, 2, 4, 7, 14]),
  ...times(MONTH, [1, 2, 3, 6]),
  ...times(YEAR, [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000]),
];

/**
 * At most about `most` ticks. `finest` is the shortest step between two rows: daily data gets no ticks for hours.
 * The larger unit goes on a second line, wherever it changes.
 */
export function timeTicks(from: number, to: number, most: number, finest: number): Tick[] {
  const wanted = Math.max((to - from) / most, Math.min(finest, (to - from) / 2, YEAR) * 0.9);
  const step = STEPS.find((step) => step >= wanted) ?? 10_000 * YEAR;
  const [small, large] = unitsFor(step).map(dateFormat);
  const values = step < MONTH ? evenly(from, to, step) : byMonths(from, to, Math.round(step / MONTH));
  let latest: string | undefined;
  return (values.length > 0 ? values : [from]).map((value) => {
    const context = large?.(value);
    const label = [small?.(value) ?? "", ...(context !== undefined && context !== latest ? [context] : [])];
    latest = context;
    return { value, label };
  });
}

/** Of times in order. Infinite if they are all the same. */
export function finestStep(times: number[]): number {
  return times.reduce((finest, time, row) => Math.min(finest, time - (times[row - 1] ?? time) || Infinity), Infinity);
}

function unitsFor(step: number): Intl.DateTimeFormatOptions[] {
  const year = { year: "numeric" } as const;
  const day = { month: "short", day: "numeric" } as const;
  if (step >= YEAR) return [year];
  if (step >= DAY) return [step >= MONTH ? { month: "short" } : day, year];
  const second = step < MINUTE ? "2-digit" : undefined;
  return [{ hour: "2-digit", minute: "2-digit", second, fractionalSecondDigits: step < SECOND ? 3 : undefined }, day];
}

function evenly(from: number, to: number, step: number): number[] {
  const unit = Math.min(step, DAY);
  const start = Math.ceil(from / unit) * unit;
  return Array.from({ length: Math.floor((to - start) / step) + 1 }, (_, index) => start + index * step);
}

function byMonths(from: number, to: number, step: number): number[] {
  const start = new Date(from);
  const values: number[] = [];
  for (let month = Math.floor((start.getUTCFullYear() * 12) / step) * step; ; month += step) {
    const value = new Date(0).setUTCFullYear(0, month, 1);
    if (!(value <= to)) return values;
    if (value >= from) values.push(value);
  }
}
