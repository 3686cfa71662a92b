import type { Approval } from "@sidelight/client";
import { Hand } from "lucide-react";
import type { ReactNode } from "react";
import { ArgumentList } from "../messages/ArgumentList";
import { Button } from "../ui/Button";
import { Disclosure } from "../ui/Disclosure";
import { Verbatim } from "../ui/Verbatim";
import { AskCard, type AskProps } from "./AskCard";
import { useAnswer } from "./useAnswer";

export function ApprovalCard({ threadId, ask, others }: AskProps<Approval> & { threadId: string }): ReactNode {
  const { answer, problem } = useAnswer(ask.id, { decision: "deny" });
  const forThread = ask.coversSource !== undefined;

  const subtitle = (
    <p className="ask-origin">
      <code>{ask.tool}</code> <span>Asked by {requesterOf(ask.requester, ask.viewId)}</span>
    </p>
  );
  const actions = (
    <>
      <Button aria-keyshortcuts="Escape" onClick={() => answer({ decision: "deny" })}>
        {forThread ? "Deny in this thread" : "Deny"}
        <kbd aria-hidden>Esc</kbd>
      </Button>
      {ask.canRemember && (
        <Button
          title={`Never ask again for ${ask.tool}, in any thread`}
          onClick={() => answer({ decision: "allow", remember: true })}
        >
          Always allow
        </Button>
      )}
      <Button variant="primary" onClick={() => answer({ decision: "allow" })}>
        {forThread ? "Allow in this thread" : "Allow once"}
      </Button>
    </>
  );

  return (
    <AskCard label="Approval" icon={Hand} title={ask.summary} {...{ ask, others, subtitle, problem, actions }}>
      <ArgumentList threadId={threadId} values={ask.arguments} stored={ask.storedArguments} eager />
      <Disclosure summary="Description and raw JSON">
        <div className="approval-details">
          <p>{ask.description || "The tool has no description."}</p>
          <Verbatim>{rawJson(ask)}</Verbatim>
        </div>
      </Disclosure>
    </AskCard>
  );
}

function requesterOf(requester: string, viewId: string | undefined): string {
  if (viewId !== undefined) return "an app in this thread";
  return requester === "You" ? "you" : requester;
}

function rawJson({ tool, arguments: values, storedArguments }: Approval): string {
  return JSON.stringify({ tool, arguments: values, storedArguments }, null, 2);
}
