import type { Token, Tokens } from "marked";
import { memo, type ReactNode, useRef } from "react";
import { CopyButton } from "../ui/CopyButton";

/** A longer cell gets room to be read in, even if the table must then scroll. */
const PROSE_CHARS = 32;

interface TableProps {
  table: Tokens.Table;
  render: (tokens: Token[]) => ReactNode;
}

export function Table({ table, render }: TableProps): ReactNode {
  const element = useRef<HTMLTableElement>(null);
  return (
    <div className="markdown-table">
      <div className="markdown-table-scroll" role="group" aria-label="Table" tabIndex={0}>
        <table ref={element}>
          <thead>
            <tr>
              {table.header.map(({ tokens, align }, column) => (
                <th key={column} scope="col" data-align={align ?? undefined}>
                  {render(tokens)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {table.rows.map((cells, row) => (
              <Row key={row} cells={cells} render={render} />
            ))}
          </tbody>
        </table>
      </div>
      <CopyButton label="Copy table" getText={() => tabSeparated(element.current)} />
    </div>
  );
}

/** What a spreadsheet takes as cells. Copying the whole message gives the Markdown. */
function tabSeparated(table: HTMLTableElement | null): string {
  const cellText = (cell: HTMLElement): string => cell.innerText.replace(/\s+/g, " ").trim();
  return [...(table?.rows ?? [])].map(({ cells }) => [...cells].map(cellText).join("\t")).join("\n");
}

const Row = memo(
  function Row({ cells, render }: { cells: Tokens.TableCell[]; render: TableProps["render"] }) {
    return (
      <tr>
        {cells.map(({ tokens, align, text }, column) => (
          <td key={column} data-align={align ?? undefined} data-prose={text.length > PROSE_CHARS || undefined}>
            {render(tokens)}
          </td>
        ))}
      </tr>
    );
  },
  // A growing table is parsed anew each time, and all but its last row come out the same.
  (before, after) => JSON.stringify(before.cells) === JSON.stringify(after.cells),
);
