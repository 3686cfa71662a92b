import type { Progress } from "@sidelight/client";
import type { ReactNode } from "react";
import { formatCount } from "../format";

/** A bar if the tool knows its total, and what it last said. */
export function ToolProgress({ progress: { progress, total, message } }: { progress: Progress }): ReactNode {
  const percent = total && total > 0 ? Math.floor(100 * Math.min(Math.max(progress / total, 0), 1)) : undefined;
  return (
    <span className="tool-progress">
      {percent !== undefined && (
        <>
          <span className="tool-bar" aria-hidden>
            <span style={{ width: `${percent}%` }} />
          </span>
          <span className="tool-percent">{percent}%</span>{" "}
        </>
      )}
      <span className="truncate">{message || (percent === undefined && `${formatCount(progress)} so far`)}</span>
    </span>
  );
}
