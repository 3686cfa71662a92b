/** Numbers and times in the reader's language. A time is on the chart's own clock, so it is formatted as UTC. */

import type { ChartUnit } from "@sidelight/client";

export type Format = (value: number) => string;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const NO_UNIT: ChartUnit = { prefix: "", suffix: "" };
const MOST_FIXED_DECIMALS = 4;

let locale: string | undefined;

export function setLocale(wanted: unknown): void {
  try {
    locale = typeof wanted === "string" ? Intl.NumberFormat.supportedLocalesOf(wanted)[0] : undefined;
  } catch {
    locale = undefined;
  }
}

export function count(value: number): string {
  return value.toLocaleString(locale);
}

/** One format for a whole column, so that its decimal points line up. */
export function columnFormat(values: readonly (number | null)[], unit = NO_UNIT, useGrouping = true): Format {
  let decimals = 0;
  const fits = (value: number): boolean => {
    const scaled = value * 10 ** decimals;
    return Math.abs(scaled - Math.round(scaled)) <= Math.abs(scaled) * 1e-14;
  };
  for (const value of values) while (value !== null && decimals <= MOST_FIXED_DECIMALS && !fits(value)) decimals++;
  if (decimals === 1 && unit.prefix !== "") decimals = 2;
  const digits: Intl.NumberFormatOptions =
    decimals <= MOST_FIXED_DECIMALS
      ? { minimumFractionDigits: decimals, maximumFractionDigits: decimals }
      : { maximumSignificantDigits: 8, maximumFractionDigits: 2, roundingPriority: "morePrecision" };
  return numberFormat({ ...digits, useGrouping }, unit);
}

/** Short, but never so short that two ticks read the same. */
export function tickFormat(largest: number, unit = NO_UNIT, useGrouping = true): Format {
  const notation = largest >= 10_000 ? "compact" : "standard";
  return numberFormat({ notation, maximumSignificantDigits: 14, useGrouping }, unit);
}

function numberFormat(options: Intl.NumberFormatOptions, { prefix, suffix }: ChartUnit): Format {
  const usual = new Intl.NumberFormat(locale, options);
  const extreme = new Intl.NumberFormat(locale, { notation: "scientific", maximumSignificantDigits: 14 });
  return (value) => {
    const size = Math.abs(value);
    const digits = (size >= 1e15 || (size < 1e-6 && size > 0) ? extreme : usual).format(size);
    return `${value < 0 ? "−" : ""}${prefix}${digits}${suffix}`;
  };
}

export function dateFormat(options: Intl.DateTimeFormatOptions): Format {
  const format = new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC", hourCycle: "h23" });
  return (time) => format.format(time);
}

/** As precise as the times are, and no more. */
export function timeFormat(times: readonly number[]): Format {
  const allWhole = (unit: number): boolean => times.every((time) => time % unit === 0);
  const month = { year: "numeric", month: "short" } as const;
  const day = { ...month, day: "numeric" } as const;
  if (allWhole(DAY)) return dateFormat(times.every((time) => new Date(time).getUTCDate() === 1) ? month : day);
  const second = allWhole(MINUTE) ? undefined : "2-digit";
  const fractionalSecondDigits = allWhole(SECOND) ? undefined : 3;
  return dateFormat({ ...day, hour: "2-digit", minute: "2-digit", second, fractionalSecondDigits });
}
