import type { Message, Usage } from "@sidelight/client";
import { ChevronDown, GitFork, Pencil, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { agentDetail, useAgents } from "../agents/agents";
import { formatCompact, formatCount, formatMoment, formatTime } from "../format";
import { CopyButton } from "../ui/CopyButton";
import { IconButton } from "../ui/IconButton";
import { Menu } from "../ui/Menu";
import { toastOnFailure } from "../ui/toast";
import { openEdit } from "./edits";
import { forkFrom } from "./fork";
import { speakerName, speakerOf } from "./speakers";
import { copyOf, isAnswer, isTyped } from "./text";
import { useRetry } from "./useRetry";

interface MessageActionsProps {
  threadId: string;
  message: Message;
  replaced: boolean;
}

export function MessageActions({ threadId, message, replaced }: MessageActionsProps): ReactNode {
  const list = useAgents();
  const usage = message.ending?.usage;
  const hasText = message.parts.some((part) => ["text", "rich", "quote"].includes(part.kind));
  return (
    <div className="message-actions">
      <span className="message-buttons">
        {hasText && (
          <CopyButton label={message.role === "user" ? "Copy text" : "Copy answer"} getText={() => copyOf(message)} />
        )}
        {!replaced && isTyped(message) && (
          <IconButton label="Edit" icon={Pencil} onClick={() => openEdit(message.id)} />
        )}
        {!replaced && isAnswer(message) && <RetryButtons threadId={threadId} message={message} />}
        <IconButton
          label="Fork from here"
          icon={GitFork}
          onClick={(event) => event.detail < 2 && toastOnFailure(forkFrom(threadId, message.id))}
        />
      </span>
      <time dateTime={new Date(message.createdAt).toISOString()} title={formatMoment(message.createdAt)}>
        {formatTime(message.createdAt)}
      </time>
      {isAnswer(message) && list.agents.length > 1 && (
        <span className="truncate">{speakerName(list, speakerOf(message))}</span>
      )}
      {usage && usage.inputTokens + usage.outputTokens > 0 && <UsageNote usage={usage} />}
    </div>
  );
}

function RetryButtons({ threadId, message }: { threadId: string; message: Message }): ReactNode {
  const { agents } = useAgents();
  const { retry, dialog } = useRetry(threadId, message.id);
  return (
    <>
      <IconButton label="Retry this answer" icon={RotateCw} onClick={() => retry()} />
      {agents.length > 1 && (
        <Menu
          label="Retry with"
          items={agents.map((agent) => ({
            id: agent.id,
            label: agent.name,
            detail: agentDetail(agent),
            group: "Retry with",
            onSelect: () => retry(agent.id),
          }))}
          trigger={(props) => (
            <IconButton className="retry-with" label="Retry with another agent" icon={ChevronDown} {...props} />
          )}
        />
      )}
      {dialog}
    </>
  );
}

function UsageNote({ usage }: { usage: Usage }): ReactNode {
  const exact = [
    `${formatCount(usage.inputTokens)} input tokens`,
    `${formatCount(usage.cacheReadTokens)} of them read from the cache, ${formatCount(usage.cacheWriteTokens)} written to it`,
    `${formatCount(usage.outputTokens)} output tokens`,
  ];
  return (
    <span className="usage truncate" title={exact.join("\n")}>
      {formatCompact(usage.inputTokens)} tokens in
      {usage.cacheReadTokens > 0 && ` (${formatCompact(usage.cacheReadTokens)} cached)`},{" "}
      {formatCompact(usage.outputTokens)} out
    </span>
  );
}
