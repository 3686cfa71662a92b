import type { Ending, Message } from "@sidelight/client";
import { CircleStop, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { isAnswer } from "./text";
import { useRetry } from "./useRetry";

interface EndingNoteProps {
  threadId: string;
  message: Message;
  ending: Ending;
  latest: boolean;
}

/** Says why a turn gave no whole answer. */
export function EndingNote({ threadId, message, ending, latest }: EndingNoteProps): ReactNode {
  if (ending.reason === "done") {
    return message.parts.length === 0 && <p className="ending">The agent finished without saying anything.</p>;
  }
  if (ending.reason === "interrupted" && !ending.error) {
    return (
      <p className="ending">
        <CircleStop size={14} aria-hidden />
        Stopped
      </p>
    );
  }
  const retry = latest && isAnswer(message) && <RetryButton threadId={threadId} messageId={message.id} />;
  if (ending.error?.code === "out_of_credits") {
    return (
      <Notice tone="warning" action={retry}>
        {ending.error.message}
      </Notice>
    );
  }
  return (
    <Notice tone={ending.reason === "failed" ? "danger" : "warning"} action={retry}>
      <strong>{ending.reason === "failed" ? "This turn failed." : "This turn was interrupted."}</strong>{" "}
      {ending.error?.message}
      {ending.error?.code === "access_changed" && " Retry to go on with what you may use now."}
    </Notice>
  );
}

function RetryButton({ threadId, messageId }: { threadId: string; messageId: string }): ReactNode {
  const { retry, dialog } = useRetry(threadId, messageId);
  return (
    <>
      <Button size="sm" icon={RotateCw} onClick={() => retry()}>
        Retry
      </Button>
      {dialog}
    </>
  );
}
