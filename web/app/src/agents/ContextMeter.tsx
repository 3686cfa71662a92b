import type { ContextUse, Cost } from "@sidelight/client";
import type { ReactNode } from "react";
import { formatCompact } from "../format";

const NEARLY_FULL_PERCENT = 85;

export function ContextMeter({ context: { used, size, cost } }: { context: ContextUse }): ReactNode {
  const percent = Math.min(100, Math.round((100 * used) / size));
  const tokens = `${formatCompact(used)} of ${formatCompact(size)} tokens`;
  return (
    <span className="context-use">
      {cost && <span title="What this session has cost, as the agent reckons it">{formatCost(cost)}</span>}
      {size > 0 && (
        <span
          role="meter"
          aria-label="Context used"
          aria-valuenow={percent}
          aria-valuetext={tokens}
          title={`Context used: ${tokens}`}
          data-full={percent >= NEARLY_FULL_PERCENT}
        >
          <svg width={14} height={14} viewBox="0 0 14 14" aria-hidden>
            <circle cx={7} cy={7} r={6} opacity={0.25} />
            <circle cx={7} cy={7} r={6} pathLength={100} strokeDasharray={`${percent} 100`} />
          </svg>
          {percent}%
        </span>
      )}
    </span>
  );
}

function formatCost({ amount, currency }: Cost): string {
  // The agent names the currency, and `Intl` throws on anything but three letters.
  if (!/^[a-z]{3}$/i.test(currency)) return `${amount.toFixed(2)} ${currency}`;
  return amount.toLocaleString("en", { style: "currency", currency });
}
