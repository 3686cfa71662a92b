/** The bars, lines and points of a scene, as Chart.js datasets. */

import type { ChartDataset } from "chart.js";
import { loners, type Point } from "./loners.ts";
import type { Scene } from "./scene.ts";
import { cell, type Column, rowsOf } from "./sheet.ts";
import { thin } from "./thin.ts";

export type Marks = ChartDataset<"bar" | "line" | "scatter", Point[]>;

const CROWD = 5000;
const WIDEST_BAR = 56;
const FEWEST_PIXELS_BETWEEN_DOTS = 22;

export function marksOf(scene: Scene, isSideways: boolean): Marks[] {
  const { kind } = scene.sheet.chart;
  if (kind === "bar") return bars(scene, isSideways);
  return kind === "scatter" ? dots(scene) : lines(scene);
}

/** Where a series is drawn at a row: its value, or in a stack the sum up to it. */
export function heightOf({ sheet, columns }: Scene, column: Column, row: number): number {
  if (!sheet.chart.stacked) return cell(column, row);
  let sum = 0;
  for (const below of columns) if (below.index <= column.index) sum += cell(below, row) || 0;
  return sum;
}

function pixelOf({ sheet, span, width }: Scene): (row: number) => number {
  const from = sheet.position(span.first);
  const scale = width / (sheet.position(span.last) - from || 1);
  return (row) => Math.floor((sheet.position(row) - from) * scale);
}

/** The series of a stack must keep the same rows. */
function thinTogether(scene: Scene, measures: ((row: number) => number)[]): number[] {
  const rows = rowsOf(scene.span);
  if (rows.length <= scene.width) return rows;
  const kept = new Set(measures.flatMap((valueOf) => thin(rows, valueOf, pixelOf(scene))));
  return rows.filter((row) => kept.has(row));
}

function bars(scene: Scene, isSideways: boolean): Marks[] {
  const { sheet, span, columns, theme } = scene;
  const { stacked } = sheet.chart;
  const total = (side: (a: number, b: number) => number) => (row: number) =>
    columns.reduce((sum, column) => sum + side(0, cell(column, row) || 0), 0);
  const each = columns.map((column) => (row: number) => cell(column, row) || 0);
  const rows = thinTogether(scene, stacked ? [total(Math.min), total(Math.max)] : each);

  const slot = ((isSideways ? scene.height : scene.width) - 56) / (span.last - span.first + 1);
  const abreast = stacked ? 1 : columns.length;
  const overlaps = slot / abreast < 0.5 && abreast > 1;
  // Bars of a pixel or two would fade away, or shimmer with the gaps between them.
  const crowdedThickness = overlaps || abreast === 1 ? slot / abreast + 1 : slot / abreast;
  const share = Math.min(slot < 12 ? 0.86 : 0.74, ((isSideways ? 24 : WIDEST_BAR) * abreast) / slot);
  return columns.map((column) => ({
    type: "bar",
    label: column.name,
    data: rows.map((row) => (isSideways ? { x: cell(column, row), y: row } : { x: row, y: cell(column, row) })),
    backgroundColor: theme.color(column.index) + (overlaps ? "99" : ""),
    borderRadius: slot / abreast > 8 ? 3 : 0,
    categoryPercentage: share,
    barPercentage: abreast > 1 ? 0.9 : 1,
    barThickness: slot / abreast < 3 ? crowdedThickness : undefined,
    grouped: !overlaps,
  }));
}

function lines(scene: Scene): Marks[] {
  const { sheet, span, columns, theme, width } = scene;
  const { kind, stacked } = sheet.chart;
  const heights = columns.map((column) => (row: number) => heightOf(scene, column, row));
  const stackRows = stacked ? thinTogether(scene, heights) : undefined;
  return columns.map((column, layer) => {
    const height = (row: number): number => heightOf(scene, column, row);
    const rows = stackRows ?? thin(sheet.isEven ? rowsOf(span) : rowsAround(column, scene), height, pixelOf(scene));
    const data = rows.map((row) => ({ x: sheet.position(row), y: height(row) }));
    const isAlone = (index: number): boolean => [-1, 1].every((side) => Number.isNaN(data[index + side]?.y ?? NaN));
    const isDense = data.length > width;
    const hasDots = kind === "line" && (span.last - span.first) * FEWEST_PIXELS_BETWEEN_DOTS < width;
    const color = theme.color(column.index);
    const fill = stacked && layer > 0 ? "-1" : "origin";
    return {
      type: "line",
      label: column.name,
      data,
      borderColor: color,
      borderWidth: isDense ? 1 : 2,
      borderJoinStyle: isDense ? "bevel" : "round",
      borderCapStyle: "round",
      fill: kind === "area" && fill,
      backgroundColor: color + (stacked ? "8c" : columns.length > 1 ? "24" : "38"),
      pointBackgroundColor: color,
      pointBorderWidth: 0,
      // A value between two gaps has no line to show it.
      pointRadius: hasDots ? 3 : data.some((_, at) => isAlone(at)) ? data.map((_, at) => (isAlone(at) ? 2.5 : 0)) : 0,
      clip: span.last - span.first + 1 < sheet.length ? { left: 0, right: 0, top: 6, bottom: 6 } : 6,
    };
  });
}

/** With one more at each end, so that a line runs to the edges. */
function rowsAround({ rows }: Column, { span }: Scene): number[] {
  const start = rows.findLastIndex((row) => row <= span.first);
  const end = rows.findIndex((row) => row >= span.last);
  return rows.slice(Math.max(0, start), end < 0 ? undefined : end + 1);
}

function dots(scene: Scene): Marks[] {
  const { sheet, span, columns, theme } = scene;
  const count = span.last - span.first + 1;
  const [radius, opacity] = count > CROWD ? [1.25, "59"] : count > 300 ? [2.5, "8c"] : [4.5, "cc"];
  const series = columns.map((column) => ({
    column,
    points: column.rows
      .filter((row) => row >= span.first && row <= span.last && !Number.isNaN(cell(column, row)))
      .map((row) => ({ x: sheet.position(row), y: cell(column, row) })),
  }));
  // Dots faint enough to show a crowd's density would hide an outlier.
  const alone = count > CROWD ? loners(series.flatMap(({ points }) => points)) : new Set<Point>();
  return series.flatMap(({ column, points }): Marks[] => {
    const shared = { type: "scatter", label: column.name, pointBorderWidth: 0, clip: 6 } as const;
    const color = theme.color(column.index);
    return [
      { ...shared, data: points.filter((point) => alone.has(point)), backgroundColor: color, pointRadius: 2 },
      {
        ...shared,
        data: points.filter((point) => !alone.has(point)),
        backgroundColor: color + opacity,
        pointRadius: radius,
      },
    ];
  });
}
