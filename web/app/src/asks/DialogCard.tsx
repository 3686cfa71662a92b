import type { Ask, Dialog } from "@sidelight/client";
import { ListChecks, MessageCircleQuestion, SquarePen, TextCursorInput } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { Button } from "../ui/Button";
import { isComposing } from "../ui/keys";
import { AskCard, type AskProps } from "./AskCard";
import "./dialogs.css";
import { OptionList } from "./OptionList";
import { useAnswer } from "./useAnswer";

const KINDS = {
  confirm: { icon: MessageCircleQuestion, request: "asks you to confirm" },
  select: { icon: ListChecks, request: "asks you to choose" },
  input: { icon: TextCursorInput, request: "asks you" },
  editor: { icon: SquarePen, request: "asks you to edit a text" },
};

/** What was typed or chosen, so that a look at another thread loses nothing. It goes when its ask does. */
const drafts = new WeakMap<Ask, string | undefined>();

export default function DialogCard({ ask, others }: AskProps<Dialog & { kind: keyof typeof KINDS }>): ReactNode {
  const formId = useId();
  const questionId = useId();
  const { answer, problem } = useAnswer(ask.id, { cancelled: true });
  const [value, setValue] = useState(drafts.get(ask) ?? (ask.kind === "select" ? undefined : (ask.prefill ?? "")));
  const { icon, request } = KINDS[ask.kind];

  function change(next: string | undefined): void {
    drafts.set(ask, next);
    setValue(next);
  }

  const subtitle = (
    <>
      <p id={questionId} className="ask-question">
        {ask.title}
      </p>
      {ask.message && <p className="ask-message">{ask.message}</p>}
    </>
  );
  const actions = (
    <>
      <Button aria-keyshortcuts="Escape" title="Close this with no answer" onClick={() => answer({ cancelled: true })}>
        Cancel<kbd aria-hidden>Esc</kbd>
      </Button>
      {ask.kind === "confirm" ? (
        <>
          <Button onClick={() => answer({ confirmed: false })}>No</Button>
          <Button variant="primary" onClick={() => answer({ confirmed: true })}>
            Yes
          </Button>
        </>
      ) : (
        <Button type="submit" form={formId} variant="primary" disabled={value === undefined}>
          {ask.kind === "select" ? "Choose" : "Submit"}
        </Button>
      )}
    </>
  );
  const box = {
    "aria-labelledby": questionId,
    dir: "auto",
    placeholder: ask.placeholder,
    value,
    onChange: (event: { target: { value: string } }) => change(event.target.value),
  };

  return (
    <AskCard
      label="Question"
      title={`${ask.requester} ${request}`}
      {...{ ask, others, icon, subtitle, problem, actions }}
    >
      {ask.kind !== "confirm" && (
        <form
          id={formId}
          className="ask-dialog"
          onSubmit={(event) => {
            event.preventDefault();
            if (value !== undefined) answer({ value });
          }}
        >
          {ask.kind === "select" && (
            <OptionList labelId={questionId} options={ask.options ?? []} chosen={value} onChoose={change} />
          )}
          {ask.kind === "input" && <input {...box} className="input" autoComplete="off" enterKeyHint="send" />}
          {ask.kind === "editor" && (
            <textarea
              {...box}
              className="input input-code ask-editor"
              aria-keyshortcuts="Control+Enter Meta+Enter"
              spellCheck={false}
              onKeyDown={submitOnCommandEnter}
            />
          )}
        </form>
      )}
    </AskCard>
  );
}

function submitOnCommandEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || isComposing(event.nativeEvent)) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
