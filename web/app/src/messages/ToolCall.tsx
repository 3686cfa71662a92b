import type { CallState, ToolPart } from "@sidelight/client";
import { Ban, CircleAlert, CircleHelp, CircleSlash, Hand, type LucideIcon, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { formatDuration } from "../format";
import { useSession } from "../session/session";
import { useSourceName } from "../tools/catalogue";
import { Disclosure } from "../ui/Disclosure";
import { Spinner } from "../ui/Spinner";
import { useNow } from "../ui/useNow";
import { ViewCard } from "../views/ViewCard";
import { ToolDetails } from "./ToolDetails";
import { ToolProgress } from "./ToolProgress";

/** A state without an icon is still in progress. */
const STATES: Record<CallState, { label: string; icon?: LucideIcon }> = {
  streaming: { label: "Writing" },
  pending: { label: "Starting" },
  waiting: { label: "Waiting for you", icon: Hand },
  running: { label: "Running" },
  done: { label: "Done", icon: Wrench },
  failed: { label: "Failed", icon: CircleAlert },
  denied: { label: "Denied", icon: Ban },
  cancelled: { label: "Not run", icon: CircleSlash },
  unknown: { label: "Outcome unknown", icon: CircleHelp },
};

export function ToolCall({ threadId, part }: { threadId: string; part: ToolPart }): ReactNode {
  const { views } = useSession().settings;
  return (
    <>
      <Disclosure className={`tool-row tool-${part.state}`} summary={<Summary part={part} />}>
        <ToolDetails threadId={threadId} part={part} />
      </Disclosure>
      {views && (part.name === "show_view" || part.view) && <ViewCard key={part.id} threadId={threadId} part={part} />}
    </>
  );
}

function Summary({ part }: { part: ToolPart }): ReactNode {
  const { label, icon: Icon } = STATES[part.state] ?? { label: part.state, icon: Wrench };
  const [, source, name = part.name] = /^([^.]+)\.(.+)$/.exec(part.tool ?? "") ?? [];
  const sourceName = useSourceName(source) ?? part.view?.app?.sourceName ?? source;
  const progress = part.state === "running" ? part.progress : undefined;
  return (
    <>
      <span className="row-icon">{Icon ? <Icon size={14} aria-hidden /> : <Spinner />}</span>
      {sourceName && <span className="tool-source truncate">{sourceName}</span>}{" "}
      <span className="tool-name truncate">{name}</span>{" "}
      <span className="tool-state">{progress ? <ToolProgress progress={progress} /> : label}</span>{" "}
      {part.startedAt !== undefined && (
        <span className="tool-time">
          {part.state === "running" && <Elapsed since={part.startedAt} />}
          {part.endedAt !== undefined && formatDuration(part.endedAt - part.startedAt)}
        </span>
      )}
    </>
  );
}

function Elapsed({ since }: { since: number }): ReactNode {
  const seconds = Math.floor((useNow(1_000) - since) / 1_000);
  return seconds > 0 && `${seconds} s`;
}
