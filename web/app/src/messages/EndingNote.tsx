import type { Ending, Message } from "@sidelight/client";
import { CircleStop, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { send } from "../composer/outbox";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { quotesOf, textOf } from "./text";

interface EndingNoteProps {
  threadId: string;
  message: Message;
  ending: Ending;
  prompt: Message | undefined;
}

/** Says why a turn gave no whole answer. */
export function EndingNote({ threadId, message, ending, prompt }: EndingNoteProps): ReactNode {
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
  const answers = message.role === "assistant" && !message.guest && prompt?.role === "user";
  const [question, quotes] = answers ? [textOf(prompt), quotesOf(prompt)] : ["", []];
  const askAgain = (question !== "" || quotes.length > 0) && (
    <Button size="sm" icon={RotateCw} onClick={() => send(threadId, question, quotes)}>
      Ask again
    </Button>
  );
  if (ending.error?.code === "out_of_credits") {
    return (
      <Notice tone="warning" action={askAgain}>
        {ending.error.message}
      </Notice>
    );
  }
  return (
    <Notice tone={ending.reason === "failed" ? "danger" : "warning"} action={askAgain}>
      <strong>{ending.reason === "failed" ? "This turn failed." : "This turn was interrupted."}</strong>{" "}
      {ending.error?.message}
      {ending.error?.code === "access_changed" && " Ask again to go on with what you may use now."}
    </Notice>
  );
}
