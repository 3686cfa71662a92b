/** Fits the labels of evenly spaced rows: wrapped, beside bars that lie on their side, slanted, or only some of them. */

import type { Sheet, Span } from "./sheet.ts";
import { finestStep, PIXELS_PER_TICK, type Tick, timeTicks } from "./timeTicks.ts";

export type Measure = (text: string) => number;

export interface LabelPlan {
  ticks: Tick[];
  rotation: number;
  /** The plot's height if the bars lie on their side. */
  sidewaysHeight?: number;
}

/** What the other axis takes of the width. */
const AXIS_WIDTH = 64;
const GAP = 6;
const TALLEST = 1000;
const SLANTED = { width: 120, pitch: 20 };
const WIDEST_UPRIGHT = 120;
const MEASURED_LABELS = 60;

export function planLabels(sheet: Sheet, span: Span, width: number, barsPerRow: number, measure: Measure): LabelPlan {
  const from = sheet.position(span.first);
  const count = sheet.position(span.last) - from + 1;
  const slot = Math.max(1, width - AXIS_WIDTH) / count;
  const text = (place: number): string => sheet.label(sheet.rowFrom(place)).replace(/\s+/g, " ");
  const places = (step: number): number[] => Array.from({ length: Math.ceil(count / step) }, (_, n) => from + n * step);
  const ticks = (step: number, label: (text: string) => string[]): Tick[] =>
    places(step).map((value) => ({ value, label: label(text(value)) }));

  if (count <= MEASURED_LABELS) {
    const wrapped = ticks(1, (text) => wrap(text, slot - GAP, measure));
    const fits = wrapped.every(({ label }) => label.every((line) => measure(line) <= slot - GAP));
    if (fits) return { ticks: wrapped, rotation: 0 };
  }

  const { kind, x } = sheet.chart;
  const dates = x.scale === "time" && count > MEASURED_LABELS && calendarTicks(x.values, span, slot);
  if (dates) return { ticks: dates, rotation: 0 };

  // A reader can fill in a skipped date, but not a skipped name.
  if (kind !== "bar" || x.scale !== "category") {
    const widths = places(Math.ceil(count / MEASURED_LABELS)).map((place) => measure(text(place)));
    const step = Math.ceil((Math.min(WIDEST_UPRIGHT, Math.max(...widths)) + 3 * GAP) / slot);
    return { ticks: ticks(step, (text) => lines(text, Math.max(WIDEST_UPRIGHT, slot - GAP), measure)), rotation: 0 };
  }

  const rowHeight = Math.max(28, barsPerRow * 12 + 12);
  if (sheet.length * rowHeight <= TALLEST) {
    const beside = ticks(1, (text) => lines(text, Math.min(260, width * 0.36), measure));
    const pitch = Math.max(rowHeight, beside.some(({ label }) => label.length > 1) ? 38 : 0);
    return { ticks: beside, rotation: 0, sidewaysHeight: count * pitch + 56 };
  }
  // Once some must be left out, fewer read better.
  const step = slot < SLANTED.pitch ? Math.ceil((2 * SLANTED.pitch) / slot) : 1;
  return { ticks: ticks(step, (text) => [shorten(text, SLANTED.width, measure)]), rotation: 55 };
}

/** For bars, each at the first row of its month, day or hour. None if the times are too uneven for that to be true. */
function calendarTicks(all: number[], { first, last }: Span, slot: number): Tick[] | undefined {
  const times = all.slice(first, last + 1);
  const [from = 0, to = 0] = [times[0], times.at(-1)];
  const most = Math.max(2, Math.floor((times.length * slot) / PIXELS_PER_TICK));
  const ticks: Tick[] = [];
  for (const { value, label } of timeTicks(from, to, most, finestStep(times))) {
    const index = times.findIndex((time) => time >= value);
    const isLate = (times[index] ?? to) - value > (to - from) / 30;
    const isCramped = (first + index - (ticks.at(-1)?.value ?? -Infinity)) * slot < PIXELS_PER_TICK * 0.6;
    if (isLate || isCramped) return undefined;
    ticks.push({ value: first + index, label });
  }
  return ticks;
}

function lines(text: string, width: number, measure: Measure): string[] {
  return wrap(text, width, measure).map((line) => shorten(line, width, measure));
}

/** Onto at most two lines, of which the second may be too wide. */
function wrap(text: string, width: number, measure: Measure): string[] {
  const words = text.split(" ");
  let taken = 1;
  while (taken < words.length && measure(words.slice(0, taken + 1).join(" ")) <= width) taken++;
  return [words.slice(0, taken).join(" "), words.slice(taken).join(" ")].filter((line) => line !== "");
}

/** Cuts out the middle, since long labels often differ only in their ends. */
export function shorten(text: string, width: number, measure: Measure): string {
  const letters = Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
  let shown = text;
  for (let keep = Math.min(letters.length - 1, 160); keep > 1 && measure(shown) > width; keep--) {
    const end = Math.ceil(keep * 0.4);
    shown = `${letters.slice(0, keep - end).join("")}…${letters.slice(-end).join("")}`;
  }
  return shown;
}
