/** The data as a table that can be sorted. Only the rows in sight are in the document. */

import { ArrowDown, ArrowUp } from "lucide";
import { button, element, icon, place } from "./dom.ts";
import { cell, rowsOf, type Sheet } from "./sheet.ts";

/** As in chart.css. */
const ROW_HEIGHT = 32;
const SPARE_ROWS = 12;
const NARROWEST_COLUMN = 104;

interface Field {
  name: string;
  isNumber: boolean;
  text(row: number): string;
  key(row: number): number | string;
}

function fieldsOf(sheet: Sheet): Field[] {
  const { names, x } = sheet.chart;
  const name = (row: number): string => names?.values[row] ?? "";
  const label = (row: number): string => sheet.label(row);
  return [
    ...(names ? [{ name: names.field, isNumber: false, text: name, key: name }] : []),
    { name: sheet.xName, isNumber: false, text: label, key: x.scale === "category" ? label : (row) => row },
    ...sheet.columns.map((column) => ({
      name: column.name,
      isNumber: true,
      text: (row: number) => (Number.isNaN(cell(column, row)) ? "" : column.format(cell(column, row))),
      key: (row: number) => cell(column, row),
    })),
  ];
}

export function dataTable(sheet: Sheet): HTMLElement {
  const fields = fieldsOf(sheet);
  const body = element("tbody");
  const table = element("table", { "aria-rowcount": String(sheet.length + 1) });
  const scroller = element("div", { class: "table", tabindex: "0", role: "region", "aria-label": "Data" }, table);
  let order = rowsOf(sheet.whole);
  let shown = "";

  const spacer = (rows: number): HTMLElement[] => {
    const row = element("tr", { "aria-hidden": "true" });
    place(row, { height: rows * ROW_HEIGHT });
    return rows > 0 ? [row] : [];
  };
  const fill = (): void => {
    const top = Math.floor(scroller.scrollTop / ROW_HEIGHT);
    const start = Math.max(0, top - SPARE_ROWS);
    const end = Math.min(order.length, top + Math.ceil(scroller.clientHeight / ROW_HEIGHT) + SPARE_ROWS);
    if (shown === `${start}-${end}`) return;
    shown = `${start}-${end}`;
    const rows = order.slice(start, end).map((row, offset) => {
      const cells = fields.map((field, index) => {
        const text = field.text(row);
        if (index === 0) return element("th", { scope: "row", title: text }, text);
        return element("td", field.isNumber ? { class: "number" } : { title: text }, text);
      });
      return element("tr", { "aria-rowindex": String(start + offset + 2) }, ...cells);
    });
    body.replaceChildren(...spacer(start), ...rows, ...spacer(order.length - end));
  };

  const headings = fields.map((field) => {
    const heading = element("th", { scope: "col", class: field.isNumber ? "number" : "", title: field.name });
    const sort = button(
      () => {
        const now = heading.ariaSort;
        const next = now === null ? "ascending" : now === "ascending" ? "descending" : null;
        for (const other of headings) other.ariaSort = other === heading ? next : null;
        order = next ? sorted(sheet, field, next === "ascending" ? 1 : -1) : rowsOf(sheet.whole);
        shown = "";
        scroller.scrollTop = 0;
        fill();
      },
      element("span", {}, field.name),
      icon(ArrowUp),
      icon(ArrowDown),
    );
    heading.append(sort);
    return heading;
  });
  // A table that took its widths from the rows in sight would shift as it scrolls.
  const longest = sheet.chart.x.labels.reduce((most, label) => Math.max(most, label.length), 0);
  const labelWidth = Math.max(NARROWEST_COLUMN, Math.min(280, longest * 7 + 40));
  const xHeading = headings[sheet.chart.names ? 1 : 0];
  if (xHeading && labelWidth > NARROWEST_COLUMN) place(xHeading, { width: labelWidth });
  table.style.minWidth = `${labelWidth + (fields.length - 1) * NARROWEST_COLUMN}px`;
  table.append(element("thead", {}, element("tr", { "aria-rowindex": "1" }, ...headings)), body);

  fill();
  scroller.addEventListener("scroll", fill);
  new ResizeObserver(() => requestAnimationFrame(fill)).observe(scroller);
  return scroller;
}

/** Rows with no value come last either way. */
function sorted(sheet: Sheet, field: Field, direction: number): number[] {
  const collator = new Intl.Collator(undefined, { numeric: true });
  const rows = rowsOf(sheet.whole);
  const keys = rows.map((row) => field.key(row));
  const compare = (a: number | string = 0, b: number | string = 0): number =>
    typeof a === "number" && typeof b === "number" ? a - b : collator.compare(String(a), String(b));
  const filled = rows.filter((row) => !Number.isNaN(keys[row])).sort((a, b) => direction * compare(keys[a], keys[b]));
  return filled.concat(rows.filter((row) => Number.isNaN(keys[row])));
}
