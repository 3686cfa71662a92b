/** A chart's data as rows and columns, which the plot, the table and the exports all read. */

import type { Chart, ChartSeries, ChartUnit } from "@sidelight/client";
import { columnFormat, type Format, timeFormat } from "./format.ts";

export interface Column extends ChartSeries {
  index: number;
  /** By row. NaN where the series has no value. */
  cells: Float64Array;
  format: Format;
}

/** Rows of a sheet, both ends included. */
export interface Span {
  first: number;
  last: number;
}

export class Sheet {
  readonly chart: Chart;
  readonly length: number;
  readonly columns: Column[];
  /** Whether rows lie at 0, 1, 2… whatever their x is. */
  readonly isEven: boolean;
  readonly isYears: boolean;
  /** Each row's place along the x axis. */
  readonly positions: number[];
  readonly #formatX?: Format;

  constructor(chart: Chart) {
    const { x, kind, series } = chart;
    this.chart = chart;
    this.length = x.values.length;
    this.isEven = kind === "bar" || x.scale === "category";
    this.isYears = x.scale === "number" && x.values.every((x) => Number.isInteger(x) && x >= 1000 && x < 3000);
    this.positions = kind === "bar" ? x.values.map((_, row) => row) : x.values;
    if (x.scale === "time") this.#formatX = timeFormat(x.values);
    else if (!this.isEven) this.#formatX = columnFormat(x.values, x.unit, !this.isYears);
    this.columns = series.map((one, index) => {
      const cells = new Float64Array(this.length).fill(NaN);
      one.rows.forEach((row, entry) => (cells[row] = one.values[entry] ?? NaN));
      return { ...one, index, cells, format: columnFormat(one.values, one.unit) };
    });
  }

  get whole(): Span {
    return { first: 0, last: this.length - 1 };
  }

  get xName(): string {
    const { title, field, zone } = this.chart.x;
    return `${title || field}${zone && ` (${zone})`}`;
  }

  position(row: number): number {
    return this.positions[row] ?? NaN;
  }

  label(row: number): string {
    const { values, labels } = this.chart.x;
    return this.#formatX?.(values[row] ?? 0) ?? labels[row] ?? "";
  }

  /** The first row at or after a position; `length` if there is none. */
  rowFrom(position: number): number {
    let [low, high] = [0, this.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.position(middle) < position) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

export function cell({ cells }: Column, row: number): number {
  return cells[row] ?? NaN;
}

export function sharedUnit([first, ...rest]: Column[]): ChartUnit | undefined {
  const isShared = rest.every(({ unit }) => unit.prefix === first?.unit.prefix && unit.suffix === first.unit.suffix);
  return isShared ? first?.unit : undefined;
}

export function rowsOf({ first, last }: Span): number[] {
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
}
