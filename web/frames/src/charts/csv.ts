import { cell, rowsOf, type Sheet } from "./sheet.ts";

/** Every row and series, with numbers unrounded. The byte order mark tells Excel that it is UTF-8. */
export function csvOf(sheet: Sheet): string {
  const { x, names } = sheet.chart;
  const withUnit = (name: string, { prefix, suffix }: typeof x.unit): string =>
    text(prefix + suffix === "" ? name : `${name} (${prefix}${suffix})`);
  const headings = [
    withUnit(x.title || x.field, x.unit),
    ...sheet.columns.map(({ name, unit }) => withUnit(name, unit)),
  ];
  const rows = rowsOf(sheet.whole).map((row) => [
    ...(names ? [text(names.values[row] ?? "")] : []),
    x.scale === "number" ? x.values[row] : text(x.labels[row] ?? ""),
    ...sheet.columns.map((column) => (Number.isNaN(cell(column, row)) ? "" : cell(column, row))),
  ]);
  const lines = [names ? [text(names.field), ...headings] : headings, ...rows].map((cells) => `${cells.join(",")}\r\n`);
  return `\uFEFF${lines.join("")}`;
}

/**
 * An apostrophe keeps a spreadsheet from running text as a formula. One that splits at semicolons or tabs starts a cell
 * there whatever the quotes say.
 */
function text(value: string): string {
  const isNumber = /^-?\d+(\.\d+)?$/.test(value);
  const inert = isNumber ? value : value.replace(/(^|[;\t\r\n])(?=[ "]*[-+=@－＋＝＠])/g, "$1'");
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
