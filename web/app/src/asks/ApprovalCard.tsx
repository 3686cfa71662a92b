import type { Approval } from "@sidelight/client";
import { Hand } from "lucide-react";
import { lazy, type ReactNode, Suspense, useRef, useState } from "react";
import { ArgumentList } from "../messages/ArgumentList";
import { Button } from "../ui/Button";
import { Disclosure } from "../ui/Disclosure";
import { Verbatim } from "../ui/Verbatim";
import type { ArgumentEditor } from "./EditableArguments";
import { AskCard, type AskProps } from "./AskCard";
import { useAnswer } from "./useAnswer";

const EditableArguments = lazy(() => import("./EditableArguments"));

export function ApprovalCard({ threadId, ask, others }: AskProps<Approval> & { threadId: string }): ReactNode {
  const { answer, problem } = useAnswer(ask.id, { decision: "deny" });
  const forThread = ask.coversSource !== undefined;
  const editor = useRef<ArgumentEditor>(null);
  const [edited, setEdited] = useState(false);

  function allow(remember?: true): void {
    if (!edited) return answer({ decision: "allow", remember });
    const patch = editor.current?.readPatch();
    if (patch) answer({ decision: "allow", remember, patch });
  }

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
        <Button title={`Never ask again for ${ask.tool}, in any thread`} onClick={() => allow(true)}>
          Always allow
        </Button>
      )}
      <Button variant="primary" onClick={() => allow()}>
        {forThread ? "Allow in this thread" : edited ? "Allow with changes" : "Allow once"}
      </Button>
    </>
  );
  const readOnly = <ArgumentList threadId={threadId} values={ask.arguments} stored={ask.storedArguments} eager />;

  return (
    <AskCard label="Approval" icon={Hand} title={ask.summary} {...{ ask, others, subtitle, problem, actions }}>
      {ask.editable ? (
        <Suspense fallback={readOnly}>
          <EditableArguments ref={editor} threadId={threadId} approval={ask} onEdited={setEdited} />
        </Suspense>
      ) : (
        readOnly
      )}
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
