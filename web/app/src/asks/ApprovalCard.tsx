import { ApiError, type Approval, type ApprovalAnswer, type Ask } from "@sidelight/client";
import { Hand } from "lucide-react";
import { type MouseEvent, type ReactNode, useId } from "react";
import { api } from "../api";
import { ArgumentList } from "../messages/ArgumentList";
import { Button } from "../ui/Button";
import { Disclosure } from "../ui/Disclosure";
import { Notice } from "../ui/Notice";
import { toast } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { useNow } from "../ui/useNow";
import { useUnconsumedEscape } from "../ui/useUnconsumedEscape";
import { Verbatim } from "../ui/Verbatim";
import "./asks.css";

const COUNTDOWN_SECONDS = 120;

interface ApprovalCardProps {
  threadId: string;
  ask: Ask & Approval;
  /** How many more wait behind this one. */
  others: number;
}

/** It never takes the focus. Escape denies, wherever the focus is. */
export function ApprovalCard({ threadId, ask, others }: ApprovalCardProps): ReactNode {
  const headingId = useId();
  const { problem, run } = useAction();
  const answer = (body: ApprovalAnswer): void => run(() => submit(ask.id, body));
  // The second half of a double click must not answer the approval that takes this one's place.
  const onClick = (body: ApprovalAnswer) => (event: MouseEvent) => event.detail < 2 && answer(body);
  useUnconsumedEscape(() => answer({ decision: "deny" }));

  return (
    <section className="approval" aria-label="Approval" aria-describedby={headingId}>
      <div className="approval-body">
        <div className="approval-heading">
          <span className="approval-icon">
            <Hand size={16} aria-hidden />
          </span>
          <div role="alert">
            <h2 id={headingId}>{ask.summary}</h2>
            <p>
              <code>{ask.tool}</code> <span>Asked by {ask.requester === "You" ? "you" : ask.requester}</span>
            </p>
          </div>
        </div>
        <ArgumentList threadId={threadId} values={ask.arguments} stored={ask.storedArguments} eager />
        <Disclosure summary="Description and raw JSON">
          <div className="approval-details">
            <p>{ask.description || "The tool has no description."}</p>
            <Verbatim>{rawJson(ask)}</Verbatim>
          </div>
        </Disclosure>
        {problem && <Notice tone="danger">{problem}</Notice>}
      </div>
      <div className="approval-actions">
        <p>
          {others > 0 && <span>{others} more waiting</span>}
          <Countdown until={ask.expiresAt} />
        </p>
        <Button aria-keyshortcuts="Escape" onClick={onClick({ decision: "deny" })}>
          Deny<kbd aria-hidden>Esc</kbd>
        </Button>
        {ask.canRemember && <Button onClick={onClick({ decision: "allow", remember: true })}>Always allow</Button>}
        <Button variant="primary" onClick={onClick({ decision: "allow" })}>
          Allow once
        </Button>
      </div>
    </section>
  );
}

async function submit(askId: string, answer: ApprovalAnswer): Promise<void> {
  try {
    await api.answer(askId, answer);
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 409) throw error;
    // The card is about to go, so it cannot say this itself.
    toast("Your answer came too late: that approval had already been settled.");
  }
}

function rawJson({ tool, arguments: values, storedArguments }: Approval): string {
  return JSON.stringify({ tool, arguments: values, storedArguments }, null, 2);
}

function Countdown({ until }: { until: number }): ReactNode {
  const seconds = Math.max(0, Math.ceil((until - useNow(1_000)) / 1_000));
  if (seconds > COUNTDOWN_SECONDS) return null;
  return (
    <span className="approval-countdown" role="timer">
      Expires in {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, "0")}
    </span>
  );
}
