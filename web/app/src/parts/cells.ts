// A table's cells: as text, in order, and as CSV.

import type { JsonValue, TablePart } from "@sidelight/client";

export interface Sorting {
  column: number;
  direction: "ascending" | "descending";
}

/** A figure as models write them, such as `-1,200.50`, `$5` or `12%`. */
const FIGURE = /^[-+−]?[$€£¥]?[-−]?(\d{1,3}(,\d{3})+|\d+|(?=\.))(\.\d+)?(e[-+]?\d+)? ?[%€]?$/i;

const collator = new Intl.Collator(undefined, { numeric: true });

export function cellText(cell: JsonValue | undefined): string {
  if (cell === null || cell === undefined) return "";
  return typeof cell === "string" ? cell : JSON.stringify(cell);
}

export function isNumeric(rows: JsonValue[][], column: number): boolean {
  const keys = rows.map((row) => keyOf(row[column])).filter((key) => key !== undefined);
  return keys.length > 0 && keys.every((key) => typeof key === "number");
}

/** Numbers come before text. In both directions, empty cells are last and equal rows keep their order. */
export function sortRows(rows: JsonValue[][], { column, direction }: Sorting): JsonValue[][] {
  const sign = direction === "ascending" ? 1 : -1;
  return rows
    .map((row) => ({ row, key: keyOf(row[column]) }))
    .sort(({ key: left }, { key: right }) => {
      if (left === undefined || right === undefined) return Number(left === undefined) - Number(right === undefined);
      if (typeof left === "number") return typeof right === "number" ? sign * (left - right) : -1;
      return typeof right === "number" ? 1 : sign * collator.compare(left, right);
    })
    .map(({ row }) => row);
}

export function csvOf({ headers, rows }: TablePart): string {
  return [headers, ...rows].map((row) => `${headers.map((_, column) => csvCell(row[column])).join(",")}\r\n`).join("");
}

function keyOf(cell: JsonValue | undefined): number | string | undefined {
  if (typeof cell === "number") return cell;
  const text = cellText(cell).trim();
  if (text === "") return undefined;
  const number = FIGURE.test(text) ? Number(text.replace("−", "-").replace(/[$€£¥%, ]/g, "")) : NaN;
  return Number.isFinite(number) ? number : text;
}

/**
 * An apostrophe keeps a spreadsheet from running text as a formula. One that splits at semicolons or tabs starts a cell
 * there whatever the quotes say.
 */
function csvCell(cell: JsonValue | undefined): string {
  const text = cellText(cell);
  if (typeof cell === "number" || /^-?\d+(\.\d+)?$/.test(text)) return text;
  const inert = text.replace(/(^|[;\t\r\n])(?=[ "]*[-+=@－＋＝＠])/g, "$1'");
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
