import type { Thread } from "@sidelight/client";
import { type ReactNode, useCallback } from "react";
import { AgentBar } from "../agents/AgentBar";
import { defaultAgent, findAgent, pickedAgent, useAgents } from "../agents/agents";
import { MissingAgent } from "../agents/MissingAgent";
import { api } from "../api";
import { Asks, canDraw } from "../asks/Asks";
import { LongTurnOffer } from "../away/LongTurnOffer";
import { DropZone } from "../attachments/DropZone";
import { toastOnFailure } from "../ui/toast";
import { useStore } from "../ui/useStore";
import { useUnconsumedEscape } from "../ui/useUnconsumedEscape";
import { VoiceOutlet } from "../voice/VoiceOutlet";
import { Composer } from "./Composer";
import "./composer.css";
import { NEW_THREAD } from "./draft";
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
  const agent = findAgent(list, agentId);
  // Until the thread has come, its agent is a guess.
  const loading = threadId !== undefined && !thread;
  // Not by `status`: a thread also waits for an app's ask or a standing dialog, which belong to no turn.
  const busy = thread?.messages.findLast((message) => message.open) !== undefined;
  const asks = thread?.asks ?? [];

  const stop = useCallback(() => threadId && toastOnFailure(api.interrupt(threadId)), [threadId]);
  const pick = useCallback(
    (id: string) => (threadId ? toastOnFailure(api.updateThread(threadId, { agent: id })) : pickedAgent.set(id)),
    [threadId],
  );
  useUnconsumedEscape(() => busy && !asks.some(canDraw) && stop());

  return (
    <div className="dock column">
      <DropZone threadId={threadId ?? NEW_THREAD} />
      {busy && asks.length === 0 && <LongTurnOffer key={threadId} />}
      <Asks threadId={threadId} asks={asks} />
      {thread && thread.queued.length > 0 && <Queue threadId={thread.id} messages={thread.queued} />}
      {!agent && <MissingAgent agentId={agentId} onPick={pick} />}
      <VoiceOutlet asking={asks.some(canDraw)} />
      <Composer threadId={threadId} agent={agent} busy={busy} onPickAgent={pick} onStop={stop} />
      {agent && !loading && (
        <AgentBar
          agent={agent}
          threadId={threadId}
          folder={thread?.folder}
          begun={Boolean(thread?.messages.length)}
          busy={busy}
        />
      )}
    </div>
  );
}
