import type { Thread } from "@sidelight/client";
import { type ReactNode, useCallback } from "react";
import { defaultAgent, findAgent, pickedAgent, useAgents } from "../agents/agents";
import { MissingAgent } from "../agents/MissingAgent";
import { api } from "../api";
import { Asks, canDraw } from "../asks/Asks";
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
  // Not by `status`: a thread also waits for an app's ask, which belongs to no turn.
  const busy = thread?.messages.findLast((message) => message.open) !== undefined;
  const asks = thread?.asks ?? [];

  const stop = useCallback(() => threadId && toastOnFailure(api.interrupt(threadId)), [threadId]);
  const pick = useCallback(
    (agent: string) => (threadId ? toastOnFailure(api.updateThread(threadId, { agent })) : pickedAgent.set(agent)),
    [threadId],
  );
  useUnconsumedEscape(() => busy && !asks.some(canDraw) && stop());

  return (
    <div className="dock column">
      <Asks threadId={threadId} asks={asks} />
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
