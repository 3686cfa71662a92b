/** What the plot shows, in words: for a screen reader, and for a model that reads the screen. */

import { clip } from "../dialect.ts";
import { count } from "./format.ts";
import type { Subject } from "./plot.ts";
import { cell, type Column } from "./sheet.ts";

const LONGEST_NAME = 60;

export function kindOf({ sheet: { chart } }: Subject): string {
  const kind = `${chart.stacked ? "stacked " : ""}${chart.kind} chart`;
  return kind.charAt(0).toUpperCase() + kind.slice(1);
}

export function summarise(subject: Subject): string {
  const { sheet, span, columns } = subject;
  const label = (row: number): string => clip(sheet.label(row), LONGEST_NAME);
  const range = (column: Column): string => {
    const name = clip(column.name, LONGEST_NAME);
    const rows = column.rows.filter((row) => row >= span.first && row <= span.last && !Number.isNaN(cell(column, row)));
    if (rows.length === 0) return `${name}: no values.`;
    const at = (row: number): string => `${column.format(cell(column, row))} at ${label(row)}`;
    const lowest = rows.reduce((a, b) => (cell(column, b) < cell(column, a) ? b : a));
    const highest = rows.reduce((a, b) => (cell(column, b) > cell(column, a) ? b : a));
    return `${name}: lowest ${at(lowest)}, highest ${at(highest)}.`;
  };
  const shown = span.last - span.first + 1;
  const rows =
    shown < sheet.length ? `zoomed to ${count(shown)} of ${count(sheet.length)} rows` : `${count(shown)} in all`;
  const hidden = sheet.columns.filter((column) => !columns.includes(column));
  return [
    `${kindOf(subject)} by ${sheet.xName}, from ${label(span.first)} to ${label(span.last)} (${rows}).`,
    ...columns.map(range),
    ...(hidden.length > 0 ? [`Hidden: ${hidden.map(({ name }) => clip(name, LONGEST_NAME)).join(", ")}.`] : []),
  ].join(" ");
}
