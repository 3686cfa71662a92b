import type { Thread } from "@sidelight/client";
import { type ReactNode, useCallback } from "react";
import { defaultAgent, findAgent, pickedAgent, useAgents } from "../agents/agents";
import { MissingAgent } from "../agents/MissingAgent";
import { api } from "../api";
import { ApprovalCard } from "../asks/ApprovalCard";
import { toastOnFailure } from "../ui/toast";
import { useStore } from "../ui/useStore";
import { useUnconsumedEscape } from "../ui/useUnconsumedEscape";
import { Composer } from "./Composer";
import "./composer.css";
import { Queue } from "./Queue";

interface DockProps {
  threadId: string | undefined;
  /** Undefined for a new thread, and while one loads. */
  thread: Thread | undefined;
}

/** The composer, and whatever waits above it. */
export function Dock({ threadId, thread }: DockProps): ReactNode {
  const list = useAgents();
  const picked = findAgent(list, useStore(pickedAgent));
  const agentId = thread?.agent ?? (threadId ? undefined : picked?.id) ?? defaultAgent(list)?.id;
  const agentMissing = !findAgent(list, agentId);
  const busy = thread !== undefined && thread.status !== "idle";
  const approvals = thread?.asks.filter((ask) => ask.kind === "approval") ?? [];
  const approval = approvals[0];

  const stop = useCallback(() => threadId && toastOnFailure(api.interrupt(threadId)), [threadId]);
  const pick = useCallback(
    (agent: string) => (threadId ? toastOnFailure(api.updateThread(threadId, { agent })) : pickedAgent.set(agent)),
    [threadId],
  );
  useUnconsumedEscape(() => busy && !approval && stop());

  return (
    <div className="dock column">
      {thread && approval && (
        <ApprovalCard key={approval.id} threadId={thread.id} ask={approval} others={approvals.length - 1} />
      )}
      {thread && thread.queued.length > 0 && <Queue threadId={thread.id} messages={thread.queued} />}
      {agentMissing && <MissingAgent agentId={agentId} onPick={pick} />}
      <Composer
        threadId={threadId}
        agentId={agentId}
        canSend={!agentMissing}
        busy={busy}
        onPickAgent={pick}
        onStop={stop}
      />
    </div>
  );
}
