import type { CallRecord, Edit, ResultSummary, ToolPart } from "@sidelight/client";
import { lazy, type ReactNode, Suspense, useCallback, useState } from "react";
import { api } from "../api";
import { BROWSER_TOOL } from "../browser/devices";
import { formatBytes, formatMoment } from "../format";
import { Button } from "../ui/Button";
import { useLoad } from "../ui/useLoad";
import { Verbatim } from "../ui/Verbatim";
import { ArgumentList } from "./ArgumentList";
import { withoutTerminalCodes } from "./text";

const WholeResult = lazy(() => import("./WholeResult"));

/** A larger result waits for a click. */
const EAGER_BYTES = 1_000_000;

export function ToolDetails({ threadId, part }: { threadId: string; part: ToolPart }): ReactNode {
  const decided = !["streaming", "pending", "waiting"].includes(part.state);
  return (
    <div className="tool-details">
      <div>
        <p className="tool-heading">{part.edit ? "Arguments, as changed on approval" : "Arguments"}</p>
        {part.partialArguments ? (
          <Verbatim>{part.partialArguments}</Verbatim>
        ) : (
          <ArgumentList threadId={threadId} values={part.arguments} stored={part.storedArguments} />
        )}
      </div>
      {part.edit && <Proposed threadId={threadId} edit={part.edit} />}
      {part.result && (
        <div>
          <p className="tool-heading">Result</p>
          <Result threadId={threadId} result={part.result} />
        </div>
      )}
      {decided && <Decision threadId={threadId} part={part} />}
    </div>
  );
}

/** What stood in the changed arguments before. */
function Proposed({ threadId, edit: { proposed, changed } }: { threadId: string; edit: Edit }): ReactNode {
  const before = Object.entries(proposed.arguments).filter(([name]) => changed.includes(name));
  const added = changed.filter((name) => !Object.hasOwn(proposed.arguments, name));
  return (
    <div>
      <p className="tool-heading">What the agent had proposed</p>
      {before.length > 0 && (
        <ArgumentList threadId={threadId} values={Object.fromEntries(before)} stored={proposed.storedArguments} />
      )}
      {added.length > 0 && <p className="tool-note">No value for {added.join(", ")}.</p>}
    </div>
  );
}

export function Result({ threadId, result }: { threadId: string; result: ResultSummary }): ReactNode {
  const [whole, setWhole] = useState(false);
  if (result.full && (whole || result.full.bytes <= EAGER_BYTES)) {
    return (
      <Suspense>
        <WholeResult threadId={threadId} handle={result.full} />
      </Suspense>
    );
  }
  return (
    <>
      {result.text ? <Verbatim>{withoutTerminalCodes(result.text)}</Verbatim> : <p className="tool-note">No text.</p>}
      {result.full && (
        <Button size="sm" onClick={() => setWhole(true)}>
          Show the whole result ({formatBytes(result.full.bytes)})
        </Button>
      )}
    </>
  );
}

function Decision({ threadId, part }: { threadId: string; part: ToolPart }): ReactNode {
  const { value, problem } = useLoad(useCallback(() => api.calls(threadId, { callId: part.id }), [threadId, part.id]));
  const record = value?.calls.findLast((call) => call.id === part.id);
  if (value && !record) return null;
  return (
    <p className="tool-note tool-decision">
      {record
        ? describeDecision(record)
        : problem
          ? `Its record could not be loaded. ${problem}`
          : "Loading its record…"}
      {part.via && ` Called through ${part.via}.`}
    </p>
  );
}

function describeDecision(record: CallRecord): string {
  const verb = record.state === "denied" ? "Denied" : "Allowed";
  switch (record.basis) {
    case "asked":
      return record.decidedBy
        ? `${verb} by ${record.decidedBy.replace(/^user:/, "")} on ${formatMoment(record.decidedAt)}.`
        : "Nobody answered the request for approval.";
    case "remembered":
      return "Allowed by an earlier “Always allow”, which you can revoke in Settings.";
    case "builtIn":
      return record.tool === BROWSER_TOOL
        ? "Only sites that you grant are used. A step that changes something needs your approval, or a site that you have allowed."
        : "Allowed because it is built in.";
    case "readOnly":
      return "Allowed as a read-only tool of a trusted source.";
    default:
      return `${verb} by the policy in the configuration file.`;
  }
}
