import { type CostKind, SourceList, type ThreadCost } from "@sidelight/client";
import { memo, type ReactNode, useEffect, useMemo, useState } from "react";
import { findAgent, useAgents } from "../agents/agents";
import { api } from "../api";
import { formatCredits } from "../format";
import { connection } from "../session/connection";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { useStore } from "../ui/useStore";
import { creditWords } from "./amounts";
import { BudgetRows } from "./BudgetRows";
import "./credits.css";

const KINDS: Record<CostKind, string> = { model: "Agent", tool: "Tool", voice: "Voice" };
const VOICE_USES: Record<string, string> = { conversation: "Conversation", dictation: "Dictation" };

interface CostButtonProps {
  threadId: string;
  /** Changes when a turn ends, and so when the cost is settled. */
  lastAnswerId: string | undefined;
}

export default memo(function CostButton({ threadId, lastAnswerId }: CostButtonProps) {
  const source = useMemo(() => new SourceList(() => api.threadCost(threadId), connection, []), [threadId]);
  const cost = useStore(source).value;
  const [open, setOpen] = useState(false);

  useEffect(() => void source.refresh(), [source, lastAnswerId, open]);
  // Voice is paid for outside any turn.
  useEffect(
    () =>
      connection.onFrame((frame) => {
        if (frame.type === "voice" && frame.clock !== "running") void source.refresh();
      }),
    [source],
  );

  if (!cost?.credits) return null;
  const total = creditWords(cost.credits);
  return (
    <>
      <Button
        variant="ghost"
        size="sm"
        className="thread-cost"
        aria-label={`Cost: ${total}`}
        onClick={() => setOpen(true)}
      >
        {total}
      </Button>
      {open && (
        <Dialog title="What this thread cost" kind="list" onClose={() => setOpen(false)}>
          <div className="cost-details" role="group" aria-label="Cost and budgets" tabIndex={0}>
            <Breakdown cost={cost} />
            <div className="card">
              <BudgetRows />
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
});

function Breakdown({ cost }: { cost: ThreadCost }): ReactNode {
  const agents = useAgents();
  return (
    <table className="cost-table">
      <thead>
        <tr>
          <th scope="col">Used</th>
          <th scope="col">Credits</th>
        </tr>
      </thead>
      <tbody>
        {cost.items.map(({ kind, name, credits }) => (
          <tr key={`${kind}:${name}`}>
            <td>
              {(kind === "model" && findAgent(agents, name)?.name) || (kind === "voice" && VOICE_USES[name]) || name}{" "}
              <span className="badge">{KINDS[kind]}</span>
            </td>
            <td>{formatCredits(credits)}</td>
          </tr>
        ))}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row">Total</th>
          <td>{formatCredits(cost.credits)}</td>
        </tr>
      </tfoot>
    </table>
  );
}
