import type { AgentInfo, ContextUse, Thread } from "@sidelight/client";
import { Settings, X } from "lucide-react";
import { memo, useEffect, useRef } from "react";
import { focusComposer } from "../composer/draft";
import { useLoadedThread } from "../thread/useThread";
import { Button } from "../ui/Button";
import { IconButton } from "../ui/IconButton";
import { Notice } from "../ui/Notice";
import "./agent-bar.css";
import { isCodingAgent } from "./agents";
import { ContextMeter } from "./ContextMeter";
import { FolderPicker } from "./FolderPicker";
import { OptionPickers } from "./OptionPickers";
import { STARTING, useControls } from "./useControls";

interface AgentBarProps {
  agent: AgentInfo;
  threadId: string | undefined;
  folder: string | undefined;
  /** The thread has messages, so its folder is in the header. */
  begun: boolean;
  busy: boolean;
}

/** Under the composer: where the agent works, how it is set, and how full it is. */
export const AgentBar = memo(function AgentBar({ agent, threadId, folder, begun, busy }: AgentBarProps) {
  const controls = useControls({ threadId, agentId: agent.id, folder, busy });
  const { options, problem } = controls;
  const lastContext = useLoadedThread(threadId, (thread) => contextOf(thread, agent));
  const context = controls.context ?? lastContext;
  const starting = controls.pending === STARTING;
  const offersStart = isCodingAgent(agent) && options.length === 0 && (controls.settled || starting);
  const picksFolder = agent.folders !== undefined && !begun;
  const asked = useRef(false);

  useEffect(() => {
    if (options.length === 0 || !asked.current) return;
    asked.current = false;
    // The button that had the focus has made way for the options.
    if (document.activeElement === document.body) focusComposer();
  }, [options.length]);

  function start(): void {
    asked.current = true;
    controls.start();
  }

  if (!isCodingAgent(agent) && !picksFolder && options.length === 0 && !context) return null;
  return (
    <>
      <div className="agent-bar" role="group" aria-label={`${agent.name} in this thread`}>
        {picksFolder && <FolderPicker agent={agent} threadId={threadId} threadFolder={folder} />}
        {offersStart && (
          <Button variant="ghost" size="sm" className="picker" icon={Settings} busy={starting} onClick={start}>
            <span className="truncate">{starting ? `Starting ${agent.name}…` : "Options"}</span>
          </Button>
        )}
        <OptionPickers controls={controls} />
        {context && <ContextMeter context={context} />}
      </div>
      {problem && (
        <div className="agent-problem">
          <Notice tone="warning" action={<IconButton label="Dismiss" icon={X} onClick={controls.dismiss} />}>
            <p tabIndex={0}>{problem}</p>
          </Notice>
        </div>
      )}
    </>
  );
});

/** A model API reports with each answer. A failed one may not, and another agent's says nothing about this one. */
function contextOf({ messages }: Thread, agent: AgentInfo): ContextUse | undefined {
  const last = messages.findLast((message) => message.ending?.context ?? (message.agent ?? agent.id) !== agent.id);
  return last?.agent === agent.id && !isCodingAgent(agent) ? last.ending?.context : undefined;
}
