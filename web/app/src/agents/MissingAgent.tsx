import type { ReactNode } from "react";
import { navigate } from "../router";
import { useIsAdmin } from "../session/session";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { defaultAgent, useAgents } from "./agents";

interface MissingAgentProps {
  /** Undefined if the thread never had one. */
  agentId: string | undefined;
  onPick: (agentId: string) => void;
}

/** A thread never moves to another vendor unasked, so this only offers. */
export function MissingAgent({ agentId, onPick }: MissingAgentProps): ReactNode {
  const fallback = defaultAgent(useAgents());
  const isAdmin = useIsAdmin();
  const action = (fallback !== undefined || isAdmin) && (
    <Button size="sm" onClick={() => (fallback ? onPick(fallback.id) : navigate("setup"))}>
      <span className="truncate">{fallback ? `Continue with ${fallback.name}` : "Add a model"}</span>
    </Button>
  );
  return (
    <Notice tone={agentId ? "warning" : "neutral"} action={action}>
      {agentId ? (
        <>
          This thread’s agent, <strong>{agentId}</strong>, is no longer {isAdmin ? "configured" : "available to you"}.
          {fallback && " Another agent will be sent the thread so far."}
          {!fallback && !isAdmin && " Ask an admin for one."}
        </>
      ) : (
        `${isAdmin ? "There is no model to chat with yet." : "Ask an admin for an agent to chat with."} You can still run tools by hand.`
      )}
    </Notice>
  );
}
