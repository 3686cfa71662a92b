import type { UsageRow } from "@sidelight/client";
import { type ReactNode, useState } from "react";
import { formatCompact, formatCount, formatCredits } from "../format";
import { Section } from "../shell/Section";
import { Button } from "../ui/Button";
import { Link } from "../ui/Link";

const FIRST_ROWS = 10;

export type Measure = Exclude<keyof UsageRow, "id" | "name">;

export const MEASURES: Record<Measure, { label: string; format: (amount: number) => string }> = {
  turns: { label: "Turns", format: formatCount },
  inputTokens: { label: "Input tokens", format: formatCompact },
  outputTokens: { label: "Output tokens", format: formatCompact },
  calls: { label: "Tool calls", format: formatCount },
  credits: { label: "Credits", format: formatCredits },
};

interface UsageTableProps {
  noun: string;
  rows: UsageRow[];
  measures: Measure[];
  /** Where a row's entries in the audit log are. */
  pathOf: (id: string) => string;
}

export function UsageTable({ noun, rows, measures, pathOf }: UsageTableProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  if (rows.length === 0) return null;
  return (
    <Section title={`By ${noun}`}>
      <div className="usage-scroller">
        <table className="admin-table usage-table">
          <thead>
            <tr>
              <th>Name</th>
              {measures.map((measure) => (
                <th key={measure}>{MEASURES[measure].label}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {(showsAll ? rows : rows.slice(0, FIRST_ROWS)).map((row) => (
              <tr key={row.id}>
                <th scope="row" className="truncate">
                  <Link to={pathOf(row.id)} title={`Show ${row.name} in the audit log`}>
                    {row.name}
                  </Link>
                </th>
                {measures.map((measure) => (
                  <td key={measure} title={String(row[measure])}>
                    {MEASURES[measure].format(row[measure])}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > FIRST_ROWS && (
        <div className="load-more admin-card-foot">
          <Button variant="ghost" size="sm" onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? `Show the first ${FIRST_ROWS}` : `Show all ${formatCount(rows.length)}`}
          </Button>
        </div>
      )}
    </Section>
  );
}
