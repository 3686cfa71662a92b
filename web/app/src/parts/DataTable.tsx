import type { JsonValue, TablePart } from "@sidelight/client";
import { ArrowDown, ArrowUp, ChevronsUpDown, Table2 } from "lucide-react";
import { memo, type ReactNode, useMemo, useRef, useState } from "react";
import { formatCounted } from "../format";
import { CopyButton } from "../ui/CopyButton";
import { LoadMore } from "../ui/LoadMore";
import { cellText, csvOf, isNumeric, type Sorting, sortRows } from "./cells";
import "./table.css";

/** Rows are drawn this many at a time, as the reader scrolls. Sorting and copying take all of them. */
const PAGE_ROWS = 100;
/** A longer cell gets room to be read in, even if the table must then scroll. */
const PROSE_CHARS = 32;

export function DataTable({ table: { headers, rows: given, title } }: { table: TablePart }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [sorting, setSorting] = useState<Sorting>();
  const [drawn, setDrawn] = useState(PAGE_ROWS);
  const rows = useMemo(() => (sorting ? sortRows(given, sorting) : given), [given, sorting]);
  const numeric = useMemo(() => headers.map((_, column) => isNumeric(given, column)), [headers, given]);

  /** Up, then down, then as the agent gave them. */
  function sortBy(column: number): void {
    if (sorting?.column !== column) setSorting({ column, direction: "ascending" });
    else setSorting(sorting.direction === "ascending" ? { column, direction: "descending" } : undefined);
    setDrawn(PAGE_ROWS);
    scroller.current?.scrollTo({ top: 0 });
  }

  return (
    <figure className="rich-card data-table">
      <figcaption className="rich-header">
        <Table2 size={14} aria-hidden />
        {title && (
          <bdi className="truncate" title={title}>
            {title}
          </bdi>
        )}{" "}
        <small>{formatCounted(rows.length, "row")}</small>
        <CopyButton label="Copy as CSV" getText={() => csvOf({ headers, rows })} />
      </figcaption>
      <div className="data-table-scroll" ref={scroller} role="group" aria-label={title || "Table"} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {headers.map((header, column) => {
                const direction = sorting?.column === column ? sorting.direction : undefined;
                const Icon = direction ? { ascending: ArrowUp, descending: ArrowDown }[direction] : ChevronsUpDown;
                return (
                  <th key={column} scope="col" aria-sort={direction} data-numeric={numeric[column] || undefined}>
                    <button type="button" title="Sort by this column" onClick={() => sortBy(column)}>
                      {header}
                      <Icon size={12} aria-hidden />
                    </button>
                  </th>
                );
              })}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, drawn).map((cells, index) => (
              <Row key={index} cells={cells} numeric={numeric} />
            ))}
          </tbody>
        </table>
        {rows.length === 0 && <p className="list-note">No rows.</p>}
        {drawn < rows.length && (
          <LoadMore
            key={drawn}
            label="Show more rows"
            load={() => Promise.resolve(setDrawn(drawn + PAGE_ROWS))}
            scroller={scroller}
          />
        )}
      </div>
    </figure>
  );
}

const Row = memo(function Row({ cells, numeric }: { cells: JsonValue[]; numeric: boolean[] }) {
  return (
    <tr>
      {numeric.map((isNumber, column) => {
        const text = cellText(cells[column]);
        return (
          <td key={column} data-numeric={isNumber || undefined} data-prose={text.length > PROSE_CHARS || undefined}>
            {text}
          </td>
        );
      })}
    </tr>
  );
});
