import type { OwnCall, ToolPart } from "@sidelight/client";
import { Globe, Wrench } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { BROWSER_TOOL } from "../browser/devices";
import { formatDuration } from "../format";
import { DiffCounts } from "../parts/DiffCounts";
import { useSession } from "../session/session";
import { useSourceName } from "../tools/catalogue";
import { Disclosure } from "../ui/Disclosure";
import { Spinner } from "../ui/Spinner";
import { useNow } from "../ui/useNow";
import { ViewCard } from "../views/ViewCard";
import { answerIn, builtInName } from "./builtInName";
import { shownState, STATES } from "./callStates";
import { categoryOf } from "./categories";
import { OwnDetails } from "./OwnDetails";
import { ToolDetails } from "./ToolDetails";
import { ToolProgress } from "./ToolProgress";

const StepList = lazy(() => import("../browser/StepList"));

export function ToolCall({ threadId, part }: { threadId: string; part: ToolPart }): ReactNode {
  const { views } = useSession().settings;
  const hasSteps = part.steps !== undefined || (part.tool === BROWSER_TOOL && part.state === "failed");
  return (
    <>
      <Disclosure className={`tool-row tool-${shownState(part)}`} summary={<Summary part={part} />}>
        {part.own ? (
          <OwnDetails threadId={threadId} part={part} own={part.own} />
        ) : (
          <ToolDetails threadId={threadId} part={part} />
        )}
      </Disclosure>
      {hasSteps && (
        <Suspense>
          <StepList threadId={threadId} part={part} />
        </Suspense>
      )}
      {views && ((part.name === "show_view" && !part.own) || part.view) && (
        <ViewCard key={part.id} threadId={threadId} part={part} />
      )}
    </>
  );
}

function Summary({ part }: { part: ToolPart }): ReactNode {
  const state = shownState(part);
  const { label, icon } = STATES[state] ?? { label: state, icon: Wrench };
  const doneIcon = part.own ? categoryOf(part.own.category).icon : part.steps && Globe;
  const Icon = (state === "done" && doneIcon) || icon;
  const answer = answerIn(part);
  const progress = state === "running" ? part.progress : undefined;
  return (
    <>
      <span className="row-icon">{Icon ? <Icon size={14} aria-hidden /> : <Spinner />}</span>
      {part.own ? <OwnName own={part.own} name={part.name} /> : <Name part={part} />}{" "}
      {part.edit && (
        <span className="badge" title="The arguments were changed on approval">
          Edited
        </span>
      )}{" "}
      <span className={answer ? "tool-state truncate" : "tool-state"}>
        {progress ? <ToolProgress progress={progress} /> : (answer ?? label)}
      </span>{" "}
      {part.startedAt !== undefined && (
        <span className="tool-time">
          {state === "running" && <Elapsed since={part.startedAt} />}
          {part.endedAt !== undefined && formatDuration(part.endedAt - part.startedAt)}
        </span>
      )}
    </>
  );
}

function Name({ part }: { part: ToolPart }): ReactNode {
  const [, source, name = part.name] = /^([^.]+)\.(.+)$/.exec(part.tool ?? "") ?? [];
  const sourceName = useSourceName(source) ?? part.view?.app?.sourceName ?? source;
  const friendly = builtInName(part);
  return (
    <>
      {sourceName && !friendly && <span className="tool-source truncate">{sourceName}</span>}{" "}
      <span className="tool-name truncate" title={friendly}>
        {friendly ?? name}
      </span>
    </>
  );
}

function OwnName({ own, name }: { own: OwnCall; name: string }): ReactNode {
  const diffs = own.content.filter((part) => part.kind === "diff");
  const total = (side: "added" | "removed"): number => diffs.reduce((sum, diff) => sum + diff[side], 0);
  const title = own.title || name;
  return (
    <>
      <span className="tool-name truncate" title={title}>
        {title}
      </span>{" "}
      {diffs.length > 0 && <DiffCounts added={total("added")} removed={total("removed")} />}
    </>
  );
}

function Elapsed({ since }: { since: number }): ReactNode {
  const seconds = Math.floor((useNow(1_000) - since) / 1_000);
  return seconds > 0 && `${seconds} s`;
}
