import type { OwnCall, RichPart, ToolPart } from "@sidelight/client";
import { type ReactNode, useMemo } from "react";
import { RichParts } from "../parts/RichParts";
import { Disclosure } from "../ui/Disclosure";
import { ArgumentList } from "./ArgumentList";
import { Result } from "./ToolDetails";

/** A call that the agent ran itself. The gateway has no record of it. */
export function OwnDetails({ threadId, part, own }: { threadId: string; part: ToolPart; own: OwnCall }): ReactNode {
  const argumentList = Object.keys(part.arguments).length > 0 && (
    <ArgumentList threadId={threadId} values={part.arguments} stored={part.storedArguments} />
  );
  // The arguments of an edit only say again what its diff shows better.
  const saidByDiff = own.content.some(({ kind }) => kind === "diff");
  const content = useMemo(() => own.content.map(labelOutput), [own.content]);
  return (
    <div className="tool-details">
      {!saidByDiff && argumentList && (
        <div>
          <p className="tool-heading">Arguments</p>
          {argumentList}
        </div>
      )}
      {own.content.length > 0 && <RichParts threadId={threadId} parts={content} />}
      {saidByDiff && argumentList && <Disclosure summary="Arguments">{argumentList}</Disclosure>}
      {part.result && (part.result.text || part.result.full) && (
        <div>
          <p className="tool-heading">Result</p>
          <Result threadId={threadId} result={part.result} />
        </div>
      )}
      <p className="tool-note">One of the agent’s own tools, as the agent reports it.</p>
    </div>
  );
}

function labelOutput(part: RichPart): RichPart {
  return part.kind === "code" && !part.language && !part.path ? { ...part, language: "output" } : part;
}
