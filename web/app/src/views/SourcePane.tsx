import { type ReactNode, useEffect, useState } from "react";
import { api, describeError } from "../api";
import { Highlighted } from "../markdown/Highlighted";
import { CopyButton } from "../ui/CopyButton";
import { Failure, Progress } from "./StandIns";

/** A view's HTML as text. It lies over the page, which stays mounted. */
export function SourcePane({ threadId, viewId }: { threadId: string; viewId: string }): ReactNode {
  const [source, setSource] = useState<string>();
  const [problem, setProblem] = useState<string>();

  useEffect(() => {
    if (problem !== undefined) return;
    api.viewSource(threadId, viewId).then(setSource, (error: unknown) => setProblem(describeError(error)));
  }, [threadId, viewId, problem]);

  if (problem !== undefined) {
    return <Failure heading="The source could not be loaded" cause={problem} onRetry={() => setProblem(undefined)} />;
  }
  if (source === undefined) return <Progress label="Loading the source…" />;
  return (
    <div className="view-source">
      <pre tabIndex={0} role="group" aria-label="Source of the view">
        <Highlighted code={source} language="html" />
      </pre>
      <CopyButton label="Copy the source" getText={() => source} />
    </div>
  );
}
