import type { ReactNode } from "react";
import "./credits.css";

const NEARLY_SPENT = 0.9;

/** Shows what is left. */
export function BudgetMeter({ label, spent, limit }: { label: string; spent: number; limit: number }): ReactNode {
  const share = spent < limit ? spent / limit : 1;
  const percentLeft = Math.round(100 * (1 - share));
  return (
    <div
      className="budget-meter"
      role="meter"
      aria-label={label}
      aria-valuenow={percentLeft}
      aria-valuetext={`${percentLeft}% left`}
      data-low={share >= NEARLY_SPENT}
    >
      <span style={{ width: `${percentLeft}%` }} />
    </div>
  );
}
