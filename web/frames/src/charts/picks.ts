/** A chart's own hit test: a click gives a data point, and a box gives the points inside it. */

import type { Item, Rect } from "@sidelight/sdk/picking";
import { clip } from "../dialect.ts";
import type { HitTest } from "../guest/pointing.ts";
import { count } from "./format.ts";
import { heightOf } from "./marks.ts";
import { rowAt, type Spot, valuesAt } from "./pointing.ts";
import type { Drawing } from "./scene.ts";
import { cell, type Column, type Sheet } from "./sheet.ts";

/** More than the host takes become one pick. */
const MOST_PICKS = 50;
const MOST_LISTED = 300;
const DOT = 14;

interface Mark {
  column: Column;
  row: number;
  /** On the canvas. */
  rect: Rect;
  /** Where its value is read: the middle of a dot, the end of a bar. */
  tip: Spot;
}

/** It leaves alone what is not the plot, such as the title and the table. */
export function chartHitTest(current: () => Drawing | undefined): HitTest {
  return {
    elementAt(x, y) {
      const drawing = current();
      if (!drawing) return undefined;
      const canvas = drawing.canvas.getBoundingClientRect();
      if (!holds(canvas, { x, y })) return undefined;
      const spot = { x: x - canvas.x, y: y - canvas.y };
      const row = rowAt(drawing, spot);
      if (row === undefined) return null;
      const marks = valuesAt(drawing, row).map((column) => markOf(drawing, column, row));
      const [nearest] = marks.sort((a, b) => distance(a.rect, spot) - distance(b.rect, spot));
      return nearest ? itemOf(drawing.scene.sheet, nearest, canvas) : null;
    },
    itemsIn(box) {
      const drawing = current();
      if (!drawing) return undefined;
      const canvas = drawing.canvas.getBoundingClientRect();
      if (box.y + box.height < canvas.top || box.y > canvas.bottom) return undefined;
      const marks = marksIn(drawing, { ...box, x: box.x - canvas.x, y: box.y - canvas.y });
      const { sheet } = drawing.scene;
      return marks.length > MOST_PICKS
        ? [crowdOf(sheet, marks, box)]
        : marks.map((mark) => itemOf(sheet, mark, canvas));
    },
  };
}

function marksIn(drawing: Drawing, box: Rect): Mark[] {
  const { sheet, span } = drawing.scene;
  const marks: Mark[] = [];
  for (let row = span.first; row <= span.last; row++) {
    for (const column of valuesAt(drawing, row)) {
      const mark = markOf(drawing, column, row);
      const { x, y, width, height } = mark.rect;
      // In a stack, the end of one bar is the start of the next.
      const holdsTip = !sheet.chart.stacked && holds(box, mark.tip);
      if (holdsTip || holds(box, { x: x + width / 2, y: y + height / 2 })) marks.push(mark);
    }
  }
  return marks;
}

function markOf(drawing: Drawing, column: Column, row: number): Mark {
  const { scene, along, across, isSideways } = drawing;
  const { kind, stacked } = scene.sheet.chart;
  const at = along.getPixelForValue(scene.sheet.position(row));
  if (kind !== "bar") {
    const tip = { x: at, y: across.getPixelForValue(heightOf(scene, column, row)) };
    return { column, row, tip, rect: { x: tip.x - DOT / 2, y: tip.y - DOT / 2, width: DOT, height: DOT } };
  }

  const value = cell(column, row);
  // Bars below zero make a stack of their own.
  const under = scene.columns.filter((other) => stacked && other.index < column.index && cell(other, row) * value > 0);
  const base = under.reduce((sum, other) => sum + cell(other, row), 0);
  const [from, to] = [across.getPixelForValue(base), across.getPixelForValue(base + value)];
  const { offset, thickness } = drawing.laneOf(column);
  const [side, start, length] = [at + offset - thickness / 2, Math.min(from, to), Math.abs(to - from)];
  return isSideways
    ? { column, row, tip: { x: to, y: at + offset }, rect: { x: start, y: side, width: length, height: thickness } }
    : { column, row, tip: { x: at + offset, y: to }, rect: { x: side, y: start, width: thickness, height: length } };
}

function itemOf(sheet: Sheet, mark: Mark, canvas: Rect): Item {
  const { column, row, rect } = mark;
  const { x, names } = sheet.chart;
  const name = names?.values[row];
  return {
    id: `${column.index}:${row}`,
    label: `${name ?? sheet.label(row)} · ${column.name}: ${column.format(cell(column, row))}`,
    text: pairsOf(sheet, mark).join("\n"),
    data: { name, x: (x.scale === "number" ? x.values : x.labels)[row], series: column.name, value: cell(column, row) },
    rect: { ...rect, x: rect.x + canvas.x, y: rect.y + canvas.y },
  };
}

/** The range of each series, which is always whole, and then as many of the points as there is room for. */
function crowdOf(sheet: Sheet, marks: Mark[], rect: Rect): Item {
  const series = sheet.columns.flatMap((column) => {
    const values = marks.filter((mark) => mark.column === column).map(({ row }) => cell(column, row));
    if (values.length === 0) return [];
    const [lowest, highest] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
    const mean = values.reduce((a, b) => a + b) / values.length;
    return [{ series: clip(column.name, 60), points: values.length, lowest, highest, mean }];
  });
  const [from, to] = [marks[0], marks.at(-1)].map((mark) => sheet.label(mark?.row ?? 0));
  const label = `${count(marks.length)} points, ${from} to ${to}`;
  const heading = marks.length > MOST_LISTED ? `${label}. The first ${MOST_LISTED}:` : `${label}:`;
  const lines = marks.slice(0, MOST_LISTED).map((mark) => pairsOf(sheet, mark).join(", "));
  return { id: "points", label, text: [heading, ...lines].join("\n"), data: { from, to, series }, rect };
}

function pairsOf(sheet: Sheet, { column, row }: Mark): string[] {
  const { names } = sheet.chart;
  return [
    ...(names ? [`${names.field}: ${names.values[row]}`] : []),
    `${sheet.xName}: ${sheet.label(row)}`,
    `${column.name}: ${column.format(cell(column, row))}`,
  ];
}

function holds({ x, y, width, height }: Rect, spot: Spot): boolean {
  return spot.x >= x && spot.x <= x + width && spot.y >= y && spot.y <= y + height;
}

function distance({ x, y, width, height }: Rect, spot: Spot): number {
  return Math.hypot(Math.max(x - spot.x, 0, spot.x - x - width), Math.max(y - spot.y, 0, spot.y - y - height));
}
